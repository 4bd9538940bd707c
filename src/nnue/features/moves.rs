//! The features that choose biases: the threats on a cell or a board, and a move's offset from an earlier one.

use crate::threats::{Board, POINTS, Point, Threats};

/// The values of [`Threats::bits`].
pub const THREAT_SETS: usize = 256;
/// A threat state is such a set without the five, which is never left to the network.
pub const THREAT_STATES: usize = THREAT_SETS / 2;
pub const OFFSET_CLASSES: usize = 21;

#[inline(always)]
fn threat_state(classes: Threats) -> usize {
    usize::from(classes.bits() >> 1)
}

/// The threat states of what the mover would make on a cell, and the enemy.
#[inline(always)]
pub fn cell_states(board: &Board, point: Point) -> [usize; 2] {
    let us = board.to_move();
    [threat_state(board.threats(us, point)), threat_state(board.threats(!us, point))]
}

/// Those of all that each could make on the board.
#[inline(always)]
pub fn board_states(board: &Board) -> [usize; 2] {
    let us = board.to_move();
    [threat_state(board.classes(us)), threat_state(board.classes(!us))]
}

/// Numbers the way from one point to another.
#[inline]
pub fn offset(point: Point, from: Point) -> usize {
    POINTS + point.index() - from.index()
}

/// Numbers each [`offset`] of up to five cells, alike in all eight symmetries. Larger ones are 0.
pub static OFFSET_CLASS: [u8; 2 * POINTS] = {
    let mut classes = [0; 2 * POINTS];
    let mut offset = 0;
    while offset < 11 * 11 {
        let (dx, dy): (i32, i32) = (offset % 11 - 5, offset / 11 - 5);
        let (low, high) = if dx.abs() < dy.abs() { (dx.abs(), dy.abs()) } else { (dy.abs(), dx.abs()) };
        classes[(POINTS as i32 + dy * Point::STRIDE + dx) as usize] = (high * (high + 1) / 2 + low) as u8;
        offset += 1;
    }
    classes
};
