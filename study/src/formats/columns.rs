//! The formats with a move on each line, as numbers: Piskvork's .psq and .rec, and Yixin-Board's .sav.

use guzhi::{
    game::{Rule, Size},
    message::Message,
};

use super::{
    builder::Builder,
    games::line_spans,
    rules,
    text::{self, after_prefix},
};
use crate::{
    branch::Branch,
    error::{Place, Result},
    record::Record,
    says,
};

/// The names that Piskvork does not take for a brain's path.
pub const PEOPLE: [&str; 2] = ["homo-1", "homo-2"];
/// Starts our own last line, such as `guzhi-psq 2 dealt=5 rule=renju continuous`. Piskvork stops reading before it.
pub const OWN_LINE: &str = "guzhi-psq";
pub const OWN_VERSION: &str = "2";

fn lines(text: &str) -> Vec<(Place, &str)> {
    line_spans(text).map(|(span, line)| (Place::Line(span.first_line), line)).collect()
}

pub fn has_psq_header(text: &str) -> bool {
    after_prefix(text, "piskvorky")
        .is_some_and(|rest| rest.trim_start().starts_with(|sign: char| sign.is_ascii_digit()))
}

/// A board's two sides and a count, and then a first move unless the count is 0.
pub fn has_sav_header(text: &str) -> bool {
    let numbers: Vec<_> = line_spans(text).take(4).map(|(_, line)| text::integers(line.split_whitespace())).collect();
    match numbers.iter().map(Option::as_deref).collect::<Vec<_>>()[..] {
        [Some(&[height]), Some(&[width]), Some(&[0])]
        | [Some(&[height]), Some(&[width]), Some(&[_]), Some(&[_, _])] => Size::new(width, height).is_ok(),
        _ => false,
    }
}

/// At most two names, and then a move.
pub fn starts_as_rec(text: &str) -> bool {
    line_spans(text).take(3).any(|(_, line)| move_fields(line).is_some())
}

fn move_fields(line: &str) -> Option<Vec<i64>> {
    text::integers(line.split(',')).filter(|numbers| (2..=3).contains(&numbers.len()))
}

pub fn looks_like_move(line: &str) -> bool {
    line.split(',').take(2).any(|field| field.trim().parse::<i64>().is_ok()) && line.contains(',')
}

/// The text starts with the header.
pub fn read_psq(text: &str) -> Result<Record> {
    let mut lines = lines(text);
    let own_line = lines.pop_if(|(_, line)| is_own_line(line));
    let (place, header) = lines[0];
    let fields: Vec<&str> = after_prefix(header, "piskvorky").unwrap_or("").split(',').collect();
    let size = fields[0].parse::<Size>().map_err(|error| place.error(says::bad_psq_header(error)))?;
    let (mut record, trailer) = read_moves(size, &lines[1..], 1)?;
    // Piskvork ends with a code, the judge with `-1` and then its result and league, and we with people's names.
    let code = trailer.iter().take(3).rposition(|line| line.parse::<i32>().is_ok());
    let league = match (code, &trailer[..]) {
        (Some(2), [_, _, _, black, white]) => {
            record.names = [black, white].map(|name| if *name == "()" { String::new() } else { name.to_string() });
            None
        }
        (Some(2) | None, [first, second, ..]) => {
            let second_began = fields.get(2).is_some_and(|field| field.trim() == "1");
            record.names = if second_began { [second, first] } else { [first, second] }.map(|name| name.to_string());
            record.names_are_brains = true;
            code.and(trailer.get(3))
        }
        _ => code.and_then(|code| trailer.get(code + 1)),
    };
    match league.map(|league| league.to_ascii_lowercase()) {
        Some(league) => {
            let rules = [("renju", Rule::Renju), ("standard", Rule::Standard), ("caro", Rule::Caro9)];
            record.rule = rules.into_iter().find_map(|(name, rule)| league.contains(name).then_some(rule));
        }
        None => note_continuous_game(&mut record),
    }
    if let Some((place, line)) = own_line {
        read_own_line(&line.to_ascii_lowercase(), &mut record).map_err(|cause| place.error(cause))?;
    }
    Ok(record)
}

fn is_own_line(line: &str) -> bool {
    after_prefix(line, OWN_LINE).is_some_and(|rest| rest.to_ascii_lowercase().contains("dealt="))
}

