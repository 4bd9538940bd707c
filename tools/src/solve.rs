//! `guzhi solve`.

use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use guzhi::engine::Limits;
use guzhi_support::terminal;
use serde::Serialize;

use crate::{
    composition::Composition,
    solution::{KindName, Solution},
    subject::Choice,
};

#[derive(Parser)]
#[command(mut_arg("source", |source| source.required_unless_present_any(["black", "white"])))]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// The widest kind of win to look for
    #[arg(long, default_value = "vct", ignore_case = true)]
    kind: KindName,
    /// Give up after this long
    #[arg(long, default_value_t = 10_000, value_name = "MS")]
    time: u64,
    #[command(flatten)]
    composition: Composition,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Document {
    version: u32,
    #[serde(flatten)]
    solution: Solution,
}

pub fn run(args: &Args) -> Result<()> {
    let mut subject = args.choice.load()?;
    args.composition.apply(&mut subject)?;
    subject.ensure_unfinished()?;
    subject.record.notes.iter().for_each(|note| terminal::note(note));
    let solution = Solution::find(&subject.position, args.kind, &Limits::time(Duration::from_millis(args.time)));
    let sentence = solution.sentence();
    terminal::print(&if args.json { terminal::json(&Document { version: 1, solution })? } else { sentence })
}
