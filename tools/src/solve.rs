//! `guzhi solve`.

use std::time::Duration;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use guzhi::{engine::Engine, solve::Kind};
use guzhi_study::{ForcedWin, Question, Verdict};
use guzhi_support::terminal;
use serde::Serialize;

use crate::{composition::Composition, interrupt, solution::Solution, subject::Choice};

#[derive(Parser)]
#[command(mut_arg("source", |source| source.required_unless_present_any(["black", "white"])))]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// The widest kind of win to look for
    #[arg(long, default_value = "any", ignore_case = true)]
    kind: Widest,
    /// The solver gives up after this long, and the search after a tenth of it
    #[arg(long, default_value_t = 10_000, value_name = "MS")]
    time: u64,
    #[command(flatten)]
    composition: Composition,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Widest {
    /// Victory by continuous fours
    Vcf,
    /// Victory by continuous threats
    Vct,
    /// Also a win with quiet moves, if the search proves one
    Any,
}

#[derive(Serialize)]
struct Document {
    version: u32,
    unfinished: bool,
    #[serde(flatten)]
    solution: Solution,
}

pub fn run(args: &Args) -> Result<()> {
    let mut subject = args.choice.load()?;
    args.composition.apply(&mut subject)?;
    subject.ensure_unfinished()?;
    interrupt::catch()?;
    subject.record.notes.iter().for_each(|note| terminal::note(note));

    let question = &Question::solving(Duration::from_millis(args.time)).with_stop(interrupt::stop());
    let (position, engine) = (&subject.position, &mut Engine::new());
    let forced_win = match args.kind {
        Widest::Vcf => ForcedWin::of_kind(position, Kind::Vcf, engine, question)?,
        Widest::Vct => ForcedWin::of_kind(position, Kind::Vct, engine, question)?,
        Widest::Any => Verdict::new(position, engine, question, &mut |_| ())?.forced_win,
    };
    let (solution, unfinished) = (Solution::new(position, forced_win), interrupt::has_come());
    terminal::print(&if args.json {
        terminal::json(&Document { version: 1, unfinished, solution })?
    } else {
        solution.sentence() + if unfinished { " (unfinished)" } else { "" }
    })?;
    interrupt::ensure_none()
}
