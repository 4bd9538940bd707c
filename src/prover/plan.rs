//! The parts of a strategy while it is being found. Each is freed when nothing leads to it any more.

use std::sync::{Arc, Weak};

use crate::{
    game::{Cell, Symmetry},
    proof::check::Zone,
    threats::Point,
};

/// What the winner does on its turn.
#[derive(Clone)]
pub enum Step {
    Five,
    Plan(Arc<Plan>),
}

/// A certificate's node.
pub struct Plan {
    pub attack: Point,
    pub default: Step,
    pub branches: Box<[Branch]>,
    /// A zone is far larger than its plan, so only recent ones are kept. A plan without one can still guide a search.
    pub zone: Weak<Zone>,
    /// The nodes that it would have as a tree.
    pub size: f32,
}

#[derive(Clone)]
pub struct Branch {
    pub reply: Cell,
    pub symmetry: Symmetry,
    pub step: Step,
}

/// A step, and the positions in which it is known to win.
#[derive(Clone)]
pub struct Lemma {
    pub step: Step,
    pub zone: Arc<Zone>,
}

impl Step {
    pub fn new(attack: Point, default: Self, branches: Vec<Branch>, zone: Weak<Zone>) -> Self {
        let size = branches.iter().fold(1.0 + default.size(), |size, branch| size + branch.step.size());
        Self::Plan(Arc::new(Plan { attack, default, branches: branches.into(), zone, size: size.min(f32::MAX) }))
    }

    pub fn plan(&self) -> Option<&Arc<Plan>> {
        match self {
            Self::Plan(plan) => Some(plan),
            Self::Five => None,
        }
    }

    pub fn size(&self) -> f32 {
        self.plan().map_or(0.0, |plan| plan.size)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Plan(one), Self::Plan(other)) => Arc::ptr_eq(one, other),
            (Self::Five, Self::Five) => true,
            _ => false,
        }
    }
}

impl Plan {
    /// What it plays after `reply`, if that has a branch of its own on the same board.
    pub fn listed(&self, reply: Cell) -> Option<&Arc<Self>> {
        let is_for_reply = |branch: &&Branch| branch.reply == reply && branch.symmetry == Symmetry::IDENTITY;
        self.branches.iter().find(is_for_reply)?.step.plan()
    }
}
