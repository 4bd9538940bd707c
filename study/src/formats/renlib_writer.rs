//! Writes a record as a RenLib library.

use encoding_rs::{Encoding, UTF_8};
use guzhi::{
    game::{Cell, Colour},
    renlib::{
        END_OF_TITLE, HAS_COMMENT, HAS_LABEL, HAS_MORE_FLAGS, HAS_SIBLING, HEADER_BYTES, IS_LEAF, IS_MARKED,
        IS_NO_MOVE, MAGIC, NO_CELL,
    },
};

use crate::{
    error::{Error, Result},
    format::usual_size,
    record::{NodeId, Record},
    says,
};

const VERSION: [u8; 2] = [3, 4];

/// A node that waits to be written. One that is none of the record's only carries a label.
struct Pending<'a> {
    node: Option<NodeId>,
    cell: Option<Cell>,
    label: &'a str,
    has_sibling: bool,
    /// The moves before it.
    moves: usize,
}

/// The bytes of a RenLib library with all variations, comments and labels of `record`.
///
/// RenLib shows texts in its user's Windows code page, which `encoding` names; the default is UTF-8. It is an error
/// if a text does not fit that, if the board is not 15x15, or if the colours do not simply alternate.
///
/// ```
/// use guzhi_study::{read_position, write_renlib};
///
/// let library = write_renlib(&read_position("h8 h9", None)?, None)?;
/// assert_eq!(library[20..], [0, 0, 0x78, 0, 0x68, 0x40]);
/// # Ok::<(), guzhi_study::Error>(())
/// ```
pub fn write(record: &Record, encoding: Option<&'static Encoding>) -> Result<Vec<u8>> {
    if record.size != usual_size() {
        return Err(Error::new(says::library_size(record.size)));
    }
    let mut bytes = [MAGIC, &VERSION].concat();
    bytes.resize(HEADER_BYTES, 0xff);
    let mut stack = vec![Pending { node: Some(NodeId::ROOT), cell: None, label: "", has_sibling: false, moves: 0 }];
    while let Some(Pending { node, cell, label, has_sibling, moves }) = stack.pop() {
        let (played, details) = (node.and_then(|node| record.played(node)), node.map(|node| record.details(node)));
        if details.is_some_and(|details| !details.set_up.is_empty())
            || played.is_some_and(|played| played.colour != Colour::to_move_after(moves))
        {
            return Err(Error::new(says::library_set_up()));
        }
        let children = node.map_or(Vec::new(), |node| children(record, node, moves + usize::from(played.is_some())));
        let comment = details.map_or("", |details| &details.comment);
        let is_marked = details.is_some_and(|details| details.properties.iter().any(|(name, _)| name == "HO"));
        let flags = [
            (HAS_SIBLING, has_sibling),
            (IS_LEAF, children.is_empty()),
            (IS_MARKED, is_marked),
            (HAS_COMMENT, !comment.is_empty()),
            (IS_NO_MOVE, played.is_none() && node != Some(NodeId::ROOT)),
            (HAS_MORE_FLAGS, !label.is_empty()),
        ];
        bytes.push(cell.map_or(NO_CELL, |cell| (14 - cell.y) << 4 | (cell.x + 1)));
        bytes.push(flags.into_iter().filter(|&(_, is_set)| is_set).map(|(flag, _)| flag).sum());
        if !label.is_empty() {
            bytes.extend([0, HAS_LABEL]);
        }
        let comment = comment.replacen('\n', &END_OF_TITLE.to_string(), 1).replace('\n', "\r\n");
        for text in [&comment, label].into_iter().filter(|text| !text.is_empty()) {
            push_text(text, encoding.unwrap_or(UTF_8), &mut bytes)?;
        }
        stack.extend(children.into_iter().rev());
    }
    Ok(bytes)
}

/// A label goes on the move to its cell, or else on a node of its own.
fn children(record: &Record, parent: NodeId, moves: usize) -> Vec<Pending<'_>> {
    let pending = |node, cell| Pending { node, cell, label: "", has_sibling: true, moves };
    let mut children: Vec<Pending> = (record.children(parent))
        .map(|child| pending(Some(child), record.played(child).and_then(|played| played.cell)))
        .collect();
    for (cell, label) in record.details(parent).labels.iter().filter(|(_, label)| !label.is_empty()) {
        match children.iter_mut().find(|child| child.cell == Some(*cell) && child.label.is_empty()) {
            Some(child) => child.label = label,
            None => children.push(Pending { label, ..pending(None, Some(*cell)) }),
        }
    }
    children.last_mut().into_iter().for_each(|last| last.has_sibling = false);
    children
}

fn push_text(text: &str, encoding: &'static Encoding, bytes: &mut Vec<u8>) -> Result<()> {
    // What was garbled when it was read has nothing left to lose, and no code page has this sign for it.
    let text = if encoding == UTF_8 { text.into() } else { text.replace(char::REPLACEMENT_CHARACTER, "?") };
    let (encoded, used, has_errors) = encoding.encode(&text);
    if has_errors {
        let start: String = text.chars().take(20).collect();
        return Err(Error::new(says::unencodable(used.name(), format!("{start:?}"))));
    }
    bytes.extend(encoded.iter().filter(|&&byte| byte != 0));
    bytes.resize((bytes.len() + 1).next_multiple_of(2), 0);
    Ok(())
}
