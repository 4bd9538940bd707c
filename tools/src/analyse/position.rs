//! The best moves of one position, and any forced win.

use std::time::Duration;

use anyhow::Result;
use guzhi::{
    engine::{Engine, Limits, Request},
    game::{Cell, Position},
};
use serde::Serialize;

use super::Candidate;
use crate::{
    board::{self, Marks},
    solve::{KindName, Solution},
};

const LONGEST_LINE: usize = 14;

#[derive(Serialize)]
pub struct Analysis {
    to_move: String,
    depth: u32,
    candidates: Vec<Candidate>,
    forced_win: Solution,
    #[serde(skip)]
    cells: Vec<Cell>,
}

impl Analysis {
    pub fn new(
        position: &Position,
        engine: &mut Engine,
        limits: &Limits,
        lines: usize,
        solving: Duration,
    ) -> Result<Self> {
        let report = engine.analyse(position, limits, &Request { lines, banned: Vec::new() }, &mut |_| ())?;
        Ok(Self {
            to_move: position.to_move().to_string(),
            depth: report.depth,
            candidates: report.lines.iter().map(Candidate::new).collect(),
            forced_win: Solution::find(position, KindName::Vct, solving),
            cells: report.lines.iter().map(|line| line.cell()).collect(),
        })
    }

    pub fn text(&self, position: &Position) -> String {
        let mut lines = board::draw(position, &Marks { cursor: None, cells: self.cells.clone() });
        lines.push(format!("\n{} to move, searched to depth {}", self.to_move, self.depth));
        lines.push("    move  win rate  score  line".into());
        for (Candidate { score, win_rate, line }, rank) in self.candidates.iter().zip(1..) {
            let rest = line[1..line.len().min(LONGEST_LINE)].join(" ");
            lines.push(format!("{rank:>2}  {:<4} {:>8.1}% {score:>6}  {rest}", line[0], 100.0 * win_rate));
        }
        lines.push(format!("\n{}", self.forced_win.sentence()));
        lines.join("\n")
    }
}
