//! The numbers that are really trained, the rules that step them, and their checkpoint.

mod adam;
mod checkpoint;
mod dense;
mod embedding;
mod optimiser;
mod soap;

pub use self::{checkpoint::Checkpoint, optimiser::Optimiser};
