//! The sums of rows for every cell and block, brought up to date only when they are read.

use super::{
    Network,
    kernels::Vector,
    layout::{self, BLOCK_SIDE, CHANNELS},
    window::{REACH, RowIndex},
};
use crate::{
    game::DIRECTIONS,
    threats::{Board, CENTRE_SHIFT, Placement, Point, stone_code},
};

/// A margin of cells that stay zero spares the update any test for the edge.
const MARGIN: usize = REACH as usize;
/// Wider than needed: a power of two would put a whole column in one cache set.
const CELL_STRIDE: usize = 37;
const CELLS: usize = 2048;
const BLOCK_STRIDE: usize = 9;
const BLOCKS: usize = 128;
/// The steps along a line to the other cells whose window holds a stone.
const STEPS: [i32; 8] = [-4, -3, -2, -1, 1, 2, 3, 4];

/// All that one stone overwrote.
#[derive(Clone)]
struct Frame {
    stones_key: u64,
    point: Point,
    centre: Vector,
    arms: [[Vector; STEPS.len()]; 4],
    blocks: [[Vector; 3]; 3],
}

pub struct Accumulator {
    cells: Box<[Vector; CELLS]>,
    /// The sums of the cells' positive parts.
    blocks: Box<[Vector; BLOCKS]>,
    block_counts: (usize, usize),
    /// The stones that were there from the start, and cannot be taken back.
    base: usize,
    /// Only the first `applied` are in use. The rest are kept to be written over.
    frames: Vec<Frame>,
    applied: usize,
    index: &'static RowIndex,
}

/// A place in the padded grid.
#[derive(Clone, Copy)]
struct Place(usize, usize);

impl Place {
    #[inline(always)]
    fn of(point: Point) -> Self {
        Self(point.x() + MARGIN, point.y() + MARGIN)
    }

    #[inline(always)]
    fn step(self, direction: usize, steps: i32) -> Self {
        let (dx, dy) = DIRECTIONS[direction];
        Self(self.0.wrapping_add_signed((dx * steps) as isize), self.1.wrapping_add_signed((dy * steps) as isize))
    }

    #[inline(always)]
    fn cell(self) -> usize {
        (self.1 * CELL_STRIDE + self.0) % CELLS
    }

    #[inline(always)]
    fn block(self) -> usize {
        (self.1 / BLOCK_SIDE * BLOCK_STRIDE + self.0 / BLOCK_SIDE) % BLOCKS
    }

    /// The first of three blocks in one of the three rows of blocks around this place.
    #[inline(always)]
    fn block_row(self, row: usize) -> usize {
        self.block() + row * BLOCK_STRIDE - BLOCK_STRIDE - 1
    }
}

fn zeros<const N: usize>() -> Box<[Vector; N]> {
    vec![Vector::ZERO; N].try_into().expect("the length is the same")
}

impl Accumulator {
    pub fn new(network: &Network, board: &Board) -> Self {
        let mut accumulator = Self {
            cells: zeros(),
            blocks: zeros(),
            block_counts: layout::blocks(board.size()),
            base: board.history().len(),
            frames: Vec::with_capacity(32),
            applied: 0,
            index: RowIndex::get(),
        };
        for point in board.size().cells().map(Point::from) {
            let rows = board.lines_around(point).map(|line| &network.rows[accumulator.index.row(line, 0)]);
            let sum = rows.iter().fold(Vector::ZERO, |sum, row| sum.zip(row, i16::wrapping_add));
            accumulator.add(Place::of(point), &sum);
        }
        accumulator
    }

    /// Catches up with the moves played and taken back on `board`.
    #[inline(always)]
    pub fn follow(&mut self, network: &Network, board: &Board) {
        let history = &board.history()[self.base..];
        while self.applied > 0
            && history
                .get(self.applied - 1)
                .is_none_or(|stone| stone.stones_key != self.frames[self.applied - 1].stones_key)
        {
            self.take_back();
        }
        for placement in &history[self.applied..] {
            self.apply(network, placement);
        }
    }

