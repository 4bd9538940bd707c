//! The limits of a search: depth, nodes, time and the stop flag.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use super::system::Instant;

/// The last iteration.
pub const MAX_DEPTH: u32 = 99;
/// The assumed speed of one thread, wherever a time must be turned into nodes. It is not measured, so that every
/// machine chooses the same table size.
pub const NODES_PER_MS: u64 = 400;

/// Ends a search from another thread. Its clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Makes every search that has this flag return its best move now.
    pub fn set(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`Stop::set`] was called.
    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }
}

#[derive(Clone, Debug)]
pub struct Budget {
    pub depth: u32,
    /// For all threads together.
    pub nodes: u64,
    /// The target in nodes, for games on a clock that counts those.
    pub target_nodes: u64,
    pub start: Instant,
    /// The optimum time, which the time manager scales to a soft limit.
    pub target: Duration,
    /// The hard limit.
    pub deadline: Duration,
    pub stop: Stop,
}

impl Budget {
    pub fn nodes(nodes: u64) -> Self {
        let (target, deadline) = (Duration::MAX, Duration::MAX);
        Self {
            depth: MAX_DEPTH,
            nodes,
            target_nodes: u64::MAX,
            start: Instant::now(),
            target,
            deadline,
            stop: Stop::default(),
        }
    }

    /// Whether a later move can use what this one saves, as on a match clock.
    pub(super) fn can_save(&self) -> bool {
        self.target < self.deadline || self.target_nodes < self.nodes
    }

    /// Whether this many percent of the target are gone, after `nodes`.
    pub(super) fn has_used(&self, percent: u32, nodes: u64) -> bool {
        self.start.elapsed() >= (self.target / 100).saturating_mul(percent)
            || nodes >= self.target_nodes.saturating_mul(percent.into()) / 100
    }

    pub fn is_over(&self) -> bool {
        self.stop.is_set() || self.start.elapsed() >= self.deadline
    }
}

/// The nodes that the threads of one search have drawn from its budget.
pub(super) type NodePool = Arc<AtomicU64>;

/// Counts the nodes of one thread against a budget.
pub(crate) struct Meter {
    budget: Budget,
    pool: NodePool,
    pub nodes: u64,
    next_check: u64,
    /// Whether the search is aborted. Every score on the way up is then meaningless.
    pub spent: bool,
}

impl Meter {
    /// Reading the clock costs about a tenth of a node.
    const NODES_BETWEEN_CHECKS: u64 = 256;
    /// Checks are closer at first, when each node may touch a new page of the table.
    const WARM_UP_DIVISOR: u64 = 32;

    pub fn new(budget: Budget) -> Self {
        Self::sharing(budget, NodePool::default())
    }

    pub(super) fn sharing(budget: Budget, pool: NodePool) -> Self {
        let mut meter = Self { budget, pool, nodes: 0, next_check: 0, spent: false };
        meter.check();
        meter
    }

    pub fn count(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_check {
            self.check();
        }
    }

    #[cold]
    fn check(&mut self) {
        let interval = (self.nodes / Self::WARM_UP_DIVISOR).clamp(1, Self::NODES_BETWEEN_CHECKS);
        let grant = |drawn: u64| interval.min(self.budget.nodes - drawn);
        let granted = self.pool.fetch_update(Relaxed, Relaxed, |drawn| Some(drawn + grant(drawn))).map_or(0, grant);
        self.spent |= granted == 0 || self.budget.is_over();
        self.next_check = self.nodes + granted;
    }
}
