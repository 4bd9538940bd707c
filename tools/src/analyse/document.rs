//! What all answers share: their heading, and the forms of lines and stones in JSON.

use anyhow::Result;
use guzhi::{
    engine::{Line, Score},
    game::{Cell, Colour, Position, RenjuOpening, Rule},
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
    /// Which of renju's 26 it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<String>,
    /// The opening rule with its swaps and offers, if the record has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    acts: Option<String>,
    #[serde(flatten)]
    pub body: T,
}

impl<T: Serialize> Document<T> {
    pub fn new(Subject { record, position, .. }: &Subject, body: T) -> Self {
        let ([black, white], mut notes) = (record.names.clone(), record.notes.clone());
        let (rule, width, height) = (position.rule().to_string(), record.size.width(), record.size.height());
        let acts = record.opening().inspect_err(|error| notes.push(error.to_string())).unwrap_or_default();
        let (opening, acts) = (named_opening(position).map(|name| name.to_string()), acts.map(|acts| acts.to_string()));
        Self { version: VERSION, index: None, rule, width, height, black, white, notes, opening, acts, body }
    }

    /// The lines above the body's text.
    pub fn heading(&self) -> String {
        let Self { index, rule, width, height, black, white, notes, opening, acts, .. } = self;
        let number = index.map_or(String::new(), |index| format!("#{index}: "));
        let mut lines = vec![format!("{number}{rule} on {width}x{height}")];
        lines.extend((!black.is_empty() || !white.is_empty()).then(|| format!("black: {black}, white: {white}")));
        lines.extend(opening.iter().map(|name| format!("opening: {name}")));
        lines.extend(acts.iter().map(|acts| format!("acts: {acts}")));
        lines.extend(notes.iter().map(|note| format!("note: {note}")));
        lines.iter().map(|line| harmless(line) + "\n").collect()
    }

    /// With no `<` in the data, no name or comment can end the script that holds it.
    pub fn page(&self) -> Result<String> {
        Ok(include_str!("page.html").replace("REVIEW_DATA", &terminal::json(self)?.replace('<', "\\u003c")))
    }
}

fn named_opening(position: &Position) -> Option<RenjuOpening> {
    // The stones of a composed position need not alternate.
    let colours = position.filled().iter().take(3).map(|&cell| position.at(cell).stone());
    let is_played = colours.eq([Colour::Black, Colour::White, Colour::Black].map(Some));
    RenjuOpening::of(position.filled(), position.size()).filter(|_| is_played && position.rule() == Rule::Renju)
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
