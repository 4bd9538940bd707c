//! The sums of rows for every cell, block and line, brought up to date only when they are read.

use super::{
    Network,
    grid::{
        self, ARM, BAND, BLOCK_OF, BLOCK_STRIDE, BLOCKS, CELL_OF, CELLS, CROSSINGS, LINE_MARGIN, NO_CELL, Place,
        SQUARE, STAR,
    },
    kernels::{Kernels, Lanes, Listener, Signals, Vector},
    layout::{self, BLOCK_SIDE},
    window::{NO_ROW, REACH, RowIndex},
};
use crate::{
    prefetch::prefetch,
    threats::{Board, CENTRE_SHIFT, Placement, Point, stone_code},
};

/// Room for the band around any line that a byte can number.
const LINES: usize = 256 + BAND;
/// The cells that one stone changes.
const CHANGED: usize = 4 * ARM + 1;

#[derive(Clone, Copy)]
#[repr(align(16))]
struct Cell {
    rows: [u16; 4],
    /// Where the sum of those rows is.
    sum: u32,
    /// The numbers of its four lines.
    lines: [u8; 4],
}

impl Cell {
    const WALL: Self = Self { rows: [NO_ROW as u16; 4], sum: 0, lines: [0; 4] };
}

/// All that one stone overwrote.
struct Frame {
    stones_key: u64,
    point: Point,
    centre: Cell,
    arms: [[Cell; ARM]; 4],
    blocks: [[Vector; 3]; 3],
    /// In each direction the lines that were crossed, then its own.
    bands: [[Signals; CROSSINGS + 1]; 4],
}

/// The cells on the four lines through one point.
#[derive(Clone, Copy)]
pub struct Star<'a> {
    cells: &'a [Cell; STAR],
    sums: &'a [Vector],
}

impl<'a> Star<'a> {
    /// Negatives included.
    #[inline(always)]
    pub fn cell(self, direction: usize, arm: usize) -> &'a Vector {
        &self.sums[self.cells[CELL_OF[direction][arm]].sum as usize]
    }
}

pub struct Accumulator {
    cells: Box<[Cell; CELLS]>,
    /// Negatives included. A stone writes new sums after the old, so taking it back copies none.
    sums: Vec<Vector>,
    /// The sums that were there from the start.
    base_sums: usize,
    /// The sums of the cells' positive parts.
    blocks: Box<[Vector; BLOCKS]>,
    block_counts: (usize, usize),
    regions: Vec<Vector>,
    /// The sums of the cells' signals, after a margin.
    lines: Box<[Signals; LINES]>,
    line_count: usize,
    /// The stones that were there from the start, and cannot be taken back.
    base: usize,
    /// Only the first `applied` are in use. The rest are kept to be written over.
    frames: Vec<Frame>,
    applied: usize,
    index: &'static RowIndex,
}

fn filled<T: Clone, const N: usize>(item: T) -> Box<[T; N]> {
    vec![item; N].try_into().ok().expect("the length is the same")
}

impl Accumulator {
    pub fn new(network: &Network, board: &Board) -> Self {
        const USUAL_PLIES: usize = 32;
        let size = board.size();
        let (across, down) = layout::blocks(size);
        let mut accumulator = Self {
            cells: filled(Cell::WALL),
            sums: Vec::with_capacity(1 + size.area() + USUAL_PLIES * CHANGED),
            base_sums: 1 + size.area(),
            blocks: filled(Vector::ZERO),
            block_counts: (across, down),
            regions: vec![Vector::ZERO; (across - 1) * (down - 1)],
            lines: filled(Signals::ZERO),
            line_count: layout::line_count(size),
            base: board.history().len(),
            frames: Vec::with_capacity(USUAL_PLIES),
            applied: 0,
            index: RowIndex::get(),
        };
        accumulator.sums.push(Vector::ZERO);
        for point in size.cells().map(Point::from) {
            let rows = board.lines_around(point).map(|line| accumulator.index.row(line, 0) as u16);
            let sum =
                rows.iter().fold(Vector::ZERO, |sum, &row| sum.zip(&network.row(row).channels(), i16::wrapping_add));
            let (place, lines) = (Place::of(point), layout::lines_through(point, size));
            accumulator.cells[place.cell()] =
                Cell { rows, sum: accumulator.sums.len() as u32, lines: lines.map(|line| line as u8) };
            accumulator.sums.push(sum);
            let signals = pass_on(&Vector::ZERO, &sum, &mut accumulator.blocks[place.block()]);
            lines.iter().for_each(|line| send(&mut accumulator.lines[LINE_MARGIN + line], &signals));
        }
        accumulator
    }

