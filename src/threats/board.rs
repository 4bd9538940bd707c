//! Making and unmaking moves.

use super::{
    CENTRE_SHIFT, POINTS, Point, PointSet, Shape, Threats, WALL,
    lines::Lines,
    shape_table::{Facts, REACH, ShapeTable},
    stone_code,
    threat::Tally,
};
use crate::{
    game::{Colour, Content, Position, Rule, Size},
    random::Random,
};

static STONE_KEYS: [[u64; POINTS]; 2] = {
    let mut random = Random::new(1);
    let mut keys = [[0; POINTS]; 2];
    let mut index = 0;
    while index < 2 * POINTS {
        keys[index / POINTS][index % POINTS] = random.bits();
        index += 1;
    }
    keys
};
const WHITE_TO_MOVE_KEY: u64 = Random::new(2).bits();

/// One stone put on the board, with what it takes to remove it again.
#[derive(Clone, Copy)]
pub struct Placement {
    pub point: Point,
    pub colour: Colour,
    /// The four lines around the point before the stone came.
    pub lines: [u64; 4],
    /// Identifies the stones on the board, this one included.
    pub stones_key: u64,
    tallies: [Tally; 2],
    journal_lengths: [u32; 2],
}

/// What one colour could make on every empty cell.
#[derive(Clone)]
struct Prospects {
    table: &'static ShapeTable,
    /// Four shapes a cell, packed.
    shapes: [u16; POINTS],
    threats: [Threats; POINTS],
    /// The cells that make a four or a five.
    forcing: PointSet,
    /// The cells that make any threat.
    threatening: PointSet,
    tally: Tally,
    /// Overwritten shapes, oldest first.
    journal: Vec<(Point, u16)>,
}

impl Prospects {
    fn new(rule: Rule, colour: Colour) -> Self {
        Self {
            table: ShapeTable::of(rule, colour),
            shapes: [0; POINTS],
            threats: [Threats::NONE; POINTS],
            forcing: PointSet::default(),
            threatening: PointSet::default(),
            tally: Tally::default(),
            journal: Vec::with_capacity(1024),
        }
    }

    /// Takes in a stone on `point`. `touched` picks the cells to look at again.
    #[inline]
    fn update(&mut self, point: Point, lines: &[u64; 4], touched: impl Fn(Facts) -> u16) {
        let table = self.table;
        // One mask for all four lines makes one loop, and so one mispredicted exit.
        let mut pending =
            lines.iter().rev().fold(0u64, |mask, &line| mask << 16 | u64::from(touched(table.facts(line))));
        let mut tally = self.tally;
        self.change(point, 0, &mut tally);
        while pending != 0 {
            let bit = pending.trailing_zeros();
            pending &= pending - 1;
            let (direction, steps) = (bit as usize / 16 % 4, bit as i32 % 16 - REACH);
            let neighbour = point.step(direction, steps);
            let shape = table.shape(lines[direction].rotate_right((2 * steps) as u32));
            let shift = Shape::BITS * direction;
            self.change(
                neighbour,
                self.shapes[neighbour.index()] & !(7 << shift) | (shape as u16) << shift,
                &mut tally,
            );
        }
        self.tally = tally;
    }

    #[inline]
    fn change(&mut self, point: Point, shapes: u16, tally: &mut Tally) {
        self.journal.push((point, self.shapes[point.index()]));
        let (old, new) = self.set(point, shapes);
        tally.replace(old, new);
    }

    #[inline]
    fn set(&mut self, point: Point, shapes: u16) -> (Threats, Threats) {
        let forcing = |threats: Threats| threats.any(Threats::FOUR | Threats::FIVE);
        let new = self.table.threats(shapes);
        let old = std::mem::replace(&mut self.threats[point.index()], new);
        self.shapes[point.index()] = shapes;
        self.forcing.toggle_if(point, forcing(old) != forcing(new));
        self.threatening.toggle_if(point, (old == Threats::NONE) != (new == Threats::NONE));
        (old, new)
    }

    #[inline]
    fn restore(&mut self, tally: Tally, journal_length: usize) {
        // No move changes a cell twice, so the order does not matter.
        for entry in journal_length..self.journal.len() {
            let (point, shapes) = self.journal[entry];
            self.set(point, shapes);
        }
        self.journal.truncate(journal_length);
        self.tally = tally;
    }
}

#[derive(Clone)]
pub struct Board {
    size: Size,
    rule: Rule,
    to_move: Colour,
    stones_key: u64,
    lines: Lines,
    empty: PointSet,
    stones: PointSet,
    prospects: [Prospects; 2],
    history: Vec<Placement>,
}

impl Board {
    pub fn new(position: &Position) -> Self {
        let (size, rule) = (position.size(), position.rule());
        let mut board = Self {
            size,
            rule,
            to_move: position.to_move(),
            stones_key: 0,
            lines: Lines::all_walls(),
            empty: PointSet::default(),
            stones: PointSet::default(),
            prospects: Colour::BOTH.map(|colour| Prospects::new(rule, colour)),
            history: Vec::with_capacity(position.filled().len() + 64),
        };
        for cell in size.cells().filter(|&cell| position.at(cell) != Content::Dead) {
            board.lines.toggle(cell.into(), WALL);
            board.empty.insert(cell.into());
        }
        for &cell in position.filled() {
            if let Content::Stone(colour) = position.at(cell) {
                board.place(cell.into(), colour);
            }
        }
        board
    }

