//! The nodes of the threat graph: the cells where a colour would make a three or better, and the last two stones.

use super::moves::cell_states;
use crate::{
    game::Colour,
    threats::{Board, Point},
};

/// The mover's threat cells, the enemy's, the last stone and the one before.
pub const NODE_KINDS: usize = 4;
/// The first kinds, which are empty cells.
pub const THREAT_KINDS: usize = 2;

/// Visits the nodes in the order of their kinds, each with its point, kind and threat states. A stone takes
/// `board_states`.
#[inline(always)]
pub fn each_node(board: &Board, board_states: [usize; 2], mut visit: impl FnMut(Point, usize, [usize; 2])) {
    let us = board.to_move();
    for kind in 0..THREAT_KINDS {
        for point in board.threatening(node_colour(kind, us)).iter() {
            visit(point, kind, cell_states(board, point));
        }
    }
    for (stone, kind) in board.history().iter().rev().zip(THREAT_KINDS..NODE_KINDS) {
        visit(stone.point, kind, board_states);
    }
}

/// Whose stone stands, or would stand, on a kind of node.
#[inline(always)]
pub fn node_colour(kind: usize, mover: Colour) -> Colour {
    [mover, !mover, !mover, mover][kind]
}
