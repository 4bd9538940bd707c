//! Our seat at a game: the position, and which side of it is ours.

use anyhow::Result;

use super::{command::Owner, words::Place};
use crate::game::{Cell, Colour, Content, Position, Rule, Size};

#[derive(Clone)]
pub struct Seat {
    pub position: Position,
    /// Unknown until we move. Stones can be taken back in any order, so their number does not tell.
    pub ours: Option<Colour>,
}

impl Seat {
    pub fn new(size: Size, rule: Rule) -> Self {
        Self { position: Position::new(size, rule), ours: None }
    }

    pub fn cell(&self, [x, y]: Place) -> Result<Cell> {
        Ok(self.position.size().cell(x, y)?)
    }

    pub fn cells(&self, places: &[Place]) -> Result<Vec<Cell>> {
        places.iter().map(|&place| self.cell(place)).collect()
    }

    /// The same board with only these stones on it, and us to move.
    pub fn composed(&self, stones: &[(Place, Owner)]) -> Result<Self> {
        let mut game = Self::new(self.position.size(), self.position.rule());
        let has_dead_cells = stones.iter().any(|&(_, owner)| owner == Owner::Dead);
        let us = match stones.first() {
            _ if has_dead_cells => Colour::to_move_after(stones.len()),
            Some((_, Owner::Theirs)) => Colour::White,
            _ => Colour::Black,
        };
        for &(place, owner) in stones {
            let content = match owner {
                Owner::Ours => Content::Stone(us),
                Owner::Theirs => Content::Stone(!us),
                Owner::Dead => Content::Dead,
            };
            game.position.put(game.cell(place)?, content)?;
        }
        game.position.set_to_move(us);
        Ok(game)
    }

    pub fn play_ours(&mut self, cell: Cell) -> Result<()> {
        self.position.set_to_move(*self.ours.get_or_insert(self.position.to_move()));
        self.position.play(cell)?;
        Ok(())
    }

    pub fn play_theirs(&mut self, cell: Cell) -> Result<()> {
        self.position.set_to_move(!*self.ours.get_or_insert(!self.position.to_move()));
        self.position.play(cell)?;
        Ok(())
    }

    /// Moves that belong to neither player yet.
    pub fn play_opening(&mut self, cells: &[Cell]) -> Result<()> {
        self.ours = None;
        Ok(cells.iter().try_for_each(|&cell| self.position.play(cell).map(drop))?)
    }

    pub fn take_back(&mut self, cell: Cell) -> Result<()> {
        self.position.take_back(cell)?;
        if self.position.filled().is_empty() {
            *self = Self::new(self.position.size(), self.position.rule());
        }
        Ok(())
    }
}
