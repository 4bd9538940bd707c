//! The lines in which Yixin-Board is told what a book holds.

use std::collections::BTreeMap;

use crate::{
    book::{Book, Entry},
    game::{Content, Position},
};

pub const PREFIX: &str = "MESSAGE DATABASE";

/// A line for each empty cell that has an entry or a mark, between a line that clears the board and one that draws it.
pub fn moves(book: &Book, position: &Position) -> String {
    let mut cells: BTreeMap<(u8, u8), (Option<Entry>, String)> = BTreeMap::new();
    // The entry after a foul is of the same stones in another order.
    for (cell, entry) in
        book.moves(position).into_iter().filter(|&(cell, _)| !position.is_foul(cell, position.to_move()))
    {
        cells.entry((cell.y, cell.x)).or_default().0 = Some(entry);
    }
    for (cell, mark) in book.marks(position).into_iter().filter(|&(cell, _)| position.at(cell) == Content::Empty) {
        cells.entry((cell.y, cell.x)).or_default().1 =
            mark.replace(|sign: char| sign.is_whitespace() || sign.is_control(), "");
    }
    let mut lines = format!("{PREFIX} REFRESH\n");
    for ((y, x), (entry, mark)) in cells {
        let entry = entry.unwrap_or_default();
        let tag = entry.tag().bytes().map(i32::from).reduce(|packed, byte| packed << 8 | byte).unwrap_or(-1);
        let has_comment = u8::from(!entry.comment().is_empty());
        lines += &format!("{PREFIX} {x} {y} {tag} {} {has_comment} {mark}\n", numbers(&entry));
    }
    lines + PREFIX + " DONE"
}

pub fn entry(entry: Option<&Entry>) -> String {
    let words = entry.map(|entry| format!("{} {} {}", entry.label.0, numbers(entry), entry.tag()));
    format!("{PREFIX} ONE {}", words.as_deref().unwrap_or("0 0 0 0"))
}

/// Its line breaks stay as they are.
pub fn comment(comment: &str) -> String {
    format!("{PREFIX} TEXT \"{}\"", comment.replace('\0', "").replace('\\', "\\\\").replace('"', "\\\""))
}

fn numbers(entry: &Entry) -> String {
    format!("{} {} {}", entry.value, entry.depth, entry.bound as u8)
}
