//! The NNUE: a small integer network, updated incrementally, that values a position and ranks its moves.
//!
//! As in the article, each of the four lines through a cell is scored by its pattern, and the four scores are added.
//! Here a score is a learned vector. Pooling and a graph of the threats lead from those vectors to a value and a
//! policy.
//! `docs/network.md` explains each block, and [`spec`] lists the tensors.

mod accumulator;
pub mod embedding;
mod estimate;
mod evaluator;
pub mod features;
mod grid;
pub mod import;
mod layers;
mod messages;
mod network;
mod policy;
mod rerank;
mod side;
mod simd;
pub mod spec;
pub mod tensor_file;
#[cfg(any(test, feature = "internals"))]
pub mod test_support;
#[cfg(test)]
mod tests;
mod threat_graph;
pub mod top_k;
mod value;
mod weights;

pub use estimate::{Estimate, MAX_VALUE, POLICY_SCALE, Uncertainty, VALUE_SCALE, scaled_win_rate, win_rate};
pub use evaluator::{Evaluator, Ranked};
pub use network::Network;
pub use side::{Side, SideWeights};
pub use simd::Simd;
pub use weights::Weights;
