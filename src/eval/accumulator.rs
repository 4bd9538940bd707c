//! The sums of rows for every cell and block, brought up to date only when they are read.

use super::{
    Network,
    kernels::Vector,
    layout::{self, BLOCK_SIDE},
    window::{LENGTH, REACH, RowIndex},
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
/// The other cells on one line whose window holds a stone.
const ARM: usize = LENGTH - 1;
const STAR: usize = 2 * MARGIN * (CELL_STRIDE + 1) + 1;
const SQUARE: usize = 2 * (BLOCK_STRIDE + 1) + 1;

/// All that one stone overwrote.
#[derive(Clone)]
struct Frame {
    stones_key: u64,
    point: Point,
    centre: Vector,
    arms: [[Vector; ARM]; 4],
    blocks: [[Vector; 3]; 3],
}

pub struct Accumulator {
    cells: Box<[Vector; CELLS]>,
    /// The sums of the cells' positive parts.
    blocks: Box<[Vector; BLOCKS]>,
    block_counts: (usize, usize),
    regions: Vec<Vector>,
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
    fn cell(self) -> usize {
        (self.1 * CELL_STRIDE + self.0) % CELLS
    }

    #[inline(always)]
    fn block(self) -> usize {
        (self.1 / BLOCK_SIDE * BLOCK_STRIDE + self.0 / BLOCK_SIDE) % BLOCKS
    }

    /// The run of cells with this place in its middle that holds all four of its lines.
    #[inline(always)]
    fn star(self, cells: &mut [Vector; CELLS]) -> &mut [Vector; STAR] {
        cells[self.cell() - STAR / 2..].first_chunk_mut().expect("the grid has a margin")
    }

    /// The same for the nine blocks around this place.
    #[inline(always)]
    fn square(self, blocks: &mut [Vector; BLOCKS]) -> &mut [Vector; SQUARE] {
        blocks[self.block() - SQUARE / 2..].first_chunk_mut().expect("the grid has a margin")
    }
}

/// Where a cell on a stone's line is, in a grid of squares with this `side` and `stride` that has
/// `start` cells to the left of and above the stone.
const fn arms(start: (usize, usize), side: usize, stride: usize) -> [[usize; ARM]; 4] {
    let (mut places, mut index) = ([[0; ARM]; 4], 0);
    while index < 4 * ARM {
        let ((dx, dy), arm) = (DIRECTIONS[index / ARM], index % ARM);
        let steps = (arm + arm / MARGIN) as i32 - REACH;
        let (x, y) = ((start.0 as i32 + dx * steps) as usize, (start.1 as i32 + dy * steps) as usize);
        places[index / ARM][arm] = y / side * stride + x / side;
        index += 1;
    }
    places
}

/// For each direction, the places of a stone's line in its [`Place::star`].
const CELL_OF: [[usize; ARM]; 4] = arms((MARGIN, MARGIN), 1, CELL_STRIDE);
/// Their blocks in its [`Place::square`], by the stone's row and column in its own block.
static BLOCK_OF: [[[[usize; ARM]; 4]; BLOCK_SIDE]; BLOCK_SIDE] = {
    let (mut table, mut index) = ([[[[0; ARM]; 4]; BLOCK_SIDE]; BLOCK_SIDE], 0);
    while index < BLOCK_SIDE * BLOCK_SIDE {
        let (x, y) = (index % BLOCK_SIDE, index / BLOCK_SIDE);
        table[y][x] = arms((MARGIN + x, MARGIN + y), BLOCK_SIDE, BLOCK_STRIDE);
        index += 1;
    }
    table
};

fn zeros<const N: usize>() -> Box<[Vector; N]> {
    vec![Vector::ZERO; N].try_into().expect("the length is the same")
}

impl Accumulator {
    pub fn new(network: &Network, board: &Board) -> Self {
        let (across, down) = layout::blocks(board.size());
        let mut accumulator = Self {
            cells: zeros(),
            blocks: zeros(),
            block_counts: (across, down),
            regions: vec![Vector::ZERO; (across - 1) * (down - 1)],
            base: board.history().len(),
            frames: Vec::with_capacity(32),
            applied: 0,
            index: RowIndex::get(),
        };
        for point in board.size().cells().map(Point::from) {
            let rows = board.lines_around(point).map(|line| &network.rows[accumulator.index.row(line, 0)]);
            let sum = rows.iter().fold(Vector::ZERO, |sum, row| sum.zip(row, i16::wrapping_add));
            let place = Place::of(point);
            add(&mut accumulator.cells[place.cell()], &mut accumulator.blocks[place.block()], &sum);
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
        // All lookups come first, so that their cache misses overlap.
        let mut rows = [[[0; 2]; LENGTH]; 4];
        for (rows, before) in rows.iter_mut().zip(placement.lines) {
            let after = before | stone_code(placement.colour) << CENTRE_SHIFT;
            for (at, rows) in rows.iter_mut().enumerate() {
                *rows =
                    [self.index.row(after, at as i32 - REACH) as u16, self.index.row(before, at as i32 - REACH) as u16];
            }
        }

        let place = Place::of(placement.point);
        let (frame, cells) = (&mut self.frames[self.applied], place.star(&mut self.cells));
        let blocks = place.square(&mut self.blocks);
        (frame.stones_key, frame.point) = (placement.stones_key, placement.point);
        for row in 0..3 {
            frame.blocks[row].copy_from_slice(&blocks[row * BLOCK_STRIDE..][..3]);
        }
        let block_of = &BLOCK_OF[place.1 % BLOCK_SIDE][place.0 % BLOCK_SIDE];
        let mut centre = Vector::ZERO;
        for direction in 0..4 {
            for arm in 0..ARM {
                let (cell, block) = (&mut cells[CELL_OF[direction][arm]], block_of[direction][arm]);
                frame.arms[direction][arm] =
                    add(cell, &mut blocks[block], &change(network, rows[direction][arm + arm / MARGIN]));
            }
            centre = centre.zip(&change(network, rows[direction][MARGIN]), i16::wrapping_add);
        }
        frame.centre = add(&mut cells[STAR / 2], &mut blocks[SQUARE / 2], &centre);
        self.applied += 1;
    }

    #[cold]
    fn grow(&mut self) {
        let zero = Vector::ZERO;
        let (arms, blocks) = ([[zero; ARM]; 4], [[zero; 3]; 3]);
        self.frames.push(Frame { stones_key: 0, point: Point::NONE, centre: zero, arms, blocks });
    }

    #[inline(always)]
    fn take_back(&mut self) {
        self.applied -= 1;
        let frame = &self.frames[self.applied];
        let place = Place::of(frame.point);
        let (cells, blocks) = (place.star(&mut self.cells), place.square(&mut self.blocks));
        cells[STAR / 2] = frame.centre;
        for (&cell, saved) in CELL_OF.as_flattened().iter().zip(frame.arms.as_flattened()) {
            cells[cell] = *saved;
        }
        for row in 0..3 {
            blocks[row * BLOCK_STRIDE..][..3].copy_from_slice(&frame.blocks[row]);
        }
    }

    /// The sum of the four rows of a cell, negatives included.
    #[inline(always)]
    pub fn cell(&self, point: Point) -> &Vector {
        &self.cells[Place::of(point).cell()]
    }

    /// The sum of all cells, and that of each square of four blocks. Their 256 signed bytes cannot overflow.
    #[inline(always)]
    pub fn pool(&mut self) -> (Vector, &[Vector]) {
        let ((across, down), mut total) = (self.block_counts, Vector::ZERO);
        let row = |y: usize| &self.blocks[(y + 1) * BLOCK_STRIDE + 1..][..across];
        for (y, regions) in (1..down).zip(self.regions.chunks_exact_mut(across - 1)) {
            let (above, below) = (row(y - 1), row(y));
            let mut left = above[0].zip(&below[0], i16::wrapping_add);
            for ((region, above), below) in regions.iter_mut().zip(&above[1..]).zip(&below[1..]) {
                let right = above.zip(below, i16::wrapping_add);
                (*region, left) = (left.zip(&right, i16::wrapping_add), right);
            }
        }
        for y in 0..down {
            for block in row(y) {
                total = total.zip(block, i16::saturating_add);
            }
        }
        (total, &self.regions)
    }
}

#[inline(always)]
fn change(network: &Network, [new, old]: [u16; 2]) -> Vector {
    network.rows[usize::from(new)].zip(&network.rows[usize::from(old)], i16::wrapping_sub)
}

/// Changes a cell and its block, and returns what the cell held.
#[inline(always)]
fn add(cell: &mut Vector, block: &mut Vector, change: &Vector) -> Vector {
    let old = *cell;
    *cell = old.zip(change, i16::wrapping_add);
    *block = block.zip(&cell.zip(&old, |new, old| new.max(0).wrapping_sub(old.max(0))), i16::wrapping_add);
    old
}
