//! Numbers the ways in which two hot cells can stand to each other.
//!
//! On a shared line, what counts is the distance and what each would make there: that tells whether one threat feeds
//! the other, replaces it or blocks it. Off the lines only the offset counts.

use super::window::REACH;
use crate::{
    game::Colour,
    threats::{Board, Point, Shape},
};

/// The mover's cells, the enemy's, and the last two stones.
pub const GROUPS: usize = 3;
/// What a cell would make on a line: nothing, a closed three, a three, or more.
const GRADES: u8 = 4;
/// The links of one distance on a line. As many come before the first distance, for cells that share no line.
const PAIRS: u8 = GRADES * GRADES;
const SAME_CELL: u8 = PAIRS - 1;
/// The links to one group. The first is that of cells too far apart, which carries nothing.
const CLASSES: usize = PAIRS as usize * (1 + REACH as usize);
pub const LINKS: usize = GROUPS * CLASSES;

/// All that the links of a hot cell depend on.
#[derive(Clone, Copy, Default)]
pub struct Site {
    pub x: u8,
    pub y: u8,
    /// The first link to its group.
    pub first_link: u8,
    /// In the order of [`crate::game::DIRECTIONS`].
    pub grades: [u8; 4],
}

impl Site {
    /// That of a cell where `colour` would make a threat.
    #[inline(always)]
    pub fn of_threat(board: &Board, colour: Colour, point: Point) -> Self {
        let grade = |direction| (board.shape(colour, point, direction) as u8).min(Shape::Four as u8);
        Self::new(point, (colour != board.to_move()).into(), [grade(0), grade(1), grade(2), grade(3)])
    }

    /// That of the stone played `ago` moves before the last. It makes nothing more, so its grade tells its age.
    #[inline(always)]
    pub fn of_stone(point: Point, ago: usize) -> Self {
        Self::new(point, GROUPS as u8 - 1, [ago as u8; 4])
    }

    #[inline(always)]
    fn new(point: Point, group: u8, grades: [u8; 4]) -> Self {
        Self { x: point.x() as u8, y: point.y() as u8, first_link: group * CLASSES as u8, grades }
    }

    /// The link by which this cell hears `speaker`. It is in bytes and never branches, to be done for many at once.
    #[inline(always)]
    pub fn link(self, speaker: Self) -> u8 {
        // `abs_diff` would be done in wider numbers.
        let distance = |a: u8, b: u8| a.max(b).wrapping_sub(a.min(b));
        let (across, down) = (distance(self.x, speaker.x), distance(self.y, speaker.y));
        let (short, long) = (across.min(down), across.max(down));
        let (dx, dy) = (speaker.x.wrapping_sub(self.x), speaker.y.wrapping_sub(self.y));
        let mut grades = 0;
        for (direction, is_shared) in [dy == 0, dx == 0, dx == dy, dx == dy.wrapping_neg()].into_iter().enumerate() {
            let pair = self.grades[direction].wrapping_mul(GRADES) | speaker.grades[direction];
            grades |= if is_shared { pair } else { 0 };
        }
        let on_line = long.wrapping_mul(PAIRS) | grades;
        let off_line = long.wrapping_mul(2).wrapping_add(short);
        let class = if (short == 0) | (short == long) { on_line } else { off_line };
        let class = if long == 0 { SAME_CELL } else { class };
        speaker.first_link.wrapping_add(if long > REACH as u8 { 0 } else { class })
    }
}

/// The group of a kind of hot cell.
#[inline(always)]
pub fn group(kind: usize) -> usize {
    kind.min(GROUPS - 1)
}

pub fn is_far(link: usize) -> bool {
    link.is_multiple_of(CLASSES)
}

pub fn is_on_line(link: usize) -> bool {
    link % CLASSES >= PAIRS.into()
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::game::DIRECTIONS;

    #[test]
    fn two_pairs_share_a_link_exactly_when_they_stand_alike() {
        let (mut links, mut meanings) = (HashMap::new(), HashMap::new());
        for (number, x, y) in (0..48u8).flat_map(|number| (0..26 * 26).map(move |at| (number, at % 26, at / 26))) {
            let grades = |first: u8| [0, 1, 2, 3].map(|direction| (first + direction) % GRADES);
            let listener = Site { x: 6, y: 19, first_link: 0, grades: grades(number % 4) };
            let speaker =
                Site { x: x as u8, y: y as u8, first_link: number / 16 * CLASSES as u8, grades: grades(number / 4) };
            let (dx, dy): (i32, i32) = (x - 6, y - 19);
            let (short, long) = (dx.abs().min(dy.abs()), dx.abs().max(dy.abs()));
            let line = DIRECTIONS.iter().position(|&(across, down)| long > 0 && dx * down == dy * across);
            let makings = line.map(|line| (listener.grades[line], speaker.grades[line]));
            let meaning =
                (speaker.first_link, (long <= REACH).then_some((line.is_none().then_some(short), long, makings)));
            let link = usize::from(listener.link(speaker));
            assert_eq!(*links.entry(meaning).or_insert(link), link);
            assert_eq!(*meanings.entry(link).or_insert(meaning), meaning);
            assert!(link < LINKS);
            assert_eq!((is_far(link), is_on_line(link)), (long > REACH, long <= REACH && line.is_some()));
        }
    }
}
