//! Random openings: balanced ones, and lopsided ones that favour a colour.

use std::{collections::HashSet, ops::RangeInclusive, path::PathBuf};

use anyhow::{Result, ensure};
use clap::Parser;
use guzhi::{
    game::{Position, Rule, Size, write_pos},
    nnue::{Evaluator, Network, Simd, Weights},
    random::Random,
    search::Params,
    threats::Board,
};
use guzhi_support::terminal;

use crate::{files, player::Player, time_control::TimeControl};

/// Win rates from about 68% to 98%.
const LOPSIDED_LEADS: RangeInclusive<i32> = 150..=800;

#[derive(Parser)]
pub struct Args {
    #[arg(long, default_value = "freestyle")]
    rule: Rule,
    #[arg(long, default_value = "15")]
    size: Size,
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// The nodes of the search that judges each opening
    #[arg(long, default_value_t = 20_000)]
    nodes: u64,
    /// The least score, for either colour, that this search may give
    #[arg(long, default_value_t = 0, value_name = "SCORE", value_parser = clap::value_parser!(i32).range(0..=1000))]
    least: i32,
    /// The most
    #[arg(long, default_value_t = 80, value_name = "SCORE", value_parser = clap::value_parser!(i32).range(0..=1000))]
    most: i32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// A weights file instead of the embedded one
    #[arg(long)]
    weights: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(args.least <= args.most, "--least is above --most");
    let network = Network::new(Weights::new(&files::weights(args.weights.as_deref())?)?, args.rule);
    let mut random = Random::new(args.seed);
    let (empty, mut printed) = (Position::new(args.size, args.rule), HashSet::new());
    while (printed.len() as u64) < args.count {
        let opening = judged(&empty, &network, args.nodes, args.least..=args.most, &mut random);
        if printed.insert(opening.canonical_key()) {
            terminal::print(&write_pos(opening.filled()))?;
        }
    }
    Ok(())
}

/// Some stones on `empty` whose score, for either colour, is among `leads`. Shorter searches sift them first.
fn judged(
    empty: &Position,
    network: &Network,
    nodes: u64,
    leads: RangeInclusive<i32>,
    random: &mut Random,
) -> Position {
    /// The part of the nodes that each search has, and how far its score may miss.
    const STAGES: [(u64, i32); 3] = [(100, 40), (10, 15), (1, 0)];
    const STATIC_MARGIN: i32 = 60;
    /// Poor weights may give no such score, and the loop must still end.
    const TRIES_PER_POINT: i32 = 200;
    let try_one = |tries: i32| {
        let position = scattered(empty, random);
        let board = Board::new(&position);
        let is_near =
            |lead: i32, margin| (leads.start() - lead).max(lead - leads.end()) <= margin + tries / TRIES_PER_POINT;
        let lead =
            |nodes: u64| Player::new(network, &Params::TUNED, TimeControl::Nodes(nodes)).think(&board).score.abs();
        let passes = static_lead(&board, network).is_some_and(|lead| is_near(lead, STATIC_MARGIN))
            && STAGES.into_iter().all(|(part, margin)| is_near(lead(nodes.div_ceil(part)), margin));
        passes.then_some(position)
    };
    (0..).find_map(try_one).expect("the range has no end")
}

/// The openings of a series of games.
#[derive(Clone, Copy)]
pub struct OpeningMix {
    /// The share that clearly favours one colour.
    pub lopsided: f32,
    /// The score of any other is within one of these of even.
    pub tolerances: &'static [i32],
}

impl OpeningMix {
    /// One opening on `empty`. A search of so many `nodes` judges an even one.
    pub fn draw(self, empty: &Position, network: &Network, nodes: u64, random: &mut Random) -> Position {
        let lopsided = self.lopsided_by_chance(empty, network, random);
        lopsided.unwrap_or_else(|| self.even(empty, network, nodes, random))
    }

    pub fn lopsided_by_chance(self, empty: &Position, network: &Network, random: &mut Random) -> Option<Position> {
        (random.unit() < self.lopsided).then(|| lopsided(empty, network, random))
    }

    pub fn even(self, empty: &Position, network: &Network, nodes: u64, random: &mut Random) -> Position {
        balanced(empty, network, nodes, random.pick(self.tolerances), random)
    }
}

/// Some stones on `empty` whose score is within `tolerance` of even.
pub fn balanced(empty: &Position, network: &Network, nodes: u64, mut tolerance: i32, random: &mut Random) -> Position {
    /// A position whose static evaluation misses by more than this is not worth a search.
    const STATIC_MARGIN: i32 = 40;
    loop {
        let position = scattered(empty, random);
        let board = Board::new(&position);
        if static_lead(&board, network).is_some_and(|lead| lead <= tolerance + STATIC_MARGIN)
            && Player::new(network, &Params::TUNED, TimeControl::Nodes(nodes)).think(&board).score.abs() <= tolerance
        {
            return position;
        }
        // Poor weights may call nothing even, and the loop must still end.
        tolerance += 1;
    }
}

/// Some stones on `empty` that clearly favour one colour, but have not decided the game.
fn lopsided(empty: &Position, network: &Network, random: &mut Random) -> Position {
    let (mut least, mut most) = LOPSIDED_LEADS.into_inner();
    loop {
        let position = scattered(empty, random);
        if static_lead(&Board::new(&position), network).is_some_and(|lead| (least..=most).contains(&lead)) {
            return position;
        }
        // As above, for weights that know no such lead.
        (least, most) = (least - 1, most + 1);
    }
}

/// How far from even the network finds a position in which the mover is under no threat.
fn static_lead(board: &Board, network: &Network) -> Option<i32> {
    let is_quiet = !board.faces_five() && !board.is_threatened();
    is_quiet.then(|| Evaluator::new(network, board, Simd::fastest()).value(board).abs())
}

/// A loose cluster anywhere on the board, since tournament openings often touch the edge.
fn scattered(empty: &Position, random: &mut Random) -> Position {
    let size = empty.size();
    let mut position = empty.clone();
    let anchor = random.pick(&size.cells().collect::<Vec<_>>());
    let anchor = if random.below(4) == 0 { size.centre() } else { anchor };
    let (radius, most) = (random.between(2, 5), random.pick(&[6, 8, 12]));
    for _ in 0..random.between(2, most) {
        let mut offset = || (random.between(-radius, radius) + random.between(-radius, radius)) * 2 / 3;
        let mut near = (0..20).filter_map(|_| size.step(anchor, (offset(), offset()), 1));
        let us = position.to_move();
        if let Some(cell) = near.find(|&cell| position.is_legal(cell, us) && !position.makes_five(cell, us)) {
            position.play(cell).expect("the cell is legal");
        }
    }
    position
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::leagues::Leagues;

    #[test]
    fn lopsided_openings_favour_either_colour_in_every_league() {
        let (mut random, mut mover_leads) = (Random::new(1), 0);
        for empty in (0..24).map(|number| Leagues::ALL.empty(number)) {
            let network = Network::embedded(empty.rule());
            let board = Board::new(&lopsided(&empty, &network, &mut random));
            let value = Evaluator::new(&network, &board, Simd::fastest()).value(&board);
            assert!((100..=850).contains(&value.abs()) && !board.is_threatened(), "{value}");
            mover_leads += usize::from(value > 0);
        }
        assert!((1..24).contains(&mover_leads), "{mover_leads}");
    }
}
