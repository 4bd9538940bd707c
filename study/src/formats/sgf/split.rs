//! Finds the games of a collection, so that a broken one does not hide the others.

use std::ops::Range;

use guzhi::game::Size;

use super::{reader, syntax::value_length};
use crate::{
    error::{Place, Result},
    formats::{
        games::{Games, LineCounter, Span},
        text::after_prefix,
    },
};

pub fn starts_game(text: &str) -> bool {
    text.strip_prefix('(').is_some_and(|rest| rest.trim_start().starts_with(';'))
}

pub fn games(text: String, size: Option<Size>) -> Result<Games> {
    let mut lines = LineCounter::new(&text, 1);
    let mut spans = Vec::new();
    for game in balanced(&text) {
        // A missing bracket makes a game swallow the next ones. In a sound game, what looks like a root is none.
        let mut starts: Vec<usize> = inner_roots(&text[game.clone()]).map(|offset| game.start + offset).collect();
        if !starts.is_empty() && reader::read(&text[game.clone()], 1, size).is_ok() {
            starts.clear();
        }
        let mut start = game.start;
        for end in starts.into_iter().chain([game.end]) {
            spans.push(Span { bytes: start..end, first_line: lines.line_at(start) });
            start = end;
        }
    }
    if spans.is_empty() {
        return Err(Place::Line(1).error("expected an SGF game, which starts with `(;`"));
    }
    Ok(Games::in_text(text, spans, move |game, line| reader::read(game, line, size)))
}

/// The outermost pairs of parentheses. Prose between them is passed over.
fn balanced(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut games, mut depth, mut at) = (text.as_bytes(), Vec::<Range<usize>>::new(), 0usize, 0);
    while let Some(&byte) = bytes.get(at) {
        let was_inside = depth > 0;
        match byte {
            b'(' if was_inside => depth += 1,
            b'(' if is_game(&text[at..]) => {
                games.push(at..at);
                depth = 1;
            }
            b')' if was_inside => depth -= 1,
            b'[' if was_inside => at = value_length(&bytes[at + 1..]).map_or(bytes.len() - 1, |length| at + 1 + length),
            _ => {}
        }
        at += 1;
        // A value after a game's end shows that it was closed too early, which reading it will then report.
        if let Some(game) = games.last_mut().filter(|_| was_inside || depth > 0 || byte == b'[') {
            game.end = at;
        }
    }
    games
}

/// Some programs leave out the first `;`.
fn is_game(text: &str) -> bool {
    let mut signs = text[1..].trim_start().chars().skip_while(char::is_ascii_alphabetic);
    starts_game(text) || signs.find(|sign| !sign.is_whitespace()) == Some('[')
}

/// The offsets after the first at which a node starts with a property that only a root has.
fn inner_roots(game: &str) -> impl Iterator<Item = usize> {
    game.match_indices('(').map(|(offset, _)| offset).skip(1).filter(|&offset| {
        let node = game[offset + 1..].trim_start().strip_prefix(';').unwrap_or_default().trim_start();
        ["FF[", "GM[", "SZ[", "CA[", "AP["].iter().any(|name| after_prefix(node, name).is_some())
    })
}
