//! Numbers the nine-cell windows that the network has a row of scores for.
//!
//! A window and its mirror image share a row, and nothing behind a wall is seen.

use std::sync::OnceLock;

use crate::{
    game::Colour,
    threats::{CENTRE_SHIFT, EMPTY, WALL, stone_code},
};

/// How far a window reaches each way.
pub const REACH: i32 = 4;
pub const LENGTH: usize = 2 * REACH as usize + 1;
pub const CENTRE: usize = REACH as usize;
/// The codes of stones as a side sees them, to which its own are black.
pub const OWN: u64 = stone_code(Colour::Black);
pub const ENEMY: u64 = stone_code(Colour::White);
/// Zero to four cells before a wall, each empty or a stone of either colour.
pub const HALVES: usize = 1 + 3 + 9 + 27 + 81;
const HALF_PAIRS: usize = HALVES * (HALVES + 1) / 2;
pub const ROWS: usize = 3 * HALF_PAIRS;
/// The row of a window whose centre is a wall. It has no weights.
pub const NO_ROW: usize = ROWS;
const CODES: usize = 1 << (2 * LENGTH);

/// From the eighteen bits of a window to its row.
pub struct RowIndex(Box<[u16; CODES]>);

impl RowIndex {
    pub fn get() -> &'static Self {
        static INDEX: OnceLock<RowIndex> = OnceLock::new();
        INDEX.get_or_init(|| {
            let (halves, mut rows) = (Halves::new(), bytemuck::zeroed_box::<[u16; CODES]>());
            for (code, slot) in rows.iter_mut().enumerate() {
                let [behind, ahead] = halves.of(code);
                *slot = row_number((code >> 8) as u64 & 3, behind, ahead) as u16;
            }
            Self(rows)
        })
    }

    /// The row of the window `steps` from the centre of `line`, a word from the fast board.
    #[inline(always)]
    pub fn row(&self, line: u64, steps: i32) -> usize {
        usize::from(self.0[(line >> (CENTRE_SHIFT as i32 + 2 * (steps - REACH))) as usize % CODES])
    }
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

fn row_number(centre: u64, behind: usize, ahead: usize) -> usize {
    let (low, high) = (behind.min(ahead), behind.max(ahead));
    if centre == WALL { NO_ROW } else { centre as usize * HALF_PAIRS + high * (high + 1) / 2 + low }
}

/// The halves of the first [`windows`], which have an empty centre.
pub(super) fn half_pairs() -> impl Iterator<Item = [usize; 2]> {
    (0..HALVES).flat_map(|high| (0..=high).map(move |low| [high, low]))
}

/// The cell codes of one window for each row, in order of rows.
pub fn windows() -> impl Iterator<Item = [u64; LENGTH]> {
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

/// The row of a window given as cell codes.
pub fn row_of(cells: [u64; LENGTH]) -> usize {
    let code = cells.iter().rev().fold(0, |code, cell| code << 2 | cell);
    usize::from(RowIndex::get().0[code as usize])
}

/// For each row, the row with the two colours exchanged.
pub fn swapped_rows() -> impl Iterator<Item = usize> {
    windows().map(|cells| row_of(cells.map(|code| [0, 2, 1, WALL][code as usize])))
}

/// A coarse name for what one colour has in a window, gaps allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outline {
    /// The most stones in a span of five that holds the centre and no obstacle.
    pub stones: usize,
    /// How many such spans have that many. Two or more make the shape open.
    pub spans: usize,
}

/// That of the colour whose stones have the code `own`.
pub fn outline(cells: [u64; LENGTH], own: u64) -> Outline {
    let mut best = Outline { stones: 0, spans: 0 };
    for span in cells.windows(5).filter(|span| span.iter().all(|&code| code == own || code == EMPTY)) {
        let stones = span.iter().filter(|&&code| code == own).count();
        if stones > best.stones {
            best = Outline { stones, spans: 0 };
        }
        best.spans += usize::from(stones == best.stones);
    }
    best
}
