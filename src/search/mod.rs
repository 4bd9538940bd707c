//! Iterative-deepening principal-variation search, guided by the network's policy.

mod budget;
mod contexts;
mod estimate;
mod experience;
mod forecast;
mod history;
mod moves;
mod node;
mod params;
mod picker;
mod query;
mod quiescence;
mod root;
pub mod score;
mod selectivity;
pub(crate) mod short_win;
mod system;
mod table;
#[cfg(test)]
mod tests;
mod threads;
mod timekeeper;
mod wins;

use std::time::Duration;

pub(crate) use budget::Meter;
pub use budget::{Budget, NODES_PER_MS, Stop};
pub use experience::Histories;
pub use params::Params;
pub use system::tune_allocator;
pub(crate) use system::{Instant, has_room};
pub use table::Table;
pub use threads::search;

use crate::{
    nnue::{Network, Simd},
    threats::{Board, Point, PointSet},
};

/// One ply of depth.
const PLY: i32 = 100;
/// The longest line that is followed.
const MAX_PLY: i32 = 200;
/// The last iteration.
pub const MAX_DEPTH: u32 = 99;

/// All that one search needs.
#[derive(Clone)]
pub struct Task<'a> {
    /// It has an empty cell and no five.
    pub board: &'a Board,
    pub network: &'a Network,
    pub table: &'a Table,
    pub params: &'a Params,
    pub budget: Budget,
    pub simd: Simd,
    pub threads: usize,
    /// How many of the best moves get a score and a line.
    pub lines: usize,
    /// Moves to leave out, unless no other is legal.
    pub banned: PointSet,
    pub noise: Noise,
    pub goal: Goal,
    /// An earlier search proved a win within this many plies from here, so a slower one is not good enough.
    pub known_win_plies: Option<i32>,
    /// The game is drawn after this many plies from here.
    pub last_ply: i32,
}

impl<'a> Task<'a> {
    /// A plain search on one thread.
    pub fn new(board: &'a Board, network: &'a Network, table: &'a Table, budget: Budget) -> Self {
        Self {
            board,
            network,
            table,
            params: &Params::TUNED,
            budget,
            simd: Simd::fastest(),
            threads: 1,
            lines: 1,
            banned: PointSet::default(),
            noise: Noise::default(),
            goal: Goal::Move,
            known_win_plies: None,
            last_ply: i32::MAX,
        }
    }
}

/// What ends a search before its budget does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// A proof, or a move that is the only one not to lose.
    Move,
    /// A proof.
    Score,
    /// A decisive score, proven or not.
    Estimate,
}

/// A seeded liking for some root moves over others, of up to `amplitude` value units either way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Noise {
    pub seed: u64,
    pub amplitude: i32,
}

/// A root move's score, and the moves that lead to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    pub score: i32,
    pub moves: Vec<Point>,
}

/// What a search has found so far.
#[derive(Clone, Debug)]
pub struct SearchResult {
    /// Best first, and never empty.
    pub variations: Vec<Variation>,
    /// Searched root moves that lose by force.
    pub losing: Vec<Point>,
    pub depth: u32,
    pub longest_line: u32,
    pub nodes: u64,
    pub elapsed: Duration,
}
