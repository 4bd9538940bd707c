//! What a search found.

use std::{fmt, time::Duration};

use crate::{
    game::Cell,
    nnue::{MAX_VALUE, scaled_win_rate},
    search::{
        Budget, SearchResult,
        score::{PROVEN, WIN},
    },
};

/// A search's score is this many times the log-odds of winning, as `guzhi-train calibrate` measures it.
/// It depends on the search's length, and only by chance equals the network's own scale.
pub const WIN_RATE_SCALE: i32 = 200;

/// How the game stands for the side to move. It displays as `35`, `+M5` or `-M4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// An estimate, with 0 for an even game.
    Value(i32),
    /// A proven win, within this many plies.
    Win(u32),
    /// A proven loss, within this many plies.
    Loss(u32),
}

impl Score {
    fn new(score: i32) -> Self {
        match score {
            PROVEN.. => Self::Win((WIN - score) as u32),
            _ if score <= -PROVEN => Self::Loss((WIN + score) as u32),
            _ => Self::Value(score.clamp(-MAX_VALUE, MAX_VALUE)),
        }
    }

    /// The score as one number, by which scores can be sorted. A proof counts 30,000 less its plies, far beyond any
    /// estimate.
    ///
    /// ```
    /// use guzhi::engine::Score;
    /// assert_eq!([Score::Win(5), Score::Value(35), Score::Loss(4)].map(Score::number), [29_995, 35, -29_996]);
    /// ```
    pub fn number(self) -> i32 {
        const PROOF: i32 = 30_000;
        match self {
            Self::Value(value) => value,
            Self::Win(plies) => PROOF.saturating_sub_unsigned(plies),
            Self::Loss(plies) => (-PROOF).saturating_add_unsigned(plies),
        }
    }

    /// The score of the move that led to a position with this score, for the side that made it.
    pub fn one_ply_earlier(self) -> Self {
        match self {
            Self::Value(value) => Self::Value(-value),
            Self::Win(plies) => Self::Loss(plies + 1),
            Self::Loss(plies) => Self::Win(plies + 1),
        }
    }

    /// The expected result from 0 to 1, a draw counting as a half.
    pub fn win_rate(self) -> f32 {
        match self {
            Self::Value(value) => scaled_win_rate(value, WIN_RATE_SCALE),
            Self::Win(_) => 1.0,
            Self::Loss(_) => 0.0,
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Value(value) => value.to_string(),
            Self::Win(plies) => format!("+M{plies}"),
            Self::Loss(plies) => format!("-M{plies}"),
        })
    }
}

/// A move, its score, and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    score: Score,
    moves: Vec<Cell>,
}

impl Line {
    /// The move on `cell` with its `score`, and the `later` moves that are expected.
    pub fn new(score: Score, cell: Cell, later: &[Cell]) -> Self {
        Self { score, moves: [&[cell], later].concat() }
    }

    /// The move.
    pub fn cell(&self) -> Cell {
        self.moves[0]
    }

    /// The score for the side that makes the move.
    pub fn score(&self) -> Score {
        self.score
    }

    /// The move and those expected after it.
    pub fn moves(&self) -> &[Cell] {
        &self.moves
    }
}

/// Why a move did not come from a search that ended normally.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fallback {
    /// There was nothing to search: a five is on the board, or every empty cell is a foul.
    GameOver,
    /// The system refused the memory that a search needs.
    NoMemory,
    /// The search panicked, which is a bug.
    Panic,
    /// The referee refused the search's move, which is a bug.
    IllegalMove,
}

impl fmt::Display for Fallback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::GameOver => "the game is over",
            Self::NoMemory => "memory ran out",
            Self::Panic => "the search panicked, which is a bug",
            Self::IllegalMove => "the search chose an illegal move, which is a bug",
        })
    }
}

/// The result of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Best first, and never empty.
    pub lines: Vec<Line>,
    /// Moves that were shown to lose.
    pub losing: Vec<Cell>,
    /// The last finished iteration.
    pub depth: u32,
    /// The plies of the longest line that was followed, also known as the selective depth.
    pub longest_line: u32,
    /// The moves made while searching.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
    /// Set if the move is a stand-in: that of the last whole iteration, or else a plain look at the shapes.
    pub fallback: Option<Fallback>,
}

impl Report {
    /// The move to play.
    pub fn best(&self) -> &Line {
        &self.lines[0]
    }

    pub(super) fn new(findings: &SearchResult) -> Self {
        let SearchResult { ref variations, ref losing, depth, longest_line, nodes, elapsed } = *findings;
        let lines = variations.iter().map(|variation| Line {
            score: Score::new(variation.score),
            moves: variation.moves.iter().map(|point| point.cell()).collect(),
        });
        let losing = losing.iter().map(|point| point.cell()).collect();
        Self { lines: lines.collect(), losing, depth, longest_line, nodes, elapsed, fallback: None }
    }

    /// The best line as it looks from the position before `moves`.
    pub(super) fn seen_from_before(&self, moves: &[Cell]) -> Self {
        let plies = moves.len() as u32;
        let score = (0..plies).fold(self.best().score, |score, _| score.one_ply_earlier());
        let lines = vec![Line { score, moves: [moves, self.best().moves()].concat() }];
        let (depth, longest_line) = (self.depth + plies, self.longest_line + plies);
        Self { lines, losing: Vec::new(), depth, longest_line, ..*self }
    }

    pub(super) fn of_one_move(cell: Cell, value: i32, depth: u32, nodes: u64, budget: &Budget) -> Self {
        let lines = vec![Line { score: Score::Value(value), moves: vec![cell] }];
        Self {
            lines,
            losing: Vec::new(),
            depth,
            longest_line: depth,
            nodes,
            elapsed: budget.start.elapsed(),
            fallback: None,
        }
    }
}
