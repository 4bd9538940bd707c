//! The transposition table, shared by all threads without locks.
//!
//! An entry is two words: its data, and its key exclusive-ored with the data. A torn write then
//! reads as a miss. The key's top bits choose the bucket, so the uncertainty takes their place.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use super::{
    node::{Node, PLY},
    policy_cache::PolicyCache,
    score, system,
};
use crate::{
    nnue::{Estimate, Uncertainty},
    prefetch::prefetch,
    threats::Point,
};

const WORDS_IN_BUCKET: usize = 8;
const BUCKET_BYTES: usize = 8 * WORDS_IN_BUCKET;
/// One part in this many of a table's bytes goes to its policies.
const POLICY_PARTS: usize = 3;
const GENERATIONS: u8 = 64;
/// A deeper search is stored as this deep, which is 81 plies.
const DEEPEST: i32 = 0x1fff;
/// A bound does not replace an entry of the same search that is this much deeper.
const KEEP_IF_DEEPER_BY: i32 = 3 * PLY;
/// In the choice of an entry to replace, each search since it was stored counts as this much less depth.
const DEPTH_PER_GENERATION: i32 = 4 * PLY;
/// A fall and a rise get a byte each.
const UNCERTAINTY_BITS: u32 = 16;
const UNCERTAINTY_UNIT: i32 = Uncertainty::MOST / 255;

/// What a stored score says about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

