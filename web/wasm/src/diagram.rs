//! A position as JSON, on its way to the scripts and the worker.

use guzhi::game::{Cell, Colour, Content, Position, Rule, Size};
use guzhi_view::Stone;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::json::{Result, Word};

#[derive(Deserialize)]
pub struct Diagram {
    width: i64,
    height: i64,
    rule: Word<Rule>,
    stones: Vec<Filled>,
    to_move: Word<Colour>,
}

#[derive(Deserialize)]
struct Filled {
    cell: Word<Cell>,
    /// None on a cell that a continuous game has used up.
    colour: Option<Word<Colour>>,
}

impl Diagram {
    pub fn json(position: &Position) -> Value {
        json!({
            "width": position.size().width(),
            "height": position.size().height(),
            "rule": position.rule().to_string(),
            "stones": Stone::all(position),
            "to_move": position.to_move().to_string(),
        })
    }

    pub fn position(&self) -> Result<Position> {
        let mut position = Position::new(Size::new(self.width, self.height)?, self.rule.0);
        for Filled { cell, colour } in &self.stones {
            position.put(cell.0, colour.map_or(Content::Dead, |colour| Content::Stone(colour.0)))?;
        }
        position.set_to_move(self.to_move.0);
        Ok(position)
    }
}
