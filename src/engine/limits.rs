//! What ends a search.

use std::time::Duration;

use super::{Clock, Level, Stop};
use crate::{
    game::Position,
    search::{Budget, Instant, MAX_DEPTH, Params},
};

/// How long a search may go on. It ends at the first limit that it reaches. With no limit it takes a second.
///
/// ```
/// use std::time::Duration;
/// use guzhi::engine::{Engine, Limits};
/// use guzhi::game::{Position, Rule, Size};
///
/// let limits = Limits::time(Duration::from_secs(60)).with_nodes(5000).with_depth(4);
/// let report = Engine::new().think(&Position::from_pos(Size::square(15)?, Rule::Renju, "h8")?, &limits)?;
/// assert!(report.depth <= 4);
/// # Ok::<(), guzhi::game::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    pub(crate) clock: Clock,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) stop: Stop,
}

impl Limits {
    /// At most this long.
    pub fn time(time: Duration) -> Self {
        Self::default().with_time(time)
    }

    /// About this many nodes, which on one thread gives the same move on every run and CPU.
    pub fn nodes(nodes: u64) -> Self {
        Self::default().with_nodes(nodes)
    }

    /// At most this many iterations, each about a ply deeper than the last.
    pub fn depth(depth: u32) -> Self {
        Self::default().with_depth(depth)
    }

    /// Sets the most time for the search.
    pub fn with_time(self, time: Duration) -> Self {
        Self { clock: Clock { turn: Some(time), ..self.clock }, ..self }
    }

    /// Sets a game clock, of which the engine takes a share: the time `left`, and what each move adds to it.
    pub fn with_clock(self, left: Duration, increment: Duration) -> Self {
        Self { clock: Clock { left: Some(left), increment, ..self.clock }, ..self }
    }

    /// Sets the most nodes, for all threads together.
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Sets the last iteration.
    pub fn with_depth(self, depth: u32) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Lets `stop` end the search early. It stays set, so a later search needs a new one.
    pub fn with_stop(self, stop: Stop) -> Self {
        Self { stop, ..self }
    }

    /// Whether the switch of [`Limits::with_stop`] has been set.
    pub fn is_stopped(&self) -> bool {
        self.stop.is_set()
    }

    /// What is left for another search, once `spent` has gone.
    pub(crate) fn after(&self, spent: Duration) -> Self {
        let [turn, left] = [self.clock.turn, self.clock.left].map(|time| Some(time?.saturating_sub(spent)));
        Self { clock: Clock { turn, left, ..self.clock }, ..self.clone() }
    }

    /// The solver has no manager to answer in time, so it keeps no margin from the time that it is given.
    pub(crate) fn solving_budget(&self, position: &Position) -> Budget {
        let budget = Self { depth: None, ..self.clone() }.budget(position, Level::FULL);
        Budget { deadline: self.clock.turn.filter(|_| self.clock.left.is_none()).unwrap_or(budget.deadline), ..budget }
    }

    /// The budget of a search that starts now.
    pub(super) fn budget(&self, position: &Position, level: Level) -> Budget {
        let mut clock = self.clock;
        if clock.turn.is_none() && clock.left.is_none() && self.depth.is_none() && self.nodes.is_none() {
            clock.turn = Some(Duration::from_secs(1));
        }
        let (target, deadline) = clock.allot(position.size().area() - position.filled().len(), &Params::TUNED);
        Budget {
            depth: self.depth.map_or(MAX_DEPTH, |depth| depth.min(MAX_DEPTH)),
            nodes: self.nodes.unwrap_or(u64::MAX).min(level.nodes),
            target_nodes: u64::MAX,
            start: Instant::now(),
            target,
            deadline,
            stop: self.stop.clone(),
        }
    }
}
