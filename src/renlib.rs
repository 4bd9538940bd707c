//! The nodes of a RenLib library, as its file stores them. The book and `guzhi-study` each build their tree from these.

use std::borrow::Cow;

pub const MAGIC: &[u8] = b"\xffRenLib\xff";
pub const HEADER_BYTES: usize = 20;
/// The oldest libraries have no header, and start with this move in the centre.
pub const CENTRE: u8 = 0x78;
/// The root if it is the first node, and else a pass.
pub const NO_CELL: u8 = 0;
/// It parts a comment's title from its body.
pub const END_OF_TITLE: char = '\u{8}';

// The flags of a node.
pub const HAS_SIBLING: u8 = 0x80;
pub const IS_LEAF: u8 = 0x40;
const HAS_OLD_COMMENT: u8 = 0x20;
pub const IS_MARKED: u8 = 0x10;
pub const HAS_COMMENT: u8 = 0x08;
pub const IS_NO_MOVE: u8 = 0x02;
pub const HAS_MORE_FLAGS: u8 = 0x01;
/// In the second of the two further bytes of flags.
pub const HAS_LABEL: u8 = 0x01;

pub struct Node<'a> {
    pub offset: usize,
    /// The low four bits are the column from 1, and the high four the row from the top.
    pub cell: u8,
    pub flags: u8,
    pub comment: Cow<'a, [u8]>,
    pub label: &'a [u8],
}

/// Where the first node is, if the bytes start as a library does.
pub fn first_offset(bytes: &[u8]) -> Option<usize> {
    match bytes {
        _ if bytes.starts_with(MAGIC) && bytes.len() >= HEADER_BYTES => Some(HEADER_BYTES),
        [CENTRE, _, ..] => Some(0),
        _ => None,
    }
}

/// Whether the bytes after a tree are only what editors and transfers add to a file.
pub fn is_padding(rest: &[u8]) -> bool {
    rest.iter().all(|byte| b"\0\n\r\x1a".contains(byte))
}

impl<'a> Node<'a> {
    /// Reads the node at `offset` and moves past it, unless the file ends inside it.
    pub fn read(bytes: &'a [u8], offset: &mut usize) -> Option<Self> {
        let &[cell, flags] = bytes.get(*offset..)?.first_chunk()?;
        let mut node = Self { offset: *offset, cell, flags, comment: Cow::default(), label: &[] };
        *offset += 2;
        let mut has_label = false;
        if flags & HAS_MORE_FLAGS != 0 {
            has_label = bytes.get(*offset + 1)? & HAS_LABEL != 0;
            *offset += 2;
        }
        // A text and the byte that ends it are padded to an even length.
        let mut read_text = |is_end: fn(&u8) -> bool| {
            let rest = &bytes[*offset..];
            let length = rest.iter().position(is_end)?;
            *offset += (length + 1).next_multiple_of(2).min(rest.len());
            Some((&rest[..length], rest[length]))
        };
        if flags & HAS_COMMENT != 0 {
            node.comment = read_text(|&byte| byte == 0)?.0.into();
        } else if flags & HAS_OLD_COMMENT != 0 {
            // The last letter has its high bit set.
            let (letters, last) = read_text(|&byte| byte >= 0x80)?;
            node.comment = letters.iter().copied().chain([last - 0x80]).filter(|&letter| letter != 0).collect();
        }
        if has_label {
            node.label = read_text(|&byte| byte == 0)?.0;
        }
        Some(node)
    }

    /// The column, and the row from the top, both from 0. They may be off the board.
    pub fn column_and_row(&self) -> (i64, i64) {
        (i64::from(self.cell & 0x0f) - 1, i64::from(self.cell >> 4))
    }

    /// Whether it holds a stone or a pass, and not only a label or the root's comment.
    pub fn is_move(&self, is_first: bool) -> bool {
        self.flags & IS_NO_MOVE == 0 && !(is_first && self.cell == NO_CELL)
    }
}
