//! The article's arithmetic and search, as text and as JSON.

use std::cmp::Reverse;

use guzhi::{
    article::{Run, Trial, TrialEnd},
    game::{Cell, Position},
};
use guzhi_study::{ExplainedMove, Explanation, ScoredStone};
use serde::Serialize;

use crate::board::{self, Marks};

/// As they look with row 1 at the bottom.
const DIRECTION_NAMES: [&str; 4] = ["row", "column", "diagonal /", "diagonal \\"];

#[derive(Serialize)]
pub struct Lesson {
    stone: Stone,
    best_reply: Option<Stone>,
    value: i32,
    /// In the order of the search.
    candidates: Vec<Rival>,
    #[serde(skip)]
    cells: Vec<Cell>,
}

#[derive(Serialize)]
struct Stone {
    colour: String,
    cell: String,
    lines: Vec<Shape>,
    score: i32,
}

#[derive(Serialize)]
struct Shape {
    direction: &'static str,
    stones: usize,
    open_ends: usize,
    score: i32,
}

#[derive(Serialize)]
struct Rival {
    cell: String,
    score: i32,
    best_reply: Option<Reply>,
    value: i32,
    /// The value that it had to beat.
    bound: Option<i32>,
    /// 1 or 2, unless it was searched to the end.
    cut: Option<u8>,
    /// The reply that made the second cut. The search stops there, so it need not be the best.
    cut_by: Option<Reply>,
}

#[derive(Serialize)]
struct Reply {
    cell: String,
    score: i32,
}

impl Lesson {
    pub fn new(Explanation { chosen, candidates, .. }: &Explanation) -> Self {
        Self {
            stone: Stone::new(&chosen.stone),
            best_reply: chosen.best_reply.as_ref().map(Stone::new),
            value: chosen.value,
            candidates: candidates.iter().map(|(trial, explained)| Rival::new(trial, explained)).collect(),
            cells: [&chosen.stone].into_iter().chain(&chosen.best_reply).map(|stone| stone.cell).collect(),
        }
    }

    /// Of the candidates that each cut ended, it shows the `most` with the highest scores.
    pub fn text(&self, position: &Position, most: usize) -> String {
        let mut lines = board::draw(position, &Marks { cursor: None, cells: self.cells.clone() });
        lines.push(self.stone.text("move"));
        lines.extend(self.best_reply.as_ref().map(|reply| reply.text("best reply")));
        lines.push(format!("\nvalue: {} - {} = {}", self.stone.score, self.stone.score - self.value, self.value));

        let ended_by = |cut| self.candidates.iter().filter(move |rival| rival.cut == cut);
        let mut shown = vec![&self.stone.cell];
        for cut in [1, 2] {
            let mut rivals: Vec<&Rival> = ended_by(Some(cut)).collect();
            rivals.sort_by_key(|rival| Reverse(rival.score));
            shown.extend(rivals.into_iter().take(most).map(|rival| &rival.cell));
        }
        let rows = self.candidates.iter().filter(|rival| rival.cut.is_none() || shown.contains(&&rival.cell));
        let rows: Vec<String> = rows.map(Rival::row).collect();
        let [first, second] = [1, 2].map(|cut| ended_by(Some(cut)).count());
        let (count, more) =
            (self.candidates.len(), if rows.len() < self.candidates.len() { "; --lines shows more" } else { "" });
        lines.push(format!("\ncandidates, in the order tried ({} of {count}{more})", rows.len()));
        lines.push("  move   score  best reply    value  how it ended".into());
        lines.extend(rows);
        lines.push(format!("\nthe first cut ended {first} of them, and the second {second}"));
        lines.extend(ended_by(None).next_back().map(|best| format!("the article plays {}", best.cell)));
        lines.join("\n")
    }
}

impl Stone {
    fn new(ScoredStone { colour, cell, runs, score, .. }: &ScoredStone) -> Self {
        let shape = |(&Run { stones, open_ends, score }, direction)| Shape { direction, stones, open_ends, score };
        let lines = runs.iter().zip(DIRECTION_NAMES).map(shape).collect();
        Self { colour: colour.to_string(), cell: cell.pos(), lines, score: *score }
    }

    fn text(&self, role: &str) -> String {
        let lines = self.lines.iter().map(|Shape { direction, stones, open_ends, score }| {
            let ends = ["no end open", "one end open", "both ends open"][*open_ends];
            format!("  {direction:<11} {stones} in a row, {ends:<14} {score:>6}\n")
        });
        let Self { colour, cell, score, .. } = self;
        format!("\n{role}: {colour} {cell}\n{}  {:<38} {score:>6}", String::from_iter(lines), "sum")
    }
}

impl Rival {
    fn new(&Trial { cell, score, bound, end, .. }: &Trial, explained: &ExplainedMove) -> Self {
        let (cut, cut_by) = match end {
            TrialEnd::Five | TrialEnd::BestSoFar => (None, None),
            TrialEnd::FirstCut => (Some(1), None),
            TrialEnd::SecondCut(cell, score) => (Some(2), Some(Reply { cell: cell.pos(), score })),
        };
        let best_reply =
            explained.best_reply.as_ref().map(|reply| Reply { cell: reply.cell.pos(), score: reply.score });
        Self { cell: cell.pos(), score, best_reply, value: explained.value, bound, cut, cut_by }
    }

    fn row(&self) -> String {
        let Self { cell, score, value, .. } = self;
        let bound = self.bound.unwrap_or_default();
        let end = match (self.cut, &self.cut_by) {
            (None, _) => "no cut: the best so far".into(),
            (_, None) => format!("first cut: {score} cannot beat {bound}"),
            (_, Some(reply)) => format!("second cut at {}: {score} - {} cannot beat {bound}", reply.cell, reply.score),
        };
        let reply = self.best_reply.as_ref().map(|reply| format!("{:<4} {:>5}", reply.cell, reply.score));
        format!("  {cell:<4} {score:>7}  {:<10} {value:>8}  {end}", reply.unwrap_or_default())
    }
}
