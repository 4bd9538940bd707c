//! The engine with given weights and parameters, and a game between two of them.

use std::{sync::Arc, time::Duration};

use guzhi::{
    engine::Clock,
    game::{Colour, Position, Rule},
    nnue::{Evaluator, Network, POLICY_SCALE, Simd, Weights},
    random::Random,
    search::{self, Budget, Goal, Histories, Params, Table, Task, Variation, score},
    threats::{Board, POINTS, Point},
};

use crate::{record::Step, time_control::TimeControl};

/// A game this long is called a draw.
const MOST_STONES: usize = 150;

/// Whether a game has been level for so long that only one in 50 would still be won.
fn is_dead(steps: &[Step]) -> bool {
    const FEWEST_STEPS: usize = 40;
    const LEVEL_STEPS: usize = 10;
    const LEVEL: i32 = 20;
    steps.len() > FEWEST_STEPS && steps.iter().rev().take(LEVEL_STEPS).all(|step| step.score.abs() < LEVEL)
}

/// Whether the last two scores agree that the last mover has all but won.
fn is_hopeless(steps: &[Step]) -> bool {
    const LEAD: i32 = 600;
    matches!(steps, [.., loser, winner] if loser.score <= -LEAD && winner.score >= LEAD)
}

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
        const MOST_TABLE_BYTES: u64 = 1 << 30;
        let table = Table::new(time_control.nodes_a_move().saturating_mul(64).min(MOST_TABLE_BYTES) as usize);
        Self { network, params, time_control, table, histories: Histories::default(), used: 0 }
    }

    pub fn think(&mut self, board: &Board) -> Variation {
        self.table.start_search();
        let plain = Task::new(board, self.network, &self.table, self.budget(board));
        let task = Task { params: self.params, goal: Goal::Estimate, ..plain };
        let mut findings = search::search(&task, &mut self.histories, &mut |_| ());
        self.used += match self.time_control {
            TimeControl::Nodes(_) | TimeControl::Clock(_) => findings.nodes,
            TimeControl::Time(_) | TimeControl::ClockTime(_) => findings.elapsed.as_micros() as u64,
        };
        findings.variations.swap_remove(0)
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

    /// A move's target and limit, in nodes or microseconds. Each counts as a second, beside which the clock's margins
    /// are nothing.
    fn allot(&self, whole: u64, board: &Board) -> [u64; 2] {
        /// As in Gomocup's main leagues.
        const TURNS_IN_A_GAME: u64 = 6;
        const LEAST: u64 = 100;
        let [turn, left] = [whole / TURNS_IN_A_GAME, whole.saturating_sub(self.used)].map(Duration::from_secs);
        let clock = Clock { turn: Some(turn), left: Some(left), ..Clock::default() };
        let (target, deadline) = clock.allot(board.size().area() - board.history().len(), self.params);
        [target.as_secs(), deadline.as_secs().max(LEAST)]
    }

    /// A legal move drawn from a flattened policy, such as a search meets off its main line.
    pub fn improvise(&self, board: &mut Board, random: &mut Random) -> Option<Point> {
        const TEMPERATURE: f32 = 1.6;
        let moves = board.defences().map_or_else(|| board.nearby(), |defences| defences.moves);
        let mut ranked = Vec::new();
        Evaluator::new(self.network, board, Simd::fastest()).rank(board, &moves, &[0; POINTS], &mut ranked);
        // The maximum with Gumbel noise is a draw from the softmax.
        let mut key = |policy: i32| policy as f32 / POLICY_SCALE as f32 / TEMPERATURE - (-random.unit().ln()).ln();
        let legal = ranked.into_iter().filter(|ranked| board.is_legal(ranked.point()));
        legal.map(|ranked| (key(ranked.policy()), ranked.point())).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }
}

/// Where players depart from playing their best to the end.
#[derive(Clone, Copy, Default)]
pub struct Conduct {
    /// The share of moves that are improvised.
    pub exploring: f32,
    /// Whether a hopeless game is given up.
    pub resigns: bool,
}

/// Plays on from `start` with black's player first in the list. Returns the moves and the winner.
pub fn play(
    start: &Position,
    mut players: [Player; 2],
    Conduct { exploring, resigns }: Conduct,
    random: &mut Random,
) -> (Vec<Step>, Option<Colour>) {
    let mut board = Board::new(start);
    let mut steps = Vec::new();
    loop {
        let us = board.to_move();
        if board.static_win().is_some() {
            return (steps, Some(us));
        }
        if resigns && is_hopeless(&steps) {
            return (steps, Some(!us));
        }
        if board.history().len() >= MOST_STONES || board.empty().is_empty() || is_dead(&steps) {
            return (steps, None);
        }
        let player = &mut players[us as usize];
        let Variation { score, moves } = match board.blocks().collect::<Vec<_>>()[..] {
            // The trainer takes no lesson from a forced block, so it needs no score.
            [block] if board.faces_five() => Variation { score: 0, moves: vec![block] },
            _ => player.think(&board),
        };
        let best = moves[0];
        if !board.is_legal(best) {
            return (steps, Some(!us));
        }
        let explores = !board.faces_five() && !score::is_decisive(score) && random.unit() < exploring;
        let played = if explores { player.improvise(&mut board, random).unwrap_or(best) } else { best };
        steps.push(Step { best: best.cell(), score, played: played.cell() });
        board.play(played);
    }
}

#[cfg(test)]
mod tests {
    use guzhi::game::{Cell, Size};

    use super::*;

    fn is_dead_after(stretches: &[(usize, i32)]) -> bool {
        let cell = Cell::new(0, 0);
        let step = |&(length, score)| (0..length).map(move |_| Step { best: cell, score, played: cell });
        is_dead(&stretches.iter().flat_map(step).collect::<Vec<_>>())
    }

    #[test]
    fn only_a_long_game_that_has_stayed_level_is_dead() {
        assert!(is_dead_after(&[(31, 300), (10, -19)]));
        assert!(!is_dead_after(&[(40, 0)]));
        assert!(!is_dead_after(&[(50, -20), (9, 0)]));
        assert!(!is_dead_after(&[(50, 0), (1, 20)]));
    }

    #[test]
    fn a_resigned_game_is_the_start_of_the_whole_one_and_goes_to_the_leader() {
        let start = Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, "h8a1i9").unwrap();
        let network = Network::embedded(start.rule());
        let [(whole, winner), (resigned, leader)] = [false, true].map(|resigns| {
            let players = [(); 2].map(|()| Player::new(&network, &Params::TUNED, TimeControl::Nodes(200)));
            play(&start, players, Conduct { exploring: 0.0, resigns }, &mut Random::new(1))
        });
        assert!(resigned.len() < whole.len() && whole.starts_with(&resigned));
        assert_eq!([winner, leader], [Some(Colour::Black); 2]);
    }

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
