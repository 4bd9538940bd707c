//! `guzhi match` and `guzhi merge`.

mod args;
mod brain;
mod dialogue;
mod entrant;
mod evidence;
mod folder;
mod forfeits;
mod game;
mod league;
mod lines;
mod negotiation;
mod pace;
mod pin;
mod played;
mod player;
mod process;
mod results;
mod runner;
mod schedule;
mod standings;
mod summary;
mod terms;

use std::path::Path;

use anyhow::{Result, bail, ensure};
use guzhi_support::{ratings::Anchor, terminal};

pub use self::args::{Args, MergeArgs};
use self::{
    args::Output, folder::Folder, forfeits::Announcer, results::Results, runner::Runner, summary::Summary, terms::Terms,
};
use crate::interrupt;

pub fn run(args: &Args) -> Result<()> {
    let terms = Terms::new(args)?;
    let anchor = args.output.anchor(&terms)?;
    let runner = Runner::new(args, Results::open(terms, args.results.as_deref())?)?;
    interrupt::catch()?;
    let (results, worked) = runner.run();
    if worked.is_ok() || !results.games.is_empty() {
        args.output.print(&results, anchor)?;
    }
    worked?;
    ensure!(!interrupt::has_come(), "the match was interrupted");
    Ok(())
}

pub fn merge(args: &MergeArgs) -> Result<()> {
    let parts = args.files.iter().map(|path| Ok((Results::read(path)?, path.as_path())));
    let parts: Vec<(Results, &Path)> = parts.collect::<Result<_>>()?;
    for (index, (part, path)) in parts.iter().enumerate() {
        parts[..index]
            .iter()
            .try_for_each(|(earlier, earlier_path)| check_agreement((earlier, earlier_path), (part, path)))?;
    }
    let terms = parts[0].0.terms.clone();
    let anchor = args.output.anchor(&terms)?;
    let mut whole = Results::open(terms, args.results.as_deref())?;
    if let Some(target) = &args.results {
        parts.iter().try_for_each(|(part, path)| check_agreement((&whole, target), (part, path)))?;
    }
    parts.into_iter().flat_map(|(part, _)| part.games.into_values()).try_for_each(|played| whole.add(played))?;
    if let Some(path) = &args.output.save {
        Folder::open(path, &folder::RECORDS, |_| false)?.save(whole.games.values(), &whole.terms)?;
    }
    let mut announcer = Announcer::default();
    whole.games.values().for_each(|played| announcer.announce(played));
    args.output.print(&whole, anchor)
}

fn check_agreement((one, one_path): (&Results, &Path), (other, other_path): (&Results, &Path)) -> Result<()> {
    let both = format!("{} and {}", one_path.display(), other_path.display());
    if let Some(differences) = one.terms.differences(&other.terms) {
        bail!("{both} are of different matches ({differences})");
    }
    if let Some(played) = other.games.values().find(|played| one.contradicts(played)) {
        bail!("{both} conflict: game {} was played twice, and went differently; leave one out", played.number);
    }
    Ok(())
}

impl Output {
    fn anchor(&self, terms: &Terms) -> Result<Option<Anchor>> {
        self.pin.as_ref().map(|pin| pin.anchor(&terms.brains)).transpose()
    }

    fn print(&self, results: &Results, anchor: Option<Anchor>) -> Result<()> {
        let summary = Summary::new(results, self.sprt, anchor);
        terminal::print(&if self.json { terminal::json(&summary)? } else { summary.text() })
    }
}
