//! The network's first impression of each move.

use std::cmp::Reverse;

use super::Engine;
use crate::{
    game::{Cell, Position},
    moves::LegalMoves,
    nnue::{Evaluator, POLICY_SCALE, Ranked},
    search::Budget,
    threats::{Board, Point, PointSet, Threats},
};

impl Engine {
    /// Each legal move with the probability that the network gives it before any search, likeliest first.
    ///
    /// As in the search, a five, or else a threat that must be answered, leaves it a choice of only a few moves. The
    /// others get 0. It is empty if there is no legal move, or if the system refuses the memory for the network.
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
        let (mut board, mut ranked) = (Board::new(position), Vec::new());
        Evaluator::new(network, &board, self.options.simd()).rank(&board, &moves, &mut ranked);
        let choice = forced_moves(&mut board, &moves).unwrap_or(moves);
        ranked.sort_unstable_by_key(|&ranked| Reverse((choice.contains(ranked.point()), ranked)));
        let odds = |one: &Ranked| match choice.contains(one.point()) {
            true => ((one.policy() - ranked[0].policy()) as f32 / POLICY_SCALE as f32).exp(),
            false => 0.0,
        };
        let total: f32 = ranked.iter().map(odds).sum();
        ranked.iter().map(|ranked| (ranked.point().cell(), odds(ranked) / total)).collect()
    }
}

/// The `legal` moves that make a five or answer a threat. The network has not learned to tell them from the rest.
fn forced_moves(board: &mut Board, legal: &PointSet) -> Option<PointSet> {
    let fives: PointSet = board.forcing(board.to_move(), Threats::FIVE).collect();
    let mut moves = if fives.is_empty() { board.defences()?.moves } else { fives };
    moves &= legal;
    (!moves.is_empty()).then_some(moves)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, Size};

    #[test]
    fn a_five_is_made_and_a_threat_is_answered() {
        let mut engine = Engine::new();
        for (moves, expected) in [
            ("h8 a1 i8 a2 j8 a3 k8 a4", ["g8", "l8"].as_slice()),
            ("h8 g8 i8 a1 j8 a8 k8", &["l8"]),
            ("h8 a1 i8 a8 j8", &["f8", "g8", "k8", "l8"]),
        ] {
            let position = Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, moves).unwrap();
            let policy = engine.policy(&position);
            let (forced, rest) = policy.split_at(policy.partition_point(|&(_, probability)| probability > 0.0));
            assert!(forced.iter().all(|(cell, _)| expected.contains(&&*cell.pos())), "{moves}: {forced:?}");
            assert!((forced.iter().map(|(_, probability)| probability).sum::<f32>() - 1.0).abs() < 1e-5);
            assert_eq!(forced.len() + rest.len(), position.legal_moves().len());
        }
    }
}
