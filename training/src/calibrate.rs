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
use rayon::prelude::*;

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
    #[arg(long, default_value_t = 300)]
    games: u64,
    /// The nodes of each move. The default is about those of a review
    #[arg(long, default_value_t = 400_000)]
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
    let play = |number| {
        let samples = game(number, &networks, args);
        bar.inc(1);
        samples
    };
    let games: Vec<Vec<Sample>> = (0..args.games).into_par_iter().map(play).collect();
    bar.finish_and_clear();
    let samples = games.concat();
    ensure!(!samples.is_empty(), "no position was searched");
    let [least, best, most] = best_scales(&games);
    println!("{} games, {} scores; the scale is from {least} to {most} (95%)", args.games, samples.len());
    for (name, scale) in [("present", WIN_RATE_SCALE), ("best", best)] {
        println!("{name} scale {scale}: win rates off by {:.1} points", 100.0 * calibration_error(&samples, scale));
    }
    Ok(())
}

fn game(number: u64, networks: &Networks, args: &Args) -> Vec<Sample> {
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
    estimates.map(|(step, us)| (step.score, winner.map_or(0.5, |won| f64::from(won == us)))).collect()
}

fn rate(score: i32, scale: i32) -> f64 {
    1.0 / (1.0 + (-f64::from(score) / f64::from(scale)).exp())
}

fn log_loss(samples: &[Sample], scale: i32) -> f64 {
    let of_one =
        |&(score, result): &Sample| -result * rate(score, scale).ln() - (1.0 - result) * rate(-score, scale).ln();
    samples.iter().map(of_one).sum()
}

/// The maximum-likelihood scale, between the ends of its 95% interval. The scores of a game share one result, so the
/// bootstrap draws whole games.
fn best_scales(games: &[Vec<Sample>]) -> [i32; 3] {
    const DRAWS: usize = 400;
    let of_games = |scale| (scale, Vec::from_iter(games.iter().map(|game| log_loss(game, scale))));
    let losses = Vec::from_iter((100..=600).step_by(5).map(of_games));
    let best_for = |chosen: Vec<usize>| {
        let totals =
            losses.iter().map(|(scale, losses)| (chosen.iter().map(|&game| losses[game]).sum::<f64>(), *scale));
        totals.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(WIN_RATE_SCALE, |(_, scale)| scale)
    };
    let mut random = Random::new(1);
    let mut drawn = [(); DRAWS].map(|()| best_for(games.iter().map(|_| random.below(games.len())).collect()));
    drawn.sort_unstable();
    [drawn[DRAWS / 40], best_for((0..games.len()).collect()), drawn[DRAWS - 1 - DRAWS / 40]]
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
        assert_eq!(best_scales(std::slice::from_ref(&samples)), [330; 3]);
        assert!(calibration_error(&samples, 330) < 1e-9 && calibration_error(&samples, 200) > 0.05);
    }

    #[test]
    fn repeating_a_games_scores_does_not_narrow_the_interval() {
        // One loss in four, at a score that the scale 200 calls a win rate of 75%.
        let games = |length| Vec::from_iter((0..100).map(|game| vec![(220, f64::from(game % 4 > 0)); length]));
        let [least, best, most] = best_scales(&games(1));
        assert!((130..170).contains(&least) && best == 200 && (270..370).contains(&most), "{least} {best} {most}");
        assert_eq!(best_scales(&games(8)), [least, best, most]);
    }
}
