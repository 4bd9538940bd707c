//! The flags of the learning loop.

use std::{num::NonZeroUsize, path::PathBuf};

use clap::{Parser, value_parser};
use guzhi_support::shard::Shard;

use crate::{data::archive::HELD_OUT, fit::Recipe};

#[derive(Parser)]
pub struct Args {
    /// The folder to start or continue. Its best.bin holds the best weights
    pub(super) folder: PathBuf,
    /// Stop when the folder has had this many generations [default: never]
    #[arg(long)]
    pub(super) generations: Option<u64>,
    /// The new games that each generation waits for
    #[arg(long, default_value_t = 30_000, value_parser = value_parser!(u64).range(2 * HELD_OUT..))]
    pub(super) games: u64,
    /// The nodes of each move
    #[arg(long, default_value_t = 250, value_parser = value_parser!(u64).range(1..))]
    pub(super) nodes: u64,
    /// The latest games, which a fit draws on
    #[arg(long, default_value_t = 300_000, value_parser = value_parser!(u64).range(2 * HELD_OUT..))]
    pub(super) window: u64,
    /// A fit is as long as this many passes over the new games
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u64).range(1..1000))]
    pub(super) reuse: u64,
    #[command(flatten)]
    pub(super) recipe: Recipe,
    /// The most pairs of games in a gating match
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u64).range(1..))]
    pub(super) pairs: u64,
    /// [default: one for each core]
    #[arg(long)]
    pub(super) threads: Option<NonZeroUsize>,
    /// This machine is I of the N that share the folder. The first also fits and gates
    #[arg(long, default_value = "1/1", value_name = "I/N")]
    pub(super) shard: Shard,
}
