//! The open record: the place in its tree, and any game against the engine.

mod command;
mod edit;
mod export;
mod facts;
mod game;
mod play;
mod proof;
mod refusal;
mod storage;
mod tree;
mod trial;
mod view;

use std::iter;

use guzhi::game::{Outcome, Position, Rule, Size};
use guzhi_study::{Branch, Error, Move, NodeId, Record};
use guzhi_view::Worded;

use self::{game::Game, trial::Trial};

pub struct Desk {
    record: Record,
    rule: Rule,
    is_rule_assumed: bool,
    /// On reading the file that the record came from.
    notes: Vec<Worded>,
    /// From the root to a leaf. Stepping back and forth keeps to it.
    line: Vec<NodeId>,
    /// The place in `line` that is on the board, unless a trial is.
    depth: usize,
    trial: Option<Trial>,
    game: Option<Game>,
    /// Counts the changes to the record and the game. Any other command only changes the place.
    revision: u32,
}

impl Desk {
    pub fn empty(size: Size, rule: Rule) -> Self {
        let mut record = Record::new(size);
        record.rule = Some(rule);
        Self::of(record, false)
    }

    /// A game opens at its end, and a tree of variations or a puzzle at its first choice.
    pub(crate) fn of(record: Record, is_rule_assumed: bool) -> Self {
        let notes = record.note_messages().map(|note| Worded::new(&note)).collect();
        let mut desk = Self { is_rule_assumed, notes, ..Self::at_root(record) };
        let is_start =
            |&node: &NodeId| desk.record.children(node).nth(1).is_some() || desk.record.details(node).to_move.is_some();
        desk.depth = desk.line.iter().position(is_start).unwrap_or(desk.line.len() - 1);
        desk
    }

    fn at_root(record: Record) -> Self {
        let rule = record.rule.unwrap_or_default();
        let mut desk = Self {
            record,
            rule,
            is_rule_assumed: false,
            notes: Vec::new(),
            line: Vec::new(),
            depth: 0,
            trial: None,
            game: None,
            revision: 0,
        };
        desk.go_to(NodeId::ROOT);
        desk
    }

    fn cursor(&self) -> NodeId {
        self.line[self.depth]
    }

    fn leaf(&self) -> NodeId {
        self.line[self.line.len() - 1]
    }

    /// Keeps to the line if `node` is on it, and else goes on by the first children.
    fn go_to(&mut self, node: NodeId) {
        let leaf = self.line.last().copied().filter(|_| self.line.contains(&node)).unwrap_or(node);
        self.line = self.path_to(leaf);
        self.line.extend(self.line_from(leaf).skip(1).collect::<Vec<_>>());
        (self.depth, self.trial) = (self.record.ancestry(node).count() - 1, None);
    }

    /// `node`, its first child, and so on.
    fn line_from(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(node), |&node| self.record.children(node).next().filter(|&next| !self.is_end_mark(next)))
    }

    fn main_leaf(&self) -> NodeId {
        self.line_from(NodeId::ROOT).last().unwrap_or(NodeId::ROOT)
    }

    /// The children that a person sees, each with its index among all.
    fn ways_on(&self, node: NodeId) -> impl Iterator<Item = (usize, NodeId)> {
        self.record.children(node).enumerate().filter(|&(_, child)| !self.is_end_mark(child))
    }

    /// After the tree has lost a node, the old line may lead nowhere.
    fn go_afresh_to(&mut self, node: NodeId) {
        self.line.clear();
        self.go_to(node);
    }

    fn path_to(&self, node: NodeId) -> Vec<NodeId> {
        let mut path: Vec<NodeId> = self.record.ancestry(node).collect();
        path.reverse();
        path
    }

    fn position_at(&self, node: NodeId) -> Result<(Position, Option<Outcome>), Error> {
        Branch::new(&self.record, node).end(self.rule)
    }

    /// The record, to be changed.
    fn record_mut(&mut self) -> &mut Record {
        self.revision += 1;
        &mut self.record
    }

    fn known_child(&self, parent: NodeId, played: Move) -> Option<NodeId> {
        self.record.children(parent).find(|&child| self.record.played(child) == Some(played))
    }

    /// The child of `parent` with this move, which is added if there is none.
    fn child(&mut self, parent: NodeId, played: Move) -> NodeId {
        self.known_child(parent, played).unwrap_or_else(|| self.add_node(parent, Some(played)))
    }

    fn is_empty(&self) -> bool {
        let root = self.record.details(NodeId::ROOT);
        self.ways_on(NodeId::ROOT).next().is_none() && root.set_up.is_empty() && root.comment.is_empty()
    }
}
