//! Numbers the edge types of the threat graph: the ways in which a sender can stand to a receiver.
//!
//! On a shared line, what counts is the distance and what each makes there: that tells whether one threat feeds the
//! other, replaces it or blocks it. Off the lines only the offset counts.

use std::sync::OnceLock;

use super::{
    nodes::NODE_KINDS,
    patterns::{self, LENGTH, PATTERNS, REACH, Shape},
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
/// Those of one kind of receiver: by the sender's kind, then by class.
pub const EDGE_TYPES: usize = NODE_KINDS * CLASSES;

/// For each pattern, the grade of black's stone in its centre and then of white's, in four bits each.
pub struct Grades(Box<[u8; PATTERNS + 1]>);

impl Grades {
    pub fn get() -> &'static Self {
        static TABLE: OnceLock<Grades> = OnceLock::new();
        TABLE.get_or_init(|| {
            let mut grades: Box<[u8; PATTERNS + 1]> = bytemuck::zeroed_box();
            // The centre counts as empty, so the patterns with a stone there repeat the first third.
            for (both, cells) in grades.iter_mut().zip(patterns::all().take(PATTERNS / 3)) {
                *both = grade(cells, Colour::Black) | grade(cells, Colour::White) << 4;
            }
            (1..3).for_each(|centre| grades.copy_within(..PATTERNS / 3, centre * PATTERNS / 3));
            Self(grades)
        })
    }

    #[inline(always)]
    pub fn of_both_colours(&self, pattern: usize) -> u8 {
        self.0[pattern]
    }

    /// The endpoint of `colour`'s stone on `point`, played or not, whose four `patterns` are given.
    #[inline(always)]
    pub fn endpoint(&self, point: Point, kind: usize, colour: Colour, patterns: [u16; 4]) -> Endpoint {
        let grade = |direction: usize| self.of_both_colours(patterns[direction].into()) >> (4 * colour as u8) & 15;
        Endpoint::new(point.x() as u8, point.y() as u8, kind, [grade(0), grade(1), grade(2), grade(3)])
    }
}

fn grade(cells: [u64; LENGTH], colour: Colour) -> u8 {
    match patterns::shape(cells, stone_code(colour)) {
        Shape { spans: 0, .. } => 0,
        Shape { stones: 0, .. } => 1,
        Shape { stones, spans } => (2 * stones + u8::from(spans > 1)).min(GRADES - 1),
    }
}

/// All that the types of a node's edges depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Endpoint {
    x: u8,
    y: u8,
    /// The first edge type of its kind of sender.
    first_type: u16,
    /// What its grades add to the class of an edge, in the order of [`crate::game::DIRECTIONS`].
    as_receiver: [u8; 4],
    as_sender: [u8; 4],
}

impl Endpoint {
    #[inline(always)]
    fn new(x: u8, y: u8, kind: usize, grades: [u8; 4]) -> Self {
        // All four at once, as no byte overflows.
        let by_distance = u32::from_ne_bytes(grades) * REACH as u32;
        Self {
            x,
            y,
            first_type: (kind * CLASSES) as u16,
            as_receiver: (by_distance * u32::from(GRADE_STRIDE)).to_ne_bytes(),
            as_sender: (by_distance + u32::from_ne_bytes([FIRST_ON_LINE - 1; 4])).to_ne_bytes(),
        }
    }

    /// How the two stand. It works in bytes and never branches, to be done for many at once.
    #[inline(always)]
    fn class(self, sender: Self) -> u8 {
        // `abs_diff` would be done in wider numbers.
        let distance = |a: u8, b: u8| a.max(b).wrapping_sub(a.min(b));
        let (across, down) = (distance(self.x, sender.x), distance(self.y, sender.y));
        let (dx, dy) = (sender.x.wrapping_sub(self.x), sender.y.wrapping_sub(self.y));
        let mut on_line = 0;
        for (direction, is_shared) in [dy == 0, dx == 0, dx == dy, dx.wrapping_add(dy) == 0].into_iter().enumerate() {
            let pair = self.as_receiver[direction].wrapping_add(sender.as_sender[direction]);
            on_line |= if is_shared { pair } else { 0 };
        }
        // Within reach, the sum of the steps is below any number on a line.
        let long = across.max(down);
        let class = long.wrapping_add(on_line.max(across.wrapping_add(down)));
        let class = if long == 0 { SAME_CELL } else { class };
        if long > REACH as u8 { 0 } else { class }
    }
}

