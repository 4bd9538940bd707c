//! The games of a file, each parsed only when it is asked for.

use std::ops::Range;

use crate::{error::Result, record::Record};

pub struct Games {
    pub count: usize,
    pub read: Box<dyn Fn(usize) -> Result<Record> + Send + Sync>,
}

/// Where one game stands in a text.
#[derive(Clone)]
pub struct Span {
    pub bytes: Range<usize>,
    pub first_line: usize,
}

impl Games {
    pub fn one(record: Record) -> Self {
        Self { count: 1, read: Box::new(move |_| Ok(record.clone())) }
    }

    /// `read` gets a game's text and the number of its first line.
    pub fn in_text(
        text: String,
        spans: Vec<Span>,
        read: impl Fn(&str, usize) -> Result<Record> + Send + Sync + 'static,
    ) -> Self {
        let count = spans.len();
        Self { count, read: Box::new(move |index| read(&text[spans[index].bytes.clone()], spans[index].first_line)) }
    }
}

/// The lines that are not blank, trimmed, each with its place.
pub fn line_spans(text: &str) -> impl Iterator<Item = (Span, &str)> {
    let mut start = 0;
    let lines = text.split_inclusive('\n').zip(1..).map(move |(line, first_line)| {
        start += line.len();
        (Span { bytes: start - line.len()..start, first_line }, line.trim())
    });
    lines.filter(|(_, line)| !line.is_empty())
}

/// Numbers the lines at offsets that never fall, in one pass over the text.
pub struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a [u8], first_line: usize) -> Self {
        Self { text, offset: 0, line: first_line }
    }

    pub fn line_at(&mut self, offset: usize) -> usize {
        let offset = offset.clamp(self.offset, self.text.len());
        let ends_line =
            |&at: &usize| matches!(self.text[at..], [b'\n' | b'\r', ..]) && !self.text[at..].starts_with(b"\r\n");
        self.line += (self.offset..offset).filter(ends_line).count();
        self.offset = offset;
        self.line
    }
}
