//! What the network sees of a board. The engine and the trainer both number it with this code.

pub mod edges;
pub mod moves;
pub mod nodes;
pub mod pairs;
pub mod patterns;
pub mod pools;
