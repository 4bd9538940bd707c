//! The sizes and number formats of the network, shared with the trainer.
//!
//! 1. A cell adds the rows of its four windows, once as each colour sees them, and drops negatives.
//! 2. Cells add up into blocks of 4x4, and each square of four blocks is a region. The last channels of a cell, its
//!    signals, also add up along each whole line of the board.
//! 3. Every region passes one layer, and every line a threshold. The sums and maxima of the results join the sum of
//!    all cells, and pass the trunk layer.
//! 4. A cell hears the signals on its four lines, each through the gates of its window on that line. So a move that
//!    makes a three learns what the other cells of that three could start.
//! 5. A cell is hot for a colour that would make a three or better there, and so are the last two stones. With what it
//!    hears, each passes the hot layer of its kind.
//! 6. A hot cell then adds up the outputs of those near it, weighted by their [`super::links`]. This news passes a
//!    matrix and joins its own sums. The stones' new outputs, and the sums and maxima of the others', enter the trunk too.
//! 7. The trunk gives the value, partly through a second layer, and its uncertainty. It also gives the weights whose product with
//!    a cell, what it hears and its hot outputs is that move's policy.
//! 8. The likeliest moves are finalists. Each adds up the cells on its lines, weighted by their [`super::pairings`], and
//!    hears the hot cells' outputs. With its own numbers, these pass a layer whose outputs correct its policy.

use std::ops::Range;

use super::{
    links::LINKS,
    pairings::{PAIR_GRADES, Pairing},
    window::REACH,
};
use crate::{
    game::{Colour, Size},
    threats::{Board, POINTS, Point, Threats},
};

/// One colour's view of a window has this many shape scores, then its signals, then a gate for each signal.
pub const SHAPES: usize = 16;
pub const VIEW: usize = SHAPES + SIGNALS;
/// The signals of both colours together.
pub const SIGNALS: usize = 16;
/// The numbers in a cell: the mover's shape scores, the enemy's, the mover's signals, the enemy's.
pub const CHANNELS: usize = 2 * SHAPES + SIGNALS;
/// The numbers in a row: what it adds to a cell, then the mover's gates and the enemy's.
pub const ROW: usize = CHANNELS + SIGNALS;
pub const BLOCK_SIDE: usize = 4;
pub const REGION_OUTPUTS: usize = 16;
/// The sum of all cells, the sum and the maximum of the regions, then those of the lines.
pub const TRUNK_INPUTS: usize = CHANNELS + 2 * REGION_OUTPUTS + 2 * SIGNALS;
pub const TRUNK: usize = 64;
pub const SECOND: usize = 32;
/// The mover's hot cells, the enemy's, the last stone and the one before.
pub const HOT_KINDS: usize = 4;
/// The kinds before this one are empty cells.
pub const LAST_STONE: usize = 2;
/// The outputs of one kind's hot layer.
pub const HOT: usize = 16;
/// The sum and the maximum of the mover's hot cells, then those of the enemy's.
pub const HOT_POOLED: usize = 4 * HOT;
pub const STONE_OUTPUTS: usize = 2 * HOT;
/// The most finalists of a position. One under threat has none, as its few defences gain little.
pub const FINALISTS: usize = 12;
/// A finalist's log-probability is less than this below the best move's.
pub const FINALIST_GAP: i32 = 4;
/// Its own numbers, the sum of its arms, and what it hears as the mover's cell and as the enemy's.
pub const FINALIST_INPUTS: usize = ROW + CHANNELS + LAST_STONE * HOT;
pub const THREAT_STATES: usize = 128;
pub const OFFSET_CLASSES: usize = 21;

/// The integer that stands for 1 in a row or a cell.
pub const CELL_ONE: i32 = 64;
/// The same at the input and output of a layer. So a sum of cells enters a layer divided by 8.
pub const LAYER_ONE: i32 = 512;
/// The same for every number in a head.
pub const WEIGHT_ONE: i32 = 2048;
/// The integer product of a gate and a line's signal is divided by this.
pub const GATE_DIVISOR: i32 = 128;
/// A hot layer's outputs are in a cell's units. They are multiplied by this on their way into the trunk.
pub const HOT_GAIN: i16 = 4;

const fn after(previous: Range<usize>, length: usize) -> Range<usize> {
    previous.end..previous.end + length
}

