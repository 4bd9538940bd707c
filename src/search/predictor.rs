//! The cut-node predictor: an online logistic regression for whether a null-window node will fail high.
//!
//! The log-odds are the evaluation's lead over beta, plus a weight for each feature. The weights confirm what the search
//! believes already, so they steer only pruning and reductions. In a leaf's value they would hide refutations.

use super::{
    keys::{CORRECTION_KEYS, Keys, SLOTS, slot},
    params::Params,
    selectivity::Selectivity,
};
use crate::threats::{Board, POINTS};

/// Leads and weights count in these parts of a node's spread.
const SPREAD_ONE: i32 = 4096;
const MAX_LEAD: i32 = 4 * SPREAD_ONE;
const MAX_SHIFT: i32 = 2 * SPREAD_ONE;
/// A probability of one.
const CERTAIN: i32 = 4096;

/// The features of the stones come after those of the correction keys.
const STONES: usize = CORRECTION_KEYS * SLOTS;
const FEATURES: usize = STONES + 2 * POINTS;

/// The features of a node, as they were before its search.
pub struct Features<'a> {
    params: &'a Params,
    keys: [u16; CORRECTION_KEYS],
    ply: usize,
    /// How far its search is likely to move the evaluation, in value units.
    spread: i32,
    lead: i32,
}

impl<'a> Features<'a> {
    pub fn new(&Selectivity { params, node, eval, uncertainty, .. }: &Selectivity<'a>, keys: &Keys) -> Self {
        let spread = (params.uncertainty_floor + (uncertainty.fall + uncertainty.rise) / 2).max(1);
        let lead = ((eval - node.beta) * SPREAD_ONE / spread).clamp(-MAX_LEAD, MAX_LEAD);
        Self { params, keys: keys.correction, ply: node.ply as usize, spread, lead }
    }

    /// Visits each feature with its learning rate: the keys, and every stone played since the root.
    #[inline(always)]
    fn for_each(&self, board: &Board, mut visit: impl FnMut(usize, i32)) {
        for (table, key) in self.keys.into_iter().enumerate() {
            visit(table * SLOTS + slot(key), self.params.predictor_rate_key);
        }
        for ago in 0..self.ply {
            visit(STONES + 2 * board.recent(ago).index() + ago % 2, self.params.predictor_rate_stone);
        }
    }
}

/// The weights for one colour to move. Its methods take the `board` at the node.
#[derive(Clone)]
pub struct CutPredictor([i16; FEATURES]);

impl CutPredictor {
    pub const EMPTY: Self = Self([0; FEATURES]);

    #[inline(always)]
    fn sum(&self, features: &Features, board: &Board) -> i32 {
        let mut sum = 0;
        features.for_each(board, |feature, _| sum += i32::from(self.0[feature]));
        sum
    }

    /// How much better than its evaluation the node is likely to score, in value units.
    pub fn shift(&self, features: &Features, board: &Board) -> i32 {
        let sum = self.sum(features, board).clamp(-MAX_SHIFT, MAX_SHIFT);
        sum * features.spread / SPREAD_ONE * features.params.predictor_percent / 100
    }

    /// One gradient step. The weights are summed anew, as the node's subtree has changed them.
    pub fn update(&mut self, features: &Features, board: &Board, failed_high: bool) {
        let error = i32::from(failed_high) * CERTAIN - sigmoid(features.lead + self.sum(features, board));
        if error != 0 {
            features.for_each(board, |feature, rate| {
                let step = error * rate.clamp(0, 1000) / (1000 * CERTAIN / SPREAD_ONE);
                self.0[feature] = self.0[feature].saturating_add(step as i16);
            });
        }
    }
}

/// Two parabolas stand for the logistic curve. They reach 0 and 1, so a sure and right prediction costs no update.
fn sigmoid(lead: i32) -> i32 {
    const SURE_LEAD: i32 = 8 * SPREAD_ONE / 5;
    let x = lead.clamp(-SURE_LEAD, SURE_LEAD) * CERTAIN / SURE_LEAD;
    CERTAIN / 2 + x - x * x.abs() / (2 * CERTAIN)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{
        node::{Node, PLY},
        tests::{board, estimate},
    };

    /// A node five moves below the root h8 i9, whose evaluation is `lead` above beta.
    fn node(moves: &str, lead: i32) -> (Features<'static>, Board) {
        let board = board(&format!("h8i9{moves}"));
        let node = Node { alpha: -1, beta: 0, depth: 2 * PLY, ply: 5, is_pv: false };
        (Features::new(&Selectivity::new(node, estimate(lead), &board, &Params::TUNED), &Keys::of(&board)), board)
    }

    fn shift_after_training(samples: &[(&str, i32, bool)], moves: &str) -> i32 {
        let mut predictor = CutPredictor::EMPTY;
        for &(moves, lead, failed_high) in samples.iter().cycle().take(400) {
            let (features, board) = node(moves, lead);
            predictor.update(&features, &board, failed_high);
        }
        let (features, board) = node(moves, 0);
        predictor.shift(&features, &board)
    }

    #[test]
    fn an_early_stone_that_decides_the_outcome_is_known_after_other_moves() {
        let shift = |moves| shift_after_training(&[("g9a1o1a15o15", 0, true), ("j8a1o1a15o15", 0, false)], moves);
        let [good, bad] = ["g9c3m3c13m13", "j8c3m3c13m13"].map(shift);
        assert!(good > 5 && bad < -5, "{good} and {bad}");
        assert!(shift("c3g9m3c13m13").abs() < good / 2, "the other colour's stone there is another feature");
    }

    #[test]
    fn only_wrong_predictions_move_the_weights() {
        const MOVES: &str = "g9a1o1a15o15";
        let shift = |lead, failed_high| shift_after_training(&[(MOVES, lead, failed_high)], MOVES).signum();
        assert_eq!([shift(30_000, true), shift(-30_000, false)], [0, 0]);
        assert_eq!([shift(30_000, false), shift(-30_000, true)], [-1, 1]);
    }

    #[test]
    fn the_sigmoid_follows_a_logistic_curve() {
        for lead in (-MAX_LEAD..=MAX_LEAD).step_by(100) {
            let logistic = 1.0 / (1.0 + (-2.5 * f64::from(lead) / f64::from(SPREAD_ONE)).exp());
            assert!((f64::from(sigmoid(lead)) / f64::from(CERTAIN) - logistic).abs() < 0.03, "at {lead}");
        }
    }
}
