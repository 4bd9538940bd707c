//! Numbers the ways in which two hot cells can stand to each other.
//!
//! On a shared line, what counts is the distance and what each makes there: that tells whether one threat feeds the
//! other, replaces it or blocks it. Off the lines only the offset counts.

use std::sync::OnceLock;

use super::{
    layout::HOT_KINDS,
    window::{self, LENGTH, Outline, REACH, ROWS},
};
use crate::{
    game::Colour,
    threats::{Point, stone_code},
};

/// What a stone makes on a line: nothing ever, a one, a closed or open two, a closed or open three, or more.
const GRADES: u8 = 7;
/// The power of two by which a pair of grades is numbered.
const GRADE_STRIDE: u8 = GRADES.next_power_of_two();
/// Below this are the classes of cells that share no line. The first is for those too far apart, and carries nothing.
const FIRST_ON_LINE: u8 = 16;
const SAME_CELL: u8 = FIRST_ON_LINE - 1;
const CLASSES: usize = (FIRST_ON_LINE + GRADES * GRADE_STRIDE * REACH as u8) as usize;
/// Those of one kind of listener: by the speaker's kind, then by class.
pub const LINKS: usize = HOT_KINDS * CLASSES;

/// For each row, the grade of black's stone in its centre and then of white's, in four bits each.
pub struct Grades(Box<[u8; ROWS + 1]>);

impl Grades {
    pub fn get() -> &'static Self {
        static TABLE: OnceLock<Grades> = OnceLock::new();
        TABLE.get_or_init(|| {
            let mut grades: Box<[u8; ROWS + 1]> = bytemuck::zeroed_box();
            // The centre counts as empty, so the rows with a stone there repeat the first third.
            for (both, cells) in grades.iter_mut().zip(window::windows().take(ROWS / 3)) {
                *both = grade(cells, Colour::Black) | grade(cells, Colour::White) << 4;
            }
            (1..3).for_each(|centre| grades.copy_within(..ROWS / 3, centre * ROWS / 3));
            Self(grades)
        })
    }

    /// The site of `colour`'s stone on `point`, played or not. `rows` are those of its windows.
    #[inline(always)]
    pub fn site(&self, point: Point, kind: usize, colour: Colour, rows: [u16; 4]) -> Site {
        let grade = |direction: usize| self.0[usize::from(rows[direction])] >> (4 * colour as u8) & 15;
        Site::new(point.x() as u8, point.y() as u8, kind, [grade(0), grade(1), grade(2), grade(3)])
    }
}

fn grade(cells: [u64; LENGTH], colour: Colour) -> u8 {
    match window::outline(cells, stone_code(colour)) {
        Outline { spans: 0, .. } => 0,
        Outline { stones: 0, .. } => 1,
        Outline { stones, spans } => (2 * stones as u8 + u8::from(spans > 1)).min(GRADES - 1),
    }
}

/// All that the links of a hot cell depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Site {
    pub x: u8,
    pub y: u8,
    /// The first link to its kind.
    pub first_link: u16,
    /// What its grades add to the class of a link, in the order of [`crate::game::DIRECTIONS`].
    pub as_listener: [u8; 4],
    pub as_speaker: [u8; 4],
}

impl Site {
    #[inline(always)]
    fn new(x: u8, y: u8, kind: usize, grades: [u8; 4]) -> Self {
        // All four at once, as no byte overflows.
        let by_distance = u32::from_ne_bytes(grades) * REACH as u32;
        Self {
            x,
            y,
            first_link: (kind * CLASSES) as u16,
            as_listener: (by_distance * u32::from(GRADE_STRIDE)).to_ne_bytes(),
            as_speaker: (by_distance + u32::from_ne_bytes([FIRST_ON_LINE - 1; 4])).to_ne_bytes(),
        }
    }

    /// The link by which this cell hears `speaker`.
    #[inline(always)]
    pub fn link(self, speaker: Self) -> u16 {
        speaker.first_link + u16::from(self.class(speaker))
    }

    /// How the two stand. It works in bytes and never branches, to be done for many at once.
    #[inline(always)]
    pub fn class(self, speaker: Self) -> u8 {
        // `abs_diff` would be done in wider numbers.
        let distance = |a: u8, b: u8| a.max(b).wrapping_sub(a.min(b));
        let (across, down) = (distance(self.x, speaker.x), distance(self.y, speaker.y));
        let (dx, dy) = (speaker.x.wrapping_sub(self.x), speaker.y.wrapping_sub(self.y));
        let mut on_line = 0;
        for (direction, is_shared) in [dy == 0, dx == 0, dx == dy, dx.wrapping_add(dy) == 0].into_iter().enumerate() {
            let pair = self.as_listener[direction].wrapping_add(speaker.as_speaker[direction]);
            on_line |= if is_shared { pair } else { 0 };
        }
        // Within reach, the sum of the steps is below any number on a line.
        let long = across.max(down);
        let class = long.wrapping_add(on_line.max(across.wrapping_add(down)));
        let class = if long == 0 { SAME_CELL } else { class };
        if long > REACH as u8 { 0 } else { class }
    }
}

pub fn is_far(link: usize) -> bool {
    link.is_multiple_of(CLASSES)
}

pub fn is_on_line(link: usize) -> bool {
    link % CLASSES >= FIRST_ON_LINE.into()
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::{
        game::{Cell, DIRECTIONS},
        threats::{EMPTY, WALL},
    };

    #[test]
    fn a_grade_tells_what_a_stone_in_the_centre_makes() {
        let lines = ["..o..x.o.", ".........", "...ox..x.", "....x.x..", ".oxx.....", "..xxx....", ".oxx.x.##"];
        let code = |sign| match sign {
            b'x' => stone_code(Colour::White),
            b'o' => stone_code(Colour::Black),
            b'#' => WALL,
            _ => EMPTY,
        };
        for (grade, line) in (0..).zip(lines) {
            let row = window::row_of(std::array::from_fn(|at| code(line.as_bytes()[at]))) as u16;
            let site = Grades::get().site(Cell::new(3, 5).into(), 0, Colour::White, [row; 4]);
            assert_eq!(site, Site::new(3, 5, 0, [grade; 4]), "{line}");
        }
    }

    #[test]
    fn two_pairs_share_a_link_exactly_when_they_stand_alike() {
        let (mut links, mut meanings) = (HashMap::new(), HashMap::new());
        let grades = |first: usize| [0, 1, 2, 3].map(|direction| ((first + direction) % 7) as u8);
        for (number, at) in (0..49 * HOT_KINDS).flat_map(|number| (0..26 * 26).map(move |at| (number, at))) {
            let (x, y, kind) = (at % 26, at / 26, number / 49);
            let listener = Site::new(6, 19, 0, grades(number));
            let speaker = Site::new(x as u8, y as u8, kind, grades(number / 7));
            let (dx, dy): (i32, i32) = (x - 6, y - 19);
            let (short, long) = (dx.abs().min(dy.abs()), dx.abs().max(dy.abs()));
            let line = DIRECTIONS.iter().position(|&(across, down)| long > 0 && dx * down == dy * across);
            let makings = line.map(|line| (grades(number)[line], grades(number / 7)[line]));
            let meaning = (kind, (long <= REACH).then_some((makings.ok_or(short), long)));
            let link = usize::from(listener.link(speaker));
            assert_eq!(*links.entry(meaning).or_insert(link), link);
            assert_eq!(*meanings.entry(link).or_insert(meaning), meaning);
            assert!(link < LINKS);
            assert_eq!((is_far(link), is_on_line(link)), (long > REACH, long <= REACH && line.is_some()));
        }
    }
}
