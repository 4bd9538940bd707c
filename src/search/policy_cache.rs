//! The policies that the network has given, shared by all threads without locks.
//!
//! A search comes back to a node at each new depth, by transpositions and on later turns, and ranking its moves again
//! would take a whole pass of the network. The network also sees the last two moves, but a position has the same best
//! move however it was reached, so the key leaves them out.
//!
//! A record starts at any word: its key, a byte for each move, and a checksum. Records overlap freely, and one that was
//! partly overwritten reads as a miss.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::system;
use crate::{
    nnue::{POLICY_SCALE, Ranked},
    prefetch::prefetch,
    random::mix,
    threats::{Board, POINTS, Point, PointSet},
};

/// A byte holds how far a move's policy is below the best, in these units. A gap of over 255 is stored as 255.
const GAP_UNIT: i32 = POLICY_SCALE / 16;
const LONGEST_RECORD: usize = POINTS / 8 + 2;

pub struct PolicyCache {
    words: Box<[AtomicU64]>,
}

impl PolicyCache {
    /// A cache of about `bytes`, or the largest that the system grants.
    pub fn new(bytes: usize) -> Self {
        Self { words: system::zeroed_words((bytes / 8).min(u32::MAX as usize), LONGEST_RECORD) }
    }

    fn start(&self, board: &Board) -> usize {
        (((board.key() >> 32) * (self.words.len() - LONGEST_RECORD) as u64) >> 32) as usize
    }

    pub fn prefetch(&self, board: &Board) {
        prefetch(&self.words[self.start(board)]);
    }

    /// The words for the key, the gaps and the checksum of `count` moves.
    #[inline(always)]
    fn record(&self, board: &Board, count: usize) -> (&AtomicU64, &[AtomicU64], &AtomicU64) {
        let (words, length) = (&self.words[self.start(board)..], count.div_ceil(8));
        (&words[0], &words[1..][..length], &words[1 + length])
    }

    /// Replaces `ranked` with `moves` and their policies, if those are known. `points` is room to work in.
    #[inline(always)]
    pub fn recall(
        &self,
        board: &Board,
        moves: &PointSet,
        points: &mut [Point; POINTS],
        ranked: &mut Vec<Ranked>,
    ) -> bool {
        let mut sum = key(board, moves);
        if self.record(board, 0).0.load(Relaxed) != sum {
            return false;
        }
        let count = moves.list(points);
        let (_, words, checksum) = self.record(board, count);
        ranked.resize(8 * words.len(), Ranked::new(Point::NONE, 0));
        for ((slots, points), word) in
            ranked.as_chunks_mut::<8>().0.iter_mut().zip(points.as_chunks::<8>().0).zip(words)
        {
            let word = word.load(Relaxed);
            sum = sum.wrapping_add(word);
            *slots = std::array::from_fn(|at| Ranked::new(points[at], -GAP_UNIT * i32::from(word.to_le_bytes()[at])));
        }
        ranked.truncate(count);
        sum == checksum.load(Relaxed)
    }

    /// `ranked` has all of `moves`, in the order of their points.
    #[inline(always)]
    pub fn store(&self, board: &Board, moves: &PointSet, ranked: &[Ranked]) {
        let (mut sum, top) = (key(board, moves), ranked.iter().max().map_or(0, |top| top.policy()));
        let (first, words, checksum) = self.record(board, ranked.len());
        first.store(sum, Relaxed);
        let mut gaps = [0u8; POINTS];
        for (gap, ranked) in gaps.iter_mut().zip(ranked) {
            *gap = ((top - ranked.policy() + GAP_UNIT / 2) / GAP_UNIT).min(u8::MAX.into()) as u8;
        }
        for (word, &gaps) in words.iter().zip(gaps.as_chunks().0) {
            word.store(u64::from_le_bytes(gaps), Relaxed);
            sum = sum.wrapping_add(u64::from_le_bytes(gaps));
        }
        checksum.store(sum, Relaxed);
    }
}

#[inline(always)]
fn key(board: &Board, moves: &PointSet) -> u64 {
    board.key() ^ mix(moves.fingerprint())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{random::Random, search::tests::board};

    fn recalled(cache: &PolicyCache, board: &Board, moves: &PointSet) -> Option<Vec<Ranked>> {
        let mut ranked = Vec::new();
        cache.recall(board, moves, &mut [Point::NONE; POINTS], &mut ranked).then_some(ranked)
    }

    #[test]
    fn a_record_serves_a_transposition_but_no_other_choice_of_moves() {
        let (cache, moves) = (PolicyCache::new(1 << 12), board("h8i9g7").nearby());
        let ranked = Vec::from_iter(moves.iter().map(|point| Ranked::new(point, 0)));
        cache.store(&board("h8i9g7"), &moves, &ranked);
        assert_eq!(recalled(&cache, &board("g7i9h8"), &moves), Some(ranked));
        assert_eq!(recalled(&cache, &board("h8i9g7"), &moves.iter().skip(1).collect()), None);
        assert_eq!(recalled(&cache, &board("h8g7i9"), &moves), None);
    }

    #[test]
    fn overlapping_records_are_recalled_whole_or_not_at_all() {
        let (cache, mut random, mut board) = (PolicyCache::new(1 << 13), Random::new(1), board(""));
        let mut stored = Vec::new();
        for _ in 0..200 {
            board.play(random.pick(&Vec::from_iter(board.empty().iter())));
            let moves: PointSet = board.empty().iter().take(1 + random.below(150)).collect();
            let ranked = Vec::from_iter(moves.iter().map(|point| Ranked::new(point, random.between(-4000, 1000))));
            cache.store(&board, &moves, &ranked);
            stored.push((board.clone(), moves, ranked));
        }
        let mut hits = 0;
        for (board, moves, ranked) in &stored {
            let Some(recalled) = recalled(&cache, board, moves) else { continue };
            let top = ranked.iter().max().unwrap().policy();
            assert_eq!(recalled.len(), ranked.len());
            for (recalled, ranked) in recalled.iter().zip(ranked) {
                let expected = (ranked.policy() - top).max(-255 * GAP_UNIT);
                assert!(recalled.point() == ranked.point() && (recalled.policy() - expected).abs() <= GAP_UNIT / 2);
            }
            hits += 1;
        }
        assert!((20..150).contains(&hits), "{hits}");
    }
}
