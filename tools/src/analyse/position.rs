//! The best moves of one position, any forced win, and what the opponent threatens.

use anyhow::Result;
use guzhi::{
    engine::Engine,
    game::{Cell, Position},
};
use guzhi_study::Verdict;
use guzhi_view::{Prior, ScoredLine, Stone};
use serde::Serialize;

use super::{args::Args, fifth_moves::FifthMoves};
use crate::{
    board::{self, Marks},
    solution::Solution,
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
        // The fifth moves come from the same search, which gets twice as long for their many lines.
        let fifth_lines = FifthMoves::lines_needed(position, args.distinct);
        let mut question = args.position_question(if fifth_lines.is_some() { 2 } else { 1 });
        question.lines = question.lines.max(fifth_lines.unwrap_or(0));
        let verdict = Verdict::new(position, engine, &question, &mut |_| ())?;
        let candidates = verdict.lines.iter().take(args.lines.into());
        let mut passed = position.clone();
        passed.pass();
        let threat = Verdict::new(&passed, engine, &args.threat_question(), &mut |_| ())?;
        Ok(Self {
            to_move: position.to_move().to_string(),
            stones: Stone::all(position),
            key: format!("{:016x}", position.key()),
            depth: verdict.depth,
            nodes: verdict.nodes,
            candidates: candidates.clone().map(ScoredLine::new).collect(),
            cells: candidates.map(|line| line.cell()).collect(),
            policy: args.policy.then(|| Prior::all(engine.policy(position))),
            fifth_moves: fifth_lines.map(|_| FifthMoves::among(&verdict.lines, position)),
            forced_win: Solution::new(position, verdict.forced_win),
            threat: Solution::new(&passed, threat.forced_win),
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
