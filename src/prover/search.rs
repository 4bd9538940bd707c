//! One thread's search: a depth-first proof-number search, whose proof number is the expected cost of the proof.
//!
//! `attack.rs` has the winner's turn, `defence.rs` the loser's, and `fours.rs` the wins that need no tree.

use super::{
    advice::{Advice, Adviser},
    boards::{Answered, Boards},
    effort::{Cost, Guesser},
    plan::Lemma,
    recent::Recent,
    table::{Entry, Note, Table},
};
use crate::{
    game::{Cell, Colour},
    nnue::Network,
    search::{Budget, Histories},
    solve::fours::Fours,
    threats::{Point, PointSet},
};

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
    pub adviser: &'a Adviser,
    pub network: &'a Network,
    pub histories: &'a mut Histories,
    pub budget: &'a Budget,
    pub nodes: u64,
    /// The search returns to the root at this count of nodes, to see what other threads have done.
    pub pause: u64,
}

impl Search<'_> {
    pub fn cost(&mut self) -> Cost {
        self.guesser.cost(&self.boards.fast, self.boards.plain.winner(), self.boards.line.len())
    }

    pub fn advice(&mut self, work: u64) -> Option<Advice> {
        self.adviser.advise(&self.boards.fast, self.network, self.histories, self.budget, work)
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
