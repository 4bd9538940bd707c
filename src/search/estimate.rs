//! What the search makes of the network's estimate of a node.

use super::{contexts::Contexts, node::Searcher};
use crate::nnue::{Estimate, MAX_VALUE, Uncertainty};

impl Searcher<'_> {
    /// The network's estimate, with the value drawn towards the parent's and mended by what the search has learned.
    #[inline]
    pub fn estimate(&mut self, ply: i32) -> Estimate {
        const MOST_SKEW: i32 = 3 * Uncertainty::USUAL;
        let (Estimate { value, uncertainty }, params) = (self.evaluator.estimate(&self.board), self.params);
        let surprise = value + self.plies[ply as usize - 1].value;
        let percent = if surprise > 0 { params.parent_percent } else { params.parent_percent_worse };
        let percent = percent + uncertainty.excess(params.parent_percent_per_swing);
        let skew = uncertainty.rise.min(MOST_SKEW) - uncertainty.fall.min(MOST_SKEW);
        let correction = self.history.correction(&self.plies[ply as usize].contexts, params);
        let value = value + (skew * params.skew - surprise * percent) / 100 + correction;
        Estimate { value: value.clamp(-MAX_VALUE, MAX_VALUE), uncertainty }
    }

    pub fn estimate_root(&mut self) -> Estimate {
        let estimate = self.estimate_after_blocks();
        (self.plies[0].value, self.plies[0].contexts) = (estimate.value, Contexts::of(&self.board));
        estimate
    }

    /// The network never learned to value a five to block, so it is asked about what follows.
    fn estimate_after_blocks(&mut self) -> Estimate {
        let must_block = self.board.faces_five() && self.board.static_win().is_none();
        let block = must_block.then(|| self.board.blocks().find(|&block| self.board.is_legal(block)));
        let Some(block) = block.flatten() else { return self.evaluator.estimate(&self.board) };
        self.board.play(block);
        let Estimate { value, uncertainty } = self.estimate_after_blocks();
        self.board.undo();
        Estimate { value: -value, uncertainty: Uncertainty { fall: uncertainty.rise, rise: uncertainty.fall } }
    }
}
