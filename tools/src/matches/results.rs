//! The results file: `guzhi-match 2` and the terms as JSON, then one JSON line for each game.
//!
//! Version 1 has no gauntlet, opening rule, memory limit, working directory, scores or diagnosis. Such a file keeps its first line
//! when it is resumed. Its terms rule out the one new ending, and its readers skip the new fields.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result, bail, ensure};
use guzhi_support::{journal::Journal, terminal};

use super::{evidence::Evidence, played::Played, terms::Terms};

const FORMAT: &str = "guzhi-match";
const VERSION: u32 = 2;

pub struct Results {
    pub terms: Terms,
    pub games: BTreeMap<usize, Played>,
    pub evidence: Evidence,
    journal: Option<Journal>,
}

impl Results {
    pub fn new(terms: Terms) -> Self {
        Self { evidence: Evidence::new(terms.pairing_count()), terms, games: BTreeMap::new(), journal: None }
    }

    /// Resumes from `path`, if given. Games that are added go there.
    pub fn open(terms: Terms, path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::new(terms)) };
        let header = format!("{FORMAT} {VERSION} {}", terminal::json(&terms)?);
        let (journal, lines) = Journal::resume_if(path, &header, |stored| {
            let Some(differences) = read_terms(stored)?.differences(&terms) else { return Ok(()) };
            bail!("it was started with other settings ({differences}); name a new file")
        })?;
        let results = Self::from_lines(terms, &lines).with_context(|| path.display().to_string())?;
        Ok(Self { journal: Some(journal), ..results })
    }

    pub fn read(path: &Path) -> Result<Self> {
        let (header, lines) = Journal::read(path)?;
        read_terms(&header)
            .and_then(|terms| Self::from_lines(terms, &lines))
            .with_context(|| path.display().to_string())
    }

    fn from_lines(terms: Terms, lines: &[String]) -> Result<Self> {
        let mut results = Self::new(terms);
        for (line, count) in lines.iter().zip(1..) {
            ensure!(!line.starts_with(FORMAT), "it is several files joined; give `merge` each one by itself");
            let played = serde_json::from_str(line).map_err(Into::into);
            played.and_then(|played| results.add(played)).with_context(|| format!("result {count}"))?;
        }
        Ok(results)
    }

    /// Whether this game is here under its number, but with other moves or another result.
    pub fn contradicts(&self, played: &Played) -> bool {
        self.games.get(&played.number).is_some_and(|known| !known.agrees_with(played))
    }

    /// A game that is here already counts once.
    pub fn add(&mut self, mut played: Played) -> Result<()> {
        ensure!(!self.contradicts(&played), "game {} is there twice, and the two differ", played.number);
        if self.games.contains_key(&played.number) {
            return Ok(());
        }
        let end = self.terms.position(&format!("{} {}", played.opening, played.moves))?;
        [played.black, played.white] = played.players(&self.terms).map(|brain| self.terms.brains[brain].name.clone());
        if let Some(journal) = &mut self.journal {
            journal.append(&terminal::json(&played)?)?;
        }
        self.evidence.add(&played, &end);
        self.games.insert(played.number, played);
        Ok(())
    }

    pub fn of_pairing(&self, pairing: usize) -> impl Iterator<Item = &Played> {
        self.games.values().filter(move |played| self.terms.pairing(played.number) == pairing)
    }

    /// The opening of the round, if it is listed or has been played. Another build would make up another one.
    pub fn opening(&self, round: usize) -> Option<String> {
        let (listed, games) = (&self.terms.openings, 2 * self.terms.pairing_count());
        match round.checked_rem(listed.len()) {
            Some(index) => Some(listed[index].clone()),
            None => self.games.range(round * games..(round + 1) * games).next().map(|(_, game)| game.opening.clone()),
        }
    }
}

fn read_terms(header: &str) -> Result<Terms> {
    let rest = header.strip_prefix(FORMAT).and_then(|rest| rest.trim_start().split_once(char::is_whitespace));
    let (version, terms) = rest.with_context(|| format!("it does not start with `{FORMAT}`, a version and terms"))?;
    let is_known = version.parse().is_ok_and(|version| (1..=VERSION).contains(&version));
    ensure!(is_known, "it is of version {version}, and this program reads versions 1 to {VERSION}");
    let terms: Terms = serde_json::from_str(terms).context("its first line")?;
    ensure!(terms.brains.len() >= 2, "its first line names fewer than two brains");
    terms.position("").context("its first line")?;
    Ok(terms)
}
