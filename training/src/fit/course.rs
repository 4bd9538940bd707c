//! Streams games from disk through the learner.

use std::ops::Range;

use anyhow::{Result, ensure};
use clap::Args;
use guzhi::{
    nnue::{Side, Simd, Weights, window::ROWS},
    random::{Random, mix},
};
use guzhi_support::progress;

use super::{
    learner::Learner,
    model::Model,
    pass::Pass,
    report::Report,
    sample::{Sample, Sampler, Scales},
};
use crate::archive::{Archive, HELD_OUT, Place};

const BATCH: usize = 2048;
/// A visit to a game takes one position in this many, so that a batch holds many games. It is odd for both colours' sake.
const STRIDE: usize = 5;
const MOST_GAMES_EXAMINED: usize = 2000;

#[derive(Args)]
pub struct Recipe {
    /// The highest learning rate. It falls to zero over a fit
    #[arg(long, default_value_t = 0.002, value_parser = share)]
    pub rate: f32,
    /// How much of a value target comes from later in the game, rather than from the search
    #[arg(long, default_value_t = 0.8, value_parser = share)]
    pub lambda: f32,
    /// The weight of the policy's loss beside the value's. The uncertainty's is half of it. Ripe weights do better with less
    #[arg(long, default_value_t = 0.3, value_name = "SHARE", value_parser = share)]
    pub policy_share: f32,
    /// Multiplies the network's policy before it is compared with the moves. Below 1, it is learned sharper
    #[arg(long, default_value_t = 1.0, value_name = "SCALE", value_parser = scale)]
    pub policy_scale: f32,
    /// Multiplies the swings in the games before they are learned
    #[arg(long, default_value_t = 1.0, value_name = "SCALE", value_parser = scale)]
    pub swing_scale: f32,
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

pub fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("it must be a number from 0 to 1")
}

fn scale(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|scale| (0.25..=4.0).contains(scale)).ok_or("it must be a number from 0.25 to 4")
}

pub struct Course<'a> {
    archive: &'a Archive,
    pub games: Vec<Place>,
    held_out: Vec<Place>,
    sampler: Sampler,
    rate: f32,
    policy_share: f32,
}

impl<'a> Course<'a> {
    pub fn new(archive: &'a Archive, places: &[Place], recipe: &Recipe) -> Result<Self> {
        let (held_out, games): (Vec<Place>, Vec<Place>) = places.iter().partition(|place| place.is_held_out);
        ensure!(!games.is_empty() && !held_out.is_empty(), "too few games: one in {HELD_OUT} is held out");
        let sampler =
            Sampler::new(recipe.lambda, Scales { policy: recipe.policy_scale, uncertainty: recipe.swing_scale });
        Ok(Self { archive, games, held_out, sampler, rate: recipe.rate, policy_share: recipe.policy_share })
    }

    /// Teaches as many positions as `games` games have. `part` is the stretch of a whole fit that this is, from 0 to 1.
    pub fn teach(&self, learner: &mut Learner, games: u64, part: Range<f32>, random: &mut Random) -> Result<()> {
        let (visits, salt) = (games as usize * STRIDE, random.bits());
        let (bar, mut trainer) = (progress::bar(games, 0), Trainer::new(learner, self.policy_share));
        let rate =
            |visit: usize| self.rate * (1.0 - part.start - (part.end - part.start) * visit as f32 / visits as f32);
        let (mut order, mut batches) = (Vec::from_iter(0..self.games.len()), Side::ALL.map(|_| Vec::new()));
        for visit in 0..visits {
            let (round, turn) = (visit / order.len(), visit % order.len());
            if turn == 0 {
                random.shuffle(&mut order);
            }
            let phase = (mix(salt ^ order[turn] as u64) as usize % STRIDE + round) % STRIDE;
            let game = self.archive.game(self.games[order[turn]])?;
            for sample in self.sampler.samples(&game, random.below(8), |step| step % STRIDE == phase) {
                let batch = &mut batches[sample.side as usize];
                batch.push(sample);
                if batch.len() == BATCH {
                    trainer.step(batch, rate(visit));
                    batch.clear();
                    bar.set_position((visit / STRIDE) as u64);
                }
            }
        }
        batches.iter().filter(|batch| !batch.is_empty()).for_each(|batch| trainer.step(batch, rate(visits - 1)));
        bar.finish_and_clear();
        Ok(())
    }

    pub fn held_out_positions(&self) -> Result<usize> {
        let positions = |&place: &Place| Ok(self.sampler.samples(&self.archive.game(place)?, 0, |_| true).len());
        self.held_out.iter().map(positions).sum()
    }

    /// Measures `weights` on the latest games that were held out.
    pub fn examine(&self, weights: Weights) -> Result<Report> {
        let mut samples = Vec::new();
        for &place in self.held_out.iter().rev().take(MOST_GAMES_EXAMINED) {
            samples.extend(self.sampler.samples(&self.archive.game(place)?, 0, |_| true));
        }
        Ok(Report::new(weights, &samples))
    }
}

pub struct Trainer<'a> {
    learner: &'a mut Learner,
    model: Model,
    gradients: Model,
    policy_share: f32,
}

impl<'a> Trainer<'a> {
    pub fn new(learner: &'a mut Learner, policy_share: f32) -> Self {
        Self { learner, model: Model::zeros(), gradients: Model::zeros(), policy_share }
    }

    /// Learns from samples that all have the same side to move.
    pub fn step(&mut self, batch: &[Sample], rate: f32) {
        let mut used = vec![false; ROWS];
        for cell in batch.iter().flat_map(|sample| &sample.cells) {
            cell.rows.iter().for_each(|&row| used[usize::from(row)] = true);
        }
        let rows: Vec<usize> = (0..ROWS).filter(|&row| used[row]).collect();
        let (Self { learner, model, gradients, policy_share }, side, mut pass) = (self, batch[0].side, Pass::new());
        Simd::fastest().run(
            #[inline(always)]
            || {
                learner.compose(side, &rows, model);
                for sample in batch {
                    pass.forward(model, sample);
                    pass.score(sample);
                    pass.backward(model, sample, *policy_share, gradients);
                }
                learner.learn(side, &rows, model, gradients, rate);
            },
        );
    }
}