    /// Catches up with the moves played and taken back on `board`.
    #[inline(always)]
    pub fn follow(&mut self, kernels: impl Kernels, network: &Network, board: &Board) {
        let history = &board.history()[self.base..];
        while self.applied > 0
            && history
                .get(self.applied - 1)
                .is_none_or(|stone| stone.stones_key != self.frames[self.applied - 1].stones_key)
        {
            self.take_back(kernels);
        }
        for placement in &history[self.applied..] {
            self.apply(kernels, network, placement);
        }
    }

    #[inline(always)]
    fn apply(&mut self, kernels: impl Kernels, network: &Network, placement: &Placement) {
        if self.applied == self.frames.len() {
            self.grow();
        }
        // All lookups come first, so that their cache misses overlap.
        let (mut centre_rows, mut arm_rows) = ([0; 4], [[0; ARM]; 4]);
        for direction in 0..4 {
            let line = placement.lines[direction] | stone_code(placement.colour) << CENTRE_SHIFT;
            for steps in -REACH..REACH + 1 {
                let row = self.index.row(line, steps) as u16;
                prefetch(network.rows.as_ptr().wrapping_add(row.into()));
                match steps {
                    0 => centre_rows[direction] = row,
                    _ => arm_rows[direction][grid::arm(steps)] = row,
                }
            }
        }

        let (place, first_sum) = (Place::of(placement.point), self.base_sums + self.applied * CHANGED);
        let (frame, cells) = (&mut self.frames[self.applied], place.star(&mut self.cells));
        let (blocks, lines, rows) = (place.square(&mut self.blocks), &mut *self.lines, &*network.rows);
        let bands = cells[STAR / 2].lines;
        (frame.stones_key, frame.point) = (placement.stones_key, placement.point);
        for row in 0..3 {
            copy(kernels, &mut frame.blocks[row], &blocks[row * BLOCK_STRIDE..]);
        }

        let (old_sums, new_sums) = self.sums.split_at_mut(first_sum);
        let new_sums: &mut [Vector; CHANGED] = new_sums.first_chunk_mut().expect("there are sums for each frame");
        let block_of = &BLOCK_OF[place.1 % BLOCK_SIDE][place.0 % BLOCK_SIDE];
        let mut signals = [[Signals::ZERO; ARM]; 4];
        for number in 0..4 * ARM {
            let (cell, direction) = (&mut cells[CELL_OF.as_flattened()[number]], number / ARM);
            let (old, row) = (old_sums[cell.sum as usize], arm_rows.as_flattened()[number]);
            let change = rows[usize::from(row)]
                .channels()
                .zip(&rows[usize::from(cell.rows[direction])].channels(), i16::wrapping_sub);
            let new = old.zip(&change, i16::wrapping_add);
            signals.as_flattened_mut()[number] = pass_on(&old, &new, &mut blocks[block_of.as_flattened()[number]]);
            (frame.arms.as_flattened_mut()[number], new_sums[number]) = (*cell, new);
            (cell.rows[direction], cell.sum) = (row, (first_sum + number) as u32);
        }
        let mut new = Vector::ZERO;
        for row in centre_rows {
            new = new.zip(&network.row(row).channels(), i16::wrapping_add);
        }
        let centre = Cell { rows: centre_rows, sum: (first_sum + CHANGED - 1) as u32, lines: bands };
        (frame.centre, new_sums[CHANGED - 1]) = (std::mem::replace(&mut cells[STAR / 2], centre), new);
        let centre = pass_on(&old_sums[frame.centre.sum as usize], &new, &mut blocks[SQUARE / 2]);
        spread::<0>(kernels, &signals, &centre, band(lines, bands[0]), &mut frame.bands[0]);
        spread::<1>(kernels, &signals, &centre, band(lines, bands[1]), &mut frame.bands[1]);
        spread::<2>(kernels, &signals, &centre, band(lines, bands[2]), &mut frame.bands[2]);
        spread::<3>(kernels, &signals, &centre, band(lines, bands[3]), &mut frame.bands[3]);
        self.applied += 1;
    }

    #[cold]
    fn grow(&mut self) {
        self.sums.extend([Vector::ZERO; CHANGED]);
        self.frames.push(Frame {
            stones_key: 0,
            point: Point::NONE,
            centre: Cell::WALL,
            arms: [[Cell::WALL; ARM]; 4],
            blocks: [[Vector::ZERO; 3]; 3],
            bands: [[Signals::ZERO; CROSSINGS + 1]; 4],
        });
    }

    #[inline(always)]
    fn take_back(&mut self, kernels: impl Kernels) {
        self.applied -= 1;
        let frame = &self.frames[self.applied];
        let place = Place::of(frame.point);
        let (cells, blocks) = (place.star(&mut self.cells), place.square(&mut self.blocks));
        cells[STAR / 2] = frame.centre;
        for (&cell, saved) in CELL_OF.as_flattened().iter().zip(frame.arms.as_flattened()) {
            cells[cell] = *saved;
        }
        for row in 0..3 {
            copy(kernels, &mut blocks[row * BLOCK_STRIDE..][..3], &frame.blocks[row]);
        }
        // Backwards, because the bands of two directions overlap at the edge of the board.
        let (lines, bands) = (&mut *self.lines, frame.centre.lines);
        restore::<3>(kernels, band(lines, bands[3]), &frame.bands[3]);
        restore::<2>(kernels, band(lines, bands[2]), &frame.bands[2]);
        restore::<1>(kernels, band(lines, bands[1]), &frame.bands[1]);
        restore::<0>(kernels, band(lines, bands[0]), &frame.bands[0]);
    }

