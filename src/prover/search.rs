//! One thread's search: a depth-first proof-number search, whose proof number is the expected cost of the proof.
//!
//! `attack.rs` has the winner's turn, `defence.rs` the loser's, and `fours.rs` the wins that need no tree.

use std::time::Duration;

use super::{
    boards::{Answered, Boards},
    effort::{Cost, Guesser},
    plan::Lemma,
    recent::Recent,
    table::{Entry, Note, Table},
};
use crate::{
    engine::{Engine, Limits, Line},
    game::{Cell, Colour},
    search::Budget,
    solve::fours::Fours,
    threats::{Point, PointSet},
};

/// The engine is asked about a position again each time the work on it has grown by this factor.
pub const ADVICE_GROWTH: u64 = 4;
const WORK_PER_ADVICE_NODE: u64 = 2;
const MOST_ADVICE_NODES: u64 = 3_000_000;

pub enum Outcome<T> {
    Won(T),
    Open(Cost),
}

impl<T> Outcome<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Won(won) => Outcome::Won(convert(won)),
            Self::Open(cost) => Outcome::Open(cost),
        }
    }
}

/// One machine's part of a proof: some of the first replies.
pub struct Shard {
    pub winner: Colour,
    /// The move before them, if the winner is to move.
    pub attack: Option<Cell>,
    /// The replies that are left to other machines.
    pub foreign: PointSet,
}

pub struct Search<'a> {
    pub boards: Boards,
    pub guesser: Guesser<'a>,
    pub fours: Fours,
    pub table: &'a Table<Entry>,
    pub notes: &'a Table<Note>,
    pub shard: Option<&'a Shard>,
    pub recent: &'a mut Recent,
    pub engine: &'a mut Engine,
    pub budget: &'a Budget,
    pub nodes: u64,
    /// The search returns to the root at this count of nodes, to see what other threads have done.
    pub pause: u64,
}

impl Search<'_> {
    pub fn cost(&mut self) -> Cost {
        self.guesser.cost(&self.boards.fast, self.boards.plain.winner(), self.boards.line.len())
    }

    /// The engine's line. It sees much further than the network, at a cost in proportion to `work`.
    pub fn advice(&mut self, work: u64) -> Option<Line> {
        let mut position = self.boards.plain.position().clone();
        position.set_to_move(self.boards.fast.to_move());
        let mut limits =
            Limits::nodes((work / WORK_PER_ADVICE_NODE).min(MOST_ADVICE_NODES)).with_stop(self.budget.stop.clone());
        if self.budget.deadline < Duration::MAX {
            limits = limits.with_time(self.budget.deadline.saturating_sub(self.budget.start.elapsed()));
        }
        Some(self.engine.think(&position, &limits).ok()?.best().clone())
    }

    pub fn conclude(&mut self, attack: Point, answered: Answered) -> Lemma {
        let lemma = self.boards.conclude(attack, answered);
        self.recent.add(&self.boards, attack, &lemma);
        lemma
    }

    /// The shard, if the first replies come next.
    pub fn shard_here(&self) -> Option<&Shard> {
        self.shard.filter(|shard| self.boards.line.len() == usize::from(shard.attack.is_some()))
    }
}