    #[inline(always)]
    fn apply(&mut self, network: &Network, placement: &Placement) {
        if self.applied == self.frames.len() {
            self.grow();
        }
        let (place, index) = (Place::of(placement.point), self.index);
        let mut frames = std::mem::take(&mut self.frames);
        let frame = &mut frames[self.applied];
        (frame.stones_key, frame.point) = (placement.stones_key, placement.point);
        for row in 0..3 {
            frame.blocks[row].copy_from_slice(&self.blocks[place.block_row(row)..][..3]);
        }
        let mut centre = Vector::ZERO;
        for direction in 0..4 {
            let before = placement.lines[direction];
            let after = before | stone_code(placement.colour) << CENTRE_SHIFT;
            let rows = |steps| (&network.rows[index.row(after, steps)], &network.rows[index.row(before, steps)]);
            for (saved, steps) in frame.arms[direction].iter_mut().zip(STEPS) {
                let (new, old) = rows(steps);
                *saved = self.add(place.step(direction, steps), &new.zip(old, i16::wrapping_sub));
            }
            let (new, old) = rows(0);
            centre = centre.zip(&new.zip(old, i16::wrapping_sub), i16::wrapping_add);
        }
        frame.centre = self.add(place, &centre);
        self.frames = frames;
        self.applied += 1;
    }

    #[cold]
    fn grow(&mut self) {
        let zero = Vector::ZERO;
        let (arms, blocks) = ([[zero; STEPS.len()]; 4], [[zero; 3]; 3]);
        self.frames.push(Frame { stones_key: 0, point: Point::NONE, centre: zero, arms, blocks });
    }

    /// Changes a cell and its block, and returns what the cell held.
    #[inline(always)]
    fn add(&mut self, place: Place, change: &Vector) -> Vector {
        let old = self.cells[place.cell()];
        let new = old.zip(change, i16::wrapping_add);
        self.cells[place.cell()] = new;
        let block = &mut self.blocks[place.block()];
        for channel in 0..CHANNELS {
            block.0[channel] = block.0[channel].wrapping_add(new.0[channel].max(0)).wrapping_sub(old.0[channel].max(0));
        }
        old
    }

    #[inline(always)]
    fn take_back(&mut self) {
        self.applied -= 1;
        let frame = &self.frames[self.applied];
        let place = Place::of(frame.point);
        self.cells[place.cell()] = frame.centre;
        for direction in 0..4 {
            for (saved, steps) in frame.arms[direction].iter().zip(STEPS) {
                self.cells[place.step(direction, steps).cell()] = *saved;
            }
        }
        for row in 0..3 {
            self.blocks[place.block_row(row)..][..3].copy_from_slice(&frame.blocks[row]);
        }
    }

    /// The sum of the four rows of a cell, negatives included.
    #[inline(always)]
    pub fn cell(&self, point: Point) -> &Vector {
        &self.cells[Place::of(point).cell()]
    }

    /// The blocks across and down.
    #[inline(always)]
    pub fn blocks(&self) -> (usize, usize) {
        self.block_counts
    }

    #[inline(always)]
    fn block(&self, x: usize, y: usize) -> &Vector {
        &self.blocks[((y + 1) * BLOCK_STRIDE + x + 1) % BLOCKS]
    }

    /// The sum of the four blocks from this one on. Its 256 signed bytes cannot overflow.
    #[inline(always)]
    pub fn region(&self, x: usize, y: usize) -> Vector {
        let top = self.block(x, y).zip(self.block(x + 1, y), i16::wrapping_add);
        top.zip(&self.block(x, y + 1).zip(self.block(x + 1, y + 1), i16::wrapping_add), i16::wrapping_add)
    }

    #[inline(always)]
    pub fn total(&self) -> Vector {
        let mut total = Vector::ZERO;
        for y in 0..self.block_counts.1 {
            for x in 0..self.block_counts.0 {
                total = total.zip(self.block(x, y), i16::saturating_add);
            }
        }
        total
    }
}
