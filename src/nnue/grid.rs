//! Where the cells, blocks and lines that a stone changes are kept.
//!
//! A stone `S` changes its own cell and the eight others on each of its lines, its neighbours. In memory they all lie
//! in one run of cells, its neighbourhood, from the top left of this picture to its bottom right.
//!
//! ```text
//! 2 . . . 1 . . . 3      The numbers are directions.
//! . 2 . . 1 . . 3 .
//! . . 2 . 1 . 3 . .      These cells lie in the nine blocks around the stone's own, the square.
//! . . . 2 1 3 . . .
//! 0 0 0 0 S 0 0 0 0      They lie on nine rows, nine columns and up to seventeen diagonals of each kind.
//! . . . 3 1 2 . . .      The lines of one kind are a band.
//! . . 3 . 1 . 2 . .
//! . 3 . . 1 . . 2 .
//! 3 . . . 1 . . . 2
//! ```

use super::features::{
    patterns::{NEIGHBOURS, REACH},
    pools::BLOCK_SIDE,
};
use crate::{
    game::{DIRECTIONS, Size},
    threats::Point,
};

/// A margin of cells that stay zero spares the update any test for the edge.
const MARGIN: usize = REACH as usize;
/// The widest board, with its margins.
const CELL_STRIDE: usize = Size::LONGEST_SIDE + 2 * MARGIN;
pub const CELLS: usize = 2048;
pub const BLOCK_STRIDE: usize = 9;
pub const BLOCKS: usize = 128;
pub const NEIGHBOURHOOD: usize = 2 * MARGIN * (CELL_STRIDE + 1) + 1;
pub const SQUARE: usize = 2 * (BLOCK_STRIDE + 1) + 1;
/// The most lines on either side of a stone's own diagonal that its four lines cross. For a row it is half that.
pub const LINE_MARGIN: usize = 2 * MARGIN;
pub const BAND: usize = 2 * LINE_MARGIN + 1;
/// Of those, the most that a stone changes beside its own.
pub const CROSSINGS: usize = 12;
pub const NO_CELL: usize = 4 * NEIGHBOURS;

/// A place in the padded grid.
#[derive(Clone, Copy)]
pub struct Place(pub usize, pub usize);

impl Place {
    #[inline(always)]
    pub fn of(point: Point) -> Self {
        Self(point.x() + MARGIN, point.y() + MARGIN)
    }

    #[inline(always)]
    pub fn cell(self) -> usize {
        (self.1 * CELL_STRIDE + self.0) % CELLS
    }

    #[inline(always)]
    pub fn block(self) -> usize {
        (self.1 / BLOCK_SIDE * BLOCK_STRIDE + self.0 / BLOCK_SIDE) % BLOCKS
    }

    /// The run of cells with this place in its middle that holds all four of its lines.
    #[inline(always)]
    pub fn neighbourhood<T>(self, cells: &mut [T; CELLS]) -> &mut [T; NEIGHBOURHOOD] {
        cells[self.cell() - NEIGHBOURHOOD / 2..].first_chunk_mut().expect("the grid has a margin")
    }

    /// The same for the nine blocks around this place.
    #[inline(always)]
    pub fn square<T>(self, blocks: &mut [T; BLOCKS]) -> &mut [T; SQUARE] {
        blocks[self.block() - SQUARE / 2..].first_chunk_mut().expect("the grid has a margin")
    }
}

/// Where a cell on a stone's line is, in a grid of squares with this `side` and `stride` that has
/// `start` cells to the left of and above the stone.
const fn neighbour_places(start: (usize, usize), side: usize, stride: usize) -> [[usize; NEIGHBOURS]; 4] {
    let (mut places, mut index) = ([[0; NEIGHBOURS]; 4], 0);
    while index < 4 * NEIGHBOURS {
        let ((dx, dy), neighbour) = (DIRECTIONS[index / NEIGHBOURS], index % NEIGHBOURS);
        let steps = (neighbour + neighbour / MARGIN) as i32 - REACH;
        let (x, y) = ((start.0 as i32 + dx * steps) as usize, (start.1 as i32 + dy * steps) as usize);
        places[index / NEIGHBOURS][neighbour] = y / side * stride + x / side;
        index += 1;
    }
    places
}

/// For each direction, the places of a stone's line in its [`Place::neighbourhood`].
pub const CELL_OF: [[usize; NEIGHBOURS]; 4] = neighbour_places((MARGIN, MARGIN), 1, CELL_STRIDE);
/// Their blocks in its [`Place::square`], by the stone's row and column in its own block.
pub static BLOCK_OF: [[[[usize; NEIGHBOURS]; 4]; BLOCK_SIDE]; BLOCK_SIDE] = {
    let (mut table, mut index) = ([[[[0; NEIGHBOURS]; 4]; BLOCK_SIDE]; BLOCK_SIDE], 0);
    while index < BLOCK_SIDE * BLOCK_SIDE {
        let (x, y) = (index % BLOCK_SIDE, index / BLOCK_SIDE);
        table[y][x] = neighbour_places((MARGIN + x, MARGIN + y), BLOCK_SIDE, BLOCK_STRIDE);
        index += 1;
    }
    table
};

/// The other lines of one direction that a stone changes: each one's place in the [`BAND`] around the stone's own, and
/// the stone's neighbours on it, counted through all four directions. [`NO_CELL`] fills the list.
pub const fn crossings(direction: usize) -> [(usize, [usize; 3]); CROSSINGS] {
    let (mut crossings, mut found, mut index) = ([(LINE_MARGIN, [NO_CELL; 3]); CROSSINGS], 0, 0);
    while index < 4 * NEIGHBOURS {
        let cell = CELL_OF[index / NEIGHBOURS][index % NEIGHBOURS];
        let (x, y) = (cell % CELL_STRIDE, cell / CELL_STRIDE);
        let line = [MARGIN + y, MARGIN + x, LINE_MARGIN + x - y, x + y][direction];
        if line != LINE_MARGIN {
            let mut at = 0;
            while at < found && crossings[at].0 != line {
                at += 1;
            }
            found += (at == found) as usize;
            let [first, second, _] = crossings[at].1;
            crossings[at] = (line, [index, first, second]);
        }
        index += 1;
    }
    crossings
}

/// The number of the neighbour that is `steps` from the stone.
#[inline(always)]
pub fn neighbour(steps: i32) -> usize {
    (steps + REACH - i32::from(steps > 0)) as usize
}
