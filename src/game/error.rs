use std::fmt;

use super::{Cell, Size};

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

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnsupportedSide(side) => write!(f, "side {side} is not from 5 to {}", Size::LONGEST_SIDE),
            Self::BadSize => write!(f, "a size looks like 15 or 20x15"),
            Self::UnknownRule => {
                write!(f, "the rules are freestyle (0), standard (1), renju (4), caro8 (8) and caro9 (9)")
            }
            Self::OffBoard { x, y, size } => write!(f, "{x},{y} is off the {size} board"),
            Self::Occupied(cell) => write!(f, "{cell} is occupied"),
            Self::Vacant(cell) => write!(f, "{cell} is empty"),
            Self::BadNotation(number) => write!(f, "move {number} is not a letter and a row number, such as h8"),
            Self::BoardFull => write!(f, "the board is full"),
            Self::UnknownColour => write!(f, "a colour is black or white"),
            Self::Foul(cell) => write!(f, "{cell} is a foul"),
            Self::GameOver => write!(f, "the game is over"),
        }
    }
}

impl std::error::Error for Error {}
