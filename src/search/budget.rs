//! When a search must end.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use super::{MAX_DEPTH, system::Instant};

/// Ends a search from another thread. Its clones are the same switch.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Makes every search that has this switch return its best move now.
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
    /// The time that an ordinary move should take. A doubtful one takes more.
    pub target: Duration,
    /// The time that no move may pass.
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

    /// Whether what this move leaves unused is of any use to a later one.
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
#[derive(Clone, Default)]
pub(crate) struct NodePool(Arc<AtomicU64>);

impl NodePool {
    pub fn drawn(&self) -> u64 {
        self.0.load(Relaxed)
    }

    /// As many of `wanted` nodes as `limit` still allows.
    fn draw(&self, wanted: u64, limit: u64) -> u64 {
        let granted = |drawn: u64| wanted.min(limit - drawn);
        self.0.fetch_update(Relaxed, Relaxed, |drawn| Some(drawn + granted(drawn))).map_or(0, granted)
    }
}

/// Counts the nodes of one thread against a budget.
pub(crate) struct Meter {
    budget: Budget,
    pool: NodePool,
    pub nodes: u64,
    next_check: u64,
    /// Once set, every score on the way up is meaningless.
    pub spent: bool,
}

impl Meter {
    /// Reading the clock costs about a tenth of a node.
    const NODES_BETWEEN_CHECKS: u64 = 256;

    pub fn new(budget: Budget) -> Self {
        Self::sharing(budget, NodePool::default())
    }

    pub fn sharing(budget: Budget, pool: NodePool) -> Self {
        let mut meter = Self { budget, pool, nodes: 0, next_check: 0, spent: false };
        meter.check();
        meter
    }

    #[inline]
    pub fn count(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_check {
            self.check();
        }
    }

    #[cold]
    fn check(&mut self) {
        // The first nodes can be very slow, as each may touch a new page of the table.
        let granted = self.pool.draw((self.nodes / 32).clamp(1, Self::NODES_BETWEEN_CHECKS), self.budget.nodes);
        self.spent |= granted == 0 || self.budget.is_over();
        self.next_check = self.nodes + granted;
    }
}
