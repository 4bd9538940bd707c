//! Numbers the line patterns: the nine cells of one line around a centre. The embedding has a row for each.
//!
//! A pattern and its mirror image have one number, and nothing behind a wall is seen.

use std::sync::OnceLock;

use crate::{
    game::Colour,
    threats::{CENTRE_SHIFT, EMPTY, WALL, stone_code},
};

/// How far a pattern reaches each way.
pub const REACH: i32 = 4;
pub const LENGTH: usize = 2 * REACH as usize + 1;
pub const CENTRE: usize = REACH as usize;
/// The cells of a pattern beside its centre, which are the centre's neighbours on that line.
pub const NEIGHBOURS: usize = LENGTH - 1;
/// The codes of stones as a side sees them, to which its own are black.
pub const OWN: u64 = stone_code(Colour::Black);
pub const ENEMY: u64 = stone_code(Colour::White);
/// Zero to four cells before a wall, each empty or a stone of either colour.
pub const HALVES: usize = 1 + 3 + 9 + 27 + 81;
const HALF_PAIRS: usize = HALVES * (HALVES + 1) / 2;
pub const PATTERNS: usize = 3 * HALF_PAIRS;
/// The number of a pattern whose centre is a wall. It has no weights.
pub const NO_PATTERN: usize = PATTERNS;
const CODES: usize = 1 << (2 * LENGTH);

/// From the eighteen bits of a pattern to its number.
pub struct PatternIndex(Box<[u16; CODES]>);

impl PatternIndex {
    pub fn get() -> &'static Self {
        static INDEX: OnceLock<PatternIndex> = OnceLock::new();
        INDEX.get_or_init(|| {
            let (halves, mut numbers) = (Halves::new(), bytemuck::zeroed_box::<[u16; CODES]>());
            for (code, slot) in numbers.iter_mut().enumerate() {
                let [behind, ahead] = halves.of(code);
                *slot = pattern_number((code >> 8) as u64 & 3, behind, ahead) as u16;
            }
            Self(numbers)
        })
    }

    /// The number of the pattern `steps` from the centre of `line`, a word from the fast board.
    #[inline(always)]
    pub fn number(&self, line: u64, steps: i32) -> usize {
        usize::from(self.0[(line >> (CENTRE_SHIFT as i32 + 2 * (steps - REACH))) as usize % CODES])
    }
}

/// The bits of a word from the fast board that are the lower of their cell's two.
const LOW_BITS: u64 = u64::MAX / 3;

/// Such a word with the colours swapped. A stone has one of its two bits set, and a wall has both.
#[inline(always)]
pub fn swap_colours(line: u64) -> u64 {
    (line & LOW_BITS) << 1 | line >> 1 & LOW_BITS
}

/// Whether such a word has a stone within reach of its centre.
#[inline(always)]
pub fn is_near_a_stone(line: u64) -> bool {
    !((((line ^ line >> 1) & LOW_BITS) >> (CENTRE_SHIFT as i32 - 2 * REACH)) as usize).is_multiple_of(CODES)
}

/// From the bits on either side of a centre to a number below [`HALVES`].
pub(super) struct Halves {
    behind: [u8; 256],
    ahead: [u8; 256],
}

impl Halves {
    pub fn new() -> Self {
        let codes = |bits: usize| (0..REACH).map(move |cell| (bits >> (2 * cell)) as u64 & 3);
        Self {
            behind: std::array::from_fn(|bits| half_number(codes(bits).rev()) as u8),
            ahead: std::array::from_fn(|bits| half_number(codes(bits)) as u8),
        }
    }

    #[inline(always)]
    fn of(&self, code: usize) -> [usize; 2] {
        [self.behind[code & 255].into(), self.ahead[code >> 10 & 255].into()]
    }

    /// Those behind and ahead of the centre of `line`, a word from the fast board.
    #[inline(always)]
    pub fn around(&self, line: u64) -> [usize; 2] {
        self.of((line >> (CENTRE_SHIFT as i32 - 2 * REACH)) as usize)
    }
}

fn half_number(nearest_first: impl Iterator<Item = u64>) -> usize {
    nearest_first.take_while(|&code| code != WALL).fold(0, |number, code| 3 * number + 1 + code as usize)
}

fn pattern_number(centre: u64, behind: usize, ahead: usize) -> usize {
    let (low, high) = (behind.min(ahead), behind.max(ahead));
    if centre == WALL { NO_PATTERN } else { centre as usize * HALF_PAIRS + high * (high + 1) / 2 + low }
}

/// The halves of the first of [`all`] patterns, which have an empty centre.
pub(super) fn half_pairs() -> impl Iterator<Item = [usize; 2]> {
    (0..HALVES).flat_map(|high| (0..=high).map(move |low| [high, low]))
}

/// The cell codes of each pattern, in the order of their numbers.
pub fn all() -> impl Iterator<Item = [u64; LENGTH]> {
    fn half(mut number: usize) -> [u64; REACH as usize] {
        let mut nearest_first = [WALL; REACH as usize];
        while number > 0 {
            nearest_first.rotate_right(1);
            nearest_first[0] = (number as u64 - 1) % 3;
            number = (number - 1) / 3;
        }
        nearest_first
    }
    let halves: [_; HALVES] = std::array::from_fn(half);
    (0..3).flat_map(move |centre| {
        half_pairs().map(move |[high, low]| {
            let ([a, b, c, d], [e, f, g, h]) = (halves[high], halves[low]);
            [d, c, b, a, centre, e, f, g, h]
        })
    })
}

pub fn has_stones(cells: [u64; LENGTH]) -> bool {
    cells.iter().any(|&code| code != EMPTY && code != WALL)
}

/// The number of a pattern given as cell codes.
pub fn number_of(cells: [u64; LENGTH]) -> usize {
    let code = cells.iter().rev().fold(0, |code, cell| code << 2 | cell);
    usize::from(PatternIndex::get().0[code as usize])
}

/// For each pattern, the one with the two colours exchanged.
pub fn with_colours_swapped() -> impl Iterator<Item = usize> {
    all().map(|cells| number_of(cells.map(swap_colours)))
}

/// What one colour has in the best of some spans of five cells, gaps allowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    /// The most stones in a span that holds no obstacle.
    pub stones: u8,
    /// How many spans have that many. Two or more make the shape open.
    pub spans: u8,
}

/// One colour's stones in each of the five spans that hold a pattern's centre. A span with an obstacle has `None`.
pub struct Spans([Option<u8>; CENTRE + 1]);

impl Spans {
    /// Those of the colour whose stones have the code `own`.
    pub fn new(cells: [u64; LENGTH], own: u64) -> Self {
        let stone = |&code: &u64| (code == own || code == EMPTY).then_some(u8::from(code == own));
        Self(std::array::from_fn(|first| cells[first..=first + CENTRE].iter().map(stone).sum()))
    }

    /// That of the spans which also hold the cell at index `other`.
    pub fn shape(&self, other: usize) -> Shape {
        let mut best = Shape::default();
        for &stones in self.0[other.saturating_sub(CENTRE)..=other.min(CENTRE)].iter().flatten() {
            if stones > best.stones {
                best = Shape { stones, spans: 0 };
            }
            best.spans += u8::from(stones == best.stones);
        }
        best
    }
}

/// The shape through the centre of the colour whose stones have the code `own`.
pub fn shape(cells: [u64; LENGTH], own: u64) -> Shape {
    Spans::new(cells, own).shape(CENTRE)
}
