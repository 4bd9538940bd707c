//! Cells, rules and lines as the scripts pass them around.

use std::{fmt::Display, str::FromStr};

use guzhi::{
    engine::{Line, Score},
    game::{Cell, Foul},
    message::Message,
};
use guzhi_view::says;
use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeOwned},
};

/// Every error has a code, so that the page can say it in both languages.
pub type Result<T, E = Message> = std::result::Result<T, E>;

pub fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(says::bad_request)
}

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
