//! What a search learns as it goes, to mend the network's policy and value.

use super::{
    PLY, Params,
    contexts::{Contexts, OF_MOVE, OF_VALUE, SLOTS},
};
use crate::threats::{POINTS, Point};

/// A correction is kept in these parts of a value unit.
const CORRECTION_ONE: i32 = 32;
const LARGEST_ERROR: i32 = i16::MAX as i32 / CORRECTION_ONE;

/// What is known of one colour's turns.
#[derive(Clone)]
struct Lessons {
    /// A policy bonus for each move that has refuted others.
    bonuses: [i16; POINTS],
    /// The latest move to reach beta in each context.
    refutations: [[Point; SLOTS]; OF_MOVE],
    /// The running mean of how far searches came out above the value, in each context.
    corrections: [[i16; SLOTS]; OF_VALUE],
}

#[derive(Clone)]
pub struct History(Vec<Lessons>);

impl History {
    pub fn new() -> Self {
        let refutations = [[Point::NONE; SLOTS]; OF_MOVE];
        Self(vec![Lessons { bonuses: [0; POINTS], refutations, corrections: [[0; SLOTS]; OF_VALUE] }; 2])
    }

    /// Calls `rank` with the policy bonus of every cell, those of some `favourites` included.
    #[inline]
    pub fn with_bonuses(
        &mut self,
        contexts: &Contexts,
        favourites: [(Point, i32); 3],
        params: &Params,
        rank: impl FnOnce(&[i16; POINTS]),
    ) {
        let (Lessons { bonuses, refutations, .. }, slots) = (&mut self.0[contexts.mover()], contexts.of_move());
        let sizes = [params.counter_bonus, params.follow_up_bonus, params.counter_bonus_same_threats];
        let replies: [_; OF_MOVE] = std::array::from_fn(|kind| (refutations[kind][slots[kind]], sizes[kind]));
        let extras = || favourites.iter().chain(&replies);
        extras().for_each(|&(point, extra)| bonuses[point.index()] += extra as i16);
        rank(bonuses);
        extras().for_each(|&(point, extra)| bonuses[point.index()] -= extra as i16);
    }

    /// Notes that `refutation` reached beta at this depth, after `failures` did not.
    pub fn reward(
        &mut self,
        contexts: &Contexts,
        depth: i32,
        refutation: Point,
        failures: [Point; 4],
        params: &Params,
    ) {
        let Lessons { bonuses, refutations, .. } = &mut self.0[contexts.mover()];
        for (refutations, slot) in refutations.iter_mut().zip(contexts.of_move()) {
            refutations[slot] = refutation;
        }
        let limit = params.history_limit.max(1);
        let step = (params.history_per_ply * (depth + PLY) / PLY).clamp(0, limit / 2);
        let mut pull = |point: Point, towards: i32| {
            let bonus = &mut bonuses[point.index()];
            *bonus += ((towards - i32::from(*bonus)) * step / limit) as i16;
        };
        pull(refutation, limit);
        failures.into_iter().for_each(|failure| pull(failure, -limit));
    }

    /// What to add to the network's value.
    #[inline]
    pub fn correction(&self, contexts: &Contexts, params: &Params) -> i32 {
        let shares = [
            params.correction_last,
            params.correction_before,
            params.correction_both,
            params.correction_local,
            params.correction_classes,
            params.correction_threats,
        ];
        let parts = self.0[contexts.mover()].corrections.iter().zip(contexts.of_value()).zip(shares);
        let sum: i32 = parts.map(|((corrections, slot), share)| i32::from(corrections[slot]) * share).sum();
        sum / (100 * CORRECTION_ONE)
    }

    /// Notes that a search of this depth came out `error` above the value.
    #[inline]
    pub fn correct(&mut self, contexts: &Contexts, depth: i32, error: i32, params: &Params) {
        let limit = params.correction_limit.clamp(0, LARGEST_ERROR);
        let target = error.clamp(-limit, limit) * CORRECTION_ONE;
        let thousandths = ((depth + PLY).min(8 * PLY) * params.correction_rate / PLY).clamp(0, 1000);
        for (corrections, slot) in self.0[contexts.mover()].corrections.iter_mut().zip(contexts.of_value()) {
            corrections[slot] += ((target - i32::from(corrections[slot])) * thousandths / 1000) as i16;
        }
    }
}
