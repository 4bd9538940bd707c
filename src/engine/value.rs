//! The network's first impression of a position.

use super::Engine;
use crate::{
    game::Position,
    nnue::{Evaluator, win_rate},
    search::Budget,
    threats::Board,
};

impl Engine {
    /// The result that the side to move can expect before any search, from 0 to 1, a draw counting as a half.
    ///
    /// It is the network's value once every four has been blocked, or exactly 0 or 1 where the shapes on the board
    /// decide the game. It is `None` if a five is on the board, or if the system refuses the memory for the network.
    ///
    /// ```
    /// use guzhi::engine::Engine;
    /// use guzhi::game::{Position, Rule, Size};
    ///
    /// let mut engine = Engine::new();
    /// let mut value = |moves| Position::from_pos(Size::square(15)?, Rule::Standard, moves).map(|at| engine.value(&at));
    /// assert!(value("h8 a1")? > Some(0.5) && value("h8 a1 i9")? < Some(0.5));
    /// // Black has an open three, and then an open four.
    /// assert_eq!((value("h8 a1 i8 a8 j8 a15")?, value("h8 a1 i8 a8 j8 a15 k8")?), (Some(1.0), Some(0.0)));
    /// # Ok::<(), guzhi::game::Error>(())
    /// ```
    pub fn value(&mut self, position: &Position) -> Option<f32> {
        if position.five_on_board().is_some() {
            return None;
        }
        let last_stone = self.draw_rule.last_stone(position);
        let (network, ..) = self.memory.prepare(position, last_stone, &Budget::nodes(0), &self.options).ok()?;
        let mut board = Board::new(position);
        let mut evaluator = Evaluator::new(network, &board, self.options.simd());
        Some(value_after_blocks(&mut board, &mut evaluator))
    }
}

/// The network is not trained on positions with a five to make or to block.
fn value_after_blocks(board: &mut Board, evaluator: &mut Evaluator) -> f32 {
    if board.empty().is_empty() {
        return 0.5;
    }
    if board.static_win().is_some() {
        return 1.0;
    }
    if !board.faces_five() {
        return win_rate(evaluator.value(board));
    }
    let mut best = 0f32;
    for block in board.blocks() {
        if board.is_legal(block) {
            board.play(block);
            best = best.max(1.0 - value_after_blocks(board, evaluator));
            board.undo();
        }
    }
    best
}
