//! Files of games, and the way from them to the model's inputs and targets.

pub mod archive;
mod batch;
pub mod record;
mod reranked;
mod samples;
mod soft_targets;

#[cfg(test)]
pub use self::samples::Targets;
pub use self::{
    batch::Batch,
    reranked::Reranked,
    samples::{Blend, Played, Sample, candidates, each_sample},
    soft_targets::SoftTargets,
};
