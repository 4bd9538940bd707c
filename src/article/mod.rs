//! The article's method, exactly: a score for each stone, and a search of two plies.
//!
//! The method is from [五子棋思路](https://my.oschina.net/swchenyuzhe/blog/261128) by swchenyuzhe. A stone scores the
//! sum of its four [`Run`]s. A move's value is its score less that of the best reply, and two cuts skip moves that
//! cannot be the best. `docs/method.md` explains it at length.
//!
//! ```
//! use guzhi::article;
//! use guzhi::game::{Colour, Position, Rule, Size};
//!
//! let position = Position::from_pos(Size::square(15)?, Rule::Freestyle, "h8h9")?;
//! // An open two, two open ones, and a one that white closes at one end.
//! assert_eq!(article::stone_score(&position, "i8".parse()?, Colour::Black), 125 + 25 + 25 + 5);
//! let choice = article::choose(&position).expect("the board is not full");
//! let (_, reply) = article::best_reply(&position, choice.cell).expect("white has a move");
//! assert_eq!(choice.value, article::stone_score(&position, choice.cell, Colour::Black) - reply);
//! # Ok::<(), guzhi::game::Error>(())
//! ```

#[cfg(test)]
mod tests;

use crate::game::{Cell, Colour, Content, DIRECTIONS, Position};

/// The score of a line, by the stones in its run (1 to 5) and its open ends (0 to 2).
pub const LINE_SCORES: [[i32; 3]; 5] = [[0, 5, 25], [0, 30, 125], [0, 130, 625], [0, 630, 3125], [FIVE; 3]];
const FIVE: i32 = 15_625;

/// The unbroken run through a stone on one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// Its length, the new stone included.
    pub stones: usize,
    /// At how many of its two ends the next cell is empty.
    pub open_ends: usize,
    /// Its entry of [`LINE_SCORES`], or 0 for five or more that do not win under the rule.
    pub score: i32,
}

/// The runs through a stone of `colour` on `cell`, in the order of [`DIRECTIONS`].
pub fn runs(position: &Position, cell: Cell, colour: Colour) -> [Run; 4] {
    DIRECTIONS.map(|direction| {
        let row = position.row(cell, colour, direction);
        let open_ends = row.ends.iter().filter(|&&end| end == Content::Empty).count();
        let score = match row.length {
            ..5 => LINE_SCORES[row.length - 1][open_ends],
            _ if position.row_wins(&row, colour) => FIVE,
            _ => 0,
        };
        Run { stones: row.length, open_ends, score }
    })
}

/// The score of a stone of `colour` on `cell`: the sum of its [`runs`].
pub fn stone_score(position: &Position, cell: Cell, colour: Colour) -> i32 {
    runs(position, cell, colour).iter().map(|run| run.score).sum()
}

/// The article's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub cell: Cell,
    /// Its score less that of the best reply.
    pub value: i32,
    /// How many stones were scored to find it.
    pub nodes: u64,
}

/// A move that the search tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trial {
    /// The move.
    pub cell: Cell,
    /// The score of its stone.
    pub score: i32,
    /// The value to beat: that of the best move before it, if there was one.
    pub bound: Option<i32>,
    /// Why the search went on to the next move.
    pub end: TrialEnd,
}

/// How the search of one move ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrialEnd {
    /// It makes five, and is played at once.
    Five,
    /// The first cut: its own score does not beat the bound, so no reply was looked at.
    FirstCut,
    /// The second cut: this reply, with this score, brought it down to the bound.
    SecondCut(Cell, i32),
    /// Every reply was tried, and it is the best move so far.
    BestSoFar,
}

/// The article's move for the side to move, unless no legal cell is left.
pub fn choose(position: &Position) -> Option<Choice> {
    watch_choice(position, &mut |_| ())
}

/// [`choose`], with a call to `watch` for each legal move that it tries, in order.
pub fn watch_choice(position: &Position, watch: &mut dyn FnMut(Trial)) -> Option<Choice> {
    let us = position.to_move();
    let cells = cells_in_play(position);
    if let Some(&cell) = cells.iter().find(|&&cell| position.makes_five(cell, us)) {
        let score = stone_score(position, cell, us);
        watch(Trial { cell, score, bound: None, end: TrialEnd::Five });
        return Some(Choice { cell, value: score, nodes: 1 });
    }
    let mut after = position.clone();
    let (mut best, mut best_value, mut nodes) = (None, i32::MIN, 0);
    for &cell in &cells {
        nodes += 1;
        if position.is_foul(cell, us) {
            continue;
        }
        let score = stone_score(position, cell, us);
        let mut trial = Trial { cell, score, bound: best.map(|_| best_value), end: TrialEnd::FirstCut };
        // The first cut: no reply scores below 0.
        if score > best_value {
            after.put(cell, Content::Stone(us)).ok()?;
            let mut value = score;
            let refutation = cells.iter().filter(|&&reply| reply != cell).find(|&&reply| {
                nodes += 1;
                let lowered = score - stone_score(&after, reply, !us);
                if lowered < value && !after.is_foul(reply, !us) {
                    value = lowered;
                }
                // The second cut: the value can only fall further.
                value <= best_value
            });
            after.take_back(cell).ok()?;
            trial.end = refutation.map_or(TrialEnd::BestSoFar, |&reply| TrialEnd::SecondCut(reply, score - value));
            if refutation.is_none() {
                (best, best_value) = (Some(cell), value);
            }
        }
        watch(trial);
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
