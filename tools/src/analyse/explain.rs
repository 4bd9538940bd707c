//! A move as the article scores it.

use anyhow::{Context, Result, ensure};
use guzhi::{
    article,
    game::{Cell, Colour, Content, Position},
};
use serde::Serialize;

use crate::board::{self, Marks};

#[derive(Serialize)]
pub struct Explanation {
    stone: Stone,
    best_reply: Option<Stone>,
    value: i32,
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

impl Stone {
    fn new(position: &Position, cell: Cell, colour: Colour) -> Self {
        let lines =
            article::runs(position, cell, colour).into_iter().zip(["row", "column", "diagonal \\", "diagonal /"]);
        let shape =
            |(article::Run { stones, open_ends, score }, direction)| Shape { direction, stones, open_ends, score };
        let score = article::stone_score(position, cell, colour);
        Self { colour: colour.to_string(), cell: cell.pos(), lines: lines.map(shape).collect(), score }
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

impl Explanation {
    /// Explains `cell`, or else the article's own move.
    pub fn new(position: &Position, cell: Option<Cell>) -> Result<Self> {
        let (us, mut after) = (position.to_move(), position.clone());
        let cell = cell.or_else(|| Some(article::choose(position)?.cell)).context("no legal move is left")?;
        ensure!(!position.is_foul(cell, us), "{} is a foul", cell.pos());
        after.put(cell, Content::Stone(us)).with_context(|| cell.pos())?;
        let reply = article::best_reply(position, cell).filter(|_| !position.makes_five(cell, us));
        let stone = Stone::new(position, cell, us);
        Ok(Self {
            value: stone.score - reply.map_or(0, |(_, score)| score),
            stone,
            best_reply: reply.map(|(reply, _)| Stone::new(&after, reply, !us)),
            cells: [cell].into_iter().chain(reply.map(|(reply, _)| reply)).collect(),
        })
    }

    pub fn text(&self, position: &Position) -> String {
        let mut lines = board::draw(position, &Marks { cursor: None, cells: self.cells.clone() });
        lines.push(self.stone.text("move"));
        lines.extend(self.best_reply.as_ref().map(|reply| reply.text("best reply")));
        lines.push(format!("\nvalue: {} - {} = {}", self.stone.score, self.stone.score - self.value, self.value));
        lines.join("\n")
    }
}
