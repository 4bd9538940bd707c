use std::fmt;

use super::act::{Act, Step, Zone};
use crate::{
    game::{Cell, Error},
    message::{Message, says},
};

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

impl From<OpeningError> for Message {
    fn from(error: OpeningError) -> Self {
        match error {
            OpeningError::SmallBoard => says::small_board(),
            OpeningError::BadWord(expected) => says::bad_opening_word(expected),
            OpeningError::Over => says::opening_over(),
            OpeningError::OutOfStep(step, act) => says::out_of_step(act, step),
            OpeningError::Board(error) => error.into(),
            OpeningError::OutOfZone(zone, cell) => says::out_of_zone(cell.pos(), zone),
            OpeningError::BadCount(most) => says::bad_offer_count(most),
            OpeningError::SameOffer(cell, earlier) if cell == earlier => says::offered_already(cell.pos()),
            OpeningError::SameOffer(cell, earlier) => says::same_offer(cell.pos(), earlier.pos()),
            OpeningError::NotOffered(cell) => says::not_offered(cell.pos()),
        }
    }
}

impl fmt::Display for OpeningError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Message::from(self.clone()).fmt(f)
    }
}

impl std::error::Error for OpeningError {}
