//! Any position as a record.

use guzhi::game::{Content, Position};

use crate::{
    error::{Error, Result},
    record::{NodeId, Record},
    says,
};

impl Record {
    /// A record that ends at `position`. Its stones are moves if they were [played in turn](Position::is_played_in_turn),
    /// and otherwise set-up stones. Dead cells are refused.
    pub fn up_to(position: &Position) -> Result<Self> {
        if position.is_played_in_turn() {
            return Ok(Self::from_position(position));
        }
        let stones = position.filled();
        if stones.iter().any(|&cell| position.at(cell) == Content::Dead) {
            return Err(Error::new(says::dead_cells()));
        }
        let mut record = Self::from_position(&Position::new(position.size(), position.rule()));
        let root = record.details_mut(NodeId::ROOT);
        root.set_up = stones.iter().map(|&cell| (cell, position.at(cell).stone())).collect();
        root.to_move = Some(position.to_move());
        Ok(record)
    }
}