impl Bound {
    pub fn of(score: i32, node: Node) -> Self {
        match score {
            _ if score >= node.beta => Self::Lower,
            _ if score > node.alpha => Self::Exact,
            _ => Self::Upper,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub score: i32,
    pub bound: Bound,
    pub depth: i32,
    pub best: Point,
    /// Whether the position has been on the principal variation.
    pub was_pv: bool,
    /// The static evaluation.
    pub estimate: Estimate,
}

impl Entry {
    pub fn leaf(score: i32, bound: Bound, best: Point, estimate: Estimate) -> Self {
        Self { score, bound, depth: 0, best, was_pv: false, estimate }
    }

    /// Whether the bound lies outside the node's window.
    pub fn cuts_off(&self, Node { alpha, beta, .. }: Node) -> bool {
        (self.score >= beta && self.bound != Bound::Upper) || (self.score <= alpha && self.bound != Bound::Lower)
    }

    /// Whether a deeper search would say the same.
    pub fn is_final(&self) -> bool {
        score::is_decisive(self.score) && self.bound != if self.score > 0 { Bound::Upper } else { Bound::Lower }
    }

    /// A deeper search may find a quicker win, but not a slower one.
    pub fn cuts_off_at_any_depth(&self, Node { alpha, beta, .. }: Node) -> bool {
        self.is_final() && if self.score > 0 { self.score >= beta } else { self.score <= alpha }
    }

    /// Whether it proves a win or a loss within so many plies.
    pub fn is_proof(&self) -> bool {
        score::is_proven(self.score) && self.is_final()
    }

    /// Whether the score is a better guess than the static evaluation.
    pub fn improves_eval(&self) -> bool {
        let wrong_way = if self.score > self.estimate.value { Bound::Upper } else { Bound::Lower };
        self.bound != wrong_way && !score::is_decisive(self.score)
    }

    fn pack(self, generation: u8) -> u64 {
        u64::from(self.score as u16)
            | u64::from(self.estimate.value as u16) << 16
            | (self.best.index() as u64) << 32
            | (self.bound as u64) << 42
            | (self.depth.clamp(0, DEEPEST) as u64) << 44
            | u64::from(self.was_pv) << 57
            | u64::from(generation) << 58
    }

    fn check(self, key: u64, data: u64) -> u64 {
        let Uncertainty { fall, rise } = self.estimate.uncertainty;
        (key ^ data) << UNCERTAINTY_BITS | ((fall / UNCERTAINTY_UNIT) << 8 | (rise / UNCERTAINTY_UNIT)) as u64
    }

    fn unpack(check: u64, data: u64) -> Self {
        let uncertainty = Uncertainty {
            fall: i32::from((check >> 8) as u8) * UNCERTAINTY_UNIT,
            rise: i32::from(check as u8) * UNCERTAINTY_UNIT,
        };
        Self {
            score: (data as i16).into(),
            estimate: Estimate { value: ((data >> 16) as i16).into(), uncertainty },
            best: Point::from_index((data >> 32) as usize),
            bound: [Bound::Upper, Bound::Upper, Bound::Lower, Bound::Exact][(data >> 42) as usize & 3],
            depth: (data >> 44) as i32 & DEEPEST,
            was_pv: data >> 57 & 1 == 1,
        }
    }
}

/// An entry's check word and data word.
type Slot = [AtomicU64; 2];

pub struct Table {
    words: Box<[AtomicU64]>,
    /// The first word that starts a cache line.
    start: usize,
    buckets: usize,
    generation: AtomicU8,
    /// They are kept here as they have the same threads, lifetime and memory limit.
    pub(super) policies: PolicyCache,
}

impl Table {
    /// A table of about `bytes`, or the largest that the system grants.
    pub fn new(bytes: usize) -> Self {
        let policy_bytes = bytes / POLICY_PARTS;
        let buckets = ((bytes - policy_bytes) / BUCKET_BYTES).clamp(1, u32::MAX as usize);
        // One bucket is always there, and as much again to align it.
        let words = system::zeroed_words((buckets - 1) * WORDS_IN_BUCKET, 2 * WORDS_IN_BUCKET);
        let buckets = words.len() / WORDS_IN_BUCKET - 1;
        let start = words.as_ptr().addr().wrapping_neg() % BUCKET_BYTES / 8;
        Self { words, start, buckets, generation: AtomicU8::new(0), policies: PolicyCache::new(policy_bytes) }
    }

    /// The size for searches of about `nodes`. A table that a few of them cannot fill only costs page faults and cache
    /// misses.
    pub fn useful_bytes(nodes: u64) -> u64 {
        const BYTES_A_NODE: u64 = 96;
        nodes.saturating_mul(BYTES_A_NODE).clamp(1 << 20, 1 << 40)
    }

    /// Makes the entries so far the first to be replaced.
    pub fn start_search(&self) {
        self.generation.store((self.generation.load(Relaxed) + 1) % GENERATIONS, Relaxed);
    }

    fn bucket(&self, key: u64) -> &[Slot] {
        let bucket = (((key >> 32) * self.buckets as u64) >> 32) as usize;
        self.words[self.start + bucket * WORDS_IN_BUCKET..][..WORDS_IN_BUCKET].as_chunks().0
    }

    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key).as_ptr());
    }

    /// The slot that holds a position, its entry, and its data word.
    #[inline(always)]
    fn find(&self, key: u64) -> Option<(&Slot, Entry, u64)> {
        self.bucket(key).iter().find_map(|slot| {
            let (check, data) = (slot[0].load(Relaxed), slot[1].load(Relaxed));
            let matches = (check ^ (key ^ data) << UNCERTAINTY_BITS) >> UNCERTAINTY_BITS == 0 && data != 0;
            matches.then(|| (slot, Entry::unpack(check, data), data))
        })
    }

    /// How many searches ago an entry was stored.
    fn age(&self, data: u64) -> i32 {
        i32::from(self.generation.load(Relaxed).wrapping_sub((data >> 58) as u8) % GENERATIONS)
    }

    /// The replacement scheme: an empty slot, or else the shallowest and oldest.
    fn victim(&self, key: u64) -> &Slot {
        let worth = |slot: &&Slot| match slot[1].load(Relaxed) {
            0 => i32::MIN,
            data => Entry::unpack(0, data).depth - DEPTH_PER_GENERATION * self.age(data),
        };
        self.bucket(key).iter().min_by_key(worth).expect("a bucket has slots")
    }

    /// The entry of a position that is `ply` from the root.
    pub fn get(&self, key: u64, ply: i32) -> Option<Entry> {
        self.find(key).map(|(_, entry, _)| Entry { score: score::shifted(entry.score, -ply), ..entry })
    }

    pub fn put(&self, key: u64, ply: i32, mut entry: Entry) {
        entry.score = score::shifted(entry.score, ply);
        let found = self.find(key);
        if let Some((_, old, data)) = found {
            let tells_more = entry.bound == Bound::Exact || score::is_decisive(entry.score);
            let proves_less = old.is_proof() && (!entry.is_proof() || entry.score.abs() < old.score.abs());
            if proves_less || (self.age(data) == 0 && old.depth > entry.depth + KEEP_IF_DEEPER_BY && !tells_more) {
                return;
            }
            entry.was_pv |= old.was_pv;
            entry.best = if entry.best == Point::NONE { old.best } else { entry.best };
        }
        let slot = found.map_or_else(|| self.victim(key), |(slot, ..)| slot);
        let data = entry.pack(self.generation.load(Relaxed));
        slot[0].store(entry.check(key, data), Relaxed);
        slot[1].store(data, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::{score::win_at, *};

    fn exact(score: i32) -> Entry {
        Entry { depth: PLY, ..Entry::leaf(score, Bound::Exact, Point::from_index(300), Estimate::default()) }
    }

    #[test]
    fn a_win_keeps_its_distance_from_the_position() {
        let table = Table::new(0);
        let estimate = Estimate { value: -70, uncertainty: Uncertainty { fall: 24, rise: Uncertainty::MOST } };
        let entry = Entry { bound: Bound::Lower, depth: 250, was_pv: true, estimate, ..exact(win_at(9)) };
        table.put(77, 4, entry);
        assert_eq!(table.get(77, 2), Some(Entry { score: win_at(7), ..entry }));
        assert_eq!((table.get(78, 2), table.get(0, 2)), (None, None));
    }

    #[test]
    fn a_win_does_not_rule_out_a_quicker_one() {
        let cuts_off = |score, alpha| exact(score).cuts_off_at_any_depth(Node::root(alpha, alpha + 1, 0));
        let win = win_at(9);
        assert!(cuts_off(win, win - 1) && !cuts_off(win, win));
        assert!(cuts_off(-win, -win) && !cuts_off(-win, -win - 1));
    }

    #[test]
    fn a_position_stays_marked_once_it_has_been_on_the_pv() {
        let table = Table::new(0);
        let marks = [false, true, false].map(|was_pv| {
            table.put(77, 0, Entry { depth: 9900, was_pv, ..exact(5) });
            table.get(77, 0).map(|entry| (entry.was_pv, entry.depth))
        });
        assert_eq!(marks, [false, true, true].map(|mark| Some((mark, DEEPEST))));
    }

    #[test]
    fn only_a_quicker_proof_replaces_a_proof() {
        let (table, [quick, middling, slow]) = (Table::new(0), [5, 7, 9].map(win_at));
        for (score, kept) in [(middling, middling), (40, middling), (slow, middling), (quick, quick)] {
            table.put(77, 2, exact(score));
            assert_eq!(table.get(77, 2), Some(exact(kept)));
        }
    }
}
