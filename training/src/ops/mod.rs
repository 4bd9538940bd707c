//! Reverse-mode differentiation over the few operations that the network is made of.
//!
//! A [`Matrix`] has a row for each cell, node, move or position of a batch. Each operation on it computes its result
//! at once, and records its backward pass on the [`Tape`].

mod elementwise;
mod gather;
mod linear;
mod message;
mod pool;
pub mod rows;
mod tape;
#[cfg(test)]
mod tests;

pub use self::{
    message::Edge,
    tape::{Floats, Matrix, Parameter, Tape, zeros},
};
pub(crate) use tape::inlined;
