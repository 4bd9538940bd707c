//! The open nodes of the AND/OR tree.

use std::sync::Arc;

use super::{
    advice::FIRST_ADVICE,
    effort::{Cost, FORCED, HOPELESS},
    plan::{Branch, Lemma, Plan},
    table::Costs,
};
use crate::{
    game::{Cell, Symmetry},
    threats::{Point, PointSet},
};

/// An OR node: the winner is to move.
pub struct AttackNode {
    /// The moves that have come into view, likeliest first.
    pub attacks: Vec<Attack>,
    /// The weighted cost of the next one.
    pub next: Cost,
    /// The attack being worked on. It is given up when it costs `patience` times as much as another.
    pub current: usize,
    pub patience: f64,
    /// A plan that won a similar position, and guides the first attack.
    pub hint: Option<Arc<Plan>>,
    /// The nodes spent on it.
    pub work: u64,
    /// The work at which the engine is next asked for its move.
    pub next_advice: u64,
    /// Its cost is at least so many times its work, by the engine's latest score.
    pub doubt: Cost,
}

impl AttackNode {
    pub fn new(hint: Option<Arc<Plan>>, patience: f64) -> Self {
        let (attacks, next) = (Vec::new(), Cost::INFINITY);
        Self { attacks, next, current: 0, patience, hint, work: 0, next_advice: FIRST_ADVICE, doubt: 0.0 }
    }

    pub fn least_cost(&self) -> Cost {
        self.work as f64 * self.doubt
    }

    pub fn costs(&self) -> Costs {
        let (earlier, from_current) = self.attacks.split_at(self.current);
        let attacks = from_current.iter().chain(earlier).map(|attack| (attack.point, attack.cost)).collect();
        Costs { attacks, least: self.least_cost() }
    }

    /// Makes `point` the current attack, whatever the network thinks of it.
    pub fn prefer(&mut self, point: Point, patience: f64) {
        let cheapest = self.attacks.iter().map(|attack| attack.cost).fold(self.next.min(HOPELESS), Cost::min);
        self.current = self.attacks.iter().position(|attack| attack.point == point).unwrap_or_else(|| {
            self.attacks.push(Attack { point, handicap: 0.0, cost: cheapest });
            self.attacks.len() - 1
        });
        (self.attacks[self.current].handicap, self.patience) = (0.0, patience);
    }
}

#[derive(Clone, Copy)]
pub struct Attack {
    pub point: Point,
    /// The logarithm of its first weight.
    pub handicap: f32,
    pub cost: Cost,
}

impl Attack {
    pub fn forced(point: Point) -> Self {
        Self { point, handicap: 0.0, cost: FORCED }
    }

    /// The cost is multiplied by this, as an unlikely move is seldom as good as it looks. A large cost rests on much
    /// searching, and then the network's opinion matters less.
    pub fn weight(&self) -> f64 {
        const HALVING_COST: Cost = 300_000.0;
        /// Without this, the work would be spread evenly over all attacks that win.
        const LASTING_SHARE: f64 = 0.25;
        let share = LASTING_SHARE + (1.0 - LASTING_SHARE) / (1.0 + self.cost / HALVING_COST);
        (f64::from(self.handicap) * share).exp()
    }

    pub fn weighted_cost(&self) -> Cost {
        self.cost * self.weight()
    }
}

/// An AND node: the loser is to move.
#[derive(Default)]
pub struct DefenceNode {
    /// The replies being worked on. Until the pass is proven these are only the likeliest, and after that all.
    pub open: Vec<Reply>,
    /// The cost of the replies that are not in `open` yet.
    pub rest: Cost,
    pub pass: Option<Lemma>,
    pub closed: Vec<Closed>,
    pub hint: Option<Arc<Plan>>,
    pub work: u64,
}

impl DefenceNode {
    pub fn closed_replies(&self) -> PointSet {
        self.closed.iter().map(|closed| closed.reply.into()).collect()
    }
}

pub struct Reply {
    /// `None` is the pass.
    pub cell: Option<Cell>,
    pub cost: Cost,
    pub is_started: bool,
    /// The threads that are below it now.
    pub threads: u16,
}

impl Reply {
    pub fn new(cell: Option<Cell>, cost: Cost) -> Self {
        Self { cell, cost, is_started: false, threads: 0 }
    }
}

pub struct Closed {
    pub reply: Cell,
    pub symmetry: Symmetry,
    pub lemma: Lemma,
}

impl Closed {
    pub fn new(reply: Cell, lemma: Lemma) -> Self {
        Self { reply, symmetry: Symmetry::IDENTITY, lemma }
    }

    pub fn branch(&self) -> Branch {
        Branch { reply: self.reply, symmetry: self.symmetry, step: self.lemma.step.clone() }
    }
}
