//! The accumulator: the sums of embeddings for every cell, block and line. It is updated lazily, when it is read.

use super::{
    embedding::Embedding,
    features::{
        patterns::{NEIGHBOURS, NO_PATTERN, PatternIndex, REACH},
        pools::{self, BLOCK_SIDE},
    },
    grid::{
        self, BAND, BLOCK_OF, BLOCK_STRIDE, BLOCKS, CELL_OF, CELLS, CROSSINGS, LINE_MARGIN, NEIGHBOURHOOD, NO_CELL,
        Place, SQUARE,
    },
    simd::{CellView, Channels, Kernels, Lanes, LineChannels},
};
use crate::{
    prefetch::prefetch,
    threats::{Board, CENTRE_SHIFT, Placement, Point, stone_code},
};

/// Room for the band around any line that a byte can number.
const LINES: usize = 256 + BAND;
/// The cells that one stone changes.
const CHANGED: usize = 4 * NEIGHBOURS + 1;

#[derive(Clone, Copy)]
#[repr(align(16))]
struct Cell {
    patterns: [u16; 4],
    /// Where the sum of their embeddings is.
    sum: u32,
    /// The numbers of its four lines.
    lines: [u8; 4],
}

impl Cell {
    const WALL: Self = Self { patterns: [NO_PATTERN as u16; 4], sum: 0, lines: [0; 4] };
}

/// All that one stone overwrote.
struct Frame {
    stones_key: u64,
    point: Point,
    centre: Cell,
    neighbours: [[Cell; NEIGHBOURS]; 4],
    blocks: [[Channels; 3]; 3],
    /// In each direction the lines that were crossed, then its own.
    bands: [[LineChannels; CROSSINGS + 1]; 4],
}

/// The cells on the four lines through one point.
#[derive(Clone, Copy)]
pub struct Neighbourhood<'a> {
    cells: &'a [Cell; NEIGHBOURHOOD],
    sums: &'a [Channels],
}

impl<'a> Neighbourhood<'a> {
    /// Negatives included.
    #[inline(always)]
    pub fn cell(self, direction: usize, neighbour: usize) -> &'a Channels {
        &self.sums[self.cells[CELL_OF[direction][neighbour]].sum as usize]
    }
}

pub struct Accumulator {
    cells: Box<[Cell; CELLS]>,
    /// Negatives included. A stone writes new sums after the old, so taking it back copies none.
    sums: Vec<Channels>,
    /// The sums that were there from the start.
    base_sums: usize,
    /// The sums of the cells' positive parts.
    blocks: Box<[Channels; BLOCKS]>,
    block_counts: (usize, usize),
    regions: Vec<Channels>,
    /// The sums of the cells' line channels, after a margin.
    lines: Box<[LineChannels; LINES]>,
    line_count: usize,
    /// The stones that were there from the start, and cannot be taken back.
    base: usize,
    /// Only the first `applied` are in use. The rest are kept to be written over.
    frames: Vec<Frame>,
    applied: usize,
    index: &'static PatternIndex,
}

fn filled<T: Clone, const N: usize>(item: T) -> Box<[T; N]> {
    vec![item; N].try_into().ok().expect("the length is the same")
}

impl Accumulator {
    pub fn new(embedding: &Embedding, board: &Board) -> Self {
        const USUAL_PLIES: usize = 32;
        let size = board.size();
        let (across, down) = pools::blocks(size);
        let mut accumulator = Self {
            cells: filled(Cell::WALL),
            sums: Vec::with_capacity(1 + size.area() + USUAL_PLIES * CHANGED),
            base_sums: 1 + size.area(),
            blocks: filled(Channels::ZERO),
            block_counts: (across, down),
            regions: vec![Channels::ZERO; (across - 1) * (down - 1)],
            lines: filled(LineChannels::ZERO),
            line_count: pools::line_count(size),
            base: board.history().len(),
            frames: Vec::with_capacity(USUAL_PLIES),
            applied: 0,
            index: PatternIndex::get(),
        };
        accumulator.sums.push(Channels::ZERO);
        for point in size.cells().map(Point::from) {
            let patterns = board.lines_around(point).map(|line| accumulator.index.number(line, 0) as u16);
            let sum = patterns.iter().fold(Channels::ZERO, |sum, &pattern| {
                sum.zip(&embedding[usize::from(pattern)].channels(), i16::wrapping_add)
            });
            let (place, lines) = (Place::of(point), pools::lines_through(point, size));
            accumulator.cells[place.cell()] =
                Cell { patterns, sum: accumulator.sums.len() as u32, lines: lines.map(|line| line as u8) };
            accumulator.sums.push(sum);
            let changes = update_block(&Channels::ZERO, &sum, &mut accumulator.blocks[place.block()]);
            lines.iter().for_each(|line| add_to_line(&mut accumulator.lines[LINE_MARGIN + line], &changes));
        }
        accumulator
    }

