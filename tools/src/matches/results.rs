//! The results file: `guzhi-match 3` and the terms as JSON, then one JSON line for each game.
//!
//! The file only grows. When its terms gain a brain or a checksum, a line `guzhi-terms 3` gives them anew, and the last
//! such line holds for all games. It may also follow the first line of an older version.
//!
//! Version 2 has no checksums, added brains or `swap2board`. Version 1 also lacks the gauntlet, opening rule, memory
//! limit, working directory, scores and diagnosis.

use std::{collections::BTreeMap, iter, path::Path};

use anyhow::{Context, Result, ensure};
use guzhi_support::{journal::Journal, terminal};

use super::{evidence::Evidence, numbering::BLOCK_SIZE, played::Played, roster, terms::Terms};

const FORMAT: &str = "guzhi-match";
const NEW_TERMS: &str = "guzhi-terms";
const VERSION: u32 = 3;

pub struct Results {
    pub terms: Terms,
    pub games: BTreeMap<usize, Played>,
    pub evidence: Evidence,
    journal: Option<Journal>,
    /// Terms that the file lacks. They wait for a game, so that a brain that cannot even start is not written there.
    unwritten_terms: Option<String>,
}

impl Results {
    pub fn new(terms: Terms) -> Self {
        let evidence = Evidence::new(terms.numbering().pairing_count());
        Self { terms, games: BTreeMap::new(), evidence, journal: None, unwritten_terms: None }
    }

    /// Starts or resumes the file, whose brains must be among those of `terms`. Games that are added go there.
    pub fn open(terms: Terms, path: &Path) -> Result<Self> {
        let mut header = terms_line(FORMAT, &terms)?;
        let (journal, lines) = Journal::resume_if(path, &header.clone(), |stored| {
            header = stored.into();
            read_terms(FORMAT, stored).map(drop)
        })?;
        let resume = || -> Result<Self> {
            let stored = latest_terms(&header, &lines)?;
            let written = terms_line(NEW_TERMS, &stored)?;
            let mut results = Self::parse(&header, &lines)?.continued(&terms)?;
            if !results.games.is_empty() && stored.brains.iter().all(|brain| brain.checksums.is_empty()) {
                terminal::note(&format!(
                    "{} has no checksums yet, so its brains are taken to be unchanged",
                    path.display()
                ));
            }
            results.unwritten_terms = Some(terms_line(NEW_TERMS, &results.terms)?).filter(|line| *line != written);
            Ok(Self { journal: Some(journal), ..results })
        };
        resume().with_context(|| path.display().to_string())
    }

    pub fn read(path: &Path) -> Result<Self> {
        let (header, lines) = Journal::read(path)?;
        Self::parse(&header, &lines).with_context(|| path.display().to_string())
    }

    fn parse(header: &str, lines: &[String]) -> Result<Self> {
        let mut results = Self::new(latest_terms(header, lines)?);
        for (line, count) in lines.iter().filter(|line| !line.starts_with(NEW_TERMS)).zip(1..) {
            ensure!(!line.starts_with(FORMAT), "it is several files joined; give `merge` each one by itself");
            let played = serde_json::from_str(line).map_err(Into::into);
            played.and_then(|played| results.add([played])).with_context(|| format!("result {count}"))?;
        }
        // A brain that has not played yet may still be mended.
        for brain in 0..results.terms.brains.len() {
            if !results.games.values().any(|played| played.players(&results.terms).contains(&brain)) {
                results.terms.brains[brain].checksums.clear();
            }
        }
        Ok(results)
    }

    /// The same games under the same numbers, with the brains of `terms`, which may be more.
    fn continued(self, terms: &Terms) -> Result<Self> {
        let mut results = Self::new(roster::continued(&self.terms, terms)?);
        let gets_blocks = self.terms.added == 0 && results.terms.added > 0;
        ensure!(
            !gets_blocks || self.games.range(BLOCK_SIZE..).next().is_none(),
            "it has too many games to take another brain; name a new file"
        );
        results.add(self.games.into_values())?;
        Ok(results)
    }

