//! What a node is asked, and how much of its answer is believed.

use super::{score::is_decisive, selectivity::Kind};
use crate::nnue::MAX_VALUE;

/// The question put to a node.
#[derive(Clone, Copy)]
pub struct Query {
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    pub ply: i32,
    pub kind: Kind,
}

impl Query {
    /// The same question to the opponent, one move on.
    #[inline]
    pub fn child(self, depth: i32, kind: Kind) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha, depth, ply: self.ply + 1, kind }
    }

    /// Moves a `score` outside the window towards it. The node's gambles were made for this window alone, so the
    /// whole distance would mislead the table and the corrections.
    #[inline]
    pub fn temper(self, score: i32, percent: i32) -> i32 {
        let edge = score.max(self.alpha).min(self.beta);
        if is_decisive(score) || edge.abs() > MAX_VALUE {
            return score;
        }
        score + (edge - score) * percent.clamp(0, 100) / 100
    }
}

#[cfg(test)]
mod tests {
    use super::{
        super::score::{INFINITE, NEARLY_WON, loss_at, win_at},
        *,
    };

    fn window(alpha: i32, beta: i32) -> Query {
        Query { alpha, beta, depth: 0, ply: 0, kind: Kind::Principal }
    }

    #[test]
    fn a_tempered_score_stays_on_its_side_of_the_window() {
        let tempered = |percent| [-500, -100, 0, 100, 300].map(|score| window(-100, 100).temper(score, percent));
        assert_eq!(tempered(25), [-400, -100, 0, 100, 250]);
        assert_eq!(tempered(130), [-100, -100, 0, 100, 100]);
        assert_eq!(tempered(-30), [-500, -100, 0, 100, 300]);
    }

    #[test]
    fn tempering_neither_makes_nor_spoils_a_verdict() {
        for score in [win_at(9), loss_at(8), NEARLY_WON, -NEARLY_WON] {
            assert_eq!(window(0, 1).temper(score, 100), score);
        }
        for (alpha, beta) in [(win_at(9), INFINITE), (NEARLY_WON - 1, NEARLY_WON), (-INFINITE, -NEARLY_WON)] {
            assert_eq!(window(alpha, beta).temper(70, 100), 70);
        }
    }
}