    /// Catches up with the moves played and taken back on `board`.
    #[inline(always)]
    pub fn follow(&mut self, kernels: impl Kernels, embedding: &Embedding, board: &Board) {
        let history = &board.history()[self.base..];
        while self.applied > 0
            && history
                .get(self.applied - 1)
                .is_none_or(|stone| stone.stones_key != self.frames[self.applied - 1].stones_key)
        {
            self.take_back(kernels);
        }
        for placement in &history[self.applied..] {
            self.apply(kernels, embedding, placement);
        }
    }

    #[inline(always)]
    fn apply(&mut self, kernels: impl Kernels, embedding: &Embedding, placement: &Placement) {
        if self.applied == self.frames.len() {
            self.grow();
        }
        // All lookups come first, so that their cache misses overlap.
        let (mut centre_patterns, mut neighbour_patterns) = ([0; 4], [[0; NEIGHBOURS]; 4]);
        for direction in 0..4 {
            let line = placement.lines[direction] | stone_code(placement.colour) << CENTRE_SHIFT;
            for steps in -REACH..REACH + 1 {
                let pattern = self.index.number(line, steps) as u16;
                prefetch(embedding.as_ptr().wrapping_add(pattern.into()));
                match steps {
                    0 => centre_patterns[direction] = pattern,
                    _ => neighbour_patterns[direction][grid::neighbour(steps)] = pattern,
                }
            }
        }

        let (place, first_sum) = (Place::of(placement.point), self.base_sums + self.applied * CHANGED);
        let (frame, cells) = (&mut self.frames[self.applied], place.neighbourhood(&mut self.cells));
        let (blocks, lines) = (place.square(&mut self.blocks), &mut *self.lines);
        let bands = cells[NEIGHBOURHOOD / 2].lines;
        (frame.stones_key, frame.point) = (placement.stones_key, placement.point);
        for row in 0..3 {
            copy(kernels, &mut frame.blocks[row], &blocks[row * BLOCK_STRIDE..]);
        }

        let (old_sums, new_sums) = self.sums.split_at_mut(first_sum);
        let new_sums: &mut [Channels; CHANGED] = new_sums.first_chunk_mut().expect("there are sums for each frame");
        let block_of = &BLOCK_OF[place.1 % BLOCK_SIDE][place.0 % BLOCK_SIDE];
        let mut changes = [[LineChannels::ZERO; NEIGHBOURS]; 4];
        for number in 0..4 * NEIGHBOURS {
            let (cell, direction) = (&mut cells[CELL_OF.as_flattened()[number]], number / NEIGHBOURS);
            let (old, pattern) = (old_sums[cell.sum as usize], neighbour_patterns.as_flattened()[number]);
            let change = embedding[usize::from(pattern)]
                .channels()
                .zip(&embedding[usize::from(cell.patterns[direction])].channels(), i16::wrapping_sub);
            let new = old.zip(&change, i16::wrapping_add);
            changes.as_flattened_mut()[number] = update_block(&old, &new, &mut blocks[block_of.as_flattened()[number]]);
            (frame.neighbours.as_flattened_mut()[number], new_sums[number]) = (*cell, new);
            (cell.patterns[direction], cell.sum) = (pattern, (first_sum + number) as u32);
        }
        let mut new = Channels::ZERO;
        for pattern in centre_patterns {
            new = new.zip(&embedding[usize::from(pattern)].channels(), i16::wrapping_add);
        }
        let centre = Cell { patterns: centre_patterns, sum: (first_sum + CHANGED - 1) as u32, lines: bands };
        (frame.centre, new_sums[CHANGED - 1]) = (std::mem::replace(&mut cells[NEIGHBOURHOOD / 2], centre), new);
        let centre = update_block(&old_sums[frame.centre.sum as usize], &new, &mut blocks[SQUARE / 2]);
        update_lines::<0>(kernels, &changes, &centre, band(lines, bands[0]), &mut frame.bands[0]);
        update_lines::<1>(kernels, &changes, &centre, band(lines, bands[1]), &mut frame.bands[1]);
        update_lines::<2>(kernels, &changes, &centre, band(lines, bands[2]), &mut frame.bands[2]);
        update_lines::<3>(kernels, &changes, &centre, band(lines, bands[3]), &mut frame.bands[3]);
        self.applied += 1;
    }

