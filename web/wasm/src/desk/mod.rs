//! The open record: the place in its tree, and any game against the engine.

mod command;
mod edit;
mod export;
mod game;
mod play;
mod refusal;
mod storage;
mod view;

use std::iter;

use guzhi::game::{Outcome, Position, Rule, Size};
use guzhi_study::{Branch, Error, Move, NodeId, Record};

use self::game::Game;

pub struct Desk {
    record: Record,
    rule: Rule,
    is_rule_assumed: bool,
    /// From the root to a leaf. Stepping back and forth keeps to it.
    line: Vec<NodeId>,
    /// The place in `line` that is on the board.
    depth: usize,
    game: Option<Game>,
    /// Counts the changes to the record, so that it is stored again only after one.
    revision: u32,
}

impl Desk {
    pub fn empty(size: Size, rule: Rule) -> Self {
        let mut record = Record::new(size);
        record.rule = Some(rule);
        Self::of(record)
    }

    /// A game opens at its end, and a tree of variations or a puzzle at its first choice.
    pub(crate) fn of(mut record: Record) -> Self {
        let rule = Branch::main(&record).likely_rule();
        let is_rule_assumed = record.rule.replace(rule) != Some(rule);
        let mut desk = Self { is_rule_assumed, ..Self::at_root(record) };
        let is_start =
            |&node: &NodeId| desk.record.children(node).nth(1).is_some() || desk.record.details(node).to_move.is_some();
        desk.depth = desk.line.iter().position(is_start).unwrap_or(desk.line.len() - 1);
        desk
    }

    fn at_root(record: Record) -> Self {
        let rule = record.rule.unwrap_or_default();
        let mut desk =
            Self { record, rule, is_rule_assumed: false, line: Vec::new(), depth: 0, game: None, revision: 0 };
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
        self.line.extend(iter::successors(Some(leaf), |&node| self.record.children(node).next()).skip(1));
        self.depth = self.record.ancestry(node).count() - 1;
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

    /// The child of `parent` with this move, which is added if there is none.
    fn child(&mut self, parent: NodeId, played: Move) -> NodeId {
        let known = self.record.children(parent).find(|&child| self.record.played(child) == Some(played));
        known.unwrap_or_else(|| self.record_mut().add(parent, Some(played)))
    }

    fn is_empty(&self) -> bool {
        let root = self.record.details(NodeId::ROOT);
        self.line.len() == 1 && root.set_up.is_empty() && root.comment.is_empty()
    }
}