// The parts of a head. A matrix lists all outputs of its first input, then those of the next.
pub const REGION_WEIGHTS: Range<usize> = 0..CHANNELS * REGION_OUTPUTS;
pub const REGION_BIASES: Range<usize> = after(REGION_WEIGHTS, REGION_OUTPUTS);
pub const LINE_BIASES: Range<usize> = after(REGION_BIASES, SIGNALS);
pub const TRUNK_WEIGHTS: Range<usize> = after(LINE_BIASES, TRUNK_INPUTS * TRUNK);
pub const TRUNK_BIASES: Range<usize> = after(TRUNK_WEIGHTS, TRUNK);
/// More biases of the trunk: by the mover's [`threat_state`], then by the enemy's.
pub const STATE_BIASES: Range<usize> = after(TRUNK_BIASES, 2 * THREAT_STATES * TRUNK);
pub const VALUE_WEIGHTS: Range<usize> = after(STATE_BIASES, TRUNK);
pub const VALUE_BIAS: Range<usize> = after(VALUE_WEIGHTS, 1);
pub const POLICY_WEIGHTS: Range<usize> = after(VALUE_BIAS, TRUNK * ROW);
pub const POLICY_BIASES: Range<usize> = after(POLICY_WEIGHTS, ROW);
/// Added to a move's policy: by the threats that it makes, then by those that it takes away.
pub const THREAT_BONUSES: Range<usize> = after(POLICY_BIASES, 2 * 256);
/// Added to a move's policy: by its [`OFFSET_CLASS`] from the last move, then from the one before.
pub const OFFSET_BONUSES: Range<usize> = after(THREAT_BONUSES, 2 * OFFSET_CLASSES);
/// All weights of the [`super::Uncertainty`]'s fall, then those of its rise.
pub const SWING_WEIGHTS: Range<usize> = after(OFFSET_BONUSES, 2 * TRUNK);
pub const SWING_BIASES: Range<usize> = after(SWING_WEIGHTS, 2);
pub const SECOND_WEIGHTS: Range<usize> = after(SWING_BIASES, TRUNK * SECOND);
pub const SECOND_BIASES: Range<usize> = after(SECOND_WEIGHTS, SECOND);
pub const SECOND_VALUE_WEIGHTS: Range<usize> = after(SECOND_BIASES, SECOND);
const OWN_LAYER: HotLayer = HotLayer::after(SECOND_VALUE_WEIGHTS, ROW);
const ENEMY_LAYER: HotLayer = HotLayer::after(OWN_LAYER.state_biases, ROW);
pub const HOT_TRUNK_WEIGHTS: Range<usize> = after(ENEMY_LAYER.state_biases, HOT_POOLED * TRUNK);
pub const HOT_POLICY_WEIGHTS: Range<usize> = after(HOT_TRUNK_WEIGHTS, TRUNK * 2 * HOT);
pub const HOT_POLICY_BIASES: Range<usize> = after(HOT_POLICY_WEIGHTS, 2 * HOT);
const LAST_STONE_LAYER: HotLayer = HotLayer::after(HOT_POLICY_BIASES, ROW);
const EARLIER_STONE_LAYER: HotLayer = HotLayer::after(LAST_STONE_LAYER.state_biases, ROW);
pub const STONE_TRUNK_WEIGHTS: Range<usize> = after(EARLIER_STONE_LAYER.state_biases, STONE_OUTPUTS * TRUNK);
/// By the listener's kind, then by the link.
pub const LINK_WEIGHTS: Range<usize> = after(STONE_TRUNK_WEIGHTS, HOT_KINDS * LINKS * HOT);
/// A matrix for each kind of hot cell.
pub const NEWS_WEIGHTS: Range<usize> = after(LINK_WEIGHTS, HOT_KINDS * HOT * HOT);
pub const FINALIST_LAYER: HotLayer = HotLayer::after(NEWS_WEIGHTS, FINALIST_INPUTS);
/// They give more biases to that layer, and then the worth of each of its outputs.
pub const FINALIST_TRUNK_WEIGHTS: Range<usize> = after(FINALIST_LAYER.state_biases, TRUNK * 2 * HOT);
pub const FINALIST_TRUNK_BIASES: Range<usize> = after(FINALIST_TRUNK_WEIGHTS, 2 * HOT);
/// As the mover's cell and as the enemy's, then by the link.
pub const FINALIST_LINK_WEIGHTS: Range<usize> = after(FINALIST_TRUNK_BIASES, LAST_STONE * LINKS * HOT);
/// For the mover and for the enemy, then by the pair's grade from 1 on, then by its distance.
pub const ARM_WEIGHTS: Range<usize> = after(FINALIST_LINK_WEIGHTS, 2 * (PAIR_GRADES - 1) * REACH as usize * CHANNELS);
pub const HEAD_LENGTH: usize = ARM_WEIGHTS.end;

pub const HOT_LAYERS: [HotLayer; HOT_KINDS] = [OWN_LAYER, ENEMY_LAYER, LAST_STONE_LAYER, EARLIER_STONE_LAYER];

