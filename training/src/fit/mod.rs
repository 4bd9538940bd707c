//! Fits the network to self-play games: the value to scores and results, the policy to moves.

mod cells;
mod checkpoint;
mod course;
mod finalists;
mod hot;
mod learner;
mod maths;
mod model;
mod pass;
mod report;
mod sample;
mod soap;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use guzhi::{
    game::Rule,
    nnue::{Side, Weights},
    random::Random,
};
use guzhi_support::terminal;

pub use self::{
    checkpoint::Checkpoint,
    course::{Course, Recipe, share},
    learner::Learner,
};
use crate::{archive::Archive, files};

#[derive(Parser)]
pub struct Args {
    /// Self-play files
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The weights file to write, after each epoch
    #[arg(long)]
    out: PathBuf,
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
    #[command(flatten)]
    recipe: Recipe,
}

pub fn run(args: &Args) -> Result<()> {
    files::ensure_room_for_weights(&args.out)?;
    let start = files::weights(if args.resume > 0 { Some(&args.out) } else { args.from.as_deref() })?;
    let mut archive = Archive::default();
    for path in &args.games {
        let is_unfinished = archive.scan(path)?;
        ensure!(archive.has_header(path), "{}: it has no header line that ends in LF or CRLF", path.display());
        if is_unfinished {
            eprintln!("note: {}: the last line has no line end, so it is left out as unfinished", path.display());
        }
    }
    let course = Course::new(&archive, archive.places(), &args.recipe)?;
    if let Some(rule) = args.rule {
        ensure!(
            course.games.iter().any(|place| Side::both(place.rule) == Side::both(rule)),
            "there is no game of {rule} to learn from"
        );
    }
    let (games, moves) = (course.games.len(), course.games.iter().map(|place| u64::from(place.steps)).sum::<u64>());
    terminal::print(&format!("{games} games, {moves} moves; {} positions held out", course.held_out_positions()?))?;
    terminal::print(&format!("start: {}", course.examine(Weights::new(&start)?)?))?;

    let mut learner = Learner::new(Weights::new(&start)?);
    for epoch in args.resume..args.epochs {
        let part = epoch as f32 / args.epochs as f32..(epoch + 1) as f32 / args.epochs as f32;
        let mut random = Random::new(args.recipe.seed << 16 | epoch as u64);
        course.teach(&mut learner, course.games.len() as u64, part, &mut random)?;
        let mut file = learner.export();
        if let Some(rule) = args.rule {
            file = grafted(Weights::new(&start)?, Weights::new(&file)?, rule);
        }
        files::replace(&args.out, &file)?;
        terminal::print(&format!("epoch {}: {}", epoch + 1, course.examine(Weights::new(&file)?)?))?;
    }
    Ok(())
}

/// The file of the `old` weights, with the `new` ones for one rule.
fn grafted(old: Weights, new: Weights, rule: Rule) -> Vec<u8> {
    Weights::file(|side| if Side::both(rule).contains(&side) { new.side(side) } else { old.side(side) })
}
