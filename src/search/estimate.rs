//! What the search makes of the network's estimate of a node.

use super::{contexts::Contexts, node::Searcher};
use crate::eval::{Estimate, MAX_VALUE, Swing};

impl Searcher<'_> {
    /// The network's estimate, with the value drawn towards the parent's and mended by what the search has learned.
    #[inline]
    pub fn estimate(&mut self, ply: i32) -> Estimate {
        const MOST_SKEW: i32 = 3 * Swing::USUAL;
        let (Estimate { value, swing }, params) = (self.evaluator.estimate(&self.board), self.params);
        let surprise = value + self.plies[ply as usize - 1].value;
        let percent = if surprise > 0 { params.parent_percent } else { params.parent_percent_worse };
        let percent = percent + swing.excess(params.parent_percent_per_swing);
        let skew = swing.rise.min(MOST_SKEW) - swing.fall.min(MOST_SKEW);
        let correction = self.history.correction(&self.plies[ply as usize].contexts, params);
        let value = value + (skew * params.skew - surprise * percent) / 100 + correction;
        Estimate { value: value.clamp(-MAX_VALUE, MAX_VALUE), swing }
    }

    pub fn estimate_root(&mut self) -> Estimate {
        let estimate = self.evaluator.estimate(&self.board);
        (self.plies[0].value, self.plies[0].contexts) = (estimate.value, Contexts::of(&self.board));
        estimate
    }
}
