//! What the threads share: maps from positions, which forget what was cheapest to find when they are full.

use std::sync::{Arc, Mutex, MutexGuard};

use super::{
    effort::Cost,
    node::{AttackNode, DefenceNode},
    plan::{Lemma, Plan},
};
use crate::{
    game::{Cell, Colour},
    solve::table::ByKey,
    threats::Point,
};

const PARTS: usize = 256;

#[derive(Clone)]
pub enum Entry {
    Attack(Arc<Mutex<AttackNode>>),
    Defence(Arc<Mutex<DefenceNode>>),
    /// The winner is to move, and this took so many nodes to find.
    Won(Arc<Plan>, u64),
}

/// What took so much work that it is saved for a later run.
#[derive(Clone)]
pub struct Note {
    pub winner: Colour,
    /// The moves from the root.
    pub line: Vec<Option<Cell>>,
    pub work: u64,
    pub finding: Finding,
}

#[derive(Clone)]
pub enum Finding {
    Won(Lemma),
    Open(Costs),
    /// The loser is to move, and some replies have notes from an earlier run.
    NotedReplies,
}

/// What is known of a position that the winner has not won yet.
#[derive(Clone, Debug)]
pub struct Costs {
    /// The current attack comes first.
    pub attacks: Vec<(Point, Cost)>,
    /// What the position costs at least, by the engine's score.
    pub least: Cost,
}

pub trait Work {
    /// The nodes that it would take to find again.
    fn work(&self) -> u64;
}

impl Work for Entry {
    fn work(&self) -> u64 {
        // A node that is locked is in use.
        match self {
            Self::Attack(node) => node.try_lock().map_or(u64::MAX, |node| node.work),
            Self::Defence(node) => node.try_lock().map_or(u64::MAX, |node| node.work),
            Self::Won(_, work) => *work,
        }
    }
}

impl Note {
    /// Some ten milliseconds.
    const LEAST_WORK: u64 = 1000;
    /// Anything this near the root is kept, as the first replies are all that a shard has to show.
    const KEPT_PLIES: usize = 2;

    pub fn is_due(line: &[Option<Cell>], work: u64) -> bool {
        work >= Self::LEAST_WORK || line.len() <= Self::KEPT_PLIES
    }
}

impl Work for Note {
    fn work(&self) -> u64 {
        if self.line.len() <= Self::KEPT_PLIES { u64::MAX } else { self.work }
    }
}

pub struct Table<T> {
    parts: Vec<Mutex<ByKey<T>>>,
    most_in_a_part: usize,
}

impl<T: Work + Clone> Table<T> {
    pub fn new(most_entries: usize) -> Self {
        Self { parts: (0..PARTS).map(|_| Mutex::default()).collect(), most_in_a_part: most_entries / PARTS }
    }

    pub fn get(&self, key: u64) -> Option<T> {
        self.part(key).get(&key).cloned()
    }

    pub fn values(&self) -> Vec<T> {
        self.parts.iter().flat_map(|part| lock(part).values().cloned().collect::<Vec<_>>()).collect()
    }

    pub fn remove(&self, key: u64) {
        self.part(key).remove(&key);
    }

    /// Inserts `value`, unless the key has one that is to stay.
    pub fn insert(&self, key: u64, value: T, stays: impl Fn(&T) -> bool) {
        let mut part = self.part(key);
        if part.len() >= self.most_in_a_part {
            let mut by_work: Vec<(u64, u64)> = part.iter().map(|(&key, value)| (value.work(), key)).collect();
            let cheaper_half = by_work.select_nth_unstable(part.len() / 2).0;
            cheaper_half.iter().for_each(|(_, key)| drop(part.remove(key)));
        }
        if !part.get(&key).is_some_and(stays) {
            part.insert(key, value);
        }
    }

    fn part(&self, key: u64) -> MutexGuard<'_, ByKey<T>> {
        // The map itself uses the lowest and the highest bits.
        lock(&self.parts[(key >> 32) as usize % PARTS])
    }
}

impl Table<Note> {
    /// A win is never replaced.
    pub fn add(&self, key: u64, note: Note) {
        self.insert(key, note, |old| matches!(old.finding, Finding::Won(_)));
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread of the prover has panicked")
}
