//! An entry's text: the marks on its board, and its comment. Both stay bytes, as an old file has no known encoding.

use crate::game::Cell;

const MARKS_START: &[u8] = b"@BTXT@";
/// Within a comment it is a line break.
const MARKS_END: u8 = 0x08;

#[derive(Default)]
pub struct Text {
    /// A sign for `x`, one for `y`, and the letters.
    pub marks: Vec<Vec<u8>>,
    pub comment: Vec<u8>,
}

impl Text {
    pub fn parse(bytes: &[u8]) -> Self {
        let bytes = bytes.strip_suffix(b"\0").unwrap_or(bytes);
        let (marks, comment) = bytes.strip_prefix(MARKS_START).map_or((&[][..], bytes), |rest| {
            let mut parts = rest.splitn(2, |&byte| byte == MARKS_END);
            (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
        });
        let marks = marks.split(|&byte| byte == b'\n').filter(|mark| !mark.is_empty()).map(Into::into).collect();
        Self { marks, comment: comment.iter().map(|&byte| if byte == MARKS_END { b'\n' } else { byte }).collect() }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        if self.marks.is_empty() && !self.comment.starts_with(MARKS_START) {
            return self.comment;
        }
        let end: &[u8] = if self.comment.is_empty() { &[] } else { &[MARKS_END] };
        [MARKS_START, &self.marks.join(&b'\n'), end, &self.comment].concat()
    }

    /// The letters at `place`, which are none if it has no mark.
    pub fn mark(&self, place: [u8; 2]) -> &[u8] {
        self.marks.iter().find_map(|mark| mark.strip_prefix(&place)).unwrap_or_default()
    }

    pub fn set_mark(&mut self, place: [u8; 2], letters: &[u8]) {
        self.marks.retain(|mark| !mark.starts_with(&place));
        let letters = letters.iter().copied().filter(|byte| !byte.is_ascii_control());
        self.marks.extend(Some(place.into_iter().chain(letters).collect::<Vec<_>>()).filter(|mark| mark.len() > 2));
    }
}

/// How a mark names its cell.
pub fn place(cell: Cell) -> [u8; 2] {
    [cell.x, cell.y].map(|index| if index < 10 { b'0' + index } else { b'A' + (index - 10) })
}

/// Both comments, or just the one that has every line of the other.
pub fn join_comments(one: &[u8], other: &[u8]) -> Vec<u8> {
    join(one, other, b'\n')
}

/// As `A/B`.
pub fn join_marks(one: &[u8], other: &[u8]) -> Vec<u8> {
    join(one, other, b'/')
}

fn join(one: &[u8], other: &[u8], separator: u8) -> Vec<u8> {
    let holds = |whole: &[u8], part: &[u8]| {
        let is_separator = |&byte: &u8| byte == separator;
        part.is_empty() || part.split(is_separator).all(|piece| whole.split(is_separator).any(|own| own == piece))
    };
    match (holds(one, other), holds(other, one)) {
        (true, _) => one.into(),
        (_, true) => other.into(),
        _ => [one, other].join(&separator),
    }
}
