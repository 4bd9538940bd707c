//! A plain position, with a count of the stones in each span: five cells in a row.

use std::array;

use crate::game::{Cell, Colour, Content, DIRECTIONS, Position, Symmetry};

// The state of a cell is one of these bits.
pub const EMPTY: u8 = 1;
pub const LOSER: u8 = 2;
pub const WINNER: u8 = 4;
const DEAD: u8 = 8;
/// The state of a span is bit `n` if it holds `n` stones of the loser's and is otherwise empty. It is 0 if anything
/// else is in it, as the loser can then never fill it.
pub const FULL: u8 = 1 << 5;

#[derive(Clone)]
pub struct SpanBoard {
    /// Its side to move is not kept up.
    position: Position,
    winner: Colour,
    /// The state of each cell, column by column, and then of each span. An index into this is called a slot.
    states: Vec<u8>,
    /// By slot: the cells of a span and its direction, the loser's stones in it, and its other filled cells.
    spans: Vec<([Cell; 5], (i32, i32))>,
    losers: Vec<u8>,
    others: Vec<u8>,
    /// For each cell, the slots of the spans through it.
    through: Vec<Vec<usize>>,
}

impl SpanBoard {
    pub fn new(position: &Position, winner: Colour) -> Self {
        let size = position.size();
        let mut spans: Vec<_> = size.cells().map(|cell| ([cell; 5], (0, 0))).collect();
        for (first, direction) in size.cells().flat_map(|cell| DIRECTIONS.map(|direction| (cell, direction))) {
            if size.step(first, direction, 4).is_some() {
                let cells = array::from_fn(|steps| size.step(first, direction, steps as i32).unwrap_or(first));
                spans.push((cells, direction));
            }
        }
        let mut board = Self {
            position: Position::new(size, position.rule()),
            winner,
            states: vec![EMPTY; spans.len()],
            losers: vec![0; spans.len()],
            others: vec![0; spans.len()],
            through: vec![Vec::new(); size.area()],
            spans,
        };
        for span in size.area()..board.spans.len() {
            for cell in board.spans[span].0 {
                let slot = board.slot(cell);
                board.through[slot].push(span);
            }
        }
        position.filled().iter().for_each(|&cell| board.fill(cell, position.at(cell)));
        board
    }

    pub fn image(&self, symmetry: Symmetry) -> Self {
        Self::new(&symmetry.apply(&self.position).expect("the symmetry is one of this board's"), self.winner)
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn winner(&self) -> Colour {
        self.winner
    }

    pub fn put(&mut self, cell: Cell, colour: Colour) {
        self.fill(cell, Content::Stone(colour));
    }

    fn fill(&mut self, cell: Cell, content: Content) {
        self.position.put(cell, content).expect("the cell is empty");
        let state = content.stone().map_or(DEAD, |colour| if colour == self.winner { WINNER } else { LOSER });
        self.count(cell, state == LOSER, 1, state);
    }

    pub fn lift(&mut self, cell: Cell) {
        self.position.take_back(cell).expect("the cell is filled");
        self.count(cell, self.states[self.slot(cell)] == LOSER, -1, EMPTY);
    }

    fn count(&mut self, cell: Cell, is_losers: bool, change: i8, state: u8) {
        let slot = self.slot(cell);
        self.states[slot] = state;
        for &span in &self.through[slot] {
            let count = if is_losers { &mut self.losers[span] } else { &mut self.others[span] };
            *count = count.wrapping_add_signed(change);
            self.states[span] = u8::from(self.others[span] == 0) << self.losers[span];
        }
    }

    /// A cell where the winner makes five.
    pub fn five(&self) -> Option<Cell> {
        let mut cells =
            (0..self.others.len()).filter(|&span| self.others[span] == 4).flat_map(|span| self.spans[span].0);
        cells.find(|&cell| self.position.at(cell) == Content::Empty && self.position.makes_five(cell, self.winner))
    }

    pub(super) fn states(&self) -> &[u8] {
        &self.states
    }

    pub(super) fn slot(&self, cell: Cell) -> usize {
        usize::from(cell.x) * usize::from(self.position.size().height()) + usize::from(cell.y)
    }

    pub(super) fn span(&self, slot: usize) -> ([Cell; 5], (i32, i32)) {
        self.spans[slot]
    }

    pub(super) fn spans_through(&self, cell: Cell) -> &[usize] {
        &self.through[self.slot(cell)]
    }
}
