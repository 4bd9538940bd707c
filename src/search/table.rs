//! The transposition table, shared by all threads without locks.
//!
//! An entry is two words: its data, and its key exclusive-ored with the data. A torn write then
//! reads as a miss. The key's top bits choose the bucket, so the uncertainty takes their place.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{score, system};
use crate::{
    nnue::{Estimate, Uncertainty},
    prefetch::prefetch,
    threats::Point,
};

const WORDS_IN_BUCKET: usize = 8;
const BUCKET_BYTES: usize = 8 * WORDS_IN_BUCKET;
const AGES: u8 = 64;
/// A deeper search is stored as this deep, which is 81 plies.
const DEEPEST: i32 = 0x1fff;
/// A bound does not replace one of the same search that is this much deeper, in hundredths of a ply.
const KEEP_IF_DEEPER_BY: i32 = 300;
/// How an old entry loses its claim to a place.
const DEPTH_LOST_EACH_SEARCH: i32 = 400;

const SWING_BITS: u32 = 16;
/// A fall and a rise get a byte each.
const SWING_UNIT: i32 = Uncertainty::MOST / 255;

/// What a stored score says about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    AtMost = 1,
    AtLeast = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub score: i32,
    pub bound: Bound,
    pub depth: i32,
    pub best: Point,
    /// Whether the position has been on the principal variation.
    pub was_principal: bool,
    /// The node's value and uncertainty before any search.
    pub estimate: Estimate,
}

impl Entry {
    #[inline]
    pub fn leaf(score: i32, bound: Bound, best: Point, estimate: Estimate) -> Self {
        Self { score, bound, depth: 0, best, was_principal: false, estimate }
    }

    /// Whether the score settles a search with this window.
    #[inline]
    pub fn settles(&self, alpha: i32, beta: i32) -> bool {
        (self.score >= beta && self.bound != Bound::AtMost) || (self.score <= alpha && self.bound != Bound::AtLeast)
    }

    /// Whether a deeper search would say the same.
    #[inline]
    pub fn is_final(&self) -> bool {
        score::is_decisive(self.score) && self.bound != if self.score > 0 { Bound::AtMost } else { Bound::AtLeast }
    }

    /// Whether it settles this window at any depth. A deeper search may find a quicker win, but not a slower one.
    #[inline]
    pub fn settles_for_good(&self, alpha: i32, beta: i32) -> bool {
        self.is_final() && if self.score > 0 { self.score >= beta } else { self.score <= alpha }
    }

    /// Whether it proves a win or a loss within so many plies.
    #[inline]
    pub fn is_proof(&self) -> bool {
        score::is_proven(self.score) && self.is_final()
    }

    /// Whether the score is a better guess than the value.
    #[inline]
    pub fn improves_value(&self) -> bool {
        let wrong_way = if self.score > self.estimate.value { Bound::AtMost } else { Bound::AtLeast };
        self.bound != wrong_way && !score::is_decisive(self.score)
    }

    #[inline]
    fn pack(self, age: u8) -> u64 {
        u64::from(self.score as u16)
            | u64::from(self.estimate.value as u16) << 16
            | (self.best.index() as u64) << 32
            | (self.bound as u64) << 42
            | (self.depth.clamp(0, DEEPEST) as u64) << 44
            | u64::from(self.was_principal) << 57
            | u64::from(age) << 58
    }

    #[inline]
    fn check(self, key: u64, data: u64) -> u64 {
        let Uncertainty { fall, rise } = self.estimate.uncertainty;
        (key ^ data) << SWING_BITS | ((fall / SWING_UNIT) << 8 | (rise / SWING_UNIT)) as u64
    }

    #[inline]
    fn unpack(check: u64, data: u64) -> Self {
        let uncertainty =
            Uncertainty { fall: i32::from((check >> 8) as u8) * SWING_UNIT, rise: i32::from(check as u8) * SWING_UNIT };
        Self {
            score: (data as i16).into(),
            estimate: Estimate { value: ((data >> 16) as i16).into(), uncertainty },
            best: Point::from_index((data >> 32) as usize),
            bound: [Bound::AtMost, Bound::AtMost, Bound::AtLeast, Bound::Exact][(data >> 42) as usize & 3],
            depth: (data >> 44) as i32 & DEEPEST,
            was_principal: data >> 57 & 1 == 1,
        }
    }
}

#[inline]
fn holds(check: u64, data: u64, key: u64) -> bool {
    (check ^ (key ^ data) << SWING_BITS) >> SWING_BITS == 0 && data != 0
}

pub struct Table {
    words: Box<[AtomicU64]>,
    /// The first word that starts a cache line.
    start: usize,
    buckets: usize,
    age: u8,
}

