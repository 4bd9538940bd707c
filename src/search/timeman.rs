//! Time management: the soft limit, after which no iteration starts. It is a percentage of the budget's target.

use super::params::Params;
use crate::nnue::Uncertainty;

/// The soft limit once the score is proven, when only a quicker win is left to find.
pub const PROVEN_PERCENT: u32 = 10;
const MIN_PERCENT: i32 = 15;
/// A larger drop of the score earns no more time.
const MAX_SCORE_DROP: i32 = 80;

#[derive(Default)]
pub struct TimeManager {
    /// A hundred for each change of the best move, halved after each iteration.
    instability: i32,
}

impl TimeManager {
    pub fn note_new_best_move(&mut self) {
        self.instability += 100;
    }

    /// To be asked once after each iteration. `other_nodes` is the percentage of nodes not spent on the best move.
    pub fn soft_limit(&mut self, score_drop: i32, other_nodes: i32, uncertainty: Uncertainty, params: &Params) -> u32 {
        let percent = params.time_base
            + params.time_per_change * self.instability / 100
            + params.time_per_score_drop * score_drop.clamp(0, MAX_SCORE_DROP) / 100
            + params.time_per_other_nodes * other_nodes / 100;
        self.instability /= 2;
        let scale = 100 + uncertainty.excess(params.time_per_uncertainty).min(params.time_per_uncertainty);
        (percent * scale / 100).max(MIN_PERCENT) as u32
    }
}