    /// What a move on a cell is ranked by.
    #[inline(always)]
    pub fn listener<'a>(&'a self, network: &'a Network, point: Point) -> Listener<'a> {
        let cell = &self.cells[Place::of(point).cell()];
        let gates = |direction: usize| network.row(cell.rows[direction]).gates();
        let line = |direction: usize| &self.lines[LINE_MARGIN + usize::from(cell.lines[direction])];
        Listener {
            cell: &self.sums[cell.sum as usize],
            gates: [gates(0), gates(1), gates(2), gates(3)],
            lines: [line(0), line(1), line(2), line(3)],
        }
    }

    #[inline(always)]
    pub fn star(&self, point: Point) -> Star<'_> {
        let cells = self.cells[Place::of(point).cell() - STAR / 2..].first_chunk().expect("the grid has a margin");
        Star { cells, sums: &self.sums }
    }

    /// Those of a cell's four windows.
    #[inline(always)]
    pub fn rows(&self, point: Point) -> [u16; 4] {
        self.cells[Place::of(point).cell()].rows
    }

    #[inline(always)]
    pub fn lines(&self) -> &[Signals] {
        &self.lines[LINE_MARGIN..][..self.line_count]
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

/// Fills `to` one item at a time. These runs are too short to be worth a call to the system's copy.
#[inline(always)]
fn copy<const N: usize>(kernels: impl Kernels, to: &mut [Lanes<N>], from: &[Lanes<N>]) {
    let from = &from[..to.len()];
    for (to, from) in to.iter_mut().zip(from) {
        kernels.copy(to, from);
    }
}

/// Takes a cell's change into its block, and returns the change in its signals.
#[inline(always)]
fn pass_on(old: &Vector, new: &Vector, block: &mut Vector) -> Signals {
    let gain = new.zip(old, |new, old| new.max(0).wrapping_sub(old.max(0)));
    *block = block.zip(&gain, i16::wrapping_add);
    gain.signals()
}

#[inline(always)]
fn band(lines: &mut [Signals; LINES], middle: u8) -> &mut [Signals; BAND] {
    lines[middle.into()..].first_chunk_mut().expect("the lines have a margin")
}

/// Runs `$body` for each of the [`grid::crossings`] that exist. Written out, every place in it is a constant.
macro_rules! each_crossing {
    ($direction:expr, |$number:ident, $line:ident, $cells:pat_param| $body:block) => {
        each_crossing!($direction, $number, $line, $cells, $body, 0 1 2 3 4 5 6 7 8 9 10 11)
    };
    ($direction:expr, $number:ident, $line:ident, $cells:pat_param, $body:block, $($each:literal)*) => {{$(
        let ($number, ($line, $cells)) = ($each, const { grid::crossings($direction)[$each] });
        if $line != LINE_MARGIN $body
    )*}};
}

/// Takes the changes in the signals of a stone's cells into the lines of one direction.
#[inline(always)]
fn spread<const DIRECTION: usize>(
    kernels: impl Kernels,
    arms: &[[Signals; ARM]; 4],
    centre: &Signals,
    band: &mut [Signals; BAND],
    saved: &mut [Signals; CROSSINGS + 1],
) {
    let mut line = band[LINE_MARGIN];
    kernels.copy(&mut saved[CROSSINGS], &line);
    send(&mut line, centre);
    arms[DIRECTION].iter().for_each(|signals| send(&mut line, signals));
    kernels.copy(&mut band[LINE_MARGIN], &line);
    each_crossing!(DIRECTION, |number, place, cells| {
        let mut line = band[place];
        kernels.copy(&mut saved[number], &line);
        for cell in cells {
            if cell != NO_CELL {
                send(&mut line, &arms.as_flattened()[cell]);
            }
        }
        kernels.copy(&mut band[place], &line);
    });
}

#[inline(always)]
fn restore<const DIRECTION: usize>(
    kernels: impl Kernels,
    band: &mut [Signals; BAND],
    saved: &[Signals; CROSSINGS + 1],
) {
    kernels.copy(&mut band[LINE_MARGIN], &saved[CROSSINGS]);
    each_crossing!(DIRECTION, |number, place, _| { kernels.copy(&mut band[place], &saved[number]) });
}

#[inline(always)]
fn send(line: &mut Signals, signals: &Signals) {
    *line = line.zip(signals, i16::wrapping_add);
}
