//! PlayOK's text: tags as in chess's PGN, then numbered slots that hold a move or a choice of colour.

use guzhi::{
    game::{Act, Colour, Opening, OpeningRule, Rule, Size},
    message::Message,
};

use super::{
    builder::Builder,
    games::{Games, Span, line_spans},
    text, typed,
};
use crate::{
    branch::Branch,
    error::{Place, Result},
    record::{GameResult, Record},
    says,
};

/// Swap2 is over within this many slots.
const OPENING_SLOTS: usize = 8;

/// The name and value of a line such as `[Black "first"]`.
pub fn tag(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix('[')?.strip_suffix(']')?.split_once('"')?;
    let name = Some(name.trim()).filter(|name| !name.is_empty() && name.chars().all(char::is_alphanumeric))?;
    Some((name, value.trim_end().strip_suffix('"')?))
}

/// Whether a tag says that a game is gomoku, as chess's PGN looks the same.
pub fn has_game_type(text: &str) -> bool {
    let mut tags = line_spans(text).filter_map(|(_, line)| tag(line));
    tags.any(|(name, value)| name.eq_ignore_ascii_case("GameType") && board(value).is_ok())
}

pub fn games(text: String) -> Games {
    let (mut spans, mut is_among_tags) = (Vec::<Span>::new(), false);
    for (span, line) in line_spans(&text) {
        // A game may have no moves, so its first tag is a boundary too.
        let is_first_tag = tag(line).is_some_and(|(name, _)| name.eq_ignore_ascii_case("Event"));
        match spans.last_mut() {
            _ if is_first_tag || line.starts_with('[') && !is_among_tags => spans.push(span),
            Some(game) => game.bytes.end = span.bytes.end,
            None => {}
        }
        is_among_tags = line.starts_with('[');
    }
    Games::in_text(text, spans, read)
}

pub fn read(text: &str, first_line: usize) -> Result<Record> {
    let lines = || line_spans(text).map(|(span, line)| (Place::Line(first_line + span.first_line - 1), line));
    let tags = lines().filter(|(_, line)| line.starts_with('['));
    let tags = tags.map(|(place, line)| tag(line).ok_or_else(|| place.error(says::bad_tag())));
    let tags: Vec<(&str, &str)> = tags.collect::<Result<_>>()?;
    let value = |wanted: &str| tags.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map_or("", |tag| tag.1);
    let mut builder = Builder::new(board(value("GameType")).map_err(|cause| Place::Line(first_line).error(cause))?);

    let (mut choices, mut taken) = (0, None);
    for (place, line) in lines().filter(|(_, line)| !line.starts_with(['[', '#'])) {
        for word in
            line.split([' ', '\t', '\u{a0}', '.']).filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()))
        {
            let moves = builder.tip().moves;
            if !["black", "white", "--"].iter().any(|choice| word.eq_ignore_ascii_case(choice)) {
                typed::play(word, &mut builder).map_err(|cause| place.error(cause))?;
            } else if moves + choices < OPENING_SLOTS {
                choices += 1;
                taken = taken.or(word.parse().ok().map(|colour| (moves, colour)));
                // These stones were placed before anyone knew whose they would be.
                builder.record.dealt = moves.min(5);
            }
        }
    }
    typed::play(value("Result"), &mut builder).ok();

    // The tags and the result name the seats, and an odd number of choices gave black to the second.
    let has_swapped = choices % 2 == 1;
    let seats = if has_swapped { ["White", "Black"] } else { ["Black", "White"] };
    if let (true, Some(GameResult::Win(seat))) = (has_swapped, builder.record.result) {
        builder.record.result = Some(GameResult::Win(!seat));
    }
    builder.keep_fact("EV", value("Event"));
    builder.keep_fact("PC", value("Site"));
    builder.keep_fact("DT", &value("Date").replace('.', "-"));
    for colour in Colour::BOTH {
        let seat = seats[colour as usize];
        builder.record.names[colour as usize] = value(seat).trim().into();
        builder.keep_fact(["BR", "WR"][colour as usize], value(&format!("{seat}Elo")));
    }
    builder.record.rule = Some(Rule::Standard);
    if let Some(opening) = taken.and_then(|(stones, colour)| swap2(&builder.record, stones, colour)) {
        builder.record.set_opening(&opening);
    }
    Ok(builder.record)
}

/// The opening in which `colour` was taken after so many `stones`, if swap2 allows that.
fn swap2(record: &Record, stones: usize, colour: Colour) -> Option<Opening> {
    let mut opening = Opening::new(OpeningRule::Swap2, record.size, Rule::Standard).ok()?;
    for (index, cell) in Branch::main(record).cells().into_iter().take(stones).enumerate() {
        if index == 3 {
            opening.apply(Act::Extend).ok()?;
        }
        opening.apply(Act::Place(cell)).ok()?;
    }
    opening.apply(opening.taking(colour)).ok()?;
    Some(opening)
}

fn board(game_type: &str) -> Result<Size, Message> {
    match text::integers(game_type.split(',').take(2)).as_deref() {
        Some(&[60 | 61, side]) => Size::square(side).map_err(Message::from),
        _ => Err(says::no_game_type()),
    }
}
