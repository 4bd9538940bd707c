use std::fmt;

use super::{Cell, Size};
use crate::message::{Message, says};

/// Why a size, rule, cell or move was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A side is not from 5 to 26.
    UnsupportedSide(i64),
    /// The text is not a size.
    BadSize,
    /// The text names no rule.
    UnknownRule,
    /// The coordinates are outside the board.
    OffBoard {
        /// The column asked for.
        x: i64,
        /// The row asked for.
        y: i64,
        /// The board that it misses.
        size: Size,
    },
    /// The cell is not empty.
    Occupied(Cell),
    /// There is nothing on the cell to take back.
    Vacant(Cell),
    /// The move with this number, counted from 1, is not a letter and a row number.
    BadNotation(usize),
    /// No cell is left to play.
    BoardFull,
    /// The text names no colour.
    UnknownColour,
    /// Renju forbids this cell to black.
    Foul(Cell),
    /// The game has ended.
    GameOver,
}

impl From<Error> for Message {
    fn from(error: Error) -> Self {
        match error {
            Error::UnsupportedSide(side) => says::unsupported_side(side, Size::LONGEST_SIDE),
            Error::BadSize => says::bad_size(),
            Error::UnknownRule => says::unknown_rule(),
            Error::OffBoard { x, y, size } => says::off_board(x, y, size),
            Error::Occupied(cell) => says::occupied(cell),
            Error::Vacant(cell) => says::vacant(cell),
            Error::BadNotation(number) => says::bad_notation(number),
            Error::BoardFull => says::board_full(),
            Error::UnknownColour => says::unknown_colour(),
            Error::Foul(cell) => says::foul(cell),
            Error::GameOver => says::game_over(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Message::from(self.clone()).fmt(f)
    }
}

impl std::error::Error for Error {}
