//! China's computer games contest: `{[C5][BLACK][WHITE][RESULT][DATE PLACE][EVENT];B(H,8);W(H,9)MARK[1]}`.

use guzhi::{game::Colour, message::Message};

use super::{
    builder::Builder,
    games::{Games, LineCounter, Span},
    rules::RENJU_OPENING,
    text::{after_prefix, excerpt},
};
use crate::{
    error::Place,
    format::usual_size,
    record::{GameResult, Record},
    says,
};

pub fn starts_game(text: &str) -> bool {
    text.strip_prefix('{').is_some_and(|rest| after_prefix(rest.trim_start(), "[C5]").is_some())
}

pub fn games(text: String) -> Games {
    let starts: Vec<usize> = text.match_indices('{').map(|(at, _)| at).filter(|&at| starts_game(&text[at..])).collect();
    let (ends, mut lines) = (starts.iter().skip(1).copied().chain([text.len()]), LineCounter::new(text.as_bytes(), 1));
    let span = |(&start, end)| Span { bytes: start..end, first_line: lines.line_at(start) };
    let spans = starts.iter().zip(ends).map(span).collect();
    Games::in_text(text, spans, |game, line| read(game).map_err(|cause| Place::Line(line).error(cause)))
}

fn read(game: &str) -> Result<Record, Message> {
    let (mut rest, mut fields) = (&game[1..], Vec::new());
    while let Some((field, after)) = rest.trim_start().strip_prefix('[').and_then(|inside| inside.split_once(']')) {
        fields.push(field.trim());
        rest = after;
    }
    let (moves, _) = rest.split_once('}').ok_or(says::unclosed_c5())?;
    let mut builder = Builder::new(usual_size());
    for text in moves.split(';').filter(|text| !text.trim().is_empty()) {
        let text: String = text.split_whitespace().collect();
        let number = builder.tip().moves + 1;
        let (colour, x, y) =
            parse_move(&text.to_ascii_uppercase()).ok_or_else(|| says::bad_c5_move(number, excerpt(&text)))?;
        builder.give_turn(colour);
        builder.play(x, y)?;
    }
    let field = |index: usize| fields.get(index).copied().unwrap_or_default();
    let (date, place) = field(4).split_once(char::is_whitespace).unwrap_or((field(4), ""));
    builder.keep_fact("EV", field(5));
    builder.keep_fact("DT", &date.replace('.', "-"));
    builder.keep_fact("PC", place.trim_start_matches(|sign: char| sign.is_ascii_digit() || sign == ':').trim());
    let mut record = builder.record;
    record.names = [field(1).into(), field(2).into()];
    record.result = match field(3) {
        "先手胜" => Some(GameResult::Win(Colour::Black)),
        "后手胜" => Some(GameResult::Win(Colour::White)),
        "平局" | "和棋" => Some(GameResult::Draw),
        _ => None,
    };
    RENJU_OPENING.apply_to(&mut record);
    Ok(record)
}

/// The colour, the column and the row of `B(H,8)`. A `MARK[…]` after it is a program's score.
fn parse_move(text: &str) -> Option<(Colour, i64, i64)> {
    let (played, mark) = text.split_once(')')?;
    let (start, row) = played.split_once(',')?;
    let &[colour @ (b'B' | b'W'), b'(', column @ b'A'..=b'Z'] = start.as_bytes() else { return None };
    let is_score = |score: &str| score.parse::<i32>().is_ok();
    let is_whole = mark.is_empty() || mark.strip_prefix("MARK[")?.strip_suffix(']').is_some_and(is_score);
    let colour = if colour == b'B' { Colour::Black } else { Colour::White };
    is_whole.then_some((colour, i64::from(column - b'A'), i64::from(row.parse::<u8>().ok()?) - 1))
}
