//! The static evaluation: the network's value, adjusted by what the search knows.

use super::{tt::Entry, worker::Worker};
use crate::nnue::{Estimate, MAX_VALUE, Uncertainty};

impl Worker<'_> {
    /// Puts a node's static evaluation on the stack, where its keys are already. The table's `entry` spares the network.
    pub fn evaluate(&mut self, ply: i32, entry: Option<Entry>) -> Estimate {
        let estimate = match entry {
            Some(entry) => entry.estimate,
            None if ply == 0 => self.estimate_after_blocks(),
            None => self.adjusted_estimate(ply as usize),
        };
        self.stack[ply as usize].static_eval = estimate.value;
        estimate
    }

    /// The network's value with the correction history added. A move that seems to gain on the parent's value is often
    /// the network's noise, so part of that gain is taken back.
    fn adjusted_estimate(&mut self, ply: usize) -> Estimate {
        let (Estimate { value, uncertainty }, params) = (self.evaluator.estimate(&self.board), self.params);
        let last_moves_gain = (-value - self.stack[ply - 1].static_eval).max(0);
        let correction = self.histories[self.board.to_move() as usize].correction.get(&self.stack[ply].keys, params);
        let value = value + last_moves_gain * params.parent_percent_worse / 100 + correction;
        Estimate { value: value.clamp(-MAX_VALUE, MAX_VALUE), uncertainty }
    }

    /// The network is not trained on positions with a five to block, so it is asked about the one after the block.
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
