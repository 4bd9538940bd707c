//! `guzhi merge`.

use std::{cmp::Reverse, fs, iter, path::Path};

use anyhow::{Context, Result, anyhow, bail};
use guzhi_support::output::{Output, Outputs};

use super::{
    args::MergeArgs,
    folder::{self, Folder},
    forfeits::Announcer,
    played::Played,
    results::Results,
    roster, summary,
    terms::Terms,
};

struct Part<'a> {
    path: &'a Path,
    results: Results,
}

pub fn merge(args: &MergeArgs) -> Result<()> {
    let existing =
        args.results.as_deref().filter(|path| fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0));
    let fresh = args.results.as_deref().filter(|_| existing.is_none()).map(Output::create).transpose()?;
    // It is only added to, so it may be among the files too, as a glob has it the second time.
    existing.map(|path| Outputs::new(iter::empty::<&Path>(), false).reserve(path)).transpose()?;
    let paths = existing.into_iter().chain(args.files.iter().map(AsRef::as_ref));
    let parts: Vec<Part> = paths.map(|path| Ok(Part { path, results: Results::read(path)? })).collect::<Result<_>>()?;

    let mut terms = common_terms(&parts)?;
    if existing.is_some() {
        terms = roster::continued(&parts[0].results.terms, &terms)?;
    }
    summary::anchor(&args.report, &terms)?;
    let whole = pooled(&parts, terms)?;
    let records = args.report.save.as_ref().map(|path| Folder::open(path, &folder::RECORDS, |_| false)).transpose()?;
    if let Some(path) = existing {
        Results::open(whole.terms.clone(), path)?.add(whole.games.values().cloned())?;
    }
    let is_printed = fresh.as_ref().is_some_and(Output::is_stdout);
    fresh.map(|mut output| output.write(whole.text()?)).transpose()?;
    records.map(|folder| folder.save(whole.games.values(), &whole.terms)).transpose()?;
    let mut announcer = Announcer::default();
    whole.games.values().for_each(|played| announcer.announce(played));
    if is_printed { Ok(()) } else { summary::print(&args.report, &whole) }
}

/// Those of the first part with the most brains, and every checksum that any part knows.
fn common_terms(parts: &[Part]) -> Result<Terms> {
    let mut parts = Vec::from_iter(parts);
    parts.sort_by_key(|part| Reverse(part.results.terms.brains.len()));
    let mut terms = parts[0].results.terms.clone();
    for (count, part) in parts.iter().enumerate() {
        parts[..count].iter().try_for_each(|larger| check_same_match(larger, part))?;
        let brains = &part.results.terms.brains;
        for (brain, index) in brains.iter().zip(roster::indices(brains, &terms.brains)?) {
            terms.brains[index].checksums.extend(brain.checksums.clone());
        }
    }
    Ok(terms)
}

fn check_same_match(larger: &Part, smaller: &Part) -> Result<()> {
    let (ours, theirs) = (&larger.results.terms, &smaller.results.terms);
    let cause = ours.differences(theirs).map(|keys| anyhow!(keys));
    match cause.or_else(|| roster::indices(&theirs.brains, &ours.brains).err()) {
        Some(cause) => {
            bail!("{} and {} are of different matches ({cause})", larger.path.display(), smaller.path.display())
        }
        None => Ok(()),
    }
}

fn pooled(parts: &[Part], terms: Terms) -> Result<Results> {
    let mut whole = Results::new(terms);
    let renumbered: Vec<Vec<Played>> =
        parts.iter().map(|part| renumbered(part, &whole.terms)).collect::<Result<_>>()?;
    for (part, games) in parts.iter().zip(&renumbered) {
        if let Some((played, stored)) =
            games.iter().zip(part.results.games.keys()).find(|(played, _)| whole.contradicts(played))
        {
            let has_it = |games: &Vec<Played>| games.iter().any(|other| other.number == played.number);
            let earlier = &parts[renumbered.iter().position(has_it).unwrap_or_default()];
            let both = format!("{} and {}", earlier.path.display(), part.path.display());
            bail!("{both} conflict: game {stored} was played twice, and went differently; leave one out");
        }
        whole.add(games.iter().cloned())?;
    }
    Ok(whole)
}

/// Its games, numbered as under `terms`. That differs from its own numbering if it began with other brains.
fn renumbered(part: &Part, terms: &Terms) -> Result<Vec<Played>> {
    let (indices, own) = (roster::indices(&part.results.terms.brains, &terms.brains)?, part.results.terms.numbering());
    let renumber = |played: &Played| {
        let players = own.players(played.number).map(|brain| indices[brain]);
        let number = terms.numbering().number(players, own.round(played.number));
        let number =
            number.with_context(|| format!("{}: it has too many games to take another brain", part.path.display()))?;
        Ok(Played { number, ..played.clone() })
    };
    part.results.games.values().map(renumber).collect()
}