/// The senders whose edge types are found at once.
pub const BATCH: usize = 32;

/// Those of a batch of senders, field by field.
#[derive(Clone, Default)]
pub struct Endpoints {
    x: [u8; BATCH],
    y: [u8; BATCH],
    first_types: [u16; BATCH],
    grades: [[u8; BATCH]; 4],
}

impl Endpoints {
    #[inline(always)]
    pub fn set(&mut self, at: usize, sender: Endpoint) {
        (self.x[at], self.y[at], self.first_types[at]) = (sender.x, sender.y, sender.first_type);
        (0..4).for_each(|direction| self.grades[direction][at] = sender.as_sender[direction]);
    }

    /// Fills `types` with the type of each one's edge to `receiver`, times `stride`.
    #[inline(always)]
    pub fn edge_types(&self, receiver: Endpoint, stride: u16, types: &mut [u16; BATCH]) {
        let (mut classes, [a, b, c, d]) = ([0; BATCH], &self.grades);
        for (at, class) in classes.iter_mut().enumerate() {
            let as_sender = [a[at], b[at], c[at], d[at]];
            *class = receiver.class(Endpoint { x: self.x[at], y: self.y[at], as_sender, ..Endpoint::default() });
        }
        // Or the compiler works on half as many bytes at a time, to suit the wider numbers below.
        let classes = std::hint::black_box(&classes);
        for at in 0..BATCH {
            types[at] = self.first_types[at].wrapping_add(classes[at].into()).wrapping_mul(stride);
        }
    }
}

/// Whether the two are too far apart to have an edge.
pub fn is_far(edge_type: usize) -> bool {
    edge_type.is_multiple_of(CLASSES)
}

pub fn is_on_line(edge_type: usize) -> bool {
    edge_type % CLASSES >= FIRST_ON_LINE.into()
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
            let pattern = patterns::number_of(std::array::from_fn(|at| code(line.as_bytes()[at]))) as u16;
            let endpoint = Grades::get().endpoint(Cell::new(3, 5).into(), 0, Colour::White, [pattern; 4]);
            assert_eq!(endpoint, Endpoint::new(3, 5, 0, [grade; 4]), "{line}");
        }
    }

    #[test]
    fn two_pairs_share_an_edge_type_exactly_when_they_stand_alike() {
        let (mut edge_types, mut meanings) = (HashMap::new(), HashMap::new());
        let grades = |first: usize| [0, 1, 2, 3].map(|direction| ((first + direction) % 7) as u8);
        for (number, at) in (0..49 * NODE_KINDS).flat_map(|number| (0..26 * 26).map(move |at| (number, at))) {
            let (x, y, kind) = (at % 26, at / 26, number / 49);
            let receiver = Endpoint::new(6, 19, 0, grades(number));
            let sender = Endpoint::new(x as u8, y as u8, kind, grades(number / 7));
            let (dx, dy): (i32, i32) = (x - 6, y - 19);
            let (short, long) = (dx.abs().min(dy.abs()), dx.abs().max(dy.abs()));
            let line = DIRECTIONS.iter().position(|&(across, down)| long > 0 && dx * down == dy * across);
            let shapes = line.map(|line| (grades(number)[line], grades(number / 7)[line]));
            let meaning = (kind, (long <= REACH).then_some((shapes.ok_or(short), long)));
            let edge_type = usize::from(sender.first_type) + usize::from(receiver.class(sender));
            assert_eq!(*edge_types.entry(meaning).or_insert(edge_type), edge_type);
            assert_eq!(*meanings.entry(edge_type).or_insert(meaning), meaning);
            assert!(edge_type < EDGE_TYPES);
            assert_eq!((is_far(edge_type), is_on_line(edge_type)), (long > REACH, long <= REACH && line.is_some()));
        }
    }
}
