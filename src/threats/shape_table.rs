//! The table of shapes, derived from the rule's definition of five.
//!
//! A four is one stone short of a five, an open four is a four that no reply stops, and so on
//! down. The tables are the only place where the rules differ, apart from renju's foul test.

use std::sync::OnceLock;

use super::{CENTRE_SHIFT, EMPTY, Shape, Threats, stone_code};
use crate::game::{Colour, Rule};

/// A window reaches five cells each way: four for the five, and one to see an overline or a block.
pub(super) const REACH: i32 = 5;

/// Cells of a window, as a mask whose bit 0 is `REACH` steps back.
#[derive(Clone, Copy, Default)]
pub(super) struct Steps(pub u16);

impl Steps {
    fn of(steps: impl Iterator<Item = i32>) -> Self {
        Self(steps.fold(0, |mask, step| mask | 1 << (step + REACH)))
    }

    pub fn iter(self) -> impl Iterator<Item = i32> + Clone {
        let mut mask = self.0;
        std::iter::from_fn(move || {
            let step = (mask != 0).then(|| mask.trailing_zeros() as i32 - REACH)?;
            mask &= mask - 1;
            Some(step)
        })
    }
}

/// One side of a window as one colour sees it: a bit for each cell up to the first obstacle, set
/// for an own stone, then a 1 that ends them. [`Half::CLOSED`] marks caro's enemy obstacle.
#[derive(Clone, Copy)]
struct Half(u8);

impl Half {
    const CLOSED: u8 = 64;
    const COUNT: usize = 128;

    /// Reads five two-bit codes, nearest first.
    fn read(codes: impl Iterator<Item = u64>, colour: Colour, rule: Rule) -> Self {
        let mut stones = 0;
        for (distance, code) in codes.enumerate() {
            if code == stone_code(colour) {
                stones |= 1 << distance;
            } else if code != EMPTY {
                return Self(stones).cut(distance as i32, rule.is_caro() && code == stone_code(!colour));
            }
        }
        Self(stones | 1 << REACH)
    }

    fn cut(self, length: i32, closed: bool) -> Self {
        Self(self.0 & ((1 << length) - 1) | 1 << length | if closed { Self::CLOSED } else { 0 })
    }

    fn length(self) -> i32 {
        (self.0 & !Self::CLOSED).ilog2() as i32
    }

    fn has_stone(self, distance: i32) -> bool {
        distance < self.length() && self.0 >> distance & 1 != 0
    }

    /// The stones that touch the centre, and whether an enemy stone touches them.
    fn run(self) -> (usize, bool) {
        let run = (self.0.trailing_ones() as i32).min(self.length());
        (run as usize, run == self.length() && self.0 & Self::CLOSED != 0)
    }
}

/// The cells on both sides of a centre: behind it, then ahead.
#[derive(Clone, Copy)]
struct Window([Half; 2]);

const WINDOWS: usize = Half::COUNT * Half::COUNT;

impl Window {
    fn index(self) -> usize {
        (usize::from(self.0[0].0) * Half::COUNT + usize::from(self.0[1].0)) % WINDOWS
    }

    fn steps(self) -> std::ops::RangeInclusive<i32> {
        -self.0[0].length()..=self.0[1].length()
    }

    fn has_stone(self, step: i32) -> bool {
        step != 0 && self.0[usize::from(step > 0)].has_stone(step.abs() - 1)
    }

    fn empty_steps(self) -> impl Iterator<Item = i32> + Clone {
        self.steps().filter(move |&step| step != 0 && !self.has_stone(step))
    }

    fn with_own(mut self, step: i32) -> Self {
        self.0[usize::from(step > 0)].0 |= 1 << (step.abs() - 1);
        self
    }

    fn with_enemy(mut self, step: i32, rule: Rule) -> Self {
        let half = &mut self.0[usize::from(step > 0)];
        *half = half.cut(step.abs() - 1, rule.is_caro());
        self
    }

    /// The empty cells of each span of five that starts at one of `starts` and holds `needed` stones.
    fn spans(self, starts: impl Iterator<Item = i32>, needed: u32) -> Steps {
        let (room, empty) = (Steps::of(self.steps()).0, Steps::of(self.empty_steps()).0);
        let stones = room & !empty & !(1 << REACH);
        let spans = starts.map(|start| 0b11111 << (start + REACH));
        let live = spans.filter(|&span| room & span == span && (stones & span).count_ones() >= needed);
        Steps(live.fold(0, |all, span| all | span) & empty)
    }
}

/// What the tables know about the window around one empty cell, for one colour.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    /// Cells whose shape may change when this colour plays the centre.
    pub touched_by_own: Steps,
    /// Cells whose shape may change when the enemy plays the centre.
    pub touched_by_enemy: Steps,
    /// Cells where an enemy stone lowers the centre's shape.
    pub spoilers: Steps,
    /// Cells where an own stone gives the centre a four or more.
    pub promoters: Steps,
}

