//! A list with one [entry](super::entry) on each line, perhaps under a title.

use std::collections::HashSet;

use guzhi::game::Size;

use super::{
    bdt, entry,
    games::{Games, Span, line_spans},
    label, links,
    typed::{self, Token},
};
use crate::{
    branch::Branch,
    error::{Error, Result},
    format::Format,
    says,
};

struct Layout {
    /// The numbers of the lines above the first entry.
    title: Vec<usize>,
    entries: Vec<Span>,
}

impl Layout {
    fn of(text: &str) -> Self {
        let (mut layout, mut numbered_moves) = (Self { title: Vec::new(), entries: Vec::new() }, None);
        for (span, line) in line_spans(text).filter(|(_, line)| !entry::is_blank(line)) {
            let continues = numbered_moves.is_some_and(|moves| continues_numbering(line, moves));
            match layout.entries.last_mut() {
                None if !entry::is_entry(line) => layout.title.push(span.first_line),
                Some(game) if continues => game.bytes.end = span.bytes.end,
                _ => layout.entries.push(span),
            }
            let tokens = || typed::tokens(label::split(line).map_or(line, |(_, position)| position));
            let is_numbered = continues || matches!(tokens().next(), Some(Ok(Token::Number(1))));
            let earlier = numbered_moves.filter(|_| continues).unwrap_or(0);
            numbered_moves = is_numbered.then(|| earlier + tokens().filter(is_move).count());
        }
        layout
    }
}

/// Tells a list by its start: half of its entries read, and they hold no fewer stones than there are other lines.
///
/// The error is that of the first entry which does not read, unless several lines of prose come first.
pub fn recognise(text: &str) -> Result<Format, Option<Error>> {
    let Layout { title, entries } = Layout::of(text);
    let (mut format, mut read, mut stones, mut first_error) = (Format::List, 0, 0, None);
    for span in &entries {
        let line = text[span.bytes.clone()].trim();
        let is_bdt = bdt::split(line).is_some();
        match entry::read(line, span.first_line, Size::square(26).ok()) {
            Ok(record) => {
                // Only a link or a line of a database shows itself to be a position without a stone.
                let count = Branch::main(&record).cells().len().max(usize::from(is_bdt || links::is_link(line)));
                format = if is_bdt && read == 0 { Format::Bdt } else { format };
                (read, stones) = (read + usize::from(count > 0), stones + count);
            }
            Err(_) => first_error = first_error.or_else(|| entry::read(line, span.first_line, None).err()),
        }
    }
    let unread = entries.len() - read;
    let is_list = read > 0 && unread <= read && title.len() + unread <= stones;
    if is_list { Ok(format) } else { Err(first_error.filter(|_| title.len() <= 1)) }
}

pub fn games(text: String, size: Option<Size>) -> Games {
    let Layout { title, entries } = Layout::of(&text);
    let title = title.first().map(says::line_is_title);
    let notes = [title, may_be_one_game(&text, &entries).then(says::may_be_one_game)];
    Games::in_text(text, entries, move |text, line| {
        let mut record = entry::read(text.trim(), line, size)?;
        record.add_notes(notes.iter().flatten().cloned());
        Ok(record)
    })
}

/// Whether there are several entries of bare moves, and no cell comes twice.
fn may_be_one_game(text: &str, entries: &[Span]) -> bool {
    let mut cells = HashSet::new();
    let mut tokens = entries.iter().flat_map(|span| typed::tokens(&text[span.bytes.clone()]));
    entries.len() > 1 && tokens.all(|token| matches!(token, Ok(Token::Cell(x, y)) if cells.insert((x, y))))
}

fn is_move(token: &Result<Token, &str>) -> bool {
    token.is_ok_and(Token::is_move)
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
