//! Finds the scale that turns a search's score into a true win rate, on new games.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use guzhi::{
    engine::WIN_RATE_SCALE,
    nnue::Weights,
    random::{Random, mix},
    search::{Params, score},
};
use guzhi_support::progress;

use crate::{
    files,
    leagues::Leagues,
    openings,
    player::{Networks, Player},
    playout::{self, Playout},
    time_control::TimeControl,
};

#[derive(Parser)]
pub struct Args {
    #[arg(long, default_value_t = 1000)]
    games: u64,
    /// The nodes of each move
    #[arg(long, default_value_t = 4000)]
    nodes: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// A weights file instead of the embedded one
    #[arg(long)]
    weights: Option<PathBuf>,
}

/// A score, and the result from 0 to 1 that its side went on to get.
type Sample = (i32, f64);

pub fn run(args: &Args) -> Result<()> {
    let file = files::weights(args.weights.as_deref())?;
    let (networks, bar) = (Networks::new(Weights::new(&file)?), progress::bar(args.games, 0));
    let mut samples = Vec::new();
    for number in 0..args.games {
        // Mixing twice keeps these games apart from those of self-play and the gate.
        let mut random = Random::new(mix(mix(args.seed)) ^ number);
        let empty = Leagues::ALL.empty(number);
        let network = networks.of(empty.rule());
        let opening = openings::balanced(&empty, network, 2000, 250, &mut random);
        let players = [(); 2].map(|()| Player::new(network, &Params::TUNED, TimeControl::Nodes(args.nodes)));
        let (steps, winner) = playout::play(&opening, players, Playout::default(), &mut random);
        let movers = [opening.to_move(), !opening.to_move()].into_iter().cycle();
        // A forced block has the score 0, and a proof needs no scale.
        let estimates = steps.iter().zip(movers).filter(|(step, _)| step.score != 0 && !score::is_decisive(step.score));
        samples.extend(estimates.map(|(step, us)| (step.score, winner.map_or(0.5, |won| f64::from(won == us)))));
        bar.inc(1);
    }
    bar.finish_and_clear();
    ensure!(!samples.is_empty(), "no position was searched");
    println!("{} games, {} scores", args.games, samples.len());
    for (name, scale) in [("present", WIN_RATE_SCALE), ("best", best_scale(&samples))] {
        println!("{name} scale {scale}: win rates off by {:.1} points", 100.0 * calibration_error(&samples, scale));
    }
    Ok(())
}

fn rate(score: i32, scale: i32) -> f64 {
    1.0 / (1.0 + (-f64::from(score) / f64::from(scale)).exp())
}

/// The maximum-likelihood scale.
fn best_scale(samples: &[Sample]) -> i32 {
    let log_loss = |scale| -> f64 {
        let of_one =
            |&(score, result): &Sample| -result * rate(score, scale).ln() - (1.0 - result) * rate(-score, scale).ln();
        samples.iter().map(of_one).sum()
    };
    let scales = (100..=600).step_by(5).map(|scale| (log_loss(scale), scale));
    scales.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(WIN_RATE_SCALE, |(_, scale)| scale)
}

/// The expected calibration error: the mean distance from win rates to results, in ten bins.
fn calibration_error(samples: &[Sample], scale: i32) -> f64 {
    let mut excess = [0.0; 10];
    for &(score, result) in samples {
        let rate = rate(score, scale);
        excess[((10.0 * rate) as usize).min(9)] += rate - result;
    }
    excess.iter().map(|sum: &f64| sum.abs()).sum::<f64>() / samples.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_behind_the_results_is_found() {
        let samples: Vec<Sample> = (-900..900).map(|score| (score, rate(score, 330))).collect();
        assert_eq!(best_scale(&samples), 330);
        assert!(calibration_error(&samples, 330) < 1e-9 && calibration_error(&samples, 200) > 0.05);
    }
}
