//! Piskvork's two formats: .psq, which the Gomocup judge writes too, and .rec.

use anyhow::{Context, Result, bail};
use guzhi::game::{Rule, Size};

use super::{Forfeit, Record, text};

const MAGIC: &str = "piskvorky";

pub fn has_header(text: &str) -> bool {
    text.get(..MAGIC.len()).is_some_and(|start| start.eq_ignore_ascii_case(MAGIC))
}

pub fn read(text: &str) -> Result<Record> {
    let lines: Vec<_> = text::lines(text).collect();
    let (number, header) = lines[0];
    let fields: Vec<&str> = header.get(MAGIC.len()..).filter(|_| has_header(header)).unwrap_or("").split(',').collect();
    let size = fields[0].parse().with_context(|| format!("line {number}: expected a header like `Piskvorky 15x15`"))?;
    let mut record = Record::new(size);
    let trailer = read_moves(&mut record, &lines[1..], 1)?;
    // Piskvork ends with a code, and the judge with `-1` and then its result and league.
    let code = trailer.iter().take(3).rposition(|line| line.parse::<i32>().is_ok());
    if let (Some(2) | None, [first, second, ..]) = (code, &trailer[..]) {
        let second_began = fields.get(2).is_some_and(|field| field.trim() == "1");
        record.names = if second_began { [second, first] } else { [first, second] }.map(|name| name.to_string());
    }
    let league = code.and_then(|code| trailer.get(code + 1)).map_or(String::new(), |line| line.to_ascii_lowercase());
    record.rule = [("renju", Rule::Renju), ("standard", Rule::Standard), ("caro", Rule::Caro9)]
        .into_iter()
        .find_map(|(name, rule)| league.contains(name).then_some(rule));
    Ok(record)
}

pub fn read_rec(text: &str, size: Option<Size>) -> Result<Record> {
    let lines: Vec<_> = text::lines(text).collect();
    let mut record = Record::new(size.unwrap_or(Size::square(20)?));
    if size.is_none() {
        record.notes.push("a .rec file does not store its size, so 20x20 is assumed".into());
    }
    let names = lines.iter().take(2).take_while(|(_, line)| !looks_like_move(line)).count();
    record.names.iter_mut().zip(&lines[..names]).for_each(|(name, (_, line))| *name = line.to_string());
    read_moves(&mut record, &lines[names..], 0)?;
    Ok(record)
}

fn looks_like_move(line: &str) -> bool {
    line.split(',').take(2).any(|field| field.trim().parse::<i64>().is_ok()) && line.contains(',')
}

/// Reads moves whose coordinates start at `base`, and returns the lines after them.
fn read_moves<'a>(record: &mut Record, lines: &[(usize, &'a str)], base: i64) -> Result<Vec<&'a str>> {
    let fields = |line| text::integers(line).filter(|numbers| (2..=3).contains(&numbers.len()));
    let (moves, trailer) = lines.split_at(lines.iter().take_while(|(_, line)| fields(line).is_some()).count());
    // A broken move must not pass for the end of the game. Only a league's line, after the code, has such a comma.
    let is_stray = |at: usize| looks_like_move(trailer[at].1) && (at == 0 || trailer[at - 1].1 != "-1");
    if trailer.len() > 4 || (0..trailer.len()).any(is_stray) {
        bail!("line {}: expected a move such as 8,8,0", trailer[0].0);
    }
    for (index, &(number, line)) in moves.iter().enumerate() {
        let numbers = fields(line).unwrap_or_default();
        let (x, y) = (numbers[0] - base, numbers[1] - base);
        let is_occupied = record.size.cell(x, y).is_ok_and(|cell| record.cells().contains(&cell));
        if is_occupied && index + 1 == moves.len() {
            record.notes.push(format!("line {number}: the last move is on an occupied cell, and is left out"));
        } else {
            let played = record.push(x, y).with_context(|| format!("line {number}"))?;
            played.milliseconds = numbers.get(2).map_or(0, |&time| time.max(0) as u64);
        }
    }
    Ok(trailer.iter().map(|(_, line)| *line).collect())
}

pub fn write(record: &Record) -> String {
    let moves = record
        .moves
        .iter()
        .map(|played| format!("{},{},{}", played.cell.x + 1, played.cell.y + 1, played.milliseconds));
    // A name that looked like a move or a code would be read as one.
    let names = record.names.iter().map(|name| match guzhi_tools::terminal::harmless(name.trim()) {
        name if name.is_empty() || looks_like_move(&name) || name.parse::<i64>().is_ok() => {
            format!("({})", name.replace(',', " "))
        }
        name => name,
    });
    let header = format!("Piskvorky {}, 11:11, 0", record.size);
    let code = match record.forfeit {
        None => "0",
        Some(Forfeit::Time) => "15",
        Some(Forfeit::Fault) => "-2",
    };
    [header].into_iter().chain(moves).chain(names).chain([code.into()]).map(|line| line + "\r\n").collect()
}
