//! What all answers share: their heading, and the forms of lines and stones in JSON.

use anyhow::Result;
use guzhi::{
    engine::{Line, Score},
    game::{Cell, Position},
};
use guzhi_tools::terminal::{self, harmless};
use serde::Serialize;

use crate::subject::Subject;

pub const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Document<T> {
    version: u32,
    /// With `--all`: which record of the input this is, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    rule: String,
    width: u8,
    height: u8,
    black: String,
    white: String,
    notes: Vec<String>,
    #[serde(flatten)]
    pub body: T,
}

impl<T: Serialize> Document<T> {
    pub fn new(Subject { record, position, .. }: &Subject, body: T) -> Self {
        let ([black, white], notes) = (record.names.clone(), record.notes.clone());
        let (rule, width, height) = (position.rule().to_string(), record.size.width(), record.size.height());
        Self { version: VERSION, index: None, rule, width, height, black, white, notes, body }
    }

    /// The lines above the body's text.
    pub fn heading(&self) -> String {
        let Self { index, rule, width, height, black, white, notes, .. } = self;
        let number = index.map_or(String::new(), |index| format!("#{index}: "));
        let mut lines = vec![format!("{number}{rule} on {width}x{height}")];
        lines.extend((!black.is_empty() || !white.is_empty()).then(|| format!("black: {black}, white: {white}")));
        lines.extend(notes.iter().map(|note| format!("note: {note}")));
        lines.iter().map(|line| harmless(line) + "\n").collect()
    }

    /// With no `<` in the data, no name or comment can end the script that holds it.
    pub fn page(&self) -> Result<String> {
        Ok(include_str!("page.html").replace("REVIEW_DATA", &terminal::json(self)?.replace('<', "\\u003c")))
    }
}

/// A move that the engine weighed. All figures are from the mover's view.
#[derive(Serialize)]
pub struct ScoredLine {
    pub score: String,
    value: i32,
    /// The plies of a proven win, or less than 0 those of a loss.
    mate: Option<i64>,
    pub win_rate: f64,
    pub line: Vec<String>,
}

impl ScoredLine {
    pub fn new(line: &Line) -> Self {
        let score = line.score();
        let mate = match score {
            Score::Value(_) => None,
            Score::Win(plies) => Some(plies.into()),
            Score::Loss(plies) => Some(-i64::from(plies)),
        };
        let (win_rate, line) = (rounded(score.win_rate(), 3), line.moves().iter().map(|cell| cell.pos()).collect());
        Self { score: score.to_string(), value: score.number(), mate, win_rate, line }
    }
}

/// A cell with the colour of its stone, or with none if a stone has left it.
#[derive(Serialize)]
pub struct Stone {
    cell: String,
    colour: Option<String>,
}

impl Stone {
    fn new(position: &Position, cell: Cell) -> Self {
        Self { cell: cell.pos(), colour: position.at(cell).stone().map(|colour| colour.to_string()) }
    }

    pub fn all(position: &Position) -> Vec<Self> {
        position.filled().iter().map(|&cell| Self::new(position, cell)).collect()
    }

    pub fn changes(before: &Position, after: &Position) -> Vec<Self> {
        let changed = after.size().cells().filter(|&cell| before.at(cell) != after.at(cell));
        changed.map(|cell| Self::new(after, cell)).collect()
    }
}

#[derive(Serialize)]
pub struct Prior {
    pub cell: String,
    pub probability: f64,
}

impl Prior {
    pub fn all(policy: Vec<(Cell, f32)>) -> Vec<Self> {
        policy.into_iter().map(|(cell, share)| Self { cell: cell.pos(), probability: rounded(share, 6) }).collect()
    }
}

fn rounded(share: f32, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    (f64::from(share) * scale).round() / scale
}
