//! Grows a record move by move, and refuses a move that could not be replayed.

use guzhi::{
    game::{Cell, Colour, Size},
    message::Message,
};

use crate::{
    record::{Details, Move, NodeId, Record},
    says,
};

const LONGEST_SIDE: usize = 26;

pub struct Builder {
    pub record: Record,
    tip: Tip,
    occupied: [[bool; LONGEST_SIDE]; LONGEST_SIDE],
    /// The cells that changed on the way to the tip, so that going back needs no copy of the board.
    toggled: Vec<Cell>,
}

/// The end of the line being built. A reader keeps one to come back to for each open variation.
#[derive(Clone, Copy)]
pub struct Tip {
    pub node: NodeId,
    pub moves: usize,
    pub to_move: Colour,
    toggled: usize,
}

impl Builder {
    pub fn new(size: Size) -> Self {
        let tip = Tip { node: NodeId::ROOT, moves: 0, to_move: Colour::Black, toggled: 0 };
        Self { record: Record::new(size), tip, occupied: Default::default(), toggled: Vec::new() }
    }

    pub fn tip(&self) -> Tip {
        self.tip
    }

    pub fn return_to(&mut self, tip: Tip) {
        for cell in self.toggled.drain(tip.toggled..) {
            self.occupied[usize::from(cell.x)][usize::from(cell.y)] ^= true;
        }
        self.tip = tip;
    }

    pub fn details(&mut self) -> &mut Details {
        self.record.details_mut(self.tip.node)
    }

    /// Keeps a fact about the whole game as the SGF property `name`, unless it is empty.
    pub fn keep_fact(&mut self, name: &str, value: &str) {
        if !["", "?", "-"].contains(&value) {
            self.record.details_mut(NodeId::ROOT).properties.push((name.into(), value.into()));
        }
    }

    pub fn is_occupied(&self, cell: Cell) -> bool {
        self.occupied[usize::from(cell.x)][usize::from(cell.y)]
    }

    /// Plays for the side whose turn it is. Both coordinates count from 0, and `y` from the bottom.
    pub fn play(&mut self, x: i64, y: i64) -> Result<(), Message> {
        let (number, size) = (self.tip.moves + 1, self.record.size);
        let cell = size.cell(x, y).map_err(|_| says::move_off_board(number, size))?;
        if self.is_occupied(cell) {
            return Err(says::move_on_stone(number, cell.pos()));
        }
        self.toggle(cell);
        self.add_move(Some(cell));
        Ok(())
    }

    /// [`Builder::play`] for the formats that count rows from the top.
    pub fn play_from_top(&mut self, x: i64, row: i64) -> Result<(), Message> {
        self.play(x, i64::from(self.record.size.height()) - 1 - row)
    }

    pub fn pass(&mut self) {
        self.add_move(None);
    }

    pub fn give_turn(&mut self, colour: Colour) {
        self.tip.to_move = colour;
    }

    pub fn add_node_without_move(&mut self) {
        self.tip.node = self.record.add(self.tip.node, None);
    }

    pub fn set_up(&mut self, cell: Cell, stone: Option<Colour>) {
        if self.is_occupied(cell) != stone.is_some() {
            self.toggle(cell);
        }
        self.details().set_up.push((cell, stone));
    }

    fn add_move(&mut self, cell: Option<Cell>) {
        let colour = self.tip.to_move;
        let node = self.record.add(self.tip.node, Some(Move { colour, cell }));
        self.tip = Tip { node, moves: self.tip.moves + 1, to_move: !colour, ..self.tip };
    }

    fn toggle(&mut self, cell: Cell) {
        self.occupied[usize::from(cell.x)][usize::from(cell.y)] ^= true;
        self.toggled.push(cell);
        self.tip.toggled += 1;
    }
}

/// The side branches that a reader had to drop. One bad variation should not cost a whole library.
#[derive(Default)]
pub struct Dropped {
    first_cause: Option<Message>,
    count: usize,
}

impl Dropped {
    pub fn add(&mut self, cause: impl Into<Message>) {
        self.first_cause.get_or_insert_with(|| cause.into());
        self.count += 1;
    }

    pub fn note(self) -> Option<Message> {
        let cause = self.first_cause?;
        Some(if self.count > 1 {
            says::variations_dropped(self.count - 1, cause)
        } else {
            says::variation_dropped(cause)
        })
    }
}
