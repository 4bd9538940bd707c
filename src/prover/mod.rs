//! Finds a complete winning strategy, with quiet moves, and gives it as a [`Certificate`].
//!
//! [`proof`](crate::proof) has an example, and `docs/proofs.md` describes the method.

mod advice;
mod attack;
mod boards;
mod checkpoint;
mod defence;
mod effort;
mod fours;
mod graph;
mod node;
mod plan;
mod recent;
mod root;
mod search;
mod table;
#[cfg(test)]
mod tests;

use std::{num::NonZeroUsize, sync::Mutex, thread};

pub use self::checkpoint::{Checkpoint, ResumeError};
use self::{
    advice::{ADVICE_GROWTH, Adviser, FIRST_ADVICE},
    boards::Boards,
    effort::{Cost, Guesser},
    graph::Numbering,
    recent::Recent,
    root::Root,
    search::{Outcome, Search, Shard},
    table::{Entry, Note, Table, lock},
};
use crate::{
    engine::{Engine, Limits, Options},
    game::{Cell, Colour, Error, Position},
    nnue::Network,
    proof::Certificate,
    search::{Budget, Histories},
    solve::fours::Fours,
    threats::{Point, PointSet},
};

/// These bound the tables, but not the proven parts that their entries hold. Larger boards have larger zones, and get
/// fewer entries.
const TABLE_CELLS: usize = 600_000 * 225;
const NOTE_CELLS: usize = 100_000 * 225;
const ZONE_BYTES: usize = 200 << 20;
/// The nodes that a thread searches before it comes back to the root.
const FIRST_TURN: u64 = 8;
const LONGEST_TURN: u64 = 500;
const STACK_BYTES: usize = 16 << 20;
/// Every shard makes the same search of so many nodes, and so agrees on the winner and its first move.
const SHARD_NODES: u64 = 200_000;

/// The search for a proof of one position, for whichever side wins it.
///
/// While one thread is in [`Prover::run`], another may ask for the [`Progress`] or a [`Checkpoint`].
pub struct Prover {
    position: Position,
    table: Table<Entry>,
    notes: Table<Note>,
    shard: Option<Shard>,
    adviser: Adviser,
    threads: Mutex<Vec<(Recent, Histories)>>,
    root: Mutex<Root>,
}

/// Where a [`Prover`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It has a certificate.
    Proven,
    /// It has more to try.
    Unfinished,
    /// It has won all of its shard's replies. The rest are in other shards.
    ShardProven,
    /// It has nothing left to try. Without a shard, that means that it found a draw, which no certificate shows.
    Exhausted,
}

/// What a [`Prover`] is working on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Whether it is done.
    pub status: Status,
    /// The side that wins, or whose win looks nearer.
    pub side: Colour,
    /// That side's first move, if it is to move and has one.
    pub attack: Option<Cell>,
    /// The legal replies that have no answer yet, the hardest first. `None` is the pass.
    pub open: Vec<Option<Cell>>,
    /// The nodes that this prover has searched, without the engine's.
    pub nodes: u64,
}

impl Prover {
    /// A prover that searches on `threads` threads. The only error is [`Error::GameOver`].
    pub fn new(position: &Position, threads: usize) -> Result<Self, Error> {
        if position.outcome().is_some() {
            return Err(Error::GameOver);
        }
        let (threads, area) = (threads.clamp(1, Options::MOST_THREADS), position.size().area().max(225));
        let threads = (0..threads).map(|_| (Recent::new(ZONE_BYTES / threads), Histories::default()));
        Ok(Self {
            position: position.clone(),
            table: Table::new(TABLE_CELLS / area),
            notes: Table::new(NOTE_CELLS / area),
            shard: None,
            adviser: Adviser::new(),
            threads: Mutex::new(threads.collect()),
            root: Root::new().into(),
        })
    }

    /// A prover for one of `count` shards, numbered from 0, which each take some of the first replies.
    ///
    /// A short search of the engine's fixes the winner and its first move, alike on every machine with this release.
    /// A prover without a shard that [resumes](Prover::resume) all their checkpoints joins them.
    pub fn for_shard(position: &Position, threads: usize, index: usize, count: NonZeroUsize) -> Result<Self, Error> {
        let mut prover = Self::new(position, threads)?;
        let report = Engine::new().think(position, &Limits::nodes(SHARD_NODES))?;
        let (mover, best) = (position.to_move(), report.best());
        let is_ahead = best.score().number() >= 0 && position.is_legal(best.cell(), mover);
        let (winner, attack) = if is_ahead { (mover, Some(best.cell())) } else { (!mover, None) };

        let mut boards = Boards::new(position, winner);
        attack.into_iter().for_each(|attack| boards.play(Some(attack)));
        let (distinct, symmetries) = (boards.distinct(boards.fast.empty()), boards.symmetries());
        let mut foreign = PointSet::default();
        for (_, point) in distinct.iter().enumerate().filter(|&(number, _)| number % count != index) {
            foreign.insert(point);
            foreign
                .extend(symmetries.iter().map(|symmetry| Point::from(symmetry.image(point.cell(), position.size()))));
        }
        lock(&prover.root).is_ruled_out[!winner as usize] = true;
        prover.shard = Some(Shard { winner, attack, foreign });
        Ok(prover)
    }

