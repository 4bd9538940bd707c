//! RenLib's binary formats: the library, which is a tree in depth-first order, and the single position.

use encoding_rs::{Encoding, WINDOWS_1252};
use guzhi::{
    game::{Cell, Rule},
    message::Message,
    renlib::{self, CENTRE, END_OF_TITLE, HAS_SIBLING, IS_LEAF, IS_MARKED, MAGIC, NO_CELL, Node},
};

use super::{
    builder::{Builder, Dropped, Tip},
    games::Games,
    text,
};
use crate::{
    error::{Place, Result},
    format::usual_size,
    record::Record,
    says,
};

struct Library {
    builder: Builder,
    encoding: Option<&'static Encoding>,
    decoding_note: Option<Message>,
}

pub fn has_header(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// With no header to go by, the whole file must be one sound tree.
pub fn is_headerless_library(bytes: &[u8]) -> bool {
    // Every byte decodes in this encoding, so any note is about the tree.
    bytes.starts_with(&[CENTRE]) && read_library(bytes, Some(WINDOWS_1252)).is_ok_and(|record| record.notes.is_empty())
}

pub fn is_pos(bytes: &[u8]) -> bool {
    bytes.split_first().is_some_and(|(&count, moves)| moves.len() == usize::from(count))
}

/// A tree takes many times the room of its file, so only the file is kept.
pub fn library(bytes: &[u8], encoding: Option<&'static Encoding>) -> Games {
    let bytes = bytes.to_vec();
    Games { count: 1, read: Box::new(move |_| read_library(&bytes, encoding)) }
}

fn read_library(bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<Record> {
    let start = renlib::first_offset(bytes).ok_or_else(|| Place::Byte(0).error(says::no_library_header()))?;
    let mut library = Library { builder: Builder::new(usual_size()), encoding, decoding_note: None };
    // A fork is where a later sibling will hang, or `None` inside a variation that is dropped.
    let (mut forks, mut is_dropping, mut dropped) = (Vec::<Option<Tip>>::new(), false, Dropped::default());
    let (mut offset, mut is_whole) = (start, bytes.len() == start);
    while bytes.len() - offset >= 2 {
        let place = Place::Byte(offset);
        let node = Node::read(bytes, &mut offset).ok_or_else(|| place.error(says::ends_in_node()))?;
        if node.flags & HAS_SIBLING != 0 {
            forks.push((!is_dropping).then(|| library.builder.tip()));
        }
        if !is_dropping && let Err(cause) = library.add(&node, node.offset == start) {
            dropped.add(place.error(cause));
            is_dropping = true;
        }
        is_whole = node.flags & IS_LEAF != 0;
        if is_whole {
            let Some(fork) = forks.pop() else { break };
            is_dropping = fork.is_none();
            fork.into_iter().for_each(|tip| library.builder.return_to(tip));
        }
    }
    let mut record = library.builder.record;
    record.rule = Some(Rule::Renju);
    record.add_notes(dropped.note().into_iter().chain(library.decoding_note));
    if !is_whole {
        record.add_notes([Place::Byte(offset).note(says::ends_in_variation())]);
    } else if !renlib::is_padding(&bytes[offset..]) {
        record.add_notes([Place::Byte(offset).note(says::rest_left_out())]);
    }
    Ok(record)
}

impl Library {
    fn add(&mut self, node: &Node, is_first: bool) -> Result<(), Message> {
        let (x, row) = node.column_and_row();
        let cell: Option<Cell> = usual_size().cell(x, 14 - row).ok();
        // A label is shown on its cell while that is still empty, so it belongs to the position before.
        if let Some(cell) = cell.filter(|_| !node.label.is_empty()) {
            let label = self.decode(node.label);
            // Most nodes of a large library have one label, and room for more would double its memory.
            let labels = &mut self.builder.details().labels;
            labels.reserve_exact(usize::from(labels.is_empty()));
            labels.push((cell, label));
        }
        let is_move = node.is_move(is_first);
        match node.cell {
            _ if !is_move => {}
            NO_CELL => self.builder.pass(),
            _ => self.builder.play_from_top(x, row)?,
        }
        if !node.comment.is_empty() {
            let comment = self.decode(&node.comment).replace(END_OF_TITLE, "\n");
            self.builder.details().add_comment(comment.trim());
        }
        if is_move && node.flags & IS_MARKED != 0 {
            self.builder.details().properties.push(("HO".into(), "1".into()));
        }
        Ok(())
    }

    fn decode(&mut self, bytes: &[u8]) -> String {
        let decoded = text::decode(bytes, self.encoding);
        self.decoding_note = self.decoding_note.take().or(decoded.note);
        decoded.text
    }
}

/// A count, and then a byte for each move: 15 times the row from the top, plus the column.
pub fn read_pos(bytes: &[u8]) -> Result<Record> {
    let mut builder = Builder::new(usual_size());
    for (&byte, offset) in bytes.iter().zip(0..).skip(1) {
        match i64::from(byte) {
            cell @ ..225 => {
                builder.play_from_top(cell % 15, cell / 15).map_err(|cause| Place::Byte(offset).error(cause))?
            }
            _ => builder.pass(),
        }
    }
    Ok(builder.record)
}
