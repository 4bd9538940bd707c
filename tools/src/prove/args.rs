//! The command line of `guzhi prove`.

use std::path::PathBuf;

use clap::Parser;
use guzhi_support::shard::Shard;

use crate::{composition::Composition, subject::Choice};

#[derive(Parser)]
#[command(after_help = "With no POSITION, it proves the empty board.")]
pub struct Args {
    #[command(flatten)]
    pub choice: Choice,
    #[command(flatten)]
    pub composition: Composition,
    /// The certificate. Until that is done the file holds the work so far, and the same command goes on with it
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Replace FILE if it holds anything else than work on this position
    #[arg(long)]
    pub force: bool,
    /// Stop after this long, and name the defences that are still open [default: no limit]
    #[arg(long, value_name = "MS")]
    pub time: Option<u64>,
    /// Stop after about this many nodes
    #[arg(long, value_name = "N")]
    pub nodes: Option<u64>,
    /// Threads that search
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    pub threads: u8,
    /// Answer only share I of N of the first replies
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Take in the files of other runs on this position, such as its shards
    #[arg(long, value_name = "FILES", num_args = 1..)]
    pub merge: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}