    /// Takes in earlier work, before the first [run](Prover::run). Each win in it is checked.
    pub fn resume(&mut self, checkpoint: &Checkpoint) -> Result<(), ResumeError> {
        checkpoint.restore(&self.position, &self.notes)
    }

    /// Searches until it is done, or reaches the time, the nodes or the stop of `limits`. It may then be run again.
    /// As with the engine, no limit means a second. On one thread, a limit of nodes gives the same result each time.
    pub fn run(&self, limits: &Limits) -> Status {
        let (mut threads, budget) = (lock(&self.threads), &limits.solving_budget(&self.position));
        let last_node = lock(&self.root).nodes().saturating_add(budget.nodes);
        thread::scope(|scope| {
            let (own, others) = threads.split_first_mut().expect("there is a thread");
            for other in others {
                let spawned = thread::Builder::new().stack_size(STACK_BYTES);
                if let Err(error) = spawned.spawn_scoped(scope, move || self.work(other, budget, last_node)) {
                    log::warn!("the prover goes on with fewer threads: {error}");
                }
            }
            self.work(own, budget, last_node);
        });
        self.progress().status
    }

    fn work(&self, (recent, histories): &mut (Recent, Histories), budget: &Budget, last_node: u64) {
        let (network, boards) = (&Network::embedded(self.position.rule()), Boards::new(&self.position, Colour::Black));
        let mut search = Search {
            guesser: Guesser::new(network, &boards.fast),
            boards,
            fours: Fours::new(),
            table: &self.table,
            notes: &self.notes,
            shard: self.shard.as_ref(),
            recent,
            adviser: &self.adviser,
            network,
            histories,
            budget,
            nodes: 0,
            pause: 0,
        };
        let mut root = lock(&self.root);
        while !root.is_finished() && root.nodes() < last_node && !budget.is_over() {
            if root.nodes() >= root.next_advice && root.is_ruled_out == [false; 2] {
                let work = root.nodes().max(FIRST_ADVICE);
                root.next_advice = work * ADVICE_GROWTH;
                drop(root);
                let rate = search.advice(work).map(|advice| advice.win_rate());
                root = lock(&self.root);
                let for_black = |rate| if self.position.to_move() == Colour::Black { rate } else { 1.0 - rate };
                root.black_win_rate = rate.map_or(root.black_win_rate, for_black);
                continue;
            }
            let winner = root.next_side();
            // The first turns are short, so that little is spent on the side that loses.
            let turn = (root.nodes() + FIRST_TURN).min(LONGEST_TURN).min(last_node - root.nodes());
            drop(root);
            if search.boards.plain.winner() != winner {
                search.boards = Boards::new(&self.position, winner);
            }
            (search.nodes, search.pause) = (0, turn);
            let outcome = if winner == self.position.to_move() {
                search.attack(None, Cost::INFINITY).map(|lemma| (lemma.step, Vec::new()))
            } else {
                search.defend(None, Cost::INFINITY).map(|answered| (answered.default, answered.branches))
            };
            root = lock(&self.root);
            root.work[winner as usize] += search.nodes;
            match outcome {
                Outcome::Won((default, branches)) => root.won = Some((winner, default, branches)),
                Outcome::Open(cost) => root.is_ruled_out[winner as usize] = cost == Cost::INFINITY,
            }
        }
    }

    /// What it is working on, or has found.
    pub fn progress(&self) -> Progress {
        let root = lock(&self.root);
        let (side, nodes) = (self.shard.as_ref().map_or(root.favourite(), |shard| shard.winner), root.nodes());
        let (mut boards, is_to_move) = (Boards::new(&self.position, side), side == self.position.to_move());
        if let Some((_, step, _)) = &root.won {
            let five = || boards.plain.five();
            let attack = step.plan().map_or_else(five, |plan| Some(plan.attack.cell())).filter(|_| is_to_move);
            return Progress { status: Status::Proven, side, attack, open: Vec::new(), nodes };
        }
        let mut status = if root.is_finished() { Status::Exhausted } else { Status::Unfinished };
        drop(root);
        let attack = match self.table.get(boards.key()) {
            Some(Entry::Attack(node)) => lock(&node).costs().attacks.first().map(|(point, _)| point.cell()),
            _ => None,
        };
        if is_to_move && attack.is_none() {
            return Progress { status, side, attack, open: Vec::new(), nodes };
        }
        attack.into_iter().for_each(|attack| boards.play(Some(attack)));
        let open = match self.table.get(boards.key()) {
            Some(Entry::Defence(node)) => {
                let node = lock(&node);
                if status == Status::Exhausted && self.shard.is_some() && node.open.is_empty() {
                    status = Status::ShardProven;
                }
                boards.unanswered_replies(&node)
            }
            _ => boards.unanswered_replies(&Default::default()),
        };
        Progress { status, side, attack, open, nodes }
    }

    /// The proof, once there is one. It is derived by the checker's own rules, but only
    /// [`verify`](Certificate::verify) is independent of the search.
    pub fn certificate(&self) -> Option<Certificate> {
        let (winner, default, branches) = lock(&self.root).won.clone()?;
        let mut numbering = Numbering::default();
        let root = numbering.answers(&default, &branches);
        Some(Certificate::new(self.position.clone(), winner, numbering.into_nodes(), root))
    }

    /// The work so far, for [`Prover::resume`].
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint::new(&self.position, self.notes.values())
    }
}
