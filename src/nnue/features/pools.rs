//! The blocks and lines over which cells are summed.

use crate::{game::Size, threats::Point};

/// Each square of four blocks is a region, so regions overlap.
pub const BLOCK_SIDE: usize = 4;

/// The blocks across and down a board.
pub fn blocks(size: Size) -> (usize, usize) {
    (usize::from(size.width()).div_ceil(BLOCK_SIDE), usize::from(size.height()).div_ceil(BLOCK_SIDE))
}

/// The rows, columns and diagonals of a board.
pub fn line_count(size: Size) -> usize {
    3 * (usize::from(size.width()) + usize::from(size.height())) - 2
}

/// The numbers of the lines through a cell, in the order of [`crate::game::DIRECTIONS`].
#[inline(always)]
pub fn lines_through(point: Point, size: Size) -> [usize; 4] {
    let (x, y, width, height) = (point.x(), point.y(), usize::from(size.width()), usize::from(size.height()));
    [y, height + x, 2 * height + width - 1 + x - y, 2 * (height + width) - 1 + x + y]
}
