//! The book, through its public API.

mod advice;
mod entries;
mod files;
mod format;

use guzhi::{
    book::{Book, Entry},
    game::{Position, Rule, Size},
};

/// Renju on 15x15.
fn position(moves: &str) -> Position {
    Position::from_pos(Size::square(15).unwrap(), Rule::Renju, moves).unwrap()
}

fn edit(book: &mut Book, moves: &str, change: impl FnOnce(&mut Entry)) {
    book.edit(&position(moves), change).unwrap();
}

fn set_comment(book: &mut Book, moves: &str, comment: &str) {
    edit(book, moves, |entry| entry.set_comment(comment).unwrap());
}

fn entry(book: &Book, moves: &str) -> Entry {
    book.entry(&position(moves)).unwrap_or_else(|| panic!("{moves} is not in the book"))
}
