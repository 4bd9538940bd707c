//! The engine with given weights and parameters, as one side of a game.

use std::{sync::Arc, time::Duration};

use guzhi::{
    engine::Clock,
    game::Rule,
    nnue::{Evaluator, Network, POLICY_SCALE, Simd, Weights},
    random::Random,
    search::{self, Budget, Goal, Histories, Params, Table, Task, Variation},
    threats::{Board, Point},
};

use crate::{data::candidates, time_control::TimeControl};

/// One weights file, ready for every rule.
pub struct Networks([Arc<Network>; 5]);

impl Networks {
    pub fn new(weights: Weights) -> Self {
        Self(Rule::ALL.map(|rule| Network::new(weights, rule)))
    }

    pub fn of(&self, rule: Rule) -> &Network {
        &self.0[rule as usize]
    }
}

pub struct Player<'a> {
    network: &'a Network,
    params: &'a Params,
    time_control: TimeControl,
    table: Table,
    histories: Histories,
    /// What is gone from the game's clock, in nodes or microseconds.
    used: u64,
}

impl<'a> Player<'a> {
    pub fn new(network: &'a Network, params: &'a Params, time_control: TimeControl) -> Self {
        const MAX_TABLE_BYTES: u64 = 1 << 30;
        let table = Table::new(Table::useful_bytes(time_control.nodes_a_move()).min(MAX_TABLE_BYTES) as usize);
        Self { network, params, time_control, table, histories: Histories::default(), used: 0 }
    }

    pub fn think(&mut self, board: &Board) -> Variation {
        self.table.start_search();
        let plain = Task::new(board, self.network, &self.table, self.budget(board));
        let task = Task { params: self.params, goal: Goal::Estimate, ..plain };
        let mut result = search::search(&task, &mut self.histories, &mut |_| ());
        self.used += match self.time_control {
            TimeControl::Nodes(_) | TimeControl::Clock(_) => result.nodes,
            TimeControl::Time(_) | TimeControl::ClockTime(_) => result.elapsed.as_micros() as u64,
        };
        result.variations.swap_remove(0)
    }

    fn budget(&self, board: &Board) -> Budget {
        match self.time_control {
            TimeControl::Nodes(nodes) => Budget::nodes(nodes),
            TimeControl::Time(deadline) => Budget { deadline, ..Budget::nodes(u64::MAX) },
            TimeControl::Clock(nodes) => {
                let [target_nodes, most] = self.allot(nodes, board);
                Budget { target_nodes, ..Budget::nodes(most) }
            }
            TimeControl::ClockTime(time) => {
                let [target, deadline] = self.allot(time.as_micros() as u64, board).map(Duration::from_micros);
                Budget { target, deadline, ..Budget::nodes(u64::MAX) }
            }
        }
    }

    /// A move's target and hard limit, out of a `whole` clock of nodes or microseconds. The engine's clock is given one
    /// second for each of those units, so that its safety margins of a few milliseconds have no effect.
    fn allot(&self, whole: u64, board: &Board) -> [u64; 2] {
        /// One move may take a sixth of the clock, as in Gomocup's main leagues.
        const TURNS_IN_A_GAME: u64 = 6;
        const LEAST: u64 = 100;
        let [turn, left] = [whole / TURNS_IN_A_GAME, whole.saturating_sub(self.used)].map(Duration::from_secs);
        let clock = Clock { turn: Some(turn), left: Some(left), ..Clock::default() };
        let (target, deadline) = clock.allot(board.size().area() - board.history().len(), self.params);
        [target.as_secs(), deadline.as_secs().max(LEAST)]
    }

    /// A legal move sampled from the policy at a high temperature, like those that a search meets off its main line.
    pub fn sample_policy(&self, board: &mut Board, random: &mut Random) -> Option<Point> {
        const TEMPERATURE: f32 = 1.6;
        let moves = candidates(board);
        let mut ranked = Vec::new();
        Evaluator::new(self.network, board, Simd::fastest()).rank(board, &moves, &mut ranked);
        // The maximum with Gumbel noise is a draw from the softmax.
        let mut key = |policy: i32| policy as f32 / POLICY_SCALE as f32 / TEMPERATURE - (-random.unit().ln()).ln();
        let legal = ranked.into_iter().filter(|ranked| board.is_legal(ranked.point()));
        legal.map(|ranked| (key(ranked.policy()), ranked.point())).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }
}

#[cfg(test)]
mod tests {
    use guzhi::game::{Position, Size};

    use super::*;

    #[test]
    fn a_clock_of_time_is_shared_out_like_one_of_nodes_and_runs_down() {
        let position = Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, "h8i9").unwrap();
        let (board, network) = (Board::new(&position), Network::embedded(position.rule()));
        let player = |time_control| Player::new(&network, &Params::TUNED, time_control);
        let (counted, mut timed) =
            (player(TimeControl::Clock(60_000)), player(TimeControl::ClockTime(Duration::from_millis(60))));
        let (nodes, first) = (counted.budget(&board), timed.budget(&board));
        assert_eq!([first.target, first.deadline], [nodes.target_nodes, nodes.nodes].map(Duration::from_micros));
        timed.think(&board);
        assert!(timed.budget(&board).target < first.target);
    }
}
