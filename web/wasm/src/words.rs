//! Cells, rules and whole positions as the scripts pass them around.

use std::{fmt::Display, str::FromStr};

use anyhow::{Result, anyhow};
use guzhi::{
    engine::{Line, Method, Options, Score},
    game::{Cell, Colour, Content, Foul, Position, Rule, Size},
};
use guzhi_view::Stone;
use serde::{Deserialize, Deserializer, de};
use serde_json::{Value, json};

/// A value that JSON holds as the text that it parses from.
#[derive(Clone, Copy)]
pub struct Word<T>(pub T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(de::Error::custom)
    }
}

pub fn names(cells: impl IntoIterator<Item = Cell>) -> Vec<String> {
    cells.into_iter().map(Cell::pos).collect()
}

pub fn foul_name(foul: Foul) -> &'static str {
    match foul {
        Foul::Overline => "overline",
        Foul::DoubleFour => "double_four",
        Foul::DoubleThree => "double_three",
    }
}

/// A line as [`guzhi_view::ScoredLine`] writes it.
#[derive(Deserialize)]
pub struct KnownLine {
    value: i32,
    mate: Option<i32>,
    line: Vec<Word<Cell>>,
}

impl KnownLine {
    pub fn line(&self) -> Option<Line> {
        let score = match self.mate {
            Some(plies @ 1..) => Score::Win(plies.unsigned_abs()),
            Some(plies) => Score::Loss(plies.unsigned_abs()),
            None => Score::Value(self.value),
        };
        let cells: Vec<Cell> = self.line.iter().map(|cell| cell.0).collect();
        cells.split_first().map(|(&first, later)| Line::new(score, first, later))
    }
}

/// `article`, or the number of a level.
pub fn options_of(opponent: &str) -> Result<Options> {
    Ok(match opponent {
        "article" => Options { method: Method::Article, ..Options::default() },
        level => Options { level: level.parse().map_err(|cause: &str| anyhow!(cause))?, ..Options::default() },
    })
}

/// A position on its way to the worker.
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
