//! A list of positions that comes line by line.

use super::{
    bdt, entry,
    games::line_spans,
    recognise, text,
    typed::{self, Token},
};
use crate::{
    error::Result,
    format::{Format, Hints},
    record::Record,
};

/// Reads a list while it is still being written, as on a pipe. Unlike a [`Collection`](crate::Collection) it never
/// looks ahead, so it knows no titles and no games that run over several lines.
///
/// ```
/// use guzhi_study::{Hints, LineReader};
///
/// let mut reader = LineReader::new(Hints::default());
/// assert_eq!((LineReader::suits(b"h8i9\n"), LineReader::suits(b"(;SZ[15]\n")), (Some(true), Some(false)));
/// assert!(reader.read(b"# a remark\n").is_empty());
/// assert!(reader.read(b"h8i9\n")[0].is_ok());
/// ```
#[derive(Clone, Debug)]
pub struct LineReader {
    hints: Hints,
    lines_read: usize,
}

impl LineReader {
    /// A reader at the first line.
    pub fn new(hints: Hints) -> Self {
        Self { hints, lines_read: 0 }
    }

    /// Whether an input with this line near its start can be read line by line. `None` means that the line does not
    /// tell, as it is blank, a remark or no record at all. After `Some(false)`, open the whole input as a collection.
    pub fn suits(line: &[u8]) -> Option<bool> {
        // Binary formats and UTF-16 have such bytes, and their lines do not end at each LF.
        if line.contains(&0) || line.contains(&0xff) {
            return Some(false);
        }
        let text = text::decode(line, None).text;
        let is_numbered = matches!(typed::tokens(&text).next(), Some(Ok(Token::Number(_))));
        match text.trim() {
            line if entry::is_blank(line) => None,
            line if is_numbered || recognise::may_start_other_format(line) || bdt::split(line).is_some() => Some(false),
            line => entry::is_entry(line).then_some(true),
        }
    }

    /// The records of the next whole lines. Blank lines and `#` remarks give none.
    pub fn read(&mut self, lines: &[u8]) -> Vec<Result<Record>> {
        let text::Decoded { text, note } = text::decode(lines, self.hints.encoding);
        let records = line_spans(&text).filter(|(_, line)| !entry::is_blank(line)).map(|(span, line)| {
            let record = entry::read(line, self.lines_read + span.first_line, self.hints.size);
            let mut record = record.map_err(|error| error.within(Format::List, None))?;
            record.add_notes(note.clone());
            Ok(record)
        });
        let records = records.collect();
        self.lines_read += text.lines().count();
        records
    }
}
