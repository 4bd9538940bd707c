//! The best moves of one position, any forced win, and what the opponent threatens.

use anyhow::Result;
use guzhi::{
    engine::{Engine, Request},
    game::{Cell, Position, Symmetry},
};
use guzhi_view::{Prior, ScoredLine, Stone};
use serde::Serialize;

use super::{args::Args, fifth_moves::FifthMoves};
use crate::{
    board::{self, Marks},
    solution::{KindName, Solution},
};

const LONGEST_LINE: usize = 14;

#[derive(Serialize)]
pub struct Analysis {
    to_move: String,
    stones: Vec<Stone>,
    /// In hexadecimal, as many readers of JSON would round so large a number.
    key: String,
    depth: u32,
    nodes: u64,
    candidates: Vec<ScoredLine>,
    forced_win: Solution,
    /// The opponent's forced win if the side to move passed.
    threat: Solution,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy: Option<Vec<Prior>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fifth_moves: Option<FifthMoves>,
    #[serde(skip)]
    cells: Vec<Cell>,
}

impl Analysis {
    pub fn new(position: &Position, engine: &mut Engine, args: &Args) -> Result<Self> {
        let banned = if args.distinct { mirror_images(position) } else { Vec::new() };
        let request = Request { lines: args.lines.into(), banned };
        let report = engine.analyse(position, &args.position_limits(), &request, &mut |_| ())?;
        let mut passed = position.clone();
        passed.pass();
        Ok(Self {
            to_move: position.to_move().to_string(),
            stones: Stone::all(position),
            key: format!("{:016x}", position.key()),
            depth: report.depth,
            nodes: report.nodes,
            candidates: report.lines.iter().map(ScoredLine::new).collect(),
            forced_win: Solution::find(position, KindName::Vct, &args.solver_limits()),
            threat: Solution::find(&passed, KindName::Vct, &args.solver_limits()),
            policy: args.policy.then(|| Prior::all(engine.policy(position))),
            fifth_moves: FifthMoves::find(position, engine, &args.position_limits())?,
            cells: report.lines.iter().map(|line| line.cell()).collect(),
        })
    }

    /// Of the policy it shows the `most` likeliest moves.
    pub fn text(&self, position: &Position, most: usize) -> String {
        let mut lines = board::draw(position, &Marks { cursor: None, cells: self.cells.clone() });
        lines.push(format!("\n{} to move, searched to depth {}", self.to_move, self.depth));
        lines.push("    move  win rate  score  line".into());
        for (ScoredLine { score, win_rate, line, .. }, rank) in self.candidates.iter().zip(1..) {
            let rest = line[1..line.len().min(LONGEST_LINE)].join(" ");
            lines.push(format!("{rank:>2}  {:<4} {:>8.1}% {score:>6}  {rest}", line[0], 100.0 * win_rate));
        }
        lines.extend(self.fifth_moves.iter().map(|moves| format!("\n{}", moves.text())));
        if let Some(policy) = &self.policy {
            let shares =
                policy.iter().take(most).map(|prior| format!("{} {:.1}%", prior.cell, 100.0 * prior.probability));
            lines.push(format!("\npolicy: {}", shares.collect::<Vec<_>>().join(", ")));
        }
        lines.push(format!("\n{}\n{}", self.forced_win.sentence(), self.threat.as_threat()));
        lines.join("\n")
    }
}

/// The empty cells that a symmetry of the position takes to an earlier one.
fn mirror_images(position: &Position) -> Vec<Cell> {
    let symmetries = Symmetry::all_of(position);
    let is_image = |&cell: &Cell| symmetries.iter().any(|symmetry| symmetry.image(cell, position.size()) < cell);
    position.empty_cells().filter(is_image).collect()
}
