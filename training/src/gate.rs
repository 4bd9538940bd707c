//! The promotion match: new weights or parameters against the old, over all leagues, as a sequential test (SPRT).

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use guzhi::{
    game::{Colour, Position, Symmetry},
    nnue::Weights,
    random::{Random, mix},
    search::Params,
};
use guzhi_support::{
    elo::{Pairs, Sprt},
    progress,
};

use crate::{
    files,
    leagues::Leagues,
    params_file,
    player::{Networks, Player},
    playout,
    settings::GameSettings,
    time_control::{TimeControl, TimeControlArgs},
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
    /// The old search parameters [default: built in]
    #[arg(long)]
    old_params: Option<PathBuf>,
    #[command(flatten)]
    limit: TimeControlArgs,
    #[command(flatten)]
    leagues: Leagues,
    /// The share of openings that are random and clearly favour one colour, in place of those from Guzhi's list
    #[arg(long, default_value_t = 0.0, value_name = "SHARE", value_parser = crate::fit::share)]
    lopsided: f32,
    /// Adjudicate a game once both sides agree that one is far ahead, which saves time
    #[arg(long)]
    resign: bool,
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
    let gate = Gate {
        new: (&load(&args.weights)?, &params_file::read(args.params.as_deref())?),
        old: (&load(&args.old_weights)?, &params_file::read(args.old_params.as_deref())?),
        time_control: args.limit.time_control(),
        settings: GameSettings::gating(args.leagues, args.lopsided, args.resign),
        seed: args.seed,
    };
    let pairs = gate.play(args.sprt, args.pairs);
    println!("{pairs} at {}; {}", gate.time_control, args.sprt.describe(pairs));
    ensure!(args.sprt.verdict(pairs) == Some(true), "the gate was not passed");
    Ok(())
}

pub struct Gate<'a> {
    pub new: (&'a Networks, &'a Params),
    pub old: (&'a Networks, &'a Params),
    pub time_control: TimeControl,
    pub settings: GameSettings,
    pub seed: u64,
}

impl Gate<'_> {
    /// Plays until `sprt` is settled, or `most_pairs` are done.
    pub fn play(&self, sprt: Sprt, most_pairs: u64) -> Pairs {
        let (mut pairs, bar) = (Pairs::default(), progress::bar(most_pairs, 0));
        let mut listed = self.settings.leagues.listed_openings();
        Random::new(self.seed).shuffle(&mut listed);
        while u64::from(pairs.count()) < most_pairs && sprt.verdict(pairs).is_none() {
            pairs.add(self.half_points(&self.opening(&listed, pairs.count().into())));
            bar.set_message(pairs.to_string());
            bar.inc(1);
        }
        bar.finish_and_clear();
        pairs
    }

    /// Unless it is a lopsided one, one of those `listed`, and when they have run out a random one.
    fn opening(&self, listed: &[Position], pair: u64) -> Position {
        const JUDGING_NODES: u64 = 2000;
        // The complement keeps these openings apart from those of self-play.
        let mut random = Random::new(!mix(self.seed) ^ pair);
        let (empty, openings) = (self.settings.leagues.empty(pair), self.settings.openings);
        let network = self.old.0.of(empty.rule());
        (openings.lopsided_by_chance(&empty, network, &mut random))
            .or_else(|| self.listed_opening(listed, pair as usize))
            .unwrap_or_else(|| openings.even(&empty, network, JUDGING_NODES, &mut random))
    }

    /// The list is played in each symmetry in turn.
    fn listed_opening(&self, listed: &[Position], pair: usize) -> Option<Position> {
        const SYMMETRIES: usize = 8;
        let round = pair.checked_div(listed.len()).filter(|&round| round < SYMMETRIES)?;
        let opening = &listed[pair % listed.len()];
        Symmetry::of_board(opening.size()).nth((round + self.seed as u8 as usize) % SYMMETRIES)?.apply(opening).ok()
    }

    /// What the new side scores with both colours of one opening.
    fn half_points(&self, opening: &Position) -> usize {
        let (rule, playout, mut random) = (opening.rule(), self.settings.playout, Random::new(self.seed));
        let half_points = Colour::BOTH.map(|ours| {
            let sides = Colour::BOTH.map(|colour| if colour == ours { self.new } else { self.old });
            let players = sides.map(|(networks, params)| Player::new(networks.of(rule), params, self.time_control));
            playout::play(opening, players, playout, &mut random).1.map_or(1, |winner| 2 * usize::from(winner == ours))
        });
        half_points.iter().sum()
    }
}
