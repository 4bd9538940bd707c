//! Cells as indices into a padded grid, and sets of them.

use std::ops::{BitAndAssign, BitOrAssign};

use crate::{game::Cell, random::Random};

/// The length of an array indexed by [`Point::index`].
pub const POINTS: usize = 1024;
const STRIDE: i16 = 32;
/// Spare rows above the board keep [`Point::NONE`] far from every cell.
const TOP: i16 = 6;
const STEPS: [i16; 4] = [1, STRIDE, STRIDE + 1, 1 - STRIDE];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point(i16);

impl Point {
    pub const NONE: Self = Self(0);
    /// The difference in index between two rows.
    pub const STRIDE: i32 = STRIDE as i32;

    pub const fn from_index(index: usize) -> Self {
        Self((index % POINTS) as i16)
    }

    /// Always below [`POINTS`], so indexing needs no bounds check.
    pub const fn index(self) -> usize {
        self.0 as usize % POINTS
    }

    pub const fn x(self) -> usize {
        self.index() % STRIDE as usize
    }

    pub const fn y(self) -> usize {
        (self.index() / STRIDE as usize).wrapping_sub(TOP as usize)
    }

    pub const fn step(self, direction: usize, steps: i32) -> Self {
        Self(self.0 + STEPS[direction % 4] * steps as i16)
    }

    /// Whether the two points could be part of one five.
    pub const fn shares_line(self, other: Self) -> bool {
        let (dx, dy) = (self.x().abs_diff(other.x()), self.y().abs_diff(other.y()));
        (dx <= 4) & (dy <= 4) & ((dx == 0) | (dy == 0) | (dx == dy))
    }

    /// The direction and the steps to another point, if the two could be part of one five.
    #[inline]
    pub fn way_to(self, other: Self) -> Option<(usize, i32)> {
        static WAYS: [(u8, i8); 2 * POINTS] = {
            let (mut ways, mut index) = ([(0, 0); 2 * POINTS], 0);
            while index < 4 * 9 {
                let (direction, steps) = (index / 9, (index % 9) as i16 - 4);
                ways[(POINTS as i16 + STEPS[direction] * steps) as usize] = (direction as u8, steps as i8);
                index += 1;
            }
            ways
        };
        let (direction, steps) = WAYS[POINTS + other.index() - self.index()];
        (steps != 0).then_some((direction.into(), steps.into()))
    }

    pub const fn cell(self) -> Cell {
        Cell::new(self.x() as u8, self.y() as u8)
    }
}

impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self((i16::from(cell.y) + TOP) * STRIDE + i16::from(cell.x))
    }
}

const WORDS: usize = POINTS / 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PointSet([u64; WORDS]);

impl PointSet {
    /// A quick hash, for telling apart the sets that one search meets.
    #[inline]
    pub fn fingerprint(&self) -> u64 {
        // No product waits for another.
        const FACTORS: [u64; WORDS] = {
            let (mut random, mut factors, mut word) = (Random::new(3), [0; WORDS], 0);
            while word < WORDS {
                factors[word] = random.bits() | 1;
                word += 1;
            }
            factors
        };
        self.0.iter().zip(FACTORS).fold(0, |hash: u64, (word, factor)| hash.wrapping_add(word.wrapping_mul(factor)))
    }

    pub fn insert(&mut self, point: Point) {
        self.0[point.index() / 64] |= 1 << (point.index() % 64);
    }

    pub fn toggle_if(&mut self, point: Point, condition: bool) {
        self.0[point.index() / 64] ^= u64::from(condition) << (point.index() % 64);
    }

    pub fn contains(&self, point: Point) -> bool {
        self.0[point.index() / 64] >> (point.index() % 64) & 1 != 0
    }

    pub fn is_empty(&self) -> bool {
        self.0 == [0; WORDS]
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Point> + '_ {
        // Knowing the filled words in advance saves a mispredicted branch on each empty one.
        let mut filled = self.filled_words();
        let (mut word, mut bits) = (0, 0u64);
        std::iter::from_fn(move || {
            if bits == 0 {
                if filled == 0 {
                    return None;
                }
                word = filled.trailing_zeros() as usize % WORDS;
                filled &= filled - 1;
                bits = self.0[word];
            }
            let index = word * 64 + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(Point::from_index(index))
        })
    }

    /// A bit for each word that has a member.
    ///
    /// Inlined after a branch that changes the set, this keeps all sixteen words in registers across the branch. The
    /// register allocator of WebKit 2.50 can then copy one with a 32-bit move, and the members in its upper half are lost.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline)]
    fn filled_words(&self) -> u32 {
        self.0.iter().rev().fold(0, |mask, &word| mask << 1 | u32::from(word != 0))
    }

    /// Writes the members to the start of `points`, and counts them. On a large set this is quicker than
    /// [`PointSet::iter`], because it goes on past the end of a word rather than mispredict where that is.
    #[inline(always)]
    pub fn list(&self, points: &mut [Point; POINTS]) -> usize {
        const STRIDE: usize = 16;
        let mut count = 0;
        for (word, mut bits) in self.0.into_iter().enumerate() {
            let mut written = count;
            count += bits.count_ones() as usize;
            while written < count {
                for point in &mut points[written..][..STRIDE] {
                    *point = Point((word * 64) as i16 + bits.trailing_zeros() as i16);
                    bits &= bits.wrapping_sub(1);
                }
                written += STRIDE;
            }
        }
        count
    }

    /// The points within two cells of a member, or three along a line. Some may be off the board.
    pub fn surroundings(&self) -> Self {
        const MARGIN: usize = 3;
        let mut rows = [0u32; 2 * WORDS + 2 * MARGIN];
        for (word, &bits) in self.0.iter().enumerate() {
            (rows[MARGIN + 2 * word], rows[MARGIN + 2 * word + 1]) = (bits as u32, (bits >> 32) as u32);
        }
        let grown: [u32; 2 * WORDS] = std::array::from_fn(|y| {
            let band = rows[y + 1] | rows[y + 2] | rows[y + 3] | rows[y + 4] | rows[y + 5];
            let outer = rows[y] | rows[y + 3] | rows[y + 6];
            band | band << 1 | band >> 1 | band << 2 | band >> 2 | outer | outer << 3 | outer >> 3
        });
        Self(std::array::from_fn(|word| u64::from(grown[2 * word]) | u64::from(grown[2 * word + 1]) << 32))
    }
}

impl BitOrAssign<&Self> for PointSet {
    fn bitor_assign(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, bits)| *word |= bits);
    }
}

impl BitAndAssign<&Self> for PointSet {
    fn bitand_assign(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, bits)| *word &= bits);
    }
}

impl Extend<Point> for PointSet {
    fn extend<I: IntoIterator<Item = Point>>(&mut self, points: I) {
        points.into_iter().for_each(|point| self.insert(point));
    }
}

impl FromIterator<Point> for PointSet {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut set = Self::default();
        set.extend(points);
        set
    }
}
