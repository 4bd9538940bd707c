//! SGF: the main line of each game in a collection.

use anyhow::{Context, Result, bail, ensure};
use guzhi::game::{Colour, Size};

use super::{Forfeit, Record};

struct Property {
    line: usize,
    name: String,
    value: String,
}

pub fn read(text: &str, size: Option<Size>) -> Result<Vec<Record>> {
    let games = main_lines(text)?;
    ensure!(!games.is_empty(), "line 1: expected an SGF game, which starts with `(;`");
    games.iter().map(|properties| record(properties, size)).collect()
}

/// The properties of each game, up to the end of its first variation.
fn main_lines(text: &str) -> Result<Vec<Vec<Property>>> {
    let (mut games, mut name) = (Vec::<Vec<Property>>::new(), String::new());
    let (mut line, mut depth, mut on_main_line, mut after_value) = (1, 0usize, false, false);
    let mut signs = text.chars();
    while let Some(sign) = signs.next() {
        if sign.is_whitespace() || (depth == 0 && sign != '(') {
            ensure!(!"[;)".contains(sign) || games.is_empty(), "line {line}: {sign:?} stands outside any game");
            line += usize::from(sign == '\n');
            continue;
        }
        let has_name = !name.is_empty();
        match sign {
            '(' | ')' | ';' if has_name && !after_value => bail!("line {line}: {name} has no value"),
            '(' if depth == 0 => {
                games.push(Vec::new());
                (depth, on_main_line) = (1, true);
            }
            '(' => depth += 1,
            ')' => (depth, on_main_line) = (depth - 1, false),
            ';' => {}
            '[' if has_name => {
                let value = value(&mut signs).with_context(|| format!("line {line}: a `[` is never closed"))?;
                let start = line;
                line += value.matches('\n').count();
                if let Some(game) = games.last_mut().filter(|_| on_main_line) {
                    game.push(Property { line: start, name: short_name(&name), value });
                }
            }
            _ if sign.is_ascii_alphabetic() && after_value => name = sign.into(),
            _ if sign.is_ascii_alphabetic() && name.len() < 40 => name.push(sign),
            _ => bail!("line {line}: {sign:?} is out of place"),
        }
        after_value = sign == '[';
        if "();".contains(sign) {
            name.clear();
        }
    }
    ensure!(depth == 0, "line {line}: the file ends inside a game");
    Ok(games)
}

fn value(signs: &mut impl Iterator<Item = char>) -> Option<String> {
    let mut value = String::new();
    loop {
        match signs.next()? {
            ']' => return Some(value),
            '\\' => value.push(signs.next()?),
            sign => value.push(sign),
        }
    }
}

/// Old files spell names out, as in `AddBlack`, and only the capitals count.
fn short_name(name: &str) -> String {
    if name.len() <= 2 { name.to_ascii_uppercase() } else { name.replace(|sign: char| sign.is_ascii_lowercase(), "") }
}

fn record(properties: &[Property], size: Option<Size>) -> Result<Record> {
    let all = |name: &'static str| properties.iter().filter(move |property| property.name == name);
    let text = |name| all(name).next().map(|property| property.value.trim().to_owned());
    let stated = all("SZ")
        .next()
        .map(|Property { line, value, .. }| value.replace(':', "x").parse().with_context(|| format!("line {line}")));
    let mut record = Record::new(stated.transpose()?.or(size).unwrap_or(Size::square(15)?));
    if text("SZ").is_none() && size.is_none() {
        record.notes.push("the file does not state its size, so 15x15 is assumed".into());
    }
    record.rule = text("RU").and_then(|rule| rule.parse().ok());
    record.names = ["PB", "PW"].map(|name| text(name).unwrap_or_default());
    record.reason = text("GC").unwrap_or_default();

    // Stones that are set up at the start count as moves, if they could have been played in turn.
    let mut set_up = [all("AB"), all("AW")];
    while let Some(stone) = set_up[record.moves.len() % 2].next() {
        place(&mut record, stone)?;
    }
    if let Some(stone) = set_up.into_iter().flatten().next() {
        bail!("line {}: these set-up stones could not have been played in turn", stone.line);
    }
    let mut has_moves = false;
    for property in properties {
        let (line, mover) = (property.line, Colour::to_move_after(record.moves.len()));
        match (property.name.as_str(), mover) {
            ("B", Colour::Black) | ("W", Colour::White) => place(&mut record, property)?,
            ("B" | "W", _) => bail!("line {line}: move {} should be {mover}'s", record.moves.len() + 1),
            ("AB" | "AW" | "AE", _) if has_moves => bail!("line {line}: stones are added or removed during the game"),
            ("C", _) => record.moves.last_mut().into_iter().for_each(|last| last.comment.clone_from(&property.value)),
            _ => {}
        }
        has_moves |= ["B", "W"].contains(&property.name.as_str());
    }
    Ok(record)
}

fn place(record: &mut Record, Property { line, value, .. }: &Property) -> Result<()> {
    let &[x @ b'a'..=b'z', y @ b'a'..=b'z'] = value.trim().to_ascii_lowercase().as_bytes() else {
        bail!("line {line}: move {} is a pass or is not two letters", record.moves.len() + 1);
    };
    record.push((x - b'a').into(), (y - b'a').into()).map(drop).with_context(|| format!("line {line}"))
}

pub fn write(record: &Record, winner: Option<Option<Colour>>) -> String {
    let property = |name: &str, value: &str| format!("{name}[{}]", value.replace('\\', "\\\\").replace(']', "\\]"));
    let (width, height) = (record.size.width(), record.size.height());
    let mut text = String::from("(;FF[4]GM[4]CA[UTF-8]");
    text += &property("SZ", &if width == height { width.to_string() } else { format!("{width}:{height}") });
    text.extend(record.rule.map(|rule| property("RU", &rule.to_string())));
    text += &(property("PB", &record.names[0]) + &property("PW", &record.names[1]));
    let how = record.forfeit.map_or("", |forfeit| if forfeit == Forfeit::Time { "T" } else { "F" });
    let result =
        |winner: Option<Colour>| winner.map_or("0".into(), |colour| ["B+", "W+"][colour as usize].to_owned() + how);
    text.extend(winner.map(|winner| property("RE", &result(winner))));
    text.extend((!record.reason.is_empty()).then(|| property("GC", &record.reason)));
    for (played, colour) in record.moves.iter().zip(["B", "W"].iter().cycle()) {
        text += &format!("\n;{colour}[{}{}]", char::from(b'a' + played.cell.x), char::from(b'a' + played.cell.y));
        text.extend((!played.comment.is_empty()).then(|| property("C", &played.comment)));
    }
    text + ")\n"
}
