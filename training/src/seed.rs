//! Weights to start from nothing with: the initial values, and the article's table in one channel, so that they can
//! play.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;
use guzhi::{
    article::LINE_SCORES,
    nnue::{
        SideWeights, Weights,
        features::patterns::{self, CENTRE, LENGTH, OWN, shape},
        spec::{self, LOCAL, PERSPECTIVE, TENSORS, TRUNK, WEIGHT_ONE},
    },
    threats::EMPTY,
};
use guzhi_support::output::Outputs;

use crate::init::initial;

#[derive(Parser)]
pub struct Args {
    /// The weights file to write
    out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<()> {
    Outputs::new(None::<&Path>, args.force).add(&args.out)?.write(file())
}

pub fn file() -> Vec<u8> {
    let (mut tensors, one) = (Vec::from_iter(TENSORS.iter().map(initial)), WEIGHT_ONE as i16);
    for (row, cells) in tensors[spec::EMBEDDING.0].chunks_mut(PERSPECTIVE).zip(patterns::all()) {
        row[0] = article_score(cells);
    }
    // Trunk outputs 0 and 1 pass on the totals of the mover's and the enemy's scores.
    for (output, channel, value, policy) in [(0, 0, 4, 8), (1, LOCAL, -3, 6)] {
        for (input, weights) in tensors[spec::TRUNK_WEIGHT.0].chunks_mut(TRUNK).enumerate() {
            weights[output] = if input == channel { one } else { 0 };
        }
        tensors[spec::VALUE_SKIP_WEIGHT.0][output] = value * one;
        tensors[spec::QUERY_BIAS.0][channel] = policy * one;
    }
    Weights::file(|_| SideWeights::from_fn(|tensor| tensors[tensor.id].clone()))
}

fn article_score(cells: [u64; LENGTH]) -> i16 {
    let own = shape(cells, OWN);
    if cells[CENTRE] != EMPTY || own.stones == 0 {
        return 0;
    }
    (LINE_SCORES[usize::from(own.stones)][usize::from(own.spans.min(2))] / 25).min(127) as i16
}
