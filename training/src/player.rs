//! The engine with given weights and parameters, and a game between two of them.

use std::{fmt, sync::Arc, time::Duration};

use clap::Args;
use guzhi::{
    engine::Clock,
    game::{Colour, Position, Rule},
    nnue::{Evaluator, Network, POLICY_SCALE, Simd, Weights},
    random::Random,
    search::{self, Budget, Experience, Goal, Params, Table, Task, Variation, score},
    threats::{Board, POINTS, Point},
};

use crate::record::Step;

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

/// What a move may cost.
#[derive(Clone, Copy)]
pub enum Effort {
    Nodes(u64),
    Time(Duration),
    /// The nodes of a whole game, shared out as the engine shares out a match clock.
    Clock(u64),
    /// The time of a whole game, shared out likewise.
    ClockTime(Duration),
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Limit {
    /// The nodes of each move
    #[arg(long, default_value_t = 4000)]
    nodes: u64,
    /// The milliseconds of each move instead, so that a slower node costs more. Such games cannot be repeated
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(1..))]
    time: Option<u64>,
    /// The nodes of a whole game instead, for each side to share out as it would a match clock
    #[arg(long, value_name = "NODES")]
    clock: Option<u64>,
    /// The same in milliseconds
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    clock_time: Option<u32>,
}

impl Limit {
    pub fn effort(&self) -> Effort {
        match *self {
            Self { time: Some(time), .. } => Effort::Time(Duration::from_millis(time)),
            Self { clock: Some(nodes), .. } => Effort::Clock(nodes),
            Self { clock_time: Some(time), .. } => Effort::ClockTime(Duration::from_millis(time.into())),
            Self { nodes, .. } => Effort::Nodes(nodes),
        }
    }
}

impl Effort {
    /// Roughly.
    pub fn nodes_a_move(self) -> u64 {
        match self {
            Self::Nodes(nodes) => nodes,
            Self::Time(time) => time.as_micros() as u64,
            Self::Clock(nodes) => nodes / 16,
            Self::ClockTime(time) => time.as_micros() as u64 / 16,
        }
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nodes(nodes) => write!(f, "{nodes} nodes"),
            Self::Time(time) => write!(f, "{} ms a move", time.as_millis()),
            Self::Clock(nodes) => write!(f, "{nodes} nodes a game"),
            Self::ClockTime(time) => write!(f, "{} ms a game", time.as_millis()),
        }
    }
}

pub struct Player<'a> {
    network: &'a Network,
    params: &'a Params,
    effort: Effort,
    table: Table,
    experience: Experience,
    /// What is gone from the game's clock, in nodes or microseconds.
    used: u64,
}

impl<'a> Player<'a> {
    pub fn new(network: &'a Network, params: &'a Params, effort: Effort) -> Self {
        const MOST_TABLE_BYTES: u64 = 1 << 30;
        let table = Table::new(effort.nodes_a_move().saturating_mul(64).min(MOST_TABLE_BYTES) as usize);
        Self { network, params, effort, table, experience: Experience::default(), used: 0 }
    }

    pub fn think(&mut self, board: &Board) -> Variation {
        self.table.start_search();
        let plain = Task::new(board, self.network, &self.table, self.budget(board));
        let task = Task { params: self.params, goal: Goal::Estimate, ..plain };
        let mut findings = search::search(&task, &mut self.experience, &mut |_| ());
        self.used += match self.effort {
            Effort::Nodes(_) | Effort::Clock(_) => findings.nodes,
            Effort::Time(_) | Effort::ClockTime(_) => findings.elapsed.as_micros() as u64,
        };
        findings.variations.swap_remove(0)
    }

    fn budget(&self, board: &Board) -> Budget {
        match self.effort {
            Effort::Nodes(nodes) => Budget::nodes(nodes),
            Effort::Time(deadline) => Budget { deadline, ..Budget::nodes(u64::MAX) },
            Effort::Clock(nodes) => {
                let [target_nodes, most] = self.allot(nodes, board);
                Budget { target_nodes, ..Budget::nodes(most) }
            }
            Effort::ClockTime(time) => {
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
            let players = [(); 2].map(|()| Player::new(&network, &Params::TUNED, Effort::Nodes(200)));
            play(&start, players, Conduct { exploring: 0.0, resigns }, &mut Random::new(1))
        });
        assert!(resigned.len() < whole.len() && whole.starts_with(&resigned));
        assert_eq!([winner, leader], [Some(Colour::Black); 2]);
    }

    #[test]
    fn a_clock_of_time_is_shared_out_like_one_of_nodes_and_runs_down() {
        let position = Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, "h8i9").unwrap();
        let (board, network) = (Board::new(&position), Network::embedded(position.rule()));
        let player = |effort| Player::new(&network, &Params::TUNED, effort);
        let (counted, mut timed) =
            (player(Effort::Clock(60_000)), player(Effort::ClockTime(Duration::from_millis(60))));
        let (nodes, first) = (counted.budget(&board), timed.budget(&board));
        assert_eq!([first.target, first.deadline], [nodes.target_nodes, nodes.nodes].map(Duration::from_micros));
        timed.think(&board);
        assert!(timed.budget(&board).target < first.target);
    }
}
