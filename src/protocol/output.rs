//! The one writer of the output, and the forms of its lines.

use std::{
    fmt::Display,
    io::{self, Write},
};

use crate::{
    engine::{Line, Report},
    game::{Cell, Size},
};

pub struct Output<W> {
    writer: W,
    /// The first failure. It is kept for the end of the command, so that writing needs no `?`.
    failure: Option<io::Error>,
}

impl<W: Write> Output<W> {
    pub fn new(writer: W) -> Self {
        Self { writer, failure: None }
    }

    /// One write for the whole line, because one manager drops a piece that has no line end.
    pub fn say(&mut self, line: impl Display) {
        log::debug!("< {line}");
        if self.failure.is_none() {
            self.failure =
                self.writer.write_all(format!("{line}\n").as_bytes()).and_then(|()| self.writer.flush()).err();
        }
    }

    pub fn is_closed(&self) -> bool {
        self.failure.is_some()
    }

    pub fn check(&mut self) -> io::Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }
}

/// How a cell is named in a line of play.
#[derive(Clone, Copy)]
pub enum Naming {
    Pos,
    /// Yixin-Board sends the row first, and numbers rows from the bottom.
    Yixin(Size),
}

impl Naming {
    pub fn line(self, line: &Line) -> String {
        let label = |&cell: &Cell| match self {
            Self::Pos => cell,
            Self::Yixin(size) => Cell::new(cell.y, size.width() - 1 - cell.x),
        };
        spaced(line.moves().iter().map(|cell| label(cell).pos().to_ascii_uppercase()))
    }
}

pub fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// The line that pygomo parses: of the best move, or of the one at `index` and with its rank.
pub fn summary(report: &Report, index: Option<usize>, naming: Naming) -> String {
    let Report { depth, longest_line, nodes, elapsed, .. } = *report;
    let count = match nodes {
        ..10_000 => nodes.to_string(),
        10_000..10_000_000 => format!("{}K", nodes / 1000),
        _ => format!("{}M", nodes / 1_000_000),
    };
    let speed = u128::from(nodes) * 1000 / elapsed.as_micros().max(1);
    let line = &report.lines[index.unwrap_or(0)];
    let rank = index.map(|index| format!(" multipv {}", index + 1)).unwrap_or_default();
    let (score, time, moves) = (line.score(), elapsed.as_millis(), naming.line(line));
    format!("MESSAGE depth {depth}-{longest_line}{rank} ev {score} n {count} n/ms {speed} tm {time} pv {moves}")
}
