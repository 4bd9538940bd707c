//! Game records and opening lists, as people really have them.

mod lists;
mod psq;
mod sgf;
#[cfg(test)]
mod tests;
mod text;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use guzhi::game::{Cell, Colour, Position, Rule, Size};

/// A game or an opening. Its moves are distinct cells of the board, black first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub size: Size,
    /// What the file says or hints.
    pub rule: Option<Rule>,
    /// Black's, then white's. They may be empty.
    pub names: [String; 2],
    pub moves: Vec<Move>,
    /// Why the game ended, if that is told.
    pub reason: String,
    /// For writing: how the loser lost, if not on the board.
    pub forfeit: Option<Forfeit>,
    /// What had to be assumed or left out in reading.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub cell: Cell,
    pub milliseconds: u64,
    pub comment: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forfeit {
    Time,
    Fault,
}

impl Record {
    pub fn new(size: Size) -> Self {
        let (names, moves, reason, notes) = Default::default();
        Self { size, rule: None, names, moves, reason, forfeit: None, notes }
    }

    pub fn of(position: &Position, names: [String; 2]) -> Self {
        let moves = position.filled().iter().map(|&cell| Move { cell, milliseconds: 0, comment: String::new() });
        Self { rule: Some(position.rule()), names, moves: moves.collect(), ..Self::new(position.size()) }
    }

    pub fn cells(&self) -> Vec<Cell> {
        self.moves.iter().map(|played| played.cell).collect()
    }

    /// Adds a move, counted from 0.
    fn push(&mut self, x: i64, y: i64) -> Result<&mut Move> {
        let number = self.moves.len() + 1;
        let cell =
            self.size.cell(x, y).ok().with_context(|| format!("move {number} is off the {} board", self.size))?;
        ensure!(
            self.moves.iter().all(|played| played.cell != cell),
            "move {number} is on {}, which is occupied",
            cell.pos()
        );
        self.moves.push(Move { cell, milliseconds: 0, comment: String::new() });
        Ok(&mut self.moves[number - 1])
    }

    /// The text of a file, as .psq or SGF by its extension. `winner` is given for a game that is over.
    pub fn text_for(&self, path: &Path, winner: Option<Option<Colour>>) -> Result<String> {
        match extension(path).as_str() {
            "psq" => Ok(psq::write(self)),
            "sgf" => Ok(sgf::write(self, winner)),
            _ => bail!("{}: a game is saved as .sgf or .psq", path.display()),
        }
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// All records of a file, at least one. `size` is for the formats that do not store theirs.
pub fn read(path: &Path, size: Option<Size>) -> Result<Vec<Record>> {
    text::read(path).and_then(|bytes| parse(&bytes, &extension(path), size)).with_context(|| path.display().to_string())
}

fn parse(bytes: &[u8], extension: &str, size: Option<Size>) -> Result<Vec<Record>> {
    let text = text::decode(bytes)?;
    let start = text.trim_start();
    ensure!(!start.is_empty(), "it is empty");
    let mut records = if extension == "rec" && !psq::has_header(start) {
        vec![psq::read_rec(&text, size)?]
    } else if extension == "sgf" && !psq::has_header(start) || start.starts_with('(') {
        sgf::read(&text, size)?
    } else if extension == "psq" || psq::has_header(start) {
        vec![psq::read(&text)?]
    } else {
        lists::read(&text, size)?
    };
    for record in &mut records {
        if let Some(size) = size.filter(|&size| size != record.size) {
            bail!("its board is {}, not {size}", record.size);
        }
        if text.contains('\u{fffd}') {
            record.notes.push("some letters are not in UTF-8 or UTF-16, and are shown as \u{fffd}".into());
        }
    }
    Ok(records)
}

pub use lists::read_pos;
