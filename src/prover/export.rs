//! From the table to a certificate, finished or not.

use std::{collections::HashMap, sync::Arc};

use super::{
    boards::Boards,
    plan::{Branch, Plan, Step},
    table::{Closed, Entry, Table, lock},
};
use crate::{
    game::{Position, Symmetry},
    proof::certificate::{self, Answers, Certificate, Link, Node},
    threats::{Point, PointSet},
};

/// The strategy so far, with the winner to move: all that is won below its current attacks.
pub fn attack_so_far(table: &Table, boards: &mut Boards) -> Step {
    let attack = match table.get(boards.key()) {
        Some(Entry::Won { plan, .. }) => return Step::Plan(plan),
        Some(Entry::Attack(node)) => {
            let node = lock(&node);
            node.attacks.get(node.current).filter(|_| node.work > 1).map(|attack| attack.point)
        }
        _ => None,
    };
    let Some(attack) = attack else { return Step::Open };
    boards.play(Some(attack.cell()));
    let (default, branches) = answers_so_far(table, boards);
    boards.undo(Some(attack.cell()));
    Step::new(attack, default, branches, Default::default())
}

/// The same with the loser to move.
pub fn answers_so_far(table: &Table, boards: &mut Boards) -> (Step, Vec<Branch>) {
    let Some(Entry::Defence(node)) = table.get(boards.key()) else { return (Step::Open, Vec::new()) };
    let node = lock(&node);
    let mut branches: Vec<Branch> = node.closed.iter().map(Closed::branch).collect();
    let open: PointSet = match &node.pass {
        Some(pass) => boards.relevant_replies(pass).without(&branches.iter().map(|branch| branch.reply.into()).collect()),
        None => node.open.iter().filter_map(|reply| reply.cell.map(Point::from)).collect(),
    };
    let mut after = |played| {
        boards.play(played);
        let step = attack_so_far(table, boards);
        boards.undo(played);
        step
    };
    for reply in open.iter().map(Point::cell) {
        branches.push(Branch { reply, symmetry: Symmetry::IDENTITY, step: after(Some(reply)) });
    }
    let default = match &node.pass {
        Some(pass) => pass.step.clone(),
        // The replies that it leaves are not known, so the node must not look finished.
        None => Step::Open,
    };
    (default, branches)
}

/// Equal plans become one node.
pub fn certificate(position: &Position, winner: crate::game::Colour, default: &Step, branches: &[Branch]) -> Certificate {
    let mut numbering = Numbering::default();
    let root = numbering.answers(default, branches);
    let mut nodes: Vec<(Node, u32)> = numbering.by_content.into_iter().collect();
    nodes.sort_unstable_by_key(|&(_, index)| index);
    Certificate { position: position.clone(), winner, nodes: nodes.into_iter().map(|(node, _)| node).collect(), root }
}

#[derive(Default)]
struct Numbering {
    by_address: HashMap<*const Plan, u32>,
    by_content: HashMap<Node, u32>,
}

impl Numbering {
    fn link(&mut self, step: &Step) -> Link {
        let plan = match step {
            Step::Five => return Link::Five,
            Step::Open => return Link::Open,
            Step::Plan(plan) => plan,
        };
        if let Some(&index) = self.by_address.get(&Arc::as_ptr(plan)) {
            return Link::Node(index);
        }
        let node = Node { attack: plan.attack.cell(), answers: self.answers(&plan.default, &plan.branches) };
        let next = self.by_content.len() as u32;
        let index = *self.by_content.entry(node).or_insert(next);
        self.by_address.insert(Arc::as_ptr(plan), index);
        Link::Node(index)
    }

    /// The longest defences come first, and those with the same answer together.
    fn answers(&mut self, default: &Step, branches: &[Branch]) -> Answers {
        let default = self.link(default);
        let number = |&Branch { reply, symmetry, ref step }| {
            (step.size(), certificate::Branch { reply, symmetry, link: self.link(step) })
        };
        let mut branches: Vec<_> = branches.iter().map(number).collect();
        branches.sort_unstable_by_key(|&(size, branch)| {
            (u32::MAX - size.to_bits(), branch.link, branch.symmetry != Symmetry::IDENTITY, branch.reply)
        });
        Answers { default, branches: branches.into_iter().map(|(_, branch)| branch).collect() }
    }
}
