//! The entries that can be reached from a position, and the moves between them.

use std::collections::HashMap;

use super::{
    key::{Images, Key},
    store::Book,
};
use crate::game::{Cell, Content, Position};

/// A move from one node of a [`Tree`] to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// Where the stone goes in [`Tree::position`] of the parent, or `None` for a pass.
    pub cell: Option<Cell>,
    /// Whether renju forbids it. Another order of the moves may reach the same node by fair means.
    pub is_foul: bool,
    /// The node that it leads to.
    pub child: usize,
}

/// A book's positions from one on. Each is one numbered node, however many lines lead to it.
///
/// Node 0 is the start, and until [`Tree::extend`] is called the nodes are in the order of their number of moves. Of
/// moves that mirror each other, only one is an edge.
#[derive(Clone, Debug)]
pub struct Tree {
    start: Position,
    nodes: Vec<Node>,
    numbers: HashMap<Key, usize>,
}

#[derive(Clone, Debug)]
struct Node {
    key: Key,
    edges: Vec<Edge>,
    /// The first is the one whose move the node was found by.
    parents: Vec<usize>,
    found_by: Option<Cell>,
}

impl Tree {
    /// `start` need not have an entry. There is no tree if it has no [key](Key::of).
    pub fn new(book: &Book, start: &Position) -> Option<Self> {
        let mut tree = Self { start: start.clone(), nodes: Vec::new(), numbers: HashMap::new() };
        tree.add(Key::of(start)?, None);
        tree.extend(book, 0);
        Some(tree)
    }

    /// Adds the moves that the book has gained at `node`, and all that follows them.
    pub fn extend(&mut self, book: &Book, node: usize) {
        let mut next = self.nodes.len();
        self.add_edges(book, node);
        while next < self.nodes.len() {
            self.add_edges(book, next);
            next += 1;
        }
    }

    /// The number of nodes, which is at least one.
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// The key of a node's entry.
    pub fn key(&self, node: usize) -> &Key {
        &self.nodes[node].key
    }

    /// The moves from a node.
    pub fn edges(&self, node: usize) -> &[Edge] {
        &self.nodes[node].edges
    }

    /// The nodes with a move to this one. [`Tree::line`] runs through the first.
    pub fn parents(&self, node: usize) -> &[usize] {
        &self.nodes[node].parents
    }

    /// Moves that lead from the start to a node. `None` is a pass.
    pub fn line(&self, mut node: usize) -> Vec<Option<Cell>> {
        let mut line = Vec::new();
        while let Some(&parent) = self.nodes[node].parents.first() {
            line.push(self.nodes[node].found_by);
            node = parent;
        }
        line.reverse();
        line
    }

    /// The position after [`Tree::line`].
    pub fn position(&self, node: usize) -> Position {
        let mut position = self.start.clone();
        for cell in self.line(node) {
            if let Some(cell) = cell {
                position.put(cell, Content::Stone(position.to_move())).expect("an edge is on an empty cell");
            }
            position.pass();
        }
        position
    }

    fn add_edges(&mut self, book: &Book, node: usize) {
        let position = self.position(node);
        let mut moves: Vec<_> = book.keyed_moves(&position).into_iter().map(|(cell, key)| (Some(cell), key)).collect();
        // Of mirror images the first is taken, and diagrams put renju's second stone above and its third to the right.
        moves.reverse();
        if position.filled().len() != 1 {
            moves.sort_by_key(|&(cell, _)| std::cmp::Reverse(cell));
        }
        // A pass that shortens the key only undoes an earlier one, and would close a circle.
        let pass = Images::of(&position).and_then(|images| images.key_after(None));
        moves.extend(pass.filter(|key| key > self.key(node) && book.get(key).is_some()).map(|key| (None, key)));
        for (cell, key) in moves {
            let child = self.numbers.get(&key).copied().unwrap_or_else(|| self.add(key, cell));
            if self.edges(node).iter().all(|edge| edge.child != child) {
                let is_foul = cell.is_some_and(|cell| position.is_foul(cell, position.to_move()));
                self.nodes[node].edges.push(Edge { cell, is_foul, child });
                self.nodes[child].parents.push(node);
            }
        }
    }

    fn add(&mut self, key: Key, found_by: Option<Cell>) -> usize {
        self.numbers.insert(key.clone(), self.nodes.len());
        self.nodes.push(Node { key, edges: Vec::new(), parents: Vec::new(), found_by });
        self.nodes.len() - 1
    }
}
