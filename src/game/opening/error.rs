use std::fmt;

use super::act::{Act, Step, Zone};
use crate::game::{Cell, Error};

/// Why an opening could not start, or an act was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OpeningError {
    /// The rule's central squares need a board of at least 9x9.
    SmallBoard,
    /// A word is no rule or no act. The text says what would be one.
    BadWord(&'static str),
    /// The opening has ended.
    Over,
    /// The rule asks for this step, and the act is of another kind.
    OutOfStep(Step, Act),
    /// The cell is occupied or off the board.
    Board(Error),
    /// The stone must go in this zone, and the cell is not in it.
    OutOfZone(Zone, Cell),
    /// The number of offers is not from 1 to this.
    BadCount(usize),
    /// The first cell repeats the second, which is on offer already, or is its mirror image.
    SameOffer(Cell, Cell),
    /// The cell to keep is none of the offers.
    NotOffered(Cell),
}

impl From<Error> for OpeningError {
    fn from(error: Error) -> Self {
        Self::Board(error)
    }
}

impl fmt::Display for OpeningError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SmallBoard => write!(f, "this opening rule needs a board of at least 9x9"),
            Self::BadWord(expected) => f.write_str(expected),
            Self::Over => write!(f, "the opening is over"),
            Self::OutOfStep(step, act) => write!(f, "the next step is to {step}, not {act}"),
            Self::Board(error) => error.fmt(f),
            Self::OutOfZone(zone, cell) => write!(f, "this stone goes {zone}, and {} is not there", cell.pos()),
            Self::BadCount(most) => write!(f, "the number of offers is from 1 to {most}"),
            Self::SameOffer(cell, earlier) if cell == earlier => write!(f, "{} is on offer already", cell.pos()),
            Self::SameOffer(cell, earlier) => {
                write!(f, "{} makes the same shape as the offer {}", cell.pos(), earlier.pos())
            }
            Self::NotOffered(cell) => write!(f, "{} is not on offer", cell.pos()),
        }
    }
}

impl std::error::Error for OpeningError {}
