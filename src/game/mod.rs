//! Cells, colours, rules, opening rules and a plain position that is the referee.
//!
//! This module is written straight from the rules, for clarity. Tests hold the fast board to it.

mod cell;
mod checked;
mod error;
mod key;
mod notation;
mod opening;
mod position;
mod referee;
mod rule;
#[cfg(test)]
pub(crate) mod samples;
mod symmetry;

pub use cell::{Cell, Colour, Size};
pub use error::Error;
pub use notation::{parse_pos, write_pos};
pub use opening::{
    Act, Opening, OpeningError, OpeningRule, Player, RenjuOpening, Step, Zone, redundant_offers, twin_offers,
};
pub use position::{Content, Position};
pub use referee::{Foul, Outcome};
pub use rule::Rule;
pub use symmetry::Symmetry;

/// One step along each of the four lines through a cell: row, column and both diagonals.
pub const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];