    /// The whole file.
    pub fn text(&self) -> Result<String> {
        let lines = iter::once(terms_line(FORMAT, &self.terms)).chain(self.games.values().map(terminal::json));
        lines.map(|line| Ok(line? + "\n")).collect()
    }

    /// Whether this game is here under its number, but with other moves or another result.
    pub fn contradicts(&self, played: &Played) -> bool {
        self.games.get(&played.number).is_some_and(|known| !known.agrees_with(played))
    }

    /// Adds all of the games, or none. One that is here already counts once.
    pub fn add(&mut self, games: impl IntoIterator<Item = Played>) -> Result<()> {
        let (numbering, mut new) = (self.terms.numbering(), Vec::new());
        for mut played in games {
            ensure!(numbering.block_of(played.number).is_some(), "no two brains play game {}", played.number);
            ensure!(!self.contradicts(&played), "game {} is there twice, and the two differ", played.number);
            if !self.games.contains_key(&played.number) {
                let end = self.terms.position(&format!("{} {}", played.opening, played.moves))?;
                [played.black, played.white] =
                    played.players(&self.terms).map(|brain| self.terms.brains[brain].name.clone());
                new.push((played, end));
            }
        }
        if let Some(journal) = self.journal.as_mut().filter(|_| !new.is_empty()) {
            let games = new.iter().map(|(played, _)| terminal::json(played));
            let lines: Vec<String> =
                self.unwritten_terms.clone().map(Ok).into_iter().chain(games).collect::<Result<_>>()?;
            journal.append(&lines.join("\n"))?;
            self.unwritten_terms = None;
        }
        for (played, end) in new {
            self.evidence.add(&played, numbering.pairing(played.number), &end);
            self.games.insert(played.number, played);
        }
        Ok(())
    }

    pub fn of_pairing(&self, pairing: usize) -> impl Iterator<Item = &Played> {
        self.games.values().filter(move |played| self.terms.numbering().pairing(played.number) == pairing)
    }

    /// The opening of the round, if it is listed or has been played. Another build would make up another one.
    pub fn opening(&self, round: usize) -> Option<String> {
        let (listed, numbering) = (&self.terms.openings, self.terms.numbering());
        if let Some(index) = round.checked_rem(listed.len()) {
            return Some(listed[index].clone());
        }
        let pairs = (0..numbering.pairing_count()).map(|pairing| numbering.first_of_pair(pairing, round));
        pairs.flat_map(|first| self.games.range(first..first + 2)).next().map(|(_, game)| game.opening.clone())
    }
}

fn terms_line(keyword: &str, terms: &Terms) -> Result<String> {
    Ok(format!("{keyword} {VERSION} {}", terminal::json(terms)?))
}

fn latest_terms(header: &str, lines: &[String]) -> Result<Terms> {
    let first = read_terms(FORMAT, header)?;
    lines.iter().rfind(|line| line.starts_with(NEW_TERMS)).map_or(Ok(first), |line| read_terms(NEW_TERMS, line))
}

fn read_terms(keyword: &str, line: &str) -> Result<Terms> {
    let rest = line.strip_prefix(keyword).and_then(|rest| rest.trim_start().split_once(char::is_whitespace));
    let (version, terms) = rest.with_context(|| format!("it does not start with `{keyword}`, a version and terms"))?;
    let is_known = version.parse().is_ok_and(|version| (1..=VERSION).contains(&version));
    ensure!(is_known, "it is of version {version}, and this program reads versions 1 to {VERSION}");
    let terms: Terms = serde_json::from_str(terms).context("its terms")?;
    ensure!(terms.brains.len().saturating_sub(terms.added) >= 2, "its terms name fewer than two brains");
    terms.position("").context("its terms")?;
    Ok(terms)
}
