//! The command line of `guzhi play`.

use std::path::PathBuf;

use clap::Parser;
use guzhi::{
    engine::Method,
    game::{Colour, OpeningRule},
};

use crate::subject::Choice;

#[derive(Parser)]
pub struct Args {
    #[command(flatten)]
    pub start: Choice,
    /// Start by pro, longpro, swap, swap2, rif, yamaguchi, soosorv8 or taraguchi10. The rule is then standard or
    /// renju, unless it is given
    #[arg(long, value_name = "NAME", conflicts_with = "source")]
    pub opening_rule: Option<OpeningRule>,
    /// Your colour; under an opening rule black opens [default: the side to move, or against a proof its loser]
    #[arg(long, alias = "color")]
    pub colour: Option<Colour>,
    /// 1 for a beginner, up to 10
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=10))]
    pub level: u8,
    /// full, or article for the classic two-ply method, which has no levels and shows its arithmetic
    #[arg(long, default_value = "full", value_name = "NAME")]
    pub engine: Method,
    /// The most time for a move of Guzhi's, and for a hint
    #[arg(long, default_value_t = 1000, value_name = "MS")]
    pub time: u64,
    /// Where the key `s` saves the game, as .sgf or .psq [default: a new guzhi-N.sgf]
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Let --save replace a file that exists
    #[arg(long, requires = "save")]
    pub force: bool,
    /// Makes Guzhi's choices repeat [default: new for each game]
    #[arg(long)]
    pub seed: Option<u64>,
}
