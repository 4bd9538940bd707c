//! What limits the searches of a game.

use std::{fmt, time::Duration};

use clap::Args;
use guzhi::search::NODES_PER_MS;

#[derive(Clone, Copy)]
pub enum TimeControl {
    /// The nodes of each move.
    Nodes(u64),
    /// The time of each move.
    Time(Duration),
    /// The nodes of a whole game, shared out as the engine shares out a match clock.
    Clock(u64),
    /// The time of a whole game, shared out likewise.
    ClockTime(Duration),
}

#[derive(Args)]
#[group(multiple = false)]
pub struct TimeControlArgs {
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

impl TimeControlArgs {
    pub fn time_control(&self) -> TimeControl {
        match *self {
            Self { time: Some(time), .. } => TimeControl::Time(Duration::from_millis(time)),
            Self { clock: Some(nodes), .. } => TimeControl::Clock(nodes),
            Self { clock_time: Some(time), .. } => TimeControl::ClockTime(Duration::from_millis(time.into())),
            Self { nodes, .. } => TimeControl::Nodes(nodes),
        }
    }
}

impl TimeControl {
    /// A generous estimate, to size the transposition table and the search that judges an opening.
    pub fn nodes_a_move(self) -> u64 {
        const MOVES_ON_A_CLOCK: u64 = 16;
        /// The speed of a fast machine, as a percentage of the assumed one.
        const FAST_PERCENT: u64 = 250;
        let nodes_in = |time: Duration| (time.as_millis() as u64).saturating_mul(NODES_PER_MS * FAST_PERCENT / 100);
        match self {
            Self::Nodes(nodes) => nodes,
            Self::Time(time) => nodes_in(time),
            Self::Clock(nodes) => nodes / MOVES_ON_A_CLOCK,
            Self::ClockTime(time) => nodes_in(time) / MOVES_ON_A_CLOCK,
        }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nodes(nodes) => write!(f, "{nodes} nodes"),
            Self::Time(time) => write!(f, "{} ms a move", time.as_millis()),
            Self::Clock(nodes) => write!(f, "{nodes} nodes a game"),
            Self::ClockTime(time) => write!(f, "{} ms a game", time.as_millis()),
        }
    }
}
