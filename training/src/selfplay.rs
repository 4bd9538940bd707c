//! Games of the engine against itself, each fixed by the seed and its number unless a clock times it.

use std::{
    collections::{BTreeSet, HashSet},
    path::PathBuf,
};

use anyhow::{Result, ensure};
use clap::Parser;
use guzhi::{
    game::Colour,
    nnue::Weights,
    random::{Random, mix},
    search::Params,
};
use guzhi_support::{journal::Journal, progress, shard::Shard};

use crate::{
    files,
    leagues::Leagues,
    player::{self, Networks, Player},
    record::{self, Game},
    settings::GameSettings,
    spsa::{Nudge, Tuner},
    time_control::{Limit, TimeControl},
};

#[derive(Parser)]
pub struct Args {
    /// The file of games to start or continue
    out: PathBuf,
    /// The games of all shards together
    #[arg(long)]
    games: u64,
    #[command(flatten)]
    limit: Limit,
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
    /// Tune the search parameters on these games too, and keep them in this file
    #[arg(long, value_name = "FILE")]
    tune: Option<PathBuf>,
    /// The share of its nudge that a parameter moves after each decided game. Lower it as the values settle
    #[arg(long, default_value_t = 0.005, requires = "tune", value_parser = crate::fit::share)]
    tune_rate: f32,
    /// Tune only these parameters, with nudges of these sizes [default: all, each by its own]
    #[arg(long, value_name = "NAME=SIZE,...", value_delimiter = ',', requires = "tune")]
    nudge: Vec<Nudge>,
}

pub fn run(args: &Args) -> Result<()> {
    let file = files::weights(args.weights.as_deref())?;
    let weights = Weights::new(&file)?;
    let time_control = args.limit.time_control();
    let header = record::header(args.seed, time_control, files::fingerprint(weights), args.leagues);
    let (mut journal, lines) = Journal::resume_if(&args.out, &header, |stored| check_header(stored, &header))?;
    let done: HashSet<u64> = lines.iter().filter_map(|line| line.split_whitespace().next()?.parse().ok()).collect();
    let mut tuner = args.tune.as_deref().map(|path| Tuner::resume(path, args.tune_rate, &args.nudge)).transpose()?;
    let settings =
        if tuner.is_some() { GameSettings::tuning(args.leagues) } else { GameSettings::training(args.leagues) };
    let networks = Networks::new(weights);
    let numbers = || (0..args.games).filter(|&number| args.shard.holds(number) && !done.contains(&number));
    let bar = progress::bar((done.len() + numbers().count()) as u64, done.len() as u64);
    for number in numbers() {
        // Tuning plays each opening twice, with the nudges changing sides, so that the opening's own lead cancels out.
        let (round, swapped) = if tuner.is_some() { (number / 2, number % 2 == 1) } else { (number, false) };
        let mut random = Random::new(mix(args.seed) ^ round);
        let params = tuner.as_mut().map_or([Params::TUNED, Params::TUNED], |tuner| tuner.propose(swapped, &mut random));
        let game = game(number, &networks, &params, time_control, settings, &mut random);
        journal.append(&game.to_string())?;
        if let Some((tuner, winner)) = tuner.as_mut().zip(game.winner) {
            tuner.learn(winner == Colour::Black)?;
        }
        bar.inc(1);
    }
    tuner.map_or(Ok(()), |mut tuner| tuner.save())
}

/// A file goes on only with the settings that it was started with.
fn check_header(stored: &str, wanted: &str) -> Result<()> {
    let [stored, wanted] = [stored, wanted].map(|header| Vec::from_iter(header.split_whitespace()));
    ensure!(stored.len() >= 4 && stored[..2] == wanted[..2], "it is not a file of self-play games; name a new file");
    let [stored, mut wanted] = [stored, wanted].map(BTreeSet::from_iter);
    // Older files do not name their weights.
    let names_weights = |setting: &&str| setting.starts_with("weights=");
    wanted.retain(|setting| !names_weights(setting) || stored.iter().any(names_weights));
    let only_in = |these: &BTreeSet<&str>, those: &BTreeSet<&str>| {
        let settings = Vec::from_iter(these.difference(those).copied());
        if settings.is_empty() { "the default".into() } else { settings.join(" ") }
    };
    let (old, new) = (only_in(&stored, &wanted), only_in(&wanted, &stored));
    ensure!(stored == wanted, "it was started with {old}, not {new}; name a new file");
    Ok(())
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
    const MOST_JUDGING_NODES: u64 = 1000;
    let empty = settings.leagues.empty(random.bits());
    let network = networks.of(empty.rule());
    let judging_nodes = (time_control.nodes_a_move() / 2).min(MOST_JUDGING_NODES);
    let opening = settings.openings.draw(&empty, network, judging_nodes, random);
    let players = params.each_ref().map(|params| Player::new(network, params, time_control));
    let (steps, winner) = player::play(&opening, players, settings.conduct, random);
    Game { number, opening, steps, winner }
}
