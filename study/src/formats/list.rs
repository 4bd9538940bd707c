//! One game on each line: typed moves, a link, offsets from the centre, or a .bdt entry.

use guzhi::game::Size;

use super::{
    bdt,
    builder::Builder,
    games::{Games, Span, line_spans},
    links,
    text::{self, excerpt},
    typed::{self, Token},
};
use crate::{
    error::{Error, Place, Result},
    format::usual_size,
    record::Record,
};

/// Reads moves as people type them, or a link that carries them. The board is 15x15 unless `size` is given.
///
/// ```
/// use guzhi_study::{Branch, read_position};
///
/// for text in ["h8i9g7", "H8, I9, G7", "1. h8 i9 2. g7", "https://www.gomocalc.com/#/h8i9g7"] {
///     let record = read_position(text, None)?;
///     assert_eq!(guzhi::game::write_pos(&Branch::main(&record).cells()), "h8i9g7");
/// }
/// # Ok::<(), guzhi_study::Error>(())
/// ```
pub fn read_position(text: &str, size: Option<Size>) -> Result<Record> {
    let text = text.trim();
    let record = if links::is_link(text) {
        links::read(text, size)
    } else {
        let mut builder = Builder::new(size.unwrap_or(usual_size()));
        text.lines().try_for_each(|line| play_line(line, &mut builder)).map(|()| builder.record)
    };
    record.map_err(|cause| Error::new(with_size_advice(cause, size)))
}

/// Whether `text` starts as moves or a link do. It may still hold a mistake.
///
/// ```
/// use guzhi_study::looks_like_position;
/// assert!(looks_like_position("1. h8 h8") && !looks_like_position("final.sgf"));
/// ```
pub fn looks_like_position(text: &str) -> bool {
    let mut tokens = typed::tokens(text).skip_while(|token| matches!(token, Ok(Token::Number(_))));
    links::is_link(text.trim()) || matches!(tokens.next(), Some(Ok(Token::Cell(..) | Token::Pass)))
}

/// Whether `line` is meant as a game, even a mistyped one, and not as a title.
pub fn is_entry(line: &str) -> bool {
    let has_fields = line.contains([',', ';', '\t']);
    let numbers = line.split(|sign: char| !sign.is_numeric()).filter(|digits| !digits.is_empty()).count();
    let letters = line.chars().filter(|sign| sign.is_alphabetic()).count();
    let is_mostly_numbers = numbers >= 3 && letters <= 2 * numbers && (has_fields || letters > 0);
    looks_like_position(line) || is_offsets(line) && has_fields || is_mostly_numbers || bdt::split(line).is_some()
}

/// Whether `line` is a remark, or only separators as in a spreadsheet's empty row.
pub fn is_blank(line: &str) -> bool {
    line.starts_with('#') || typed::tokens(line).next().is_none()
}

fn is_offsets(line: &str) -> bool {
    let numbers = split_remark(line).0;
    numbers.contains(|sign: char| sign.is_ascii_digit())
        && numbers.chars().all(|sign| sign.is_ascii_digit() || sign.is_whitespace() || "+-,;\"".contains(sign))
}

pub fn games(text: String, size: Option<Size>) -> Result<Games> {
    let (mut spans, mut title, mut numbered_moves) = (Vec::<Span>::new(), None, None);
    for (span, line) in line_spans(&text).filter(|(_, line)| !is_blank(line)) {
        let continues = numbered_moves.is_some_and(|moves| continues_numbering(line, moves));
        match spans.last_mut() {
            None if !is_entry(line) => title = title.or(Some((span.first_line, excerpt(line)))),
            Some(game) if continues => game.bytes.end = span.bytes.end,
            _ => spans.push(span),
        }
        let is_numbered = continues || matches!(typed::tokens(line).next(), Some(Ok(Token::Number(1))));
        let earlier = numbered_moves.filter(|_| continues).unwrap_or(0);
        numbered_moves = is_numbered.then(|| earlier + typed::tokens(line).filter(is_move).count());
    }
    if spans.is_empty() {
        let (line, found) = title.unwrap_or((1, "nothing".into()));
        let cause = format!("expected moves such as h8i9 or offsets such as 0,0, 1,-1, but found {found}");
        return Err(Place::Line(line).error(cause + "; no other format is recognised"));
    }
    let note = title.map(|(line, _)| format!("line {line} holds no moves, and is taken as a title"));
    Ok(Games::in_text(text, spans, move |entry, line| {
        let mut record = read_entry(entry.trim(), line, size)?;
        record.notes.extend(note.clone());
        Ok(record)
    }))
}

fn is_move(token: &Result<Token, &str>) -> bool {
    matches!(token, Ok(Token::Cell(..) | Token::Pass))
}

/// Whether the first number on `line` carries on a game of so many moves.
fn continues_numbering(line: &str, moves: usize) -> bool {
    let moves = moves + typed::tokens(line).take_while(is_move).count();
    match typed::tokens(line).find(|token| !is_move(token)) {
        Some(Ok(Token::Number(number))) => number > 1 && (number == moves + 1 || 2 * (number - 1) == moves),
        Some(Ok(Token::Result(_))) => true,
        _ => false,
    }
}

pub fn read_entry(entry: &str, line: usize, size: Option<Size>) -> Result<Record> {
    let record = match bdt::split(entry) {
        Some((tournament, fields)) => bdt::read(tournament, fields),
        None if is_offsets(entry) => read_offsets(entry, size).map_err(|cause| with_size_advice(cause, size)),
        None => read_position(entry, size).map_err(|error| error.cause),
    };
    record.map_err(|cause| Place::Line(line).error(cause))
}

fn split_remark(line: &str) -> (&str, &str) {
    line.split_once('#').map_or((line, ""), |(moves, remark)| (moves, remark.trim()))
}

fn play_line(line: &str, builder: &mut Builder) -> Result<(), String> {
    let (moves, remark) = split_remark(line);
    typed::play(moves, builder)?;
    if !remark.is_empty() {
        builder.details().add_comment(remark);
    }
    Ok(())
}

fn read_offsets(line: &str, size: Option<Size>) -> Result<Record, String> {
    let line = split_remark(line).0.replace('"', "");
    // Two kinds of separator, as in `7,7; 8,8`, are rather the protocol's coordinates.
    let separator = [',', ';'].into_iter().find(|&sign| line.contains(sign)).unwrap_or('\t');
    let numbers = text::integers(line.trim_end_matches([separator, ' ', '\t', '\n']).split(separator));
    let numbers = numbers.ok_or("expected moves such as h8i9, or offsets such as 0,0, 1,-1")?;
    let (pairs, []) = numbers.as_chunks() else {
        return Err(format!("offsets come in pairs, but there are {} numbers", numbers.len()));
    };
    let mut builder = Builder::new(size.unwrap_or(usual_size()));
    let centre = builder.record.size.centre();
    pairs.iter().try_for_each(|[dx, dy]| builder.play(i64::from(centre.x) + dx, i64::from(centre.y) + dy))?;
    Ok(builder.record)
}

fn with_size_advice(cause: String, size: Option<Size>) -> String {
    if size.is_none() && cause.ends_with("board") { cause + "; --size sets another" } else { cause }
}
