//! Pair patterns: what a move and an empty neighbour on its line would make together, with a stone of one colour on
//! each.

use std::{array::from_fn, sync::OnceLock};

use super::patterns::{self, HALVES, Halves, LENGTH, NEIGHBOURS, REACH, Shape, Spans};
use crate::{
    game::Colour,
    threats::{EMPTY, stone_code},
};

/// Nothing ever, a closed or open two, a closed or open three, a closed or open four, or a five.
const GRADES: usize = 8;
/// For the mover and for the enemy, then by the grade from 1 on, then by the distance.
pub const PAIR_PATTERNS: usize = 2 * (GRADES - 1) * REACH as usize;
/// The steps from a pattern's centre to its neighbours.
pub const NEIGHBOUR_STEPS: [i32; NEIGHBOURS] = [-4, -3, -2, -1, 1, 2, 3, 4];

/// The grades of a pair of cells for black and for white. Both are 0 if a cell is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pair(u8);

impl Pair {
    pub const COUNT: usize = GRADES * GRADES;

    pub fn all() -> [Self; Self::COUNT] {
        from_fn(|number| Self(number as u8))
    }

    /// Its place in [`Pair::all`].
    #[inline(always)]
    pub fn number(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }

    #[inline(always)]
    pub fn grade(self, colour: Colour) -> usize {
        (self.number() >> (colour as u32 * GRADES.ilog2())) % GRADES
    }

    /// Its pair patterns, the mover's and the enemy's. A colour that cannot use the pair has none.
    #[inline(always)]
    pub fn patterns(self, mover: Colour, distance: usize) -> [Option<usize>; 2] {
        let pattern = |whose: usize, colour| {
            Some((whose * (GRADES - 1) + self.grade(colour).checked_sub(1)?) * REACH as usize + distance - 1)
        };
        [pattern(0, mover), pattern(1, !mover)]
    }
}

/// Those of an empty centre with each of its neighbours, by the two halves of the line pattern.
pub struct Pairs {
    halves: Halves,
    table: Vec<[Pair; NEIGHBOURS]>,
}

impl Pairs {
    pub fn get() -> &'static Self {
        static TABLE: OnceLock<Pairs> = OnceLock::new();
        TABLE.get_or_init(|| {
            let mut table = vec![[Pair::default(); NEIGHBOURS]; HALVES * HALVES];
            for ([behind, ahead], cells) in patterns::half_pairs().zip(patterns::all()) {
                let [black, white] = Colour::BOTH.map(|colour| grades(cells, stone_code(colour)));
                let mut pairs = from_fn(|neighbour| Pair(black[neighbour] + white[neighbour] * GRADES as u8));
                table[behind * HALVES + ahead] = pairs;
                pairs.reverse();
                table[ahead * HALVES + behind] = pairs;
            }
            Self { halves: Halves::new(), table }
        })
    }

    /// Those of the centre of `line`, a word from the fast board.
    #[inline(always)]
    pub fn along(&self, line: u64) -> &[Pair; NEIGHBOURS] {
        let [behind, ahead] = self.halves.around(line);
        &self.table[behind * HALVES + ahead]
    }
}

/// Those of the colour whose stones have the code `own`.
fn grades(cells: [u64; LENGTH], own: u64) -> [u8; NEIGHBOURS] {
    let spans = Spans::new(cells, own);
    NEIGHBOUR_STEPS.map(|steps| (REACH + steps) as usize).map(|at| match spans.shape(at) {
        Shape { stones, spans: spans @ 1.. } if cells[at] == EMPTY => {
            (1 + 2 * stones + u8::from(spans > 1)).min(GRADES as u8 - 1)
        }
        _ => 0,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{Cell, Content, DIRECTIONS, Position, samples},
        threats::Board,
    };

    /// Counts the stones in every five that holds both cells.
    fn plain_grade(position: &Position, cell: Cell, way: (i32, i32), steps: i32, colour: Colour) -> usize {
        let content = |steps| position.size().step(cell, way, steps).map(|cell| position.at(cell));
        let stones = |first: i32| -> Option<usize> {
            let stone = |at| match content(at)? {
                Content::Empty => Some(0),
                other => (other == Content::Stone(colour) && at != steps).then_some(1),
            };
            (first..first + 5).map(stone).sum()
        };
        let counts = Vec::from_iter((steps.max(0) - 4..=steps.min(0)).filter_map(stones));
        let Some(most) = counts.iter().max() else { return 0 };
        let is_open = counts.iter().filter(|&count| count == most).count() > 1;
        (1 + 2 * most + usize::from(is_open)).min(7)
    }

    #[test]
    fn the_table_equals_a_count_on_the_board() {
        let mut is_met = [false; GRADES];
        for position in samples::many(5, 20, 26) {
            let board = Board::new(&position);
            for point in board.empty().iter() {
                for (line, way) in board.lines_around(point).into_iter().zip(DIRECTIONS) {
                    for (pair, steps) in Pairs::get().along(line).iter().zip(NEIGHBOUR_STEPS) {
                        for colour in Colour::BOTH {
                            let plain = plain_grade(&position, point.cell(), way, steps, colour);
                            assert_eq!(pair.grade(colour), plain, "{position:?} {point:?} {way:?} {steps}");
                            is_met[plain] = true;
                        }
                    }
                }
            }
        }
        assert_eq!(is_met, [true; GRADES]);
    }
}
