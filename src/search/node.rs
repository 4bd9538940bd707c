//! The arguments of one call to the search: the window, the depth and the place in the tree.

use super::score::is_decisive;
use crate::nnue::MAX_VALUE;

/// Depth is fractional, and this is one ply of it.
pub const PLY: i32 = 100;
/// The longest line that is followed.
pub const MAX_PLY: i32 = 200;

#[derive(Clone, Copy)]
pub struct Node {
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    pub ply: i32,
    /// Whether it is on the principal variation, and needs an exact score.
    pub is_pv: bool,
}

impl Node {
    pub fn root(alpha: i32, beta: i32, depth: i32) -> Self {
        Self { alpha, beta, depth, ply: 0, is_pv: true }
    }

    /// The node after a move, with the window negated.
    pub fn child(self, depth: i32, is_pv: bool) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha, depth, ply: self.ply + 1, is_pv }
    }

    /// Fail-soft blending: moves a `score` outside the window `percent` of the way back to it. The node was pruned
    /// for this window alone, so the whole margin would mislead the transposition table and the correction history.
    pub fn blend(self, score: i32, percent: i32) -> i32 {
        let edge = score.max(self.alpha).min(self.beta);
        if is_decisive(score) || edge.abs() > MAX_VALUE {
            return score;
        }
        score + (edge - score) * percent.clamp(0, 100) / 100
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::score::{INFINITE, NEARLY_WON, loss_at, win_at};

    #[test]
    fn a_blended_score_stays_on_its_side_of_the_window() {
        let blended = |percent| [-500, -100, 0, 100, 300].map(|score| Node::root(-100, 100, 0).blend(score, percent));
        assert_eq!(blended(25), [-400, -100, 0, 100, 250]);
        assert_eq!(blended(130), [-100, -100, 0, 100, 100]);
        assert_eq!(blended(-30), [-500, -100, 0, 100, 300]);
    }

    #[test]
    fn blending_neither_makes_nor_changes_a_decisive_score() {
        for score in [win_at(9), loss_at(8), NEARLY_WON, -NEARLY_WON] {
            assert_eq!(Node::root(0, 1, 0).blend(score, 100), score);
        }
        for (alpha, beta) in [(win_at(9), INFINITE), (NEARLY_WON - 1, NEARLY_WON), (-INFINITE, -NEARLY_WON)] {
            assert_eq!(Node::root(alpha, beta, 0).blend(70, 100), 70);
        }
    }
}
