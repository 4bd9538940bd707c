//! Games of the engine against itself, each fixed by the seed and its number unless a clock times it.

use std::{collections::HashSet, path::PathBuf};

use anyhow::Result;
use clap::Parser;
use guzhi::{
    nnue::Weights,
    random::{Random, mix},
    search::Params,
};
use guzhi_support::{journal::Journal, progress, shard::Shard};

use crate::{
    data::record::{self, Game},
    files,
    leagues::Leagues,
    player::{Networks, Player},
    playout,
    settings::GameSettings,
    spsa::SpsaArgs,
    time_control::{TimeControl, TimeControlArgs},
};

#[derive(Parser)]
pub struct Args {
    /// The file of games to start or continue
    out: PathBuf,
    /// The games of all shards together
    #[arg(long)]
    games: u64,
    #[command(flatten)]
    limit: TimeControlArgs,
    #[command(flatten)]
    leagues: Leagues,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Play only share I of N
    #[arg(long, default_value = "1/1", value_name = "I/N")]
    shard: Shard,
    /// A weights file instead of the embedded one
    #[arg(long)]
    weights: Option<PathBuf>,
    #[command(flatten)]
    spsa: SpsaArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let file = files::weights(args.weights.as_deref())?;
    let weights = Weights::new(&file)?;
    let time_control = args.limit.time_control();
    let header = record::header(args.seed, time_control, files::fingerprint(weights), args.leagues);
    let (mut journal, lines) = Journal::resume_if(&args.out, &header, |stored| record::check_header(stored, &header))?;
    let done: HashSet<u64> = lines.iter().filter_map(|line| line.split_whitespace().next()?.parse().ok()).collect();
    let mut tuner = args.spsa.tuner()?;
    let settings =
        if tuner.is_some() { GameSettings::tuning(args.leagues) } else { GameSettings::training(args.leagues) };
    let networks = Networks::new(weights);
    let numbers = || (0..args.games).filter(|&number| args.shard.holds(number) && !done.contains(&number));
    let bar = progress::bar((done.len() + numbers().count()) as u64, done.len() as u64);
    for number in numbers() {
        let (params, mut random) = match &mut tuner {
            Some(tuner) => tuner.start_game(mix(args.seed), number),
            None => ([Params::TUNED, Params::TUNED], Random::new(mix(args.seed) ^ number)),
        };
        let game = game(number, &networks, &params, time_control, settings, &mut random);
        journal.append(&game.to_string())?;
        tuner.as_mut().map_or(Ok(()), |tuner| tuner.finish_game(game.winner))?;
        bar.inc(1);
    }
    tuner.map_or(Ok(()), |mut tuner| tuner.save())
}

/// One game in a random league, with black's parameters first in the list.
pub fn game(
    number: u64,
    networks: &Networks,
    params: &[Params; 2],
    time_control: TimeControl,
    settings: GameSettings,
    random: &mut Random,
) -> Game {
    const MAX_JUDGING_NODES: u64 = 1000;
    let empty = settings.leagues.empty(random.bits());
    let network = networks.of(empty.rule());
    let judging_nodes = (time_control.nodes_a_move() / 2).min(MAX_JUDGING_NODES);
    let opening = settings.openings.draw(&empty, network, judging_nodes, random);
    let players = params.each_ref().map(|params| Player::new(network, params, time_control));
    let (steps, winner) = playout::play(&opening, players, settings.playout, random);
    Game { number, opening, steps, winner, soft_targets: Default::default() }
}
