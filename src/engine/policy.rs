//! The network's first impression of each move.

use super::Engine;
use crate::{
    game::{Cell, Position},
    moves::LegalMoves,
    nnue::{Evaluator, POLICY_SCALE},
    search::Budget,
    threats::{Board, POINTS, Point, PointSet},
};

impl Engine {
    /// Each legal move with the probability that the network gives it before any search, likeliest first.
    ///
    /// It is empty if there is no legal move, or if the system refuses the memory for the network.
    ///
    /// ```
    /// use guzhi::engine::Engine;
    /// use guzhi::game::{Position, Rule, Size};
    ///
    /// let policy = Engine::new().policy(&Position::from_pos(Size::square(15)?, Rule::Standard, "h8i9")?);
    /// let total: f32 = policy.iter().map(|(_, probability)| probability).sum();
    /// assert!(policy.len() == 223 && (total - 1.0).abs() < 1e-3 && policy[0].1 >= policy[1].1);
    /// # Ok::<(), guzhi::game::Error>(())
    /// ```
    pub fn policy(&mut self, position: &Position) -> Vec<(Cell, f32)> {
        let moves: PointSet = LegalMoves::of(position).iter().map(Point::from).collect();
        if moves.is_empty() || position.outcome().is_some() {
            return Vec::new();
        }
        let last_stone = self.draw_rule.last_stone(position);
        let Ok((network, ..)) = self.memory.prepare(position, last_stone, &Budget::nodes(0), &self.options) else {
            return Vec::new();
        };
        let (board, mut ranked) = (Board::new(position), Vec::new());
        Evaluator::new(network, &board, self.options.simd()).rank(&board, &moves, &[0; POINTS], &mut ranked);
        ranked.sort_unstable_by(|one, other| other.cmp(one));
        let odds = |policy: i32| ((policy - ranked[0].policy()) as f32 / POLICY_SCALE as f32).exp();
        let total: f32 = ranked.iter().map(|ranked| odds(ranked.policy())).sum();
        ranked.iter().map(|ranked| (ranked.point().cell(), odds(ranked.policy()) / total)).collect()
    }
}
