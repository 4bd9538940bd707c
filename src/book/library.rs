//! Taking in the comments and labels of a tree of variations.

use super::{
    entry::Label,
    error::Error,
    store::Book,
    text::{self, Text},
};
use crate::{
    game::{Cell, Content, Position, Rule, Size},
    message::says,
    renlib::{self, HAS_SIBLING, IS_LEAF, IS_MARKED, NO_CELL, Node},
};

/// An export starts a line of comment with this where a variation meets another. An import drops such a line.
pub const TRANSPOSITION_NOTE: &str = "Transposes to ";

/// How a library's labels tell that a move wins or loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// As a book's [tags](super::Entry::tag) do: `w7` or `w*`, and `l12` or `l*`.
    Tags,
    /// Also by `a` and `c`, as RenLib's users do.
    RenLib,
}

impl Notation {
    /// The mark that stands for RenLib's flag on a move, and for SGF's `HO`.
    pub const HOTSPOT: &str = "*";

    fn claim(self, label: &[u8]) -> Option<Label> {
        let is_distance = |rest: &[u8]| rest == b"*" || !rest.is_empty() && rest.iter().all(u8::is_ascii_digit);
        match label {
            b"a" if self == Self::RenLib => Some(Label::WIN),
            b"c" if self == Self::RenLib => Some(Label::LOSS),
            [b'w', rest @ ..] if is_distance(rest) => Some(Label::WIN),
            [b'l', rest @ ..] if is_distance(rest) => Some(Label::LOSS),
            _ => None,
        }
    }
}

impl Book {
    /// Adds a position, and joins `comment` to what it has.
    pub fn import_position(&mut self, position: &Position, comment: &[u8]) -> Result<(), Error> {
        let lines = comment.split(|byte| b"\n\x08".contains(byte)).map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        let lines: Vec<&[u8]> = lines.filter(|line| !line.starts_with(TRANSPOSITION_NOTE.as_bytes())).collect();
        self.edit(position, |entry| {
            let text = Text::parse(&entry.text);
            let comment = text::join_comments(&text.comment, lines.join(&b'\n').trim_ascii());
            if comment == text.comment { Ok(()) } else { entry.set_text(Text { comment, ..text }) }
        })?
    }

    /// Adds a label on `cell`. One that tells a result becomes the move's claim, unless that has another. Any other
    /// is joined to the cell's mark.
    pub fn import_label(
        &mut self,
        position: &Position,
        cell: Cell,
        label: &[u8],
        notation: Notation,
    ) -> Result<(), Error> {
        if let Some(claim) = notation.claim(label).filter(|_| position.at(cell) == Content::Empty) {
            let mut after = position.clone();
            after.play(cell)?;
            let is_taken = self.edit(&after, |entry| {
                entry.label = entry.claim().map_or(claim, |_| entry.label);
                entry.label.lowercase() == claim
            })?;
            if is_taken {
                return Ok(());
            }
        }
        self.edit_mark(position, cell, |mark| text::join_marks(mark, label))
    }

    /// The book of a RenLib library, whose texts keep their encoding. A library with any fault is refused.
    pub fn from_renlib(bytes: &[u8], rule: Rule) -> Result<Self, Error> {
        let start = renlib::first_offset(bytes).ok_or(Error::new(says::no_library()))?;
        let (mut book, mut position) = (Self::new(), Position::new(Size::square(15)?, rule));
        let (mut offset, mut forks) = (start, Vec::new());
        // Some libraries end where a sibling should follow.
        while bytes.len() - offset >= 2 {
            let at = |cause: Error| Error::new(says::at_byte(offset, cause));
            let mut next = offset;
            let node = Node::read(bytes, &mut next).ok_or_else(|| at(Error::new(says::library_ends_in_node())))?;
            if node.flags & HAS_SIBLING != 0 {
                forks.push(position.clone());
            }
            book.import_node(&node, node.is_move(offset == start), &mut position).map_err(at)?;
            offset = next;
            if node.flags & IS_LEAF == 0 {
                if bytes.len() - offset < 2 {
                    return Err(Error::new(says::library_ends_in_variation()));
                }
            } else if let Some(fork) = forks.pop() {
                position = fork;
            } else {
                break;
            }
        }
        match renlib::is_padding(&bytes[offset..]) {
            true => Ok(book),
            false => Err(Error::new(says::at_byte(offset, says::library_has_rest()))),
        }
    }

    fn import_node(&mut self, node: &Node, is_move: bool, position: &mut Position) -> Result<(), Error> {
        let (x, row) = node.column_and_row();
        let cell = position.size().cell(x, 14 - row);
        let hotspot = if is_move && node.flags & IS_MARKED != 0 { Notation::HOTSPOT.as_bytes() } else { b"" };
        for label in [node.label, hotspot].into_iter().filter(|label| !label.is_empty()) {
            cell.iter().try_for_each(|&cell| self.import_label(position, cell, label, Notation::RenLib))?;
        }
        match node.cell {
            _ if !is_move => {}
            NO_CELL => position.pass(),
            _ => drop(position.play(cell?)?),
        }
        self.import_position(position, &node.comment)
    }
}
