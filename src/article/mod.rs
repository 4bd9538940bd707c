//! The article's method, exactly: a score for each stone, and a search of two plies.
//!
//! The method is from 五子棋思路 by swchenyuzhe on oschina. `docs/method.md` explains it.

#[cfg(test)]
mod tests;

use crate::game::{Cell, Colour, Content, DIRECTIONS, Position};

/// The score of a line, by the stones in its run (1 to 5) and its open ends (0 to 2).
pub const LINE_SCORES: [[i32; 3]; 5] = [[0, 5, 25], [0, 30, 125], [0, 130, 625], [0, 630, 3125], [FIVE; 3]];
const FIVE: i32 = 15_625;

/// The unbroken run through a stone on one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub stones: usize,
    pub open_ends: usize,
    pub score: i32,
}

/// The lines through a stone of `colour` on `cell`, in the order of [`DIRECTIONS`].
pub fn lines(position: &Position, cell: Cell, colour: Colour) -> [Line; 4] {
    DIRECTIONS.map(|direction| {
        let row = position.row(cell, colour, direction);
        let open_ends = row.ends.iter().filter(|&&end| end == Content::Empty).count();
        let score = match row.length {
            ..5 => LINE_SCORES[row.length - 1][open_ends],
            _ if position.row_wins(&row, colour) => FIVE,
            _ => 0,
        };
        Line { stones: row.length, open_ends, score }
    })
}

pub fn stone_score(position: &Position, cell: Cell, colour: Colour) -> i32 {
    lines(position, cell, colour).iter().map(|line| line.score).sum()
}

/// A move, its value, and how many stones were scored to find it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub cell: Cell,
    pub value: i32,
    pub nodes: u64,
}

/// The article's move for the side to move, unless no legal cell is left.
pub fn choose(position: &Position) -> Option<Choice> {
    let us = position.to_move();
    let cells = cells_in_play(position);
    if let Some(&cell) = cells.iter().find(|&&cell| position.makes_five(cell, us)) {
        return Some(Choice { cell, value: stone_score(position, cell, us), nodes: 1 });
    }
    let mut after = position.clone();
    let (mut best, mut best_value, mut nodes) = (None, i32::MIN, 0);
    for &cell in &cells {
        nodes += 1;
        let score = stone_score(position, cell, us);
        // The first cut: no reply scores below 0.
        if score <= best_value || position.is_foul(cell, us) {
            continue;
        }
        after.put(cell, Content::Stone(us)).ok()?;
        let mut value = score;
        for &reply in cells.iter().filter(|&&reply| reply != cell) {
            nodes += 1;
            let lowered = score - stone_score(&after, reply, !us);
            if lowered < value && !after.is_foul(reply, !us) {
                value = lowered;
            }
            // The second cut: the value can only fall further.
            if value <= best_value {
                break;
            }
        }
        after.take_back(cell).ok()?;
        if value > best_value {
            (best, best_value) = (Some(cell), value);
        }
    }
    best.map(|cell| Choice { cell, value: best_value, nodes })
}

/// The first of the highest-scoring replies to a move on `cell`, and its score.
pub fn best_reply(position: &Position, cell: Cell) -> Option<(Cell, i32)> {
    let (them, mut after) = (!position.to_move(), position.clone());
    after.put(cell, Content::Stone(!them)).ok()?;
    let replies = cells_in_play(position).into_iter().filter(|&reply| after.is_legal(reply, them));
    replies.map(|reply| (reply, stone_score(&after, reply, them))).min_by_key(|&(_, score)| -score)
}

/// The empty cells, x outermost. Our first move of a game, and its replies, keep to nine of them.
fn cells_in_play(position: &Position) -> Vec<Cell> {
    let stones = |colour| position.filled().iter().filter(|&&cell| position.at(cell) == Content::Stone(colour)).count();
    let is_first_move = stones(position.to_move()) == 0 && stones(!position.to_move()) <= 1;
    let centre = position.size().centre();
    let in_window =
        |cell: &Cell| (centre.x - 2..=centre.x).contains(&cell.x) && (centre.y - 2..=centre.y).contains(&cell.y);
    let window: Vec<Cell> = position.empty_cells().filter(in_window).collect();
    if is_first_move && !window.is_empty() { window } else { position.empty_cells().collect() }
}
