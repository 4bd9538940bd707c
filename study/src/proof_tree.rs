//! A certificate's strategy as a tree of moves, for people to read.

use guzhi::{
    game::{Cell, Colour},
    proof::Cursor,
};

use crate::{
    error::{Error, Result},
    record::{Move, NodeId, Record},
    says,
};

/// Without a depth, the tree is as deep as fits in so many nodes.
const USUAL_NODES: usize = 50_000;
/// A tree with a depth is refused beyond this, as it would take a gigabyte.
const MOST_NODES: usize = 3_000_000;

impl Record {
    /// The strategy from `start` on, to `depth` plies, or without that as deep as fits in 50,000 nodes.
    ///
    /// Each line ends with a move of the winner's, which may be one ply beyond the depth. Defences with the same
    /// answer appear once, with the others in a comment, and a pass stands for all that are not listed.
    ///
    /// ```
    /// use guzhi::{engine::Limits, game::{Position, Rule, Size}, prover::Prover};
    /// use guzhi_study::{Record, write_sgf};
    ///
    /// let prover = Prover::new(&Position::from_pos(Size::square(15)?, Rule::Renju, "h8 a1 i8 a8 j8 a15")?, 1)?;
    /// prover.run(&Limits::nodes(1000));
    /// let certificate = prover.certificate().expect("an open three wins");
    /// let record = Record::from_proof(&certificate.start(), None)?;
    /// assert!(write_sgf(&record).contains("Black wins within 3 plies"));
    /// # Ok::<(), guzhi_study::Error>(())
    /// ```
    pub fn from_proof(start: &Cursor, depth: Option<u32>) -> Result<Self> {
        let record = Self::up_to(start.position())?;
        let tip = record.leaves().next().unwrap_or(NodeId::ROOT);
        let tree = |depth, most_nodes| {
            let mut tree = Tree { record: record.clone(), nodes_left: most_nodes };
            tree.tell_plies(tip, start);
            tree.grow(tip, start, depth).map(|()| tree.record)
        };
        if let Some(depth) = depth {
            let too_large = || Error::new(says::proof_too_large(depth, MOST_NODES));
            return tree(depth, MOST_NODES).ok_or_else(too_large);
        }
        let mut fitting = tree(0, usize::MAX);
        for depth in (1..=start.plies()).step_by(2) {
            let Some(deeper) = tree(depth, USUAL_NODES) else { break };
            fitting = Some(deeper);
        }
        Ok(fitting.expect("depth 0 has no limit"))
    }
}

struct Tree {
    record: Record,
    nodes_left: usize,
}

impl Tree {
    /// Adds what follows `node`, unless the nodes run out.
    fn grow(&mut self, node: NodeId, cursor: &Cursor, depth: u32) -> Option<()> {
        if depth == 0 || cursor.plies() == 0 {
            return Some(());
        }
        if let Some(attack) = cursor.attack() {
            let (child, next) = self.add(node, cursor, Some(attack))?;
            if depth == 1 {
                self.tell_plies(child, &next);
            }
            return self.grow(child, &next, depth - 1);
        }
        let groups = cursor.defences();
        let others = if groups.is_empty() { "Every reply" } else { "Every reply that is not listed" };
        let comment = |equals: &[Cell]| match equals.iter().map(|cell| cell.pos()).collect::<Vec<_>>().join(" ") {
            names if names.is_empty() => names,
            names => format!("The same answer, or its mirror image, also meets {names}."),
        };
        let listed = groups.iter().map(|group| (Some(group[0]), comment(&group[1..])));
        for (reply, comment) in listed.chain([(None, format!("{others} is answered as this pass is."))]) {
            let (child, next) = self.add(node, cursor, reply)?;
            if !comment.is_empty() {
                self.record.details_mut(child).add_comment(&comment);
            }
            self.grow(child, &next, (depth - 1).max(1))?;
        }
        Some(())
    }

    fn add<'a>(&mut self, parent: NodeId, cursor: &Cursor<'a>, cell: Option<Cell>) -> Option<(NodeId, Cursor<'a>)> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        let colour = cursor.position().to_move();
        Some((self.record.add(parent, Some(Move { colour, cell })), cursor.after(cell)?))
    }

    fn tell_plies(&mut self, node: NodeId, cursor: &Cursor) {
        let (mover, plies) = (cursor.position().to_move(), cursor.plies());
        let winner = if cursor.attack().is_some() { mover } else { !mover };
        let name = if winner == Colour::Black { "Black" } else { "White" };
        if plies > 1 {
            self.record.details_mut(node).add_comment(&format!("{name} wins within {plies} plies."));
        }
    }
}
