//! What two empty cells on one line would make together, with a stone of the same colour on each.

use std::{array::from_fn, ops::Range, sync::OnceLock};

use super::{
    grid::ARM,
    window::{self, CENTRE, HALVES, Halves, LENGTH, REACH},
};
use crate::{
    game::Colour,
    threats::{EMPTY, stone_code},
};

/// Nothing ever, a closed or open two, a closed or open three, a closed or open four, or a five.
pub const PAIR_GRADES: usize = 8;
/// The steps from a window's centre to its other cells.
pub const ARM_STEPS: [i32; ARM] = [-4, -3, -2, -1, 1, 2, 3, 4];

/// The grades of a pair of cells for black and for white. Both are 0 if a cell is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pairing(u8);

impl Pairing {
    pub const COUNT: usize = PAIR_GRADES * PAIR_GRADES;

    pub fn all() -> [Self; Self::COUNT] {
        from_fn(|number| Self(number as u8))
    }

    /// Its place in [`Pairing::all`].
    #[inline(always)]
    pub fn number(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }

    #[inline(always)]
    pub fn grade(self, colour: Colour) -> usize {
        (self.number() >> (colour as u32 * PAIR_GRADES.ilog2())) % PAIR_GRADES
    }
}

/// Those of an empty centre with each of its [`ARM_STEPS`], by the two halves of the window.
pub struct Pairings {
    halves: Halves,
    table: Vec<[Pairing; ARM]>,
}

impl Pairings {
    pub fn get() -> &'static Self {
        static TABLE: OnceLock<Pairings> = OnceLock::new();
        TABLE.get_or_init(|| {
            let mut table = vec![[Pairing::default(); ARM]; HALVES * HALVES];
            for ([behind, ahead], cells) in window::half_pairs().zip(window::windows()) {
                let [black, white] = Colour::BOTH.map(|colour| grades(cells, stone_code(colour)));
                let mut pairings = from_fn(|arm| Pairing(black[arm] + white[arm] * PAIR_GRADES as u8));
                table[behind * HALVES + ahead] = pairings;
                pairings.reverse();
                table[ahead * HALVES + behind] = pairings;
            }
            Self { halves: Halves::new(), table }
        })
    }

    /// Those of the centre of `line`, a word from the fast board.
    #[inline(always)]
    pub fn along(&self, line: u64) -> &[Pairing; ARM] {
        let [behind, ahead] = self.halves.around(line);
        &self.table[behind * HALVES + ahead]
    }
}

/// Those of the colour whose stones have the code `own`.
fn grades(cells: [u64; LENGTH], own: u64) -> [u8; ARM] {
    const FIVE: usize = REACH as usize + 1;
    let span = |first: usize| -> Range<usize> { first..first + FIVE };
    let (mut grades, mut closed) = ([0; LENGTH], [0; LENGTH]);
    for span in (0..=CENTRE).map(span) {
        if cells[span.clone()].iter().all(|&code| code == own || code == EMPTY) {
            let grade = 1 + 2 * cells[span.clone()].iter().filter(|&&code| code == own).count() as u8;
            for at in span.filter(|&at| cells[at] == EMPTY) {
                // A second span with as many stones makes the shape open.
                grades[at] = grades[at].max(grade + u8::from(closed[at] == grade));
                closed[at] = closed[at].max(grade);
            }
        }
    }
    ARM_STEPS.map(|steps| grades[(REACH + steps) as usize].min(PAIR_GRADES as u8 - 1))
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
        let mut is_met = [false; PAIR_GRADES];
        for position in samples::many(5, 20, 26) {
            let board = Board::new(&position);
            for point in board.empty().iter() {
                for (line, way) in board.lines_around(point).into_iter().zip(DIRECTIONS) {
                    for (pairing, steps) in Pairings::get().along(line).iter().zip(ARM_STEPS) {
                        for colour in Colour::BOTH {
                            let plain = plain_grade(&position, point.cell(), way, steps, colour);
                            assert_eq!(pairing.grade(colour), plain, "{position:?} {point:?} {way:?} {steps}");
                            is_met[plain] = true;
                        }
                    }
                }
            }
        }
        assert_eq!(is_met, [true; PAIR_GRADES]);
    }
}
