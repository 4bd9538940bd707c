//! The sizes and number formats of the network, shared with the trainer.
//!
//! 1. A cell adds the rows of its four lines, once as each colour sees them, and drops negatives.
//! 2. Cells add up into blocks of 4x4, and each square of four blocks is a region.
//! 3. Every region passes one layer. The sum and the maximum of the results join the sum of all
//!    cells, and pass the trunk layer.
//! 4. The trunk gives the value, and the weights whose product with a cell is that move's policy.

use std::ops::Range;

use crate::{
    game::Size,
    threats::{POINTS, Point, Threats},
};

/// The numbers in a row: one colour's view of a window.
pub const VIEW: usize = 16;
/// The numbers in a cell: the mover's view, then the enemy's.
pub const CHANNELS: usize = 2 * VIEW;
pub const BLOCK_SIDE: usize = 4;
pub const REGION_OUTPUTS: usize = 16;
pub const TRUNK_INPUTS: usize = CHANNELS + 2 * REGION_OUTPUTS;
pub const TRUNK: usize = 32;
pub const THREAT_STATES: usize = 128;
pub const OFFSET_CLASSES: usize = 21;

/// The integer that stands for 1 in a row or a cell.
pub const CELL_ONE: i32 = 64;
/// The same at the input and output of a layer. So a sum of cells enters a layer divided by 8.
pub const LAYER_ONE: i32 = 512;
/// The same for every number in a head.
pub const WEIGHT_ONE: i32 = 2048;

const fn after(previous: Range<usize>, length: usize) -> Range<usize> {
    previous.end..previous.end + length
}

// The parts of a head. A matrix lists all outputs of its first input, then those of the next.
pub const REGION_WEIGHTS: Range<usize> = 0..CHANNELS * REGION_OUTPUTS;
pub const REGION_BIASES: Range<usize> = after(REGION_WEIGHTS, REGION_OUTPUTS);
pub const TRUNK_WEIGHTS: Range<usize> = after(REGION_BIASES, TRUNK_INPUTS * TRUNK);
pub const TRUNK_BIASES: Range<usize> = after(TRUNK_WEIGHTS, TRUNK);
/// More biases of the trunk: by the mover's [`threat_state`], then by the enemy's.
pub const STATE_BIASES: Range<usize> = after(TRUNK_BIASES, 2 * THREAT_STATES * TRUNK);
pub const VALUE_WEIGHTS: Range<usize> = after(STATE_BIASES, TRUNK);
pub const VALUE_BIAS: Range<usize> = after(VALUE_WEIGHTS, 1);
pub const POLICY_WEIGHTS: Range<usize> = after(VALUE_BIAS, TRUNK * CHANNELS);
pub const POLICY_BIASES: Range<usize> = after(POLICY_WEIGHTS, CHANNELS);
/// Added to a move's policy: by the threats that it makes, then by those that it takes away.
pub const THREAT_BONUSES: Range<usize> = after(POLICY_BIASES, 2 * 256);
/// Added to a move's policy: by its [`OFFSET_CLASS`] from the last move, then from the one before.
pub const OFFSET_BONUSES: Range<usize> = after(THREAT_BONUSES, 2 * OFFSET_CLASSES);
pub const HEAD_LENGTH: usize = OFFSET_BONUSES.end;

/// The blocks across and down a board.
pub fn blocks(size: Size) -> (usize, usize) {
    (usize::from(size.width()).div_ceil(BLOCK_SIDE), usize::from(size.height()).div_ceil(BLOCK_SIDE))
}

/// Numbers the classes of threat that a colour has. A five is never left to the network.
#[inline]
pub fn threat_state(classes: Threats) -> usize {
    usize::from(classes.bits() >> 1)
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
