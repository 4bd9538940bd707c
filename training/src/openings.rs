//! Random openings that a short search finds even.

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use guzhi::{
    eval::{Evaluator, Network, Simd, Weights},
    game::{Position, Rule, Size, write_pos},
    random::Random,
    search::Params,
    threats::Board,
};

use crate::{
    files,
    player::{Effort, Player},
};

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
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// A weights file instead of the embedded one
    #[arg(long)]
    weights: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let network = Network::new(Weights::new(&files::weights(args.weights.as_deref())?)?, args.rule);
    let mut random = Random::new(args.seed);
    for _ in 0..args.count {
        let empty = Position::new(args.size, args.rule);
        println!("{}", write_pos(balanced(&empty, &network, args.nodes, 80, &mut random).filled()));
    }
    Ok(())
}

/// The rules and sizes to train on, each as often as it appears here.
pub fn league(number: u64) -> Position {
    use Rule::{Caro8, Caro9, Freestyle, Renju, Standard};
    const LEAGUES: [(Rule, i64); 12] = [
        (Freestyle, 15),
        (Renju, 15),
        (Standard, 15),
        (Caro9, 15),
        (Freestyle, 20),
        (Renju, 15),
        (Caro8, 15),
        (Freestyle, 15),
        (Standard, 15),
        (Renju, 15),
        (Caro9, 15),
        (Freestyle, 20),
    ];
    let (rule, side) = LEAGUES[number as usize % LEAGUES.len()];
    Position::new(Size::square(side).expect("a supported side"), rule)
}

/// Some stones on `empty` whose score is within `tolerance` of even.
pub fn balanced(empty: &Position, network: &Network, nodes: u64, tolerance: i32, random: &mut Random) -> Position {
    let mut tolerance = tolerance;
    loop {
        let position = scattered(empty, random);
        let board = Board::new(&position);
        let quiet = !board.faces_five() && !board.is_threatened();
        if quiet
            && Evaluator::new(network, &board, Simd::fastest()).value(&board).abs() <= tolerance + 40
            && Player::new(network, &Params::TUNED, Effort::Nodes(nodes)).think(&board).score.abs() <= tolerance
        {
            return position;
        }
        // Poor weights may call nothing even, and the loop must still end.
        tolerance += 1;
    }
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