    #[cold]
    fn grow(&mut self) {
        self.sums.extend([Channels::ZERO; CHANGED]);
        self.frames.push(Frame {
            stones_key: 0,
            point: Point::NONE,
            centre: Cell::WALL,
            neighbours: [[Cell::WALL; NEIGHBOURS]; 4],
            blocks: [[Channels::ZERO; 3]; 3],
            bands: [[LineChannels::ZERO; CROSSINGS + 1]; 4],
        });
    }

    #[inline(always)]
    fn take_back(&mut self, kernels: impl Kernels) {
        self.applied -= 1;
        let frame = &self.frames[self.applied];
        let place = Place::of(frame.point);
        let (cells, blocks) = (place.neighbourhood(&mut self.cells), place.square(&mut self.blocks));
        cells[NEIGHBOURHOOD / 2] = frame.centre;
        for (&cell, saved) in CELL_OF.as_flattened().iter().zip(frame.neighbours.as_flattened()) {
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

    /// All that a cell's features are computed from.
    #[inline(always)]
    pub fn view<'a>(&'a self, embedding: &'a Embedding, point: Point) -> CellView<'a> {
        let cell = &self.cells[Place::of(point).cell()];
        let gates = |direction: usize| embedding[usize::from(cell.patterns[direction])].gates();
        let line = |direction: usize| &self.lines[LINE_MARGIN + usize::from(cell.lines[direction])];
        CellView {
            cell: &self.sums[cell.sum as usize],
            gates: [gates(0), gates(1), gates(2), gates(3)],
            lines: [line(0), line(1), line(2), line(3)],
        }
    }

    #[inline(always)]
    pub fn neighbourhood(&self, point: Point) -> Neighbourhood<'_> {
        let cells =
            self.cells[Place::of(point).cell() - NEIGHBOURHOOD / 2..].first_chunk().expect("the grid has a margin");
        Neighbourhood { cells, sums: &self.sums }
    }

    #[inline(always)]
    pub fn patterns(&self, point: Point) -> [u16; 4] {
        self.cells[Place::of(point).cell()].patterns
    }

    #[inline(always)]
    pub fn lines(&self) -> &[LineChannels] {
        &self.lines[LINE_MARGIN..][..self.line_count]
    }

    /// The sum of all cells, and that of each square of four blocks. Their 256 signed bytes cannot overflow.
    #[inline(always)]
    pub fn pool(&mut self) -> (Channels, &[Channels]) {
        let ((across, down), mut total) = (self.block_counts, Channels::ZERO);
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

/// Takes a cell's change into its block, and returns the change in its line channels.
#[inline(always)]
fn update_block(old: &Channels, new: &Channels, block: &mut Channels) -> LineChannels {
    let gain = new.zip(old, |new, old| new.max(0).wrapping_sub(old.max(0)));
    *block = block.zip(&gain, i16::wrapping_add);
    gain.line_channels()
}

#[inline(always)]
fn band(lines: &mut [LineChannels; LINES], middle: u8) -> &mut [LineChannels; BAND] {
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

/// Takes the changes in the line channels of a stone's cells into the lines of one direction.
#[inline(always)]
fn update_lines<const DIRECTION: usize>(
    kernels: impl Kernels,
    neighbours: &[[LineChannels; NEIGHBOURS]; 4],
    centre: &LineChannels,
    band: &mut [LineChannels; BAND],
    saved: &mut [LineChannels; CROSSINGS + 1],
) {
    let mut line = band[LINE_MARGIN];
    kernels.copy(&mut saved[CROSSINGS], &line);
    add_to_line(&mut line, centre);
    neighbours[DIRECTION].iter().for_each(|changes| add_to_line(&mut line, changes));
    kernels.copy(&mut band[LINE_MARGIN], &line);
    each_crossing!(DIRECTION, |number, place, cells| {
        let mut line = band[place];
        kernels.copy(&mut saved[number], &line);
        for cell in cells {
            if cell != NO_CELL {
                add_to_line(&mut line, &neighbours.as_flattened()[cell]);
            }
        }
        kernels.copy(&mut band[place], &line);
    });
}

#[inline(always)]
fn restore<const DIRECTION: usize>(
    kernels: impl Kernels,
    band: &mut [LineChannels; BAND],
    saved: &[LineChannels; CROSSINGS + 1],
) {
    kernels.copy(&mut band[LINE_MARGIN], &saved[CROSSINGS]);
    each_crossing!(DIRECTION, |number, place, _| { kernels.copy(&mut band[place], &saved[number]) });
}

#[inline(always)]
fn add_to_line(line: &mut LineChannels, changes: &LineChannels) {
    *line = line.zip(changes, i16::wrapping_add);
}
