//! The tree as indented rows of moves. Of a large tree only the forks along the desk's line are unfolded.

use guzhi_study::NodeId;
use serde_json::{Value, json};

use super::Desk;

/// A tree of so many nodes is shown whole.
const SMALL_TREE: usize = 300;
/// In a larger one, the variations that are listed at a fork, and the moves that each shows.
const MOST_VARIATIONS: usize = 8;
const FOLDED_MOVES: usize = 4;

struct Rows<'a> {
    desk: &'a Desk,
    is_small: bool,
    rows: Vec<Value>,
}

impl Desk {
    /// A row has its `indent`, the `route` to its first node, and `nodes` that are each the first child of the last.
    /// A row with `more` instead stands for so many variations at the end of its route.
    pub(super) fn tree_json(&self) -> Vec<Value> {
        let mut rows = Rows { desk: self, is_small: self.record.nodes().nth(SMALL_TREE).is_none(), rows: Vec::new() };
        rows.add_line(NodeId::ROOT, 0, 0);
        rows.rows
    }
}

impl Rows<'_> {
    /// As in print, the variations follow the move that they replace. `moves` is the number of moves before `first`.
    fn add_line(&mut self, first: NodeId, mut moves: usize, indent: usize) {
        let (desk, mut row) = (self.desk, Vec::new());
        let mut line = desk.line_from(first).peekable();
        let mut folded = 0;
        while let Some(node) = line.next() {
            let before = moves;
            moves += usize::from(desk.record.played(node).is_some());
            row.push((node, moves));
            folded += usize::from(!self.is_unfolded(node));
            let forks = |parent: &NodeId| self.is_unfolded(*parent) && desk.record.children(*parent).nth(1).is_some();
            let fork = desk.record.parent(node).filter(|_| node != first).filter(forks);
            let is_last = line.peek().is_none();
            // The main line is never cut, so that a game can always be returned to.
            let is_cut = folded == FOLDED_MOVES && indent > 0 && !is_last;
            if fork.is_some() || is_last || is_cut {
                self.add_row(&std::mem::take(&mut row), indent, is_cut);
            }
            fork.into_iter().for_each(|parent| self.add_variations(parent, before, indent + 1));
            if is_last && self.is_unfolded(node) {
                self.add_variations(node, moves, indent + 1);
            }
            if is_cut {
                break;
            }
        }
    }

    fn add_variations(&mut self, parent: NodeId, moves: usize, indent: usize) {
        let (desk, mut more) = (self.desk, 0);
        for (index, child) in desk.ways_on(parent).filter(|&(index, _)| index > 0) {
            if index <= MOST_VARIATIONS || self.is_unfolded(child) {
                self.add_line(child, moves, indent);
            } else {
                more += 1;
            }
        }
        if more > 0 {
            self.rows.push(json!({ "indent": indent, "route": desk.route_to(parent), "nodes": [], "more": more }));
        }
    }

    fn add_row(&mut self, row: &[(NodeId, usize)], indent: usize, is_cut: bool) {
        let desk = self.desk;
        let nodes = row.iter().map(|&(node, number)| {
            let mut json = desk.choice_json(node);
            json["number"] = number.into();
            json["is_current"] = (desk.shown_node() == Some(node)).into();
            json["is_folded"] = (!self.is_unfolded(node) && desk.ways_on(node).nth(1).is_some()).into();
            json
        });
        let (route, nodes) = (desk.route_to(row[0].0), nodes.collect::<Vec<_>>());
        self.rows.push(json!({ "indent": indent, "route": route, "nodes": nodes, "is_cut": is_cut }));
    }

    fn is_unfolded(&self, node: NodeId) -> bool {
        self.is_small || self.desk.line.contains(&node)
    }
}
