//! The command lines of `guzhi match` and `guzhi merge`.

use std::{num::NonZero, path::PathBuf};

use clap::Parser;
use guzhi::game::{OpeningRule, Rule, Size};
use guzhi_support::{elo::Sprt, shard::Shard};

use super::{
    entrant::Entrant,
    league::League,
    pace::{ClockFactor, Pace},
    pin::Pin,
};

#[derive(Parser)]
#[command(after_help = "\
A brain is a program, then any of these, with commas between: name=TEXT, arg=ARGUMENT, dir=FOLDER (where it runs),
info.KEY=VALUE, rest=MS (the least time from its reply to the next request), swap2board=xyf (stones as x,y,f, for
Rapfi), unchecked=FILE (a file of its own that may change), and its own turn, match, increment, nodes or depth.

Example: guzhi match ./pbrain-guzhi ./pbrain-guzhi,name=weak,info.level=5 --turn 100 --games 20")]
pub struct Args {
    /// Each plays all others
    #[arg(required = true, num_args = 2.., value_name = "BRAIN")]
    pub entrants: Vec<Entrant>,
    /// Play only the first brain against each of the rest
    #[arg(long)]
    pub gauntlet: bool,
    /// Take the size, rule, clocks, memory limit and draw rule of a Gomocup league, unless they are given
    #[arg(long, ignore_case = true)]
    pub league: Option<League>,
    /// freestyle, standard, renju, caro8 or caro9 [default: freestyle]
    #[arg(long)]
    pub rule: Option<Rule>,
    /// 15 or 20x15, say [default: 15]
    #[arg(long)]
    pub size: Option<Size>,
    /// Openings in pos or offset form, each played with both colours [default: Guzhi's own]
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// Let the brains open by pro, longpro, swap, swap2, rif, yamaguchi, soosorv8 or taraguchi10, each as the opener
    /// in turn. The rule is then standard or renju, unless it is given
    #[arg(long, value_name = "NAME", conflicts_with = "openings")]
    pub opening_rule: Option<OpeningRule>,
    /// The games between any two brains [default: two for each opening of a file, else 100]
    #[arg(long)]
    pub games: Option<NonZero<u32>>,
    #[command(flatten)]
    pub pace: Pace,
    /// Multiply every clock by this, such as 0.1 or 1/30
    #[arg(long, default_value = "1", value_name = "FACTOR")]
    pub clock_factor: ClockFactor,
    /// How far a move may pass its limit, and a game's moves the match clock
    #[arg(long, default_value_t = 1000, value_name = "MS")]
    pub tolerance: u64,
    /// How long to wait for a brain to start, or to move when it has no clock
    #[arg(long, default_value_t = 60_000, value_name = "MS")]
    pub timeout: u64,
    /// A brain that holds more memory loses; 0 is no limit [default: 350 is sent, but not enforced]
    #[arg(long, value_name = "MB")]
    pub memory: Option<u32>,
    /// Call a game drawn at this many stones
    #[arg(long, value_name = "STONES")]
    pub draw_after: Option<usize>,
    /// Games side by side
    #[arg(long, default_value = "1")]
    pub concurrency: NonZero<u16>,
    /// Append each result to this file, and resume from what it holds, also with more games or brains
    #[arg(long, value_name = "FILE")]
    pub results: Option<PathBuf>,
    /// Play only share I of N
    #[arg(long, default_value = "1/1", value_name = "I/N")]
    pub shard: Shard,
    /// Write each game's dialogue into this folder, with each brain's input as a file to pipe into it again
    #[arg(long, value_name = "FOLDER")]
    pub log: Option<PathBuf>,
    #[command(flatten)]
    pub report: Report,
}

#[derive(Parser)]
pub struct MergeArgs {
    /// Results files of one match. A game that is in several counts once
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    /// Add all their games to this results file
    #[arg(long, value_name = "FILE")]
    pub results: Option<PathBuf>,
    #[command(flatten)]
    pub report: Report,
}

#[derive(clap::Args)]
pub struct Report {
    /// Test whether the first brain gains LOW or HIGH Elo; a match of two stops once that is settled
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true)]
    pub sprt: Option<Sprt>,
    /// Give one brain a known rating, and rate the others from it [default: the mean is 0]
    #[arg(long, value_name = "NAME=ELO")]
    pub pin: Option<Pin>,
    /// Write each game into this folder, as .psq and as SGF
    #[arg(long, value_name = "FOLDER")]
    pub save: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}