pub const fn news_weights(kind: usize) -> Range<usize> {
    after(0..NEWS_WEIGHTS.start + kind * HOT * HOT, HOT * HOT)
}

/// Where the weights start whose sum applies to a cell on a finalist's line. A colour that cannot use the pair has none.
#[inline(always)]
pub fn arm_weights(pairing: Pairing, mover: Colour, distance: usize) -> [Option<usize>; 2] {
    let start = |whose: usize, colour| {
        let shape = whose * (PAIR_GRADES - 1) + pairing.grade(colour).checked_sub(1)?;
        Some(ARM_WEIGHTS.start + (shape * REACH as usize + distance - 1) * CHANNELS)
    };
    [start(0, mover), start(1, !mover)]
}

#[derive(Clone)]
pub struct HotLayer {
    pub weights: Range<usize>,
    pub biases: Range<usize>,
    /// More biases: by the [`threat_state`] of what the mover would make on the cell, then by that of the enemy.
    /// A stone takes the states of the whole board.
    pub state_biases: Range<usize>,
}

impl HotLayer {
    const fn after(previous: Range<usize>, inputs: usize) -> Self {
        let weights = after(previous, inputs * HOT);
        let biases = after(weights.start..weights.end, HOT);
        Self { state_biases: after(biases.start..biases.end, 2 * THREAT_STATES * HOT), weights, biases }
    }
}

/// Biases that are never positive, so that empty space adds nothing and the board's size does not matter.
pub const THRESHOLDS: Range<usize> = REGION_BIASES.start..LINE_BIASES.end;

/// The parts of a view. A row holds each twice.
const VIEW_PARTS: [Range<usize>; 3] = [0..SHAPES, SHAPES..SHAPES + SIGNALS / 2, SHAPES + SIGNALS / 2..VIEW];

/// The row that two views of a window make.
#[inline(always)]
pub fn row_of_views<T: Copy>(views: [&[T; VIEW]; 2]) -> [T; ROW] {
    let mut row = [views[0][0]; ROW];
    for part in VIEW_PARTS {
        row[2 * part.start..][..part.len()].copy_from_slice(&views[0][part.clone()]);
        row[part.start + part.end..][..part.len()].copy_from_slice(&views[1][part]);
    }
    row
}

#[inline(always)]
pub fn views_of_row<T: Copy>(row: &[T; ROW]) -> [[T; VIEW]; 2] {
    let mut views = [[row[0]; VIEW]; 2];
    for part in VIEW_PARTS {
        views[0][part.clone()].copy_from_slice(&row[2 * part.start..][..part.len()]);
        views[1][part.clone()].copy_from_slice(&row[part.start + part.end..][..part.len()]);
    }
    views
}

/// A head puts the mover's part of a row first, and the accumulator black's. This turns an index of one into the other's.
pub fn channel(index: usize, mover: Colour) -> usize {
    index ^ (mover as usize * if index < 2 * SHAPES { SHAPES } else { SIGNALS / 2 })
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

/// The blocks across and down a board.
pub fn blocks(size: Size) -> (usize, usize) {
    (usize::from(size.width()).div_ceil(BLOCK_SIDE), usize::from(size.height()).div_ceil(BLOCK_SIDE))
}

/// Visits the hot cells in the order of their kinds, each with its point, kind and [`threat_state`]s. A stone takes
/// `states`, which are those of the whole board.
#[inline(always)]
pub fn each_hot_cell(board: &Board, states: [usize; 2], mut visit: impl FnMut(Point, usize, [usize; 2])) {
    let us = board.to_move();
    for kind in 0..LAST_STONE {
        for point in board.threatening(hot_colour(kind, us)).iter() {
            visit(point, kind, threat_states(board, point));
        }
    }
    for (stone, kind) in board.history().iter().rev().zip(LAST_STONE..HOT_KINDS) {
        visit(stone.point, kind, states);
    }
}

/// Whose stone stands, or would stand, on a kind of hot cell.
#[inline(always)]
pub fn hot_colour(kind: usize, mover: Colour) -> Colour {
    [mover, !mover, !mover, mover][kind]
}

/// Numbers the classes of threat that a colour has. A five is never left to the network.
#[inline]
pub fn threat_state(classes: Threats) -> usize {
    usize::from(classes.bits() >> 1)
}

/// Those of what the mover would make on a cell, and the enemy.
#[inline(always)]
pub fn threat_states(board: &Board, point: Point) -> [usize; 2] {
    let us = board.to_move();
    [threat_state(board.threats(us, point)), threat_state(board.threats(!us, point))]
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
