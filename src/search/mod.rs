//! Principal-variation search with iterative deepening, guided by the network's value, uncertainty and policy.
//!
//! A search goes from `threads` through `root` to `pvs`, and ends in `qsearch`. `docs/method.md` lists its techniques.

mod budget;
mod evaluate;
mod history;
mod keys;
mod movepick;
mod node;
mod params;
mod policy_cache;
mod predictor;
mod pvs;
mod qsearch;
mod root;
mod root_moves;
pub mod score;
mod selectivity;
pub(crate) mod short_win;
mod simulation;
mod system;
mod task;
#[cfg(test)]
mod tests;
mod threads;
mod timeman;
mod tt;
mod worker;

pub(crate) use budget::Meter;
pub use budget::{Budget, MAX_DEPTH, NODES_PER_MS, Stop};
pub use history::Histories;
pub use params::Params;
#[cfg(feature = "internals")]
pub(crate) use qsearch::LEAF_FOURS;
pub(crate) use system::{Instant, has_room};
pub use task::{Goal, Noise, SearchResult, Task, Variation};
pub use threads::search;
pub use tt::Table;
