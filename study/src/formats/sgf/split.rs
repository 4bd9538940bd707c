//! Finds the games of a collection, so that a broken one does not hide the others. Each game may have its own
//! encoding, so this works on bytes.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};
use guzhi::game::Size;

use super::{charset, reader};
use crate::{
    error::{Place, Result},
    formats::{
        games::{Games, LineCounter, Span},
        text::Decoded,
    },
    record::Record,
    says,
};

/// Whether `bytes` start as only SGF does: with `(;` and a property, or with a root's property and no `;`.
pub fn starts_with_root(bytes: &[u8]) -> bool {
    let Some(rest) = bytes.strip_prefix(b"(").map(<[u8]>::trim_ascii_start) else { return false };
    if !rest.starts_with(b";") {
        return starts_with_root_property(rest);
    }
    let first = rest.iter().position(|byte| !byte.is_ascii_whitespace() && !b";()".contains(byte));
    first.is_none_or(|first| starts_with_property(&rest[first..]))
}

pub fn first_game(bytes: &[u8]) -> Option<usize> {
    (0..bytes.len()).find(|&at| starts_game(&bytes[at..]))
}

/// `given` outranks each game's `CA`.
pub fn games(bytes: &[u8], given: Option<&'static Encoding>, size: Option<Size>) -> Result<Games> {
    let (bytes, settled) = charset::ascii_compatible(bytes, given)?;
    let mut lines = LineCounter::new(&bytes, 1);
    let mut spans = Vec::new();
    for game in balanced(&bytes, settled) {
        // A missing bracket makes a game swallow the next ones. In a sound game, what looks like a root is none.
        let mut starts: Vec<usize> = inner_roots(&bytes[game.clone()]).map(|offset| game.start + offset).collect();
        if !starts.is_empty() && read(&bytes[game.clone()], 1, settled, size).is_ok() {
            starts.clear();
        }
        let mut start = game.start;
        for end in starts.into_iter().chain([game.end]) {
            spans.push(Span { bytes: start..end, first_line: lines.line_at(start) });
            start = end;
        }
    }
    if spans.is_empty() {
        return Err(Place::Line(1).error(says::no_sgf_game()));
    }
    let count = spans.len();
    let read = move |index: usize| read(&bytes[spans[index].bytes.clone()], spans[index].first_line, settled, size);
    Ok(Games { count, read: Box::new(read) })
}

fn read(game: &[u8], first_line: usize, settled: Option<&'static Encoding>, size: Option<Size>) -> Result<Record> {
    let Decoded { text, note } = charset::decode(game, first_line, settled)?;
    let mut record = reader::read(&text, first_line, size).map_err(|error| error.with_note(note.as_ref()))?;
    record.add_notes(note);
    Ok(record)
}

/// The outermost pairs of parentheses. Prose between them is passed over.
fn balanced(bytes: &[u8], settled: Option<&'static Encoding>) -> Vec<Range<usize>> {
    let declared_from = |start: usize| charset::declared(&bytes[start..]).map(|(at, encoding)| (start + at, encoding));
    let (mut games, mut at) = (Vec::<Range<usize>>::new(), 0);
    let mut next_declared = if settled.is_some() { None } else { declared_from(0) };
    while at < bytes.len() {
        if !starts_game(&bytes[at..]) {
            at += 1;
            // A value after a game's end shows that it was closed too early, which reading it will then report.
            if let Some(game) = games.last_mut().filter(|_| bytes[at - 1] == b'[') {
                game.end = at;
            }
            continue;
        }
        if next_declared.is_some_and(|(offset, _)| offset < at) {
            next_declared = declared_from(at);
        }
        let end_in = |encoding| at + game_length(&bytes[at..], encoding);
        // The next `CA` is this game's if, in that encoding, the game reaches it.
        let own_end = next_declared.and_then(|(offset, encoding)| Some(end_in(encoding)).filter(|&end| end > offset));
        let end = own_end.unwrap_or_else(|| end_in(settled.unwrap_or(UTF_8)));
        games.push(at..end);
        at = end;
    }
    games
}

/// The bytes up to the `)` that closes the first `(`, or all of them.
fn game_length(bytes: &[u8], encoding: &'static Encoding) -> usize {
    let (mut depth, mut is_in_value, mut is_escaped, mut at) = (0usize, false, false, 0);
    while let Some(&byte) = bytes.get(at) {
        at += 1 + usize::from(charset::is_lead_byte(byte, encoding));
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = is_in_value,
            b'[' => is_in_value = true,
            b']' => is_in_value = false,
            _ if is_in_value => {}
            b'(' => depth += 1,
            b')' if depth == 1 => return at,
            b')' => depth -= 1,
            _ => {}
        }
    }
    bytes.len()
}

/// Some programs leave out the first `;`.
fn starts_game(bytes: &[u8]) -> bool {
    let rest = bytes.strip_prefix(b"(").map(<[u8]>::trim_ascii_start);
    rest.is_some_and(|rest| rest.starts_with(b";") || starts_with_property(rest))
}

fn starts_with_property(bytes: &[u8]) -> bool {
    let name = bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    name > 0 && bytes[name..].trim_ascii_start().starts_with(b"[")
}

fn starts_with_root_property(bytes: &[u8]) -> bool {
    let names = [b"FF[", b"GM[", b"SZ[", b"CA[", b"AP["];
    bytes.get(..3).is_some_and(|start| names.iter().any(|name| start.eq_ignore_ascii_case(*name)))
}

/// The offsets after the first at which a node starts with a property that only a root has.
fn inner_roots(game: &[u8]) -> impl Iterator<Item = usize> {
    (1..game.len()).filter(|&offset| {
        let node = game[offset..].strip_prefix(b"(").and_then(|rest| rest.trim_ascii_start().strip_prefix(b";"));
        node.is_some_and(|node| starts_with_root_property(node.trim_ascii_start()))
    })
}