/// The tables of one colour under one rule.
pub(super) struct ShapeTable {
    /// From ten bits of a line to a [`Half`]: behind the centre, then ahead.
    halves: [[Half; 1024]; 2],
    shapes: [Shape; WINDOWS],
    facts: Box<[Facts; WINDOWS]>,
    /// From four packed shapes to the cell's threats.
    threats: [Threats; 1 << (4 * Shape::BITS)],
}

impl ShapeTable {
    /// Built on first use, since managers bill start-up to the first move.
    pub fn of(rule: Rule, colour: Colour) -> &'static Self {
        static TABLES: [[OnceLock<Box<ShapeTable>>; 2]; 5] = [const { [OnceLock::new(), OnceLock::new()] }; 5];
        TABLES[rule as usize][colour as usize].get_or_init(|| Box::new(Self::build(rule, colour)))
    }

    /// The shape at the centre of `line`, a word from `Lines::around`.
    #[inline]
    pub fn shape(&self, line: u64) -> Shape {
        self.shapes[self.window(line).index()]
    }

    #[inline]
    pub fn facts(&self, line: u64) -> Facts {
        self.facts[self.window(line).index()]
    }

    #[inline]
    pub fn threats(&self, shapes: u16) -> Threats {
        self.threats[usize::from(shapes) % self.threats.len()]
    }

    /// The empty cells that the centre could share a row with.
    pub fn open_steps(&self, line: u64) -> Steps {
        Steps::of(self.window(line).empty_steps())
    }

    #[inline]
    fn window(&self, line: u64) -> Window {
        let behind = (line >> (CENTRE_SHIFT - 2 * REACH as u32)) as usize % 1024;
        let ahead = (line >> (CENTRE_SHIFT + 2)) as usize % 1024;
        Window([self.halves[0][behind], self.halves[1][ahead]])
    }

    fn build(rule: Rule, colour: Colour) -> Self {
        let codes = |bits: usize| (0..REACH).map(move |cell| (bits as u64 >> (2 * cell)) & 3);
        let mut table = Self {
            halves: [
                std::array::from_fn(|bits| Half::read(codes(bits).rev(), colour, rule)),
                std::array::from_fn(|bits| Half::read(codes(bits), colour, rule)),
            ],
            shapes: [Shape::Nothing; WINDOWS],
            facts: Box::new([Facts::default(); WINDOWS]),
            threats: std::array::from_fn(|shapes| {
                let shapes = std::array::from_fn(|direction| Shape::unpack(shapes as u16, direction));
                Threats::merge(shapes, rule.has_fouls(colour))
            }),
        };
        let last = if rule.is_caro() { Half::COUNT as u8 - 1 } else { Half::CLOSED - 1 };
        // In falling order, a window comes after each one that has a stone more.
        let halves = || (1..=last).rev().filter(|&half| half != Half::CLOSED).map(Half);
        let windows = || halves().flat_map(|behind| halves().map(move |ahead| Window([behind, ahead])));
        for window in windows() {
            table.shapes[window.index()] = table.classify(window, rule, colour);
        }
        for window in windows() {
            table.facts[window.index()] = table.gather_facts(window, rule, colour);
        }
        table
    }

    fn classify(&self, window: Window, rule: Rule, colour: Colour) -> Shape {
        let length = |window: Window| window.0[0].run().0 + 1 + window.0[1].run().0;
        let wins = |window: Window| rule.row_wins(colour, length(window), window.0.iter().all(|half| half.run().1));
        let completions = |window: Window| window.empty_steps().filter(move |&step| wins(window.with_own(step)));
        let leads_to = |shape| window.empty_steps().any(|step| self.shapes[window.with_own(step).index()] == shape);
        let fouls = rule.has_fouls(colour);

        if wins(window) {
            Shape::Five
        } else if fouls && length(window) > 5 {
            Shape::Foul
        } else if leads_to(Shape::Five) {
            let stoppable =
                window.empty_steps().any(|step| completions(window.with_enemy(step, rule)).next().is_none());
            match stoppable {
                true => Shape::Four,
                false if fouls && length(window) != 4 => Shape::Foul,
                false => Shape::OpenFour,
            }
        } else if leads_to(Shape::OpenFour) {
            Shape::Three
        } else if leads_to(Shape::Four) {
            Shape::ClosedThree
        } else {
            Shape::Nothing
        }
    }

    fn gather_facts(&self, window: Window, rule: Rule, colour: Colour) -> Facts {
        let shape = |window: Window| self.shapes[window.index()];
        // A cell has a shape only in a span with two stones. The centre changes the spans that
        // hold it, and the two beside it where overlines or closed ends count.
        let beside = window.spans([-REACH, 1].into_iter(), 2).0;
        let overlines_count = rule.is_caro() || !rule.row_wins(colour, 6, false);
        let empty = window.empty_steps();
        Facts {
            touched_by_own: Steps(window.spans(-4..=0, 1).0 | if overlines_count { beside } else { 0 }),
            touched_by_enemy: Steps(window.spans(-4..=0, 2).0 | if overlines_count { beside } else { 0 }),
            spoilers: Steps::of(empty.clone().filter(|&step| shape(window.with_enemy(step, rule)) < shape(window))),
            promoters: Steps::of(empty.filter(|&step| shape(window.with_own(step)) >= Shape::Four)),
        }
    }
}
