//! A book as a table of text, in the form that Rapfi writes.

use std::io::{self, Write};

use super::{
    entry::{Entry, Label},
    key::{self, PASS},
    store::Book,
};
use crate::game::{Cell, Colour, Rule, Size};

pub const CSV_HEADING: &str = "index,key,label,value,depth,bound,text\n";

impl Book {
    /// Writes a row for each entry of one rule and size, or of all, and returns their number.
    pub(crate) fn write_csv(&self, only: Option<(Rule, Size)>, output: &mut impl Write) -> io::Result<usize> {
        output.write_all(CSV_HEADING.as_bytes())?;
        let mut rows = 0;
        for stored in self.stored_entries() {
            let key = key::unwrapped(stored.key()).filter(|key| only.is_none() || key::game(key) == only);
            let Some(key) = key else { continue };
            let Entry { label, value, depth, bound, text } = Entry::from_record(stored.record());
            let label = match label.sign() {
                _ if label == Label::NOTHING => "(null)".into(),
                Some(sign @ (',' | '"' | ..' ')) => format!("({})", u32::from(sign)),
                sign => sign.map_or("(none)".into(), String::from),
            };
            let bound = ["none", "upper", "lower", "exact"][bound as usize];
            write!(output, "{rows},{},{label},{value},{depth},{bound},\"", name(&key))?;
            for byte in text {
                output.write_all(match byte {
                    0 => b"",
                    0x08 => b"\\b",
                    b'\n' => b"\\n",
                    b'\r' => b"\\r",
                    b'"' => b"\\\"",
                    b'\\' => b"\\\\",
                    _ => std::slice::from_ref(&byte),
                })?;
            }
            output.write_all(b"\"\n")?;
            rows += 1;
        }
        Ok(rows)
    }
}

/// Such as `r-15-15-h8-g8-b`: the rule, the size, black's stones, white's, and the side to move.
fn name(key: &[u8]) -> String {
    let rule = match (b"fsr".get(usize::from(key[0])), key::game(key)) {
        (Some(&letter), _) => char::from(letter).into(),
        (None, Some((rule, _))) => rule.to_string(),
        (None, None) => key[0].to_string(),
    };
    let stones = key[3..].as_chunks::<2>().0;
    let (black, white) = stones.split_at(stones.len().div_ceil(2));
    let cells = |stones: &[[u8; 2]]| -> String {
        stones.iter().filter(|&&stone| stone != PASS).map(|&[x, y]| Cell::new(x, y).pos()).collect()
    };
    let side = if Colour::to_move_after(stones.len()) == Colour::Black { 'b' } else { 'w' };
    format!("{rule}-{}-{}-{}-{}-{side}", key[1], key[2], cells(black), cells(white))
}
