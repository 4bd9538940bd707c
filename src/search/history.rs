//! What one search learns as it goes, to mend the network's policy and value.

use super::{PLY, Params};
use crate::threats::{Board, CENTRE_SHIFT, POINTS, Point};

/// A position is likened to others by its last move, the move before, both together, and the lines around the last.
const CONTEXTS: usize = 4;
const SLOTS: usize = 2 * POINTS;
/// A correction is kept in these parts of a value unit.
const CORRECTION_ONE: i32 = 32;
const LARGEST_ERROR: i32 = i16::MAX as i32 / CORRECTION_ONE;

/// Each table is by the colour to move.
pub struct History {
    /// A policy bonus for each move that has refuted others.
    bonuses: [[i16; POINTS]; 2],
    /// The latest move to reach beta after each last move, then after each move before that.
    refutations: [[[Point; POINTS]; 2]; 2],
    /// The running mean of how far searches came out above the value, in each context.
    corrections: Box<[[[i16; SLOTS]; CONTEXTS]; 2]>,
}

#[inline]
fn slots(board: &Board) -> [usize; CONTEXTS] {
    const WITHIN_FOUR_CELLS: u64 = 0x3ffff << (CENTRE_SHIFT - 8);
    let slot = |key: u64| (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize;
    let (last, before) = (board.recent(0).index(), board.recent(1).index());
    let lines = board.history().last().map_or([0; 4], |placement| placement.lines);
    let around = lines.into_iter().fold(last as u64, |key, line| key.rotate_left(15) ^ (line & WITHIN_FOUR_CELLS));
    [last, before, slot((last * POINTS + before) as u64), slot(around ^ around >> 32)]
}

impl History {
    pub fn new() -> Self {
        let refutations = [[[Point::NONE; POINTS]; 2]; 2];
        Self { bonuses: [[0; POINTS]; 2], refutations, corrections: bytemuck::zeroed_box() }
    }

    /// Calls `rank` with the policy bonus of every cell.
    #[inline]
    pub fn with_bonuses(&mut self, board: &Board, killer: Point, params: &Params, rank: impl FnOnce(&[i16; POINTS])) {
        let refutations = &self.refutations[board.to_move() as usize];
        let [counter, follow_up] = [0, 1].map(|ago| refutations[ago][board.recent(ago).index()]);
        let extras =
            [(killer, params.killer_bonus), (counter, params.counter_bonus), (follow_up, params.follow_up_bonus)];
        let bonuses = &mut self.bonuses[board.to_move() as usize];
        extras.iter().for_each(|&(point, extra)| bonuses[point.index()] += extra as i16);
        rank(bonuses);
        extras.iter().for_each(|&(point, extra)| bonuses[point.index()] -= extra as i16);
    }

    /// Notes that `refutation` reached beta at this depth, after `failures` did not.
    pub fn reward(&mut self, board: &Board, depth: i32, refutation: Point, failures: [Point; 4], params: &Params) {
        for (ago, refutations) in self.refutations[board.to_move() as usize].iter_mut().enumerate() {
            refutations[board.recent(ago).index()] = refutation;
        }
        let limit = params.history_limit.max(1);
        let step = (params.history_per_ply * (depth + PLY) / PLY).clamp(0, limit / 2);
        let bonuses = &mut self.bonuses[board.to_move() as usize];
        let mut pull = |point: Point, towards: i32| {
            let bonus = &mut bonuses[point.index()];
            *bonus += ((towards - i32::from(*bonus)) * step / limit) as i16;
        };
        pull(refutation, limit);
        failures.into_iter().for_each(|failure| pull(failure, -limit));
    }

    /// What to add to the network's value.
    #[inline]
    pub fn correction(&self, board: &Board, params: &Params) -> i32 {
        let shares =
            [params.correction_last, params.correction_before, params.correction_both, params.correction_local];
        let parts = self.corrections[board.to_move() as usize].iter().zip(slots(board)).zip(shares);
        let sum: i32 = parts.map(|((corrections, slot), share)| i32::from(corrections[slot]) * share).sum();
        sum / (100 * CORRECTION_ONE)
    }

    /// Notes that a search of this depth came out `error` above the value.
    #[inline]
    pub fn correct(&mut self, board: &Board, depth: i32, error: i32, params: &Params) {
        let limit = params.correction_limit.clamp(0, LARGEST_ERROR);
        let target = error.clamp(-limit, limit) * CORRECTION_ONE;
        let thousandths = ((depth + PLY).min(8 * PLY) * params.correction_rate / PLY).clamp(0, 1000);
        for (corrections, slot) in self.corrections[board.to_move() as usize].iter_mut().zip(slots(board)) {
            corrections[slot] += ((target - i32::from(corrections[slot])) * thousandths / 1000) as i16;
        }
    }
}
