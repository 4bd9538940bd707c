//! Whether another iteration is worth its time. The shares are percentages of the budget's target.

use super::Params;
use crate::nnue::Uncertainty;

/// A proof needs only a short look for a quicker one.
pub const PROVEN_SHARE: u32 = 10;
const LEAST_SHARE: i32 = 15;
/// The most of a score's fall that earns time.
const MOST_FALL: i32 = 80;

/// How an iteration went.
pub struct Iteration {
    /// How far the score fell.
    pub fall: i32,
    /// The percentage of all nodes so far that went to other moves than the best.
    pub rivalry: i32,
    /// The root's own.
    pub uncertainty: Uncertainty,
}

#[derive(Default)]
pub struct Timekeeper {
    /// A hundred for each change of the best move, halved after each iteration.
    instability: i32,
}

impl Timekeeper {
    pub fn note_new_best_move(&mut self) {
        self.instability += 100;
    }

    /// The share after which no iteration should start. Asked once after each.
    pub fn share(&mut self, iteration: &Iteration, params: &Params) -> u32 {
        let share = params.time_base
            + params.time_per_change * self.instability / 100
            + params.time_per_fall * iteration.fall.clamp(0, MOST_FALL) / 100
            + params.time_per_rivalry * iteration.rivalry / 100;
        self.instability /= 2;
        let stake = 100 + iteration.uncertainty.excess(params.time_per_swing).min(params.time_per_swing);
        (share * stake / 100).max(LEAST_SHARE) as u32
    }
}
