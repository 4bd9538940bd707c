//! Plans as the numbered nodes of a certificate, and back.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use super::plan::{Branch, Plan, Step};
use crate::{
    game::Symmetry,
    proof::certificate::{self, Answers, Link, Node},
};

/// Gives equal plans one number. They must outlive it.
#[derive(Default)]
pub struct Numbering {
    by_address: HashMap<*const Plan, u32>,
    by_content: HashMap<Node, u32>,
}

impl Numbering {
    pub fn link(&mut self, step: &Step) -> Link {
        let Step::Plan(plan) = step else { return Link::Five };
        if let Some(&index) = self.by_address.get(&Arc::as_ptr(plan)) {
            return Link::Node(index);
        }
        let node = Node { attack: plan.attack.cell(), answers: self.answers(&plan.default, &plan.branches) };
        let next = self.by_content.len() as u32;
        let index = *self.by_content.entry(node).or_insert(next);
        self.by_address.insert(Arc::as_ptr(plan), index);
        Link::Node(index)
    }

    /// Branches with the same link come together, which makes the file smaller.
    pub fn answers(&mut self, default: &Step, branches: &[Branch]) -> Answers {
        let default = self.link(default);
        let number =
            |&Branch { reply, symmetry, ref step }| certificate::Branch { reply, symmetry, link: self.link(step) };
        // In a fixed order, so that a strategy that was read from a file gets the same numbers again.
        let mut by_reply = Vec::from_iter(branches);
        by_reply.sort_unstable_by_key(|branch| branch.reply);
        let mut branches: Box<[_]> = by_reply.into_iter().map(number).collect();
        branches.sort_unstable_by_key(|branch| (branch.link, branch.symmetry != Symmetry::IDENTITY, branch.reply));
        Answers { default, branches }
    }

    pub fn into_nodes(self) -> Vec<Node> {
        let mut nodes: Vec<(Node, u32)> = self.by_content.into_iter().collect();
        nodes.sort_unstable_by_key(|&(_, index)| index);
        nodes.into_iter().map(|(node, _)| node).collect()
    }
}

/// Tells the step of each link into `nodes`. Its plans have no zones.
pub fn steps(nodes: &[Node]) -> impl Fn(Link) -> Step + use<> {
    let step = |steps: &[Step], link| match link {
        Link::Five => Step::Five,
        Link::Node(index) => steps[index as usize].clone(),
    };
    let mut steps = Vec::with_capacity(nodes.len());
    for Node { attack, answers } in nodes {
        let branch =
            |&certificate::Branch { reply, symmetry, link }| Branch { reply, symmetry, step: step(&steps, link) };
        let branches = answers.branches.iter().map(branch).collect();
        steps.push(Step::new((*attack).into(), step(&steps, answers.default), branches, Weak::new()));
    }
    move |link| step(&steps, link)
}
