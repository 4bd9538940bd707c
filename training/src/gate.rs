//! A node-limited SPRT over all leagues: new weights or parameters against the old.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use guzhi::{
    eval::Weights,
    game::{Colour, Position, Rule},
    random::{Random, mix},
};
use guzhi_tools::{
    elo::{Pairs, Sprt},
    progress,
};

use crate::{
    files, openings,
    player::{self, Networks, Player},
    tune,
};

#[derive(Parser)]
pub struct Args {
    /// The new weights [default: embedded]
    #[arg(long)]
    weights: Option<PathBuf>,
    /// The old weights [default: embedded]
    #[arg(long)]
    old_weights: Option<PathBuf>,
    /// The new search parameters [default: built in]
    #[arg(long)]
    params: Option<PathBuf>,
    /// The nodes of each move
    #[arg(long, default_value_t = 4000)]
    nodes: u64,
    /// Play one rule only
    #[arg(long)]
    rule: Option<Rule>,
    #[arg(long, default_value = "0,20", value_name = "LOW,HIGH", allow_hyphen_values = true)]
    sprt: Sprt,
    /// Give up after this many pairs of games
    #[arg(long, default_value_t = 3000)]
    pairs: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(args: &Args) -> Result<()> {
    let load = |path: &Option<PathBuf>| {
        Ok::<_, anyhow::Error>(Networks::new(Weights::new(&files::weights(path.as_deref())?)?))
    };
    let new = (load(&args.weights)?, tune::read(args.params.as_deref())?);
    let old = (load(&args.old_weights)?, tune::read(None)?);
    let (mut pairs, bar) = (Pairs::default(), progress::bar(args.pairs, 0));
    while u64::from(pairs.count()) < args.pairs && args.sprt.verdict(pairs).is_none() {
        // The complement keeps these openings apart from those of self-play.
        let mut random = Random::new(!mix(args.seed) ^ u64::from(pairs.count()));
        let league = openings::league(pairs.count().into());
        let rule = args.rule.unwrap_or(league.rule());
        let opening = openings::balanced(&Position::new(league.size(), rule), old.0.of(rule), 4000, 60, &mut random);
        let half_points = Colour::BOTH.map(|ours| {
            let sides = Colour::BOTH.map(|colour| if colour == ours { &new } else { &old });
            let players = sides.map(|(networks, params)| Player::new(networks.of(rule), params, args.nodes));
            player::play(&opening, players, 0.0, &mut random).1.map_or(1, |winner| 2 * usize::from(winner == ours))
        });
        pairs.add(half_points.iter().sum());
        bar.set_message(pairs.to_string());
        bar.inc(1);
    }
    bar.finish_and_clear();
    println!("{pairs} at {} nodes; {}", args.nodes, args.sprt.describe(pairs));
    ensure!(args.sprt.verdict(pairs) == Some(true), "the gate was not passed");
    Ok(())
}
