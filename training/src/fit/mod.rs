//! Fits the network to self-play games: the value to scores and results, the policy to moves.

mod follow;
mod recipe;
#[cfg(test)]
mod tests;
mod training_loop;
mod worker;

use std::{num::NonZeroUsize, path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use clap::Parser;
use guzhi::{
    game::Rule,
    nnue::{Side, Weights},
    random::Random,
};
use guzhi_support::{output::Outputs, terminal};

pub use self::{
    recipe::{Recipe, share},
    training_loop::{TrainingLoop, start_threads},
};
use crate::{data::archive::Archive, files, optim::Optimiser};

#[derive(Parser)]
pub struct Args {
    /// Self-play files
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The weights file to write, after each epoch
    #[arg(long)]
    out: PathBuf,
    /// Replace --out even if it is not a weights file
    #[arg(long)]
    force: bool,
    /// The weights to start from [default: embedded]
    #[arg(long)]
    from: Option<PathBuf>,
    /// Write new weights for this rule only. Those of the others stay as they start
    #[arg(long)]
    rule: Option<Rule>,
    #[arg(long, default_value_t = 3)]
    epochs: usize,
    /// Resume after this many epochs, from the weights that --out holds
    #[arg(long, default_value_t = 0, value_name = "EPOCHS")]
    resume: usize,
    /// Fit for so long in place of epochs, and take in the games that the files gain meanwhile
    #[arg(long, conflicts_with_all = ["epochs", "resume"])]
    seconds: Option<u32>,
    /// [default: one for each core]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    recipe: Recipe,
}

pub fn run(args: &Args) -> Result<()> {
    let inputs = args.games.iter().chain(args.from.iter().filter(|_| args.resume == 0));
    let mut out =
        Outputs::new(inputs, args.force).add_replacing(&args.out, |start| start.starts_with(Weights::MAGIC))?;
    ensure!(!out.is_stream(), "{}: the weights are written after each epoch, so name a file", args.out.display());
    let start = files::weights(if args.resume > 0 { Some(&args.out) } else { args.from.as_deref() })?;
    let start = Weights::new(&start)?;
    start_threads(args.threads)?;
    let mut archive = Archive::of_files(&args.games)?;
    let training = TrainingLoop::new(&archive, archive.places(), &args.recipe)?;
    if let Some(rule) = args.rule {
        let has_games = training.games.iter().any(|place| Side::both(place.rule) == Side::both(rule));
        ensure!(has_games, "there is no game of {rule} to learn from");
    }
    let (games, positions) = (training.games.len(), training.positions());
    terminal::print(&format!("{games} games, {positions} positions; {} games held out", training.held_out.len()))?;
    terminal::print(&format!("start: {}", training.examine(start)?))?;

    let mut optimiser = Optimiser::new(start);
    let mut save = |title: String, training: &TrainingLoop, optimiser: &Optimiser| {
        let mut file = optimiser.export()?;
        if let Some(rule) = args.rule {
            let new = Weights::new(&file)?;
            file =
                Weights::file(|side| if Side::both(rule).contains(&side) { new.side(side) } else { start.side(side) });
        }
        out.write(&file)?;
        terminal::print(&format!("{title}: {}", training.examine(Weights::new(&file)?)?))
    };
    if let Some(seconds) = args.seconds {
        let (time, mut learned) = (Duration::from_secs(seconds.into()), 0);
        return follow::follow((&mut archive, &args.recipe, &mut optimiser), time, |training, optimiser| {
            learned += training.positions();
            save(format!("{learned} positions"), training, optimiser)
        });
    }
    for epoch in args.resume..args.epochs {
        let part = epoch as f32 / args.epochs as f32..(epoch + 1) as f32 / args.epochs as f32;
        training.train(&mut optimiser, games as u64, part, &mut Random::new(args.recipe.seed << 16 | epoch as u64))?;
        save(format!("epoch {}", epoch + 1), &training, &optimiser)?;
    }
    Ok(())
}
