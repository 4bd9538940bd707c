//! What the `guzhi` program and the trainer share: safe files, the terminal, shards, openings and match statistics.
//! It is no public interface.
#![doc(hidden)]

pub mod disk;
pub mod elo;
pub mod journal;
pub mod openings;
pub mod output;
pub mod progress;
pub mod ratings;
pub mod shard;
pub mod signals;
pub mod terminal;
