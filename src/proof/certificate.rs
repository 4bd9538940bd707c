//! A strategy as a graph, in which many lines of play may share one node.

use crate::game::{Cell, Colour, Position, Symmetry};

/// The claim that one side wins a position, with the strategy that is to show it.
///
/// Nothing is known of one that was read from a file until [`Certificate::verify`] has accepted it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    pub(crate) position: Position,
    pub(crate) winner: Colour,
    /// A node links only to earlier ones.
    pub(crate) nodes: Vec<Node>,
    /// For each node, the most plies up to the five.
    plies: Vec<u32>,
    /// If the winner is to move, this has no branches, and play starts at its default.
    pub(crate) root: Answers,
}

/// What the winner does on its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Link {
    /// It makes a five.
    Five,
    Node(u32),
}

/// A move of the winner's, and what follows each reply.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub attack: Cell,
    pub answers: Answers,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Answers {
    /// For a pass, and for each reply that has no branch.
    pub default: Link,
    /// No two have the same reply.
    pub branches: Box<[Branch]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Branch {
    pub reply: Cell,
    /// The board is turned by this after the reply, and `link` plays on the image.
    pub symmetry: Symmetry,
    pub link: Link,
}

impl Answers {
    pub fn branch(&self, reply: Cell) -> Option<&Branch> {
        self.branches.iter().find(|branch| branch.reply == reply)
    }
}

impl Certificate {
    pub(crate) fn new(position: Position, winner: Colour, nodes: Vec<Node>, root: Answers) -> Self {
        let mut certificate = Self { position, winner, plies: Vec::with_capacity(nodes.len()), nodes, root };
        for node in &certificate.nodes {
            let plies = 1 + certificate.plies_of_answers(&node.answers);
            certificate.plies.push(plies);
        }
        certificate
    }

    pub(super) fn plies_of(&self, link: Link) -> u32 {
        match link {
            Link::Five => 1,
            Link::Node(index) => self.plies[index as usize],
        }
    }

    pub(super) fn plies_of_answers(&self, answers: &Answers) -> u32 {
        1 + answers
            .branches
            .iter()
            .map(|branch| self.plies_of(branch.link))
            .fold(self.plies_of(answers.default), u32::max)
    }

    /// The position that it is about.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The side that it claims the win for, which need not be the side to move.
    pub fn winner(&self) -> Colour {
        self.winner
    }

    /// How many moves of the winner's it stores. Each serves any number of positions.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }
}