    /// Plays for the side to move, on an empty point.
    #[inline]
    pub fn play(&mut self, point: Point) {
        self.place(point, self.to_move);
        self.pass();
    }

    /// Takes back the last [`Board::play`].
    #[inline]
    pub fn undo(&mut self) {
        self.lift();
        self.pass();
    }

    #[inline]
    pub fn pass(&mut self) {
        self.to_move = !self.to_move;
    }

    pub(super) fn place(&mut self, point: Point, colour: Colour) {
        debug_assert!(self.empty.contains(point));
        let before = self.lines.around(point);
        self.toggle_stone(point, colour);
        self.history.push(Placement {
            point,
            colour,
            lines: before,
            stones_key: self.stones_key,
            tallies: [self.prospects[0].tally, self.prospects[1].tally],
            journal_lengths: [self.prospects[0].journal.len() as u32, self.prospects[1].journal.len() as u32],
        });
        let after = before.map(|line| line | stone_code(colour) << CENTRE_SHIFT);
        self.prospects[colour as usize].update(point, &after, |facts| facts.touched_by_own.0);
        self.prospects[!colour as usize].update(point, &after, |facts| facts.touched_by_enemy.0);
    }

    pub(super) fn lift(&mut self) {
        let last = self.history.pop().expect("a stone was placed");
        self.toggle_stone(last.point, last.colour);
        for side in 0..2 {
            self.prospects[side].restore(last.tallies[side], last.journal_lengths[side] as usize);
        }
    }

    #[inline]
    fn toggle_stone(&mut self, point: Point, colour: Colour) {
        self.lines.toggle(point, stone_code(colour));
        self.empty.toggle_if(point, true);
        self.stones.toggle_if(point, true);
        self.stones_key ^= STONE_KEYS[colour as usize][point.index()];
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    /// A hash of the stones and the side to move.
    pub fn key(&self) -> u64 {
        self.stones_key ^ (self.to_move as u64 * WHITE_TO_MOVE_KEY)
    }

    pub fn key_after(&self, point: Point) -> u64 {
        self.key() ^ WHITE_TO_MOVE_KEY ^ STONE_KEYS[self.to_move as usize][point.index()]
    }

    pub fn history(&self) -> &[Placement] {
        &self.history
    }

    /// The stone placed `ago` moves before the last one, or [`Point::NONE`].
    pub fn recent(&self, ago: usize) -> Point {
        self.history.iter().rev().nth(ago).map_or(Point::NONE, |placement| placement.point)
    }

    pub fn empty(&self) -> &PointSet {
        &self.empty
    }

    /// The empty cells close enough to a stone to be worth searching.
    pub fn nearby(&self) -> PointSet {
        let mut nearby = self.stones.surroundings();
        nearby &= &self.empty;
        if nearby.is_empty() { self.empty } else { nearby }
    }

    pub fn lines_around(&self, point: Point) -> [u64; 4] {
        self.lines.around(point)
    }

    #[inline]
    pub fn threats(&self, colour: Colour, point: Point) -> Threats {
        self.prospects[colour as usize].threats[point.index()]
    }

    #[inline]
    pub fn shape(&self, colour: Colour, point: Point, direction: usize) -> Shape {
        Shape::unpack(self.prospects[colour as usize].shapes[point.index()], direction)
    }

    /// How many cells give `colour` one class of threat.
    #[inline]
    pub fn count(&self, colour: Colour, class: Threats) -> u16 {
        self.prospects[colour as usize].tally.count(class)
    }

    #[inline]
    pub fn has(&self, colour: Colour, class: Threats) -> bool {
        self.count(colour, class) > 0
    }

    /// Every class of threat that `colour` could make somewhere.
    #[inline]
    pub fn classes(&self, colour: Colour) -> Threats {
        self.prospects[colour as usize].tally.classes()
    }

    /// The cells that give `colour` a five or some class of four.
    #[inline]
    pub fn forcing(&self, colour: Colour, class: Threats) -> impl Iterator<Item = Point> + '_ {
        self.prospects[colour as usize].forcing.iter().filter(move |&point| self.threats(colour, point).any(class))
    }

    /// The cells that give `colour` any four or a five.
    #[inline]
    pub fn all_forcing(&self, colour: Colour) -> &PointSet {
        &self.prospects[colour as usize].forcing
    }

    /// The cells where `colour` has any class of threat.
    #[inline]
    pub fn threatening(&self, colour: Colour) -> &PointSet {
        &self.prospects[colour as usize].threatening
    }

    pub(super) fn table(&self, colour: Colour) -> &'static ShapeTable {
        self.prospects[colour as usize].table
    }
}
