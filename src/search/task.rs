//! What a search is given, and what it returns.

use std::time::Duration;

use super::{budget::Budget, params::Params, tt::Table};
use crate::{
    nnue::{Network, Simd},
    threats::{Board, Point, PointSet},
};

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
    /// MultiPV: how many of the best moves get a score and a line.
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

/// A seeded random bias on each root move's score, of up to `amplitude` either way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Noise {
    pub seed: u64,
    pub amplitude: i32,
}

/// A root move's score and principal variation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    pub score: i32,
    pub moves: Vec<Point>,
}

#[derive(Clone, Debug)]
pub struct SearchResult {
    /// Best first, and never empty.
    pub variations: Vec<Variation>,
    /// Searched root moves that lose by force.
    pub losing: Vec<Point>,
    pub depth: u32,
    /// The selective depth.
    pub longest_line: u32,
    pub nodes: u64,
    pub elapsed: Duration,
}
