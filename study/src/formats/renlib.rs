//! RenLib's binary formats: the library, which is a tree in depth-first order, and the single position.

use std::borrow::Cow;

use encoding_rs::{Encoding, WINDOWS_1252};
use guzhi::game::{Cell, Rule};

use super::{
    builder::{Builder, Dropped, Tip},
    games::Games,
    text,
};
use crate::{
    error::{Place, Result},
    format::usual_size,
    record::Record,
};

const MAGIC: &[u8] = b"\xffRenLib\xff";
const HEADER_BYTES: usize = 20;
/// The oldest libraries have no header, and start with this move in the centre.
const CENTRE: u8 = 0x78;
const NO_CELL: u8 = 0;

// The flags of a node.
const HAS_SIBLING: u8 = 0x80;
const IS_LEAF: u8 = 0x40;
const HAS_OLD_COMMENT: u8 = 0x20;
const IS_MARKED: u8 = 0x10;
const HAS_COMMENT: u8 = 0x08;
const IS_NO_MOVE: u8 = 0x02;
const HAS_MORE_FLAGS: u8 = 0x01;
/// In the second of the two further bytes of flags.
const HAS_LABEL: u8 = 0x01;

/// A node as it is stored.
struct Stored<'a> {
    offset: usize,
    /// The low four bits are the column from 1, and the high four the row from the top.
    cell: u8,
    flags: u8,
    comment: Cow<'a, [u8]>,
    label: &'a [u8],
}

struct Library {
    builder: Builder,
    encoding: Option<&'static Encoding>,
    decoding_note: Option<String>,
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
    let start = match bytes {
        _ if has_header(bytes) && bytes.len() >= HEADER_BYTES => HEADER_BYTES,
        [CENTRE, _, ..] => 0,
        _ => return Err(Place::Byte(0).error("it does not start with RenLib's header of 20 bytes")),
    };
    let mut library = Library { builder: Builder::new(usual_size()), encoding, decoding_note: None };
    // A fork is where a later sibling will hang, or `None` inside a variation that is dropped.
    let (mut forks, mut is_dropping, mut dropped) = (Vec::<Option<Tip>>::new(), false, Dropped::default());
    let (mut offset, mut is_whole) = (start, bytes.len() == start);
    while bytes.len() - offset >= 2 {
        let node = read_node(bytes, &mut offset)?;
        if node.flags & HAS_SIBLING != 0 {
            forks.push((!is_dropping).then(|| library.builder.tip()));
        }
        if !is_dropping && let Err(cause) = library.add(&node, node.offset == start) {
            dropped.add(Place::Byte(node.offset).error(cause));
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
    record.notes.extend(dropped.note().into_iter().chain(library.decoding_note));
    if !is_whole {
        record
            .notes
            .push(format!("byte {offset}: the library ends in the middle of a variation, so it may be cut short"));
    } else if bytes[offset..].iter().any(|byte| !b"\0\n\r\x1a".contains(byte)) {
        record.notes.push(format!("byte {offset}: the tree ends here, and the rest of the file is left out"));
    }
    Ok(record)
}

fn read_node<'a>(bytes: &'a [u8], offset: &mut usize) -> Result<Stored<'a>> {
    let mut node = Stored {
        offset: *offset,
        cell: bytes[*offset],
        flags: bytes[*offset + 1],
        comment: Cow::default(),
        label: &[],
    };
    let cut_short = Place::Byte(*offset);
    let cut_short = || cut_short.error("the file ends inside a node");
    *offset += 2;
    let mut has_label = false;
    if node.flags & HAS_MORE_FLAGS != 0 {
        has_label = bytes.get(*offset + 1).ok_or_else(cut_short)? & HAS_LABEL != 0;
        *offset += 2;
    }
    // A text and the byte that ends it are padded to an even length.
    let mut read_text = |is_end: fn(&u8) -> bool| -> Result<(&[u8], u8)> {
        let rest = &bytes[*offset..];
        let length = rest.iter().position(is_end).ok_or_else(cut_short)?;
        *offset += (length + 1).next_multiple_of(2).min(rest.len());
        Ok((&rest[..length], rest[length]))
    };
    if node.flags & HAS_COMMENT != 0 {
        node.comment = read_text(|&byte| byte == 0)?.0.into();
    } else if node.flags & HAS_OLD_COMMENT != 0 {
        // The last letter has its high bit set.
        let (letters, last) = read_text(|&byte| byte >= 0x80)?;
        node.comment = letters.iter().copied().chain([last - 0x80]).filter(|&letter| letter != 0).collect();
    }
    if has_label {
        node.label = read_text(|&byte| byte == 0)?.0;
    }
    Ok(node)
}

impl Library {
    fn add(&mut self, node: &Stored, is_first: bool) -> Result<(), String> {
        let (x, row) = (i64::from(node.cell & 0x0f) - 1, i64::from(node.cell >> 4));
        let cell: Option<Cell> = usual_size().cell(x, 14 - row).ok();
        // A label is shown on its cell while that is still empty, so it belongs to the position before.
        if let Some(cell) = cell.filter(|_| !node.label.is_empty()) {
            let label = self.decode(node.label);
            // Most nodes of a large library have one label, and room for more would double its memory.
            let labels = &mut self.builder.details().labels;
            labels.reserve_exact(usize::from(labels.is_empty()));
            labels.push((cell, label));
        }
        let is_move = node.flags & IS_NO_MOVE == 0 && !(is_first && node.cell == NO_CELL);
        match node.cell {
            _ if !is_move => {}
            NO_CELL => self.builder.pass(),
            _ => self.builder.play_from_top(x, row)?,
        }
        if !node.comment.is_empty() {
            // Byte 8 parts the title from the body.
            let comment = self.decode(&node.comment).replace('\u{8}', "\n");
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