impl Table {
    /// A table of about `bytes`, or the largest that the system grants.
    pub fn new(bytes: usize) -> Self {
        let mut buckets = (bytes / BUCKET_BYTES).clamp(1, u32::MAX as usize);
        // Held back meanwhile, so that the table cannot take the last of the address space.
        let headroom = system::reserve(system::HEADROOM_BYTES);
        if headroom.is_none() {
            buckets = buckets.min(1 << 10);
        }
        let words = loop {
            match bytemuck::try_zeroed_slice_box::<AtomicU64>((buckets + 1) * WORDS_IN_BUCKET) {
                Ok(words) => break words,
                Err(()) => buckets = buckets.div_ceil(2),
            }
        };
        system::prefer_large_pages(&words);
        let start = words.as_ptr().addr().wrapping_neg() % BUCKET_BYTES / 8;
        Self { words, start, buckets, age: 0 }
    }

    /// Makes the entries so far the first to be replaced.
    pub fn start_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline]
    fn bucket(&self, key: u64) -> &[[AtomicU64; 2]] {
        let bucket = (((key >> 32) * self.buckets as u64) >> 32) as usize;
        self.words[self.start + bucket * WORDS_IN_BUCKET..][..WORDS_IN_BUCKET].as_chunks().0
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key).as_ptr());
    }

    /// The entry of a position that is `ply` from the root.
    #[inline]
    pub fn get(&self, key: u64, ply: i32) -> Option<Entry> {
        self.bucket(key).iter().find_map(|[check, data]| {
            let (check, data) = (check.load(Relaxed), data.load(Relaxed));
            holds(check, data, key).then(|| {
                let entry = Entry::unpack(check, data);
                Entry { score: score::shifted(entry.score, -ply), ..entry }
            })
        })
    }

    #[inline]
    pub fn put(&self, key: u64, ply: i32, mut entry: Entry) {
        entry.score = score::shifted(entry.score, ply);
        let bucket = self.bucket(key);
        let (mut victim, mut lowest) = (&bucket[0], i32::MAX);
        for slot in bucket {
            let (check, data) = (slot[0].load(Relaxed), slot[1].load(Relaxed));
            let old = Entry::unpack(check, data);
            let staleness = i32::from(self.age.wrapping_sub((data >> 58) as u8) % AGES);
            if holds(check, data, key) {
                let tells_more = entry.bound == Bound::Exact || score::is_decisive(entry.score);
                let proves_less = old.is_proof() && (!entry.is_proof() || entry.score.abs() < old.score.abs());
                if proves_less || (staleness == 0 && old.depth > entry.depth + KEEP_IF_DEEPER_BY && !tells_more) {
                    return;
                }
                entry.was_principal |= old.was_principal;
                if entry.best == Point::NONE {
                    entry.best = old.best;
                }
                victim = slot;
                break;
            }
            let worth = if data == 0 { i32::MIN } else { old.depth - DEPTH_LOST_EACH_SEARCH * staleness };
            if worth < lowest {
                (victim, lowest) = (slot, worth);
            }
        }
        let data = entry.pack(self.age);
        victim[0].store(entry.check(key, data), Relaxed);
        victim[1].store(data, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_win_keeps_its_distance_from_the_position() {
        let table = Table::new(0);
        let best = Point::from_index(300);
        let estimate = Estimate { value: -70, uncertainty: Uncertainty { fall: 24, rise: Uncertainty::MOST } };
        let entry =
            Entry { score: score::win_at(9), bound: Bound::AtLeast, depth: 250, best, was_principal: true, estimate };
        table.put(77, 4, entry);
        assert_eq!(table.get(77, 2), Some(Entry { score: score::win_at(7), ..entry }));
        assert_eq!((table.get(78, 2), table.get(0, 2)), (None, None));
    }

    #[test]
    fn a_win_does_not_rule_out_a_quicker_one() {
        let win = score::win_at(9);
        let entry = Entry {
            score: win,
            bound: Bound::Exact,
            depth: 100,
            best: Point::from_index(300),
            was_principal: false,
            estimate: Estimate::default(),
        };
        assert!(entry.settles_for_good(win - 1, win) && !entry.settles_for_good(win, win + 1));
        let entry = Entry { score: -win, ..entry };
        assert!(entry.settles_for_good(-win, 1 - win) && !entry.settles_for_good(-win - 1, -win));
    }

    #[test]
    fn a_position_stays_marked_once_it_has_been_principal() {
        let (table, best, estimate) = (Table::new(0), Point::from_index(300), Estimate::default());
        let marks = [false, true, false].map(|was_principal| {
            table.put(77, 0, Entry { score: 5, bound: Bound::Exact, depth: 9900, best, was_principal, estimate });
            table.get(77, 0).map(|entry| (entry.was_principal, entry.depth))
        });
        assert_eq!(marks, [false, true, true].map(|mark| Some((mark, DEEPEST))));
    }

    #[test]
    fn only_a_quicker_proof_replaces_a_proof() {
        let table = Table::new(0);
        let entry = |score| Entry {
            score,
            bound: Bound::Exact,
            depth: 100,
            best: Point::from_index(300),
            was_principal: false,
            estimate: Estimate::default(),
        };
        let [quick, middling, slow] = [5, 7, 9].map(score::win_at);
        for (score, kept) in [(middling, middling), (40, middling), (slow, middling), (quick, quick)] {
            table.put(77, 2, entry(score));
            assert_eq!(table.get(77, 2), Some(entry(kept)));
        }
    }
}
