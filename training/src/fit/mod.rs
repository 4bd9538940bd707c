//! Fits the network to self-play games: the value to scores and results, the policy to moves.

mod learner;
mod model;
mod report;
mod sample;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use guzhi::{
    eval::{Side, Weights, window::ROWS},
    random::Random,
};
use guzhi_tools::progress;

use self::{
    learner::Learner,
    model::{Model, Pass},
    report::Report,
    sample::{Sample, Sampler},
};
use crate::{
    files,
    record::{self, Game},
};

const BATCH: usize = 1024;
/// The games whose positions are shuffled together.
const GAMES_IN_CHUNK: usize = 1500;
/// One game in this many is held out.
const HELD_OUT: u64 = 40;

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
    #[arg(long, default_value_t = 3)]
    epochs: usize,
    /// Resume after this many epochs, from the weights that --out holds
    #[arg(long, default_value_t = 0, value_name = "EPOCHS")]
    resume: usize,
    /// The highest learning rate. It falls to zero over the run
    #[arg(long, default_value_t = 0.002)]
    rate: f32,
    /// How much of a value target comes from later in the game, rather than from the search
    #[arg(long, default_value_t = 0.8)]
    lambda: f32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(args: &Args) -> Result<()> {
    let start = files::weights(if args.resume > 0 { Some(&args.out) } else { args.from.as_deref() })?;
    let mut games = Vec::new();
    for path in &args.games {
        games.extend(record::read(path)?);
    }
    let (held_out, games): (Vec<Game>, Vec<Game>) = games.into_iter().partition(|game| game.number % HELD_OUT == 0);
    ensure!(!games.is_empty() && !held_out.is_empty(), "too few games: one in {HELD_OUT} is held out");
    let sampler = Sampler::new(args.lambda);
    let held_out: Vec<Sample> = held_out.iter().flat_map(|game| sampler.samples(game, 0)).collect();
    let moves: usize = games.iter().map(|game| game.steps.len()).sum();
    println!("{} games, {moves} moves; {} positions held out", games.len(), held_out.len());
    println!("start: {}", Report::new(Weights::new(&start)?, &held_out));

    let mut trainer = Trainer::new(Weights::new(&start)?);
    let bar = progress::bar((args.epochs * games.len()) as u64, (args.resume * games.len()) as u64);
    for epoch in args.resume..args.epochs {
        let mut random = Random::new(args.seed << 16 | epoch as u64);
        let mut order: Vec<&Game> = games.iter().collect();
        random.shuffle(&mut order);
        for chunk in order.chunks(GAMES_IN_CHUNK) {
            let samples: Vec<Sample> = chunk.iter().flat_map(|game| sampler.samples(game, random.below(8))).collect();
            let left = 1.0 - bar.position() as f32 / (args.epochs * games.len()) as f32;
            trainer.train(&samples, args.rate * left, &mut random);
            bar.inc(chunk.len() as u64);
        }
        let file = trainer.learner.export();
        files::replace(&args.out, &file)?;
        let report = Report::new(Weights::new(&file)?, &held_out);
        bar.suspend(|| println!("epoch {}: {report}", epoch + 1));
    }
    bar.finish_and_clear();
    Ok(())
}

struct Trainer {
    learner: Learner,
    model: Model,
    gradients: Model,
    steps: usize,
}

impl Trainer {
    fn new(start: Weights) -> Self {
        Self { learner: Learner::new(start), model: Model::zeros(), gradients: Model::zeros(), steps: 0 }
    }

    /// One pass over `samples`, in batches that each have one side to move.
    fn train(&mut self, samples: &[Sample], rate: f32, random: &mut Random) {
        let mut shuffled: Vec<&Sample> = samples.iter().collect();
        random.shuffle(&mut shuffled);
        let by_side =
            Side::ALL.map(|side| shuffled.iter().copied().filter(|sample| sample.side == side).collect::<Vec<_>>());
        let mut batches: Vec<&[&Sample]> = by_side.iter().flat_map(|samples| samples.chunks(BATCH)).collect();
        random.shuffle(&mut batches);
        batches.into_iter().for_each(|batch| self.step(batch, rate));
    }

    fn step(&mut self, batch: &[&Sample], rate: f32) {
        // Adam's first steps are too long, until it has seen how large gradients are.
        const WARM_UP: f32 = 100.0;
        let mut used = vec![false; ROWS];
        batch
            .iter()
            .flat_map(|sample| &sample.cells)
            .for_each(|cell| cell.rows.iter().for_each(|&row| used[usize::from(row)] = true));
        let rows: Vec<usize> = (0..ROWS).filter(|&row| used[row]).collect();
        self.learner.compose(batch[0].side, &rows, &mut self.model);
        let (mut pass, mut scratch) = (Pass::new(), Vec::new());
        for sample in batch {
            pass.forward(&self.model, sample);
            pass.score(sample);
            pass.backward(&self.model.head, sample, &mut self.gradients, &mut scratch);
        }
        self.steps += 1;
        let rate = rate * (self.steps as f32 / WARM_UP).min(1.0);
        self.learner.learn(batch[0].side, &rows, &self.model, &mut self.gradients, rate);
    }
}