fn read_own_line(line: &str, record: &mut Record) -> Result<(), Message> {
    let mut words = line.split_whitespace().skip(1);
    if words.next() != Some(OWN_VERSION) {
        return Err(says::later_psq_line(OWN_VERSION, OWN_LINE));
    }
    for word in words {
        let wrong = || says::not_understood(text::excerpt(word));
        match word.split_once('=') {
            Some(("rule", name)) => record.rule = Some(name.parse().map_err(|_| wrong())?),
            Some(("dealt", count)) => record.dealt = count.parse::<u16>().map_err(|_| wrong())?.into(),
            None if word == "continuous" => record.is_continuous = true,
            _ => return Err(wrong()),
        }
    }
    Ok(())
}

pub fn read_rec(text: &str, size: Option<Size>) -> Result<Record> {
    let lines = lines(text);
    let names = lines.iter().take(2).take_while(|(_, line)| !looks_like_move(line)).count();
    let (mut record, _) = read_moves(size.unwrap_or(Size::square(20)?), &lines[names..], 0)?;
    record.names.iter_mut().zip(&lines[..names]).for_each(|(name, (_, line))| *name = line.to_string());
    if size.is_none() {
        record.add_notes([says::rec_size_assumed()]);
        record.notes.rotate_right(1);
    }
    note_continuous_game(&mut record);
    Ok(record)
}

/// Piskvork does not store that a game is continuous, but only such a game goes on after a five under every rule.
fn note_continuous_game(record: &mut Record) {
    let branch = Branch::main(record);
    if [Rule::Freestyle, Rule::Standard, Rule::Caro9].into_iter().all(|rule| branch.end(rule).is_err()) {
        record.is_continuous = true;
        record.add_notes([says::taken_as_continuous()]);
    }
}

/// Reads Piskvork's moves, whose coordinates start at `base`, and returns the lines after them too.
fn read_moves<'a>(size: Size, lines: &[(Place, &'a str)], base: i64) -> Result<(Record, Vec<&'a str>)> {
    let moves: Vec<(Place, Vec<i64>)> =
        lines.iter().map_while(|&(place, line)| Some((place, move_fields(line)?))).collect();
    let trailer: Vec<&str> = lines[moves.len()..].iter().map(|&(_, line)| line).collect();
    // A broken move must not pass for the end of the game. Only a league's line, after the code, has such a comma.
    let is_stray = |at: usize| looks_like_move(trailer[at]) && (at == 0 || trailer[at - 1] != "-1");
    let has_people = trailer.first().is_some_and(|name| name.eq_ignore_ascii_case(PEOPLE[0]));
    if trailer.len() > 4 + usize::from(has_people) || (0..trailer.len()).any(is_stray) {
        return Err(lines[moves.len()].0.error(says::bad_psq_move()));
    }
    let mut builder = Builder::new(size);
    for (index, (place, numbers)) in moves.iter().enumerate() {
        let (x, y) = (numbers[0] - base, numbers[1] - base);
        if index + 1 == moves.len() && size.cell(x, y).is_ok_and(|cell| builder.is_occupied(cell)) {
            builder.record.add_notes([place.note(says::last_move_left_out())]);
            break;
        }
        builder.play(x, y).map_err(|cause| place.error(cause))?;
        if let Some(&time @ 1..) = numbers.get(2) {
            builder.details().milliseconds = time as u64;
        }
    }
    builder.record.dealt = rules::dealt_by_times(&builder.record);
    Ok((builder.record, trailer))
}

/// The height, the width and the number of moves, and then `row column` for each, the row from the top.
pub fn read_sav(text: &str) -> Result<Record> {
    let lines = lines(text);
    let header = |index: usize| {
        let (place, line) = lines.get(index).copied().unwrap_or((Place::Line(index + 1), ""));
        let cause = says::bad_sav_header();
        line.parse::<u16>().map_err(|_| place.error(cause))
    };
    let (height, width, count) = (header(0)?, header(1)?, header(2)?);
    let mut builder = Builder::new(Size::new(width.into(), height.into()).map_err(|error| lines[0].0.error(error))?);
    for &(place, line) in &lines[3..] {
        let Some(&[row, column]) = text::integers(line.split_whitespace()).as_deref() else {
            return Err(place.error(says::bad_sav_move()));
        };
        builder.play_from_top(column, row).map_err(|cause| place.error(cause))?;
    }
    if builder.tip().moves != usize::from(count) {
        return Err(lines[2].0.error(says::wrong_move_count(count, builder.tip().moves)));
    }
    Ok(builder.record)
}
