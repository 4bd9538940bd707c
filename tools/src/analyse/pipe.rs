//! Stdin under `--all`. Every line of a list is passed on as it comes, so that a program can wait for its answer.

use std::{
    io::{self, BufRead, BufReader, Read, Stdin},
    iter,
};

use anyhow::{Context, Result};
use guzhi_study::{Format, LineReader};

use crate::{
    files,
    source::{Found, Reading},
};

/// Input that starts with so many lines that are no positions is no list, and is opened or refused as a whole.
const MOST_STRAY_LINES: usize = 10;

pub enum Entry {
    Record(Box<Result<Found>>),
    /// A line of a list that starts with `#`.
    Remark(String),
}

impl From<Result<Found>> for Entry {
    fn from(found: Result<Found>) -> Self {
        Self::Record(found.into())
    }
}

pub type Entries<'a> = Box<dyn Iterator<Item = Entry> + 'a>;

pub fn entries(reading: &Reading) -> Entries<'_> {
    let (input, reader) = (BufReader::new(io::stdin()), LineReader::new(reading.hints()));
    let mut pipe = Pipe { reading, input, reader, undecided: Some(Vec::new()), has_ended: false };
    Box::new(iter::from_fn(move || pipe.next_entries()).flatten())
}

struct Pipe<'a> {
    reading: &'a Reading,
    input: BufReader<Stdin>,
    reader: LineReader,
    /// All the input so far, until a line shows that it is a list.
    undecided: Option<Vec<u8>>,
    has_ended: bool,
}

impl Pipe<'_> {
    fn next_entries(&mut self) -> Option<Entries<'static>> {
        (!self.has_ended).then(|| {
            self.read().unwrap_or_else(|error| {
                self.has_ended = true;
                Box::new(iter::once(Err(error).into()))
            })
        })
    }

    /// Reads one line of a list, or the whole of any other format.
    fn read(&mut self) -> Result<Entries<'static>> {
        let (mut lines, mut strays) = (Vec::new(), 0);
        while let Some(line) = self.read_line().context("stdin")? {
            if let Some(start) = &mut self.undecided {
                start.extend(&line);
                files::check_length(start.len() as u64).context("stdin")?;
                strays += usize::from(line.trim_ascii().first().is_some_and(|&first| first != b'#'));
                match LineReader::suits(&line) {
                    Some(false) => return self.read_collection(),
                    Some(true) => self.undecided = None,
                    None if strays >= MOST_STRAY_LINES => return self.read_collection(),
                    None => {}
                }
            }
            lines.push(line);
            // A title or a blank line may precede any format, so look on, but only through what has already come.
            if self.undecided.is_none() || self.input.buffer().is_empty() {
                break;
            }
        }
        self.has_ended = lines.is_empty();
        Ok(Box::new(lines.iter().flat_map(|line| self.entries_of(line)).collect::<Vec<_>>().into_iter()))
    }

    fn read_line(&mut self) -> Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        (&mut self.input).take(files::MOST_BYTES + 1).read_until(b'\n', &mut line)?;
        files::check_length(line.len() as u64)?;
        Ok((!line.is_empty()).then_some(line))
    }

    fn read_collection(&mut self) -> Result<Entries<'static>> {
        self.has_ended = true;
        let start = [&self.undecided.take().unwrap_or_default(), self.input.buffer()].concat();
        Ok(Box::new(self.reading.open_rest_of_stdin(start)?.into_records().map(Entry::from)))
    }

    /// A line without moves is the empty board.
    fn entries_of(&mut self, line: &[u8]) -> Vec<Entry> {
        let records = self.reader.read(line);
        if !records.is_empty() {
            let found = records.into_iter().map(|record| Ok(Found { record: record?, format: Some(Format::List) }));
            found.map(Entry::from).collect()
        } else if line.contains(&b'#') {
            vec![Entry::Remark(String::from_utf8_lossy(line).trim().into())]
        } else {
            vec![self.reading.open("").and_then(|source| source.get(0)).into()]
        }
    }
}
