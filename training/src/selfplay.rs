//! Games of the engine against itself, each fixed by the seed and its number.

use std::{collections::HashSet, path::PathBuf};

use anyhow::Result;
use clap::Parser;
use guzhi::{
    eval::Weights,
    game::Colour,
    random::{Random, mix},
    search::Params,
};
use guzhi_tools::{journal::Journal, progress, shard::Shard};

use crate::{
    files, openings,
    player::{self, Networks, Player},
    record::{FORMAT, Game},
    tune::Tuner,
};

/// The share of moves that are improvised.
const EXPLORING: f32 = 0.04;

#[derive(Parser)]
pub struct Args {
    /// The file of games to start or continue
    out: PathBuf,
    /// The games of all shards together
    #[arg(long)]
    games: u64,
    /// The nodes of each move
    #[arg(long, default_value_t = 4000)]
    nodes: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Play only share I of N
    #[arg(long, default_value = "1/1", value_name = "I/N")]
    shard: Shard,
    /// A weights file instead of the embedded one
    #[arg(long)]
    weights: Option<PathBuf>,
    /// Tune the search parameters on these games too, and keep them in this file
    #[arg(long, value_name = "FILE")]
    tune: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let networks = Networks::new(Weights::new(&files::weights(args.weights.as_deref())?)?);
    let (mut journal, lines) =
        Journal::resume(&args.out, &format!("{FORMAT} seed={} nodes={}", args.seed, args.nodes))?;
    let done: HashSet<u64> = lines.iter().filter_map(|line| line.split_whitespace().next()?.parse().ok()).collect();
    let mut tuner = args.tune.as_deref().map(Tuner::resume).transpose()?;
    let numbers: Vec<u64> =
        (0..args.games).filter(|&number| args.shard.holds(number) && !done.contains(&number)).collect();
    let bar = progress::bar((done.len() + numbers.len()) as u64, done.len() as u64);
    for number in numbers {
        let mut random = Random::new(mix(args.seed) ^ number);
        let params = tuner.as_mut().map_or([Params::TUNED, Params::TUNED], |tuner| tuner.propose(&mut random));
        let empty = openings::league(random.bits());
        let network = networks.of(empty.rule());
        // Some uneven openings teach what a lead looks like.
        let tolerance = random.pick(&[60, 60, 120, 250]);
        let opening = openings::balanced(&empty, network, args.nodes / 2, tolerance, &mut random);
        let players = params.each_ref().map(|params| Player::new(network, params, args.nodes));
        let (steps, winner) = player::play(&opening, players, EXPLORING, &mut random);
        journal.append(&Game { number, opening, steps, winner }.to_string())?;
        if let Some((tuner, winner)) = tuner.as_mut().zip(winner) {
            tuner.learn(winner == Colour::Black)?;
        }
        bar.inc(1);
    }
    tuner.map_or(Ok(()), |tuner| tuner.save())
}
