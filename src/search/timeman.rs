//! Time management: the soft limit, after which no iteration starts. It is a percentage of the budget's target.

use super::{params::Params, root_moves::RootMove};
use crate::nnue::{POLICY_SCALE, Uncertainty};

/// The soft limit once the score is proven, when only a quicker win is left to find.
pub const PROVEN_PERCENT: u32 = 10;
const MIN_PERCENT: i32 = 15;
/// A larger drop of the score earns no more time.
const MAX_SCORE_DROP: i32 = 80;
/// The doubt is the policy's probability of the other moves, plus a floor, as a sure policy can be wrong.
const MIN_DOUBT: f32 = 0.03;
const USUAL_DOUBT: f32 = 0.45;
/// The stability is the factor by which the nodes have grown since the best move last changed.
const MAX_STABILITY: f32 = 256.0;
const USUAL_STABILITY: f32 = 7.4;

#[derive(Default)]
pub struct TimeManager {
    /// A hundred for each change of the best move, halved after each iteration.
    recent_changes: i32,
    nodes_at_change: u64,
}

impl TimeManager {
    pub fn note_new_best_move(&mut self, nodes: u64) {
        self.recent_changes += 100;
        self.nodes_at_change = nodes;
    }

    /// To be asked once after each iteration, which began with the `previous` score. The best of `moves` is first.
    pub fn soft_limit(
        &mut self,
        moves: &[RootMove],
        previous: i32,
        nodes: u64,
        uncertainty: Uncertainty,
        params: &Params,
    ) -> u32 {
        let other_nodes = (100 - 100 * moves[0].nodes / nodes.max(1)) as i32;
        let percent = params.time_base
            + params.time_per_change * self.recent_changes / 100
            + params.time_per_score_drop * (previous - moves[0].score).clamp(0, MAX_SCORE_DROP) / 100
            + params.time_per_other_nodes * other_nodes / 100;
        self.recent_changes /= 2;
        let scale = 100 + uncertainty.excess(params.time_per_uncertainty).min(params.time_per_uncertainty);
        let stability = (nodes as f32 / self.nodes_at_change.max(1) as f32).clamp(1.0, MAX_STABILITY);
        let factor = (doubt(moves) / USUAL_DOUBT).powf(params.time_doubt_exponent as f32 / 100.0)
            / (stability / USUAL_STABILITY).powf(params.time_stability_exponent as f32 / 100.0);
        ((percent * scale / 100).max(MIN_PERCENT) as f32 * factor) as u32
    }
}

/// Moves that are known to lose are no rivals to the best, whatever their policy.
fn doubt(moves: &[RootMove]) -> f32 {
    let odds_to_best = |rival: &RootMove| ((moves[0].gap - rival.gap) as f32 / POLICY_SCALE as f32).exp();
    let odds: f32 = moves[1..].iter().filter(|rival| !rival.loses() && !rival.far).map(odds_to_best).sum();
    MIN_DOUBT + 1.0 - 1.0 / (1.0 + odds)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        search::score::{INFINITE, loss_at},
        threats::Point,
    };

    fn root_move(gap: i32, ceiling: i32) -> RootMove {
        RootMove { point: Point::NONE, gap, bias: 0, far: false, score: 0, ceiling, pv: Vec::new(), nodes: 4000 }
    }

    #[test]
    fn the_doubt_is_the_probability_of_the_rivals_that_do_not_lose() {
        let odds_of_three = (3f32.ln() * POLICY_SCALE as f32) as i32;
        let [likely, unlikely, hopeless] = [0, odds_of_three, 1000 * POLICY_SCALE].map(|gap| root_move(gap, INFINITE));
        let loser = root_move(0, loss_at(4));
        for (best, rival, expected) in [
            (&likely, &unlikely, 0.25),
            (&unlikely, &likely, 0.75),
            (&unlikely, &loser, 0.0),
            (&hopeless, &likely, 1.0),
        ] {
            assert!((doubt(&[best.clone(), rival.clone()]) - MIN_DOUBT - expected).abs() < 0.01, "{expected}");
        }
    }

    #[test]
    fn a_move_gets_less_time_the_longer_it_has_been_best_and_the_less_the_policy_doubts_it() {
        let soft_limit = |nodes_at_change, rival_gap| {
            let (mut manager, usual) = (TimeManager::default(), Uncertainty::USUAL);
            let moves = [root_move(0, INFINITE), root_move(rival_gap, INFINITE)];
            manager.note_new_best_move(nodes_at_change);
            manager.soft_limit(&moves, 0, 8000, Uncertainty { fall: usual, rise: usual }, &Params::TUNED)
        };
        assert!(soft_limit(100, 0) < soft_limit(7000, 0));
        assert!(soft_limit(100, 3 * POLICY_SCALE) < soft_limit(100, 0));
    }
}
