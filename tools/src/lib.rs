//! What the `guzhi` program shares with the trainer. It is no public interface.
#![doc(hidden)]

pub mod disk;
pub mod elo;
pub mod journal;
pub mod progress;
pub mod ratings;
pub mod shard;
pub mod terminal;
