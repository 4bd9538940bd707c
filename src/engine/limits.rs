//! What ends a search.

use std::time::{Duration, Instant};

use super::{Clock, Level, Stop};
use crate::{
    game::Position,
    search::{Budget, MAX_DEPTH},
};

/// How long a search may go on. The default is a second.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    #[doc(hidden)]
    pub clock: Clock,
    #[doc(hidden)]
    pub depth: Option<u32>,
    #[doc(hidden)]
    pub nodes: Option<u64>,
    #[doc(hidden)]
    pub stop: Stop,
}

impl Limits {
    /// At most this long.
    pub fn time(time: Duration) -> Self {
        Self { clock: Clock { turn: Some(time), ..Clock::default() }, ..Self::default() }
    }

    /// About this many nodes, which gives the same move on every run and CPU.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// The budget of a search that starts now.
    pub(super) fn budget(&self, position: &Position, level: Level) -> Budget {
        let mut clock = self.clock;
        if clock.turn.is_none() && clock.left.is_none() && self.depth.is_none() && self.nodes.is_none() {
            clock.turn = Some(Duration::from_secs(1));
        }
        let (target, deadline) = clock.allot(position.size().area() - position.filled().len());
        Budget {
            depth: self.depth.map_or(MAX_DEPTH, |depth| depth.min(MAX_DEPTH)),
            nodes: self.nodes.unwrap_or(u64::MAX).min(level.nodes),
            start: Instant::now(),
            target,
            deadline,
            stop: self.stop.clone(),
        }
    }
}
