//! `guzhi match` and `guzhi merge`.

mod args;
mod brain;
mod checksums;
mod dialogue;
mod entrant;
mod evidence;
mod folder;
mod forfeits;
mod game;
mod league;
mod lines;
mod merge;
mod negotiation;
mod numbering;
mod pace;
mod pin;
mod played;
mod player;
mod process;
mod results;
mod roster;
mod runner;
mod schedule;
mod standings;
mod summary;
mod terms;

use anyhow::{Result, ensure};
use guzhi_support::output::Outputs;

pub use self::{
    args::{Args, MergeArgs},
    merge::merge,
};
use self::{results::Results, runner::Runner, terms::Terms};
use crate::interrupt;

pub fn run(args: &Args) -> Result<()> {
    let terms = Terms::new(args)?;
    // A wrong --pin should not leave a results file behind.
    summary::anchor(&args.report, &terms)?;
    let results = match &args.results {
        Some(path) => {
            Outputs::new(&args.openings, false).reserve(path)?;
            Results::open(terms, path)?
        }
        None => Results::new(terms),
    };
    let runner = Runner::new(args, results)?;
    interrupt::catch()?;
    let (results, worked) = runner.run();
    if worked.is_ok() || !results.games.is_empty() {
        summary::print(&args.report, &results)?;
    }
    worked?;
    ensure!(!interrupt::has_come(), "the match was interrupted");
    Ok(())
}
