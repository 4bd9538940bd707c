//! The fast board: what a stone would make on each empty cell, kept up to date move by move.
//!
//! A table gives the [`Shape`] on one line, four shapes merge into a cell's [`Threats`], and
//! the threats say who wins at once and which moves can still defend.

mod board;
mod fouls;
mod lines;
mod point;
mod shape;
mod shape_table;
mod tactics;
#[cfg(test)]
mod tests;
mod threat;

pub use board::{Board, Placement};
pub use lines::{CENTRE_SHIFT, EMPTY, WALL, stone_code};
pub use point::{POINTS, Point, PointSet};
pub use shape::Shape;
pub use tactics::{Defences, Win};
pub use threat::Threats;
