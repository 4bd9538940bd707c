//! The results file: `guzhi-match 1` and the terms as JSON, then one JSON line for each game.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use guzhi::game::{Colour, Position, parse_pos, write_pos};
use guzhi_tools::{elo::Pairs, journal::Journal};
use serde::{Deserialize, Serialize};

use super::{Args, entrant::Entrant};
use crate::files::Record;

const FORMAT: &str = "guzhi-match 1 ";

/// All that must be the same for two games to be of one match.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    rule: String,
    size: String,
    pub brains: Vec<Entrant>,
    tolerance: u64,
    draw_after: Option<usize>,
    openings: Vec<String>,
}

/// Games are numbered in pairs that share an opening, and the pairs go round the pairings.
impl Terms {
    pub fn new(args: &Args, entrants: &[Entrant], openings: &[Position]) -> Self {
        Self {
            rule: args.rule.to_string(),
            size: args.size.to_string(),
            brains: entrants.to_vec(),
            tolerance: args.tolerance,
            draw_after: args.draw_after,
            openings: openings.iter().map(|opening| write_pos(opening.filled())).collect(),
        }
    }

    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.brains.len();
        (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    pub fn pairing_count(&self) -> usize {
        self.brains.len() * (self.brains.len() - 1) / 2
    }

    pub fn pairing(&self, number: usize) -> usize {
        number / 2 % self.pairing_count()
    }

    /// How many games these two have before this one.
    pub fn game_of_pairing(&self, number: usize) -> usize {
        number / 2 / self.pairing_count() * 2 + number % 2
    }

    /// Black, then white.
    pub fn players(&self, number: usize) -> [usize; 2] {
        let pairing = self.pairings()[self.pairing(number)];
        [pairing[number % 2], pairing[1 - number % 2]]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Five,
    Foul,
    Draw,
    // The rest are forfeits.
    Time,
    Crash,
    /// A move on an occupied cell, off the board or out of turn.
    Illegal,
    Flood,
    /// An `ERROR` line instead of a reply.
    Error,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Winner {
    Black,
    White,
    None,
}

impl Winner {
    pub fn new(colour: Option<Colour>) -> Self {
        colour.map_or(Self::None, |colour| [Self::Black, Self::White][colour as usize])
    }

    pub fn colour(self) -> Option<Colour> {
        Colour::BOTH.get(self as usize).copied()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Played {
    pub number: usize,
    pub black: String,
    pub white: String,
    pub winner: Winner,
    pub ending: Ending,
    pub opening: String,
    pub moves: String,
    /// Milliseconds for each move after the opening.
    pub times: Vec<u64>,
}

impl Played {
    /// For the first brain of the pairing.
    pub fn half_points(&self) -> usize {
        self.winner.colour().map_or(1, |winner| 2 * usize::from(winner as usize == self.number % 2))
    }

    pub fn opening_length(&self) -> usize {
        parse_pos(&self.opening).map_or(0, |cells| cells.len())
    }
}

pub struct Results {
    pub terms: Terms,
    pub games: BTreeMap<usize, Played>,
    /// The finished pairs of each pairing. An SPRT reads them after every game.
    pairs: Vec<Pairs>,
    journal: Option<Journal>,
    folder: Option<PathBuf>,
}

impl Results {
    /// Resumes from `path`, if given. Games that are added go there, and into `folder` as records.
    pub fn open(terms: Terms, path: Option<&Path>, folder: Option<&Path>) -> Result<Self> {
        folder
            .iter()
            .try_for_each(|folder| fs::create_dir_all(folder).with_context(|| folder.display().to_string()))?;
        let pairs = vec![Pairs::default(); terms.pairing_count()];
        let mut results = Self { terms, games: BTreeMap::new(), pairs, journal: None, folder: folder.map(Into::into) };
        if let Some(path) = path {
            let (journal, lines) =
                Journal::resume(path, &(FORMAT.to_owned() + &serde_json::to_string(&results.terms)?))?;
            results.add_lines(&lines).with_context(|| path.display().to_string())?;
            results.journal = Some(journal);
        }
        Ok(results)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let (header, lines) = Journal::read(path)?;
        let parse = || {
            let terms = header.strip_prefix(FORMAT).with_context(|| format!("it does not start with `{FORMAT}`"))?;
            let terms: Terms = serde_json::from_str(terms).context("its first line")?;
            ensure!(terms.brains.len() >= 2, "its first line names fewer than two brains");
            let mut results = Self::open(terms, None, None)?;
            results.add_lines(&lines).map(|()| results)
        };
        parse().with_context(|| path.display().to_string())
    }

    fn add_lines(&mut self, lines: &[String]) -> Result<()> {
        for (line, count) in lines.iter().zip(1..) {
            self.add(serde_json::from_str(line).with_context(|| format!("result {count}"))?)?;
        }
        Ok(())
    }

    /// A game that is here already is ignored.
    pub fn add(&mut self, played: Played) -> Result<()> {
        if self.games.contains_key(&played.number) {
            return Ok(());
        }
        if let Some(journal) = &mut self.journal {
            journal.append(&serde_json::to_string(&played)?)?;
        }
        let saved = self.folder.as_deref().map_or(Ok(()), |folder| self.save(&played, folder));
        if let Some(partner) = self.games.get(&(played.number ^ 1)) {
            self.pairs[self.terms.pairing(played.number)].add(played.half_points() + partner.half_points());
        }
        self.games.insert(played.number, played);
        saved
    }

    fn save(&self, played: &Played, folder: &Path) -> Result<()> {
        let moves = played.opening.clone() + &played.moves;
        let position = Position::from_pos(self.terms.size.parse()?, self.terms.rule.parse()?, &moves)?;
        let mut record = Record::of(&position, [played.black.clone(), played.white.clone()]);
        let timed = record.moves.iter_mut().skip(played.opening_length()).zip(&played.times);
        timed.for_each(|(timed, &time)| timed.milliseconds = time);
        for extension in ["psq", "sgf"] {
            let path = folder.join(format!("game-{:04}.{extension}", played.number));
            fs::write(&path, record.text_for(&path, Some(played.winner.colour()))?)
                .with_context(|| path.display().to_string())?;
        }
        Ok(())
    }

    pub fn of_pairing(&self, pairing: usize) -> impl Iterator<Item = &Played> {
        self.games.values().filter(move |played| self.terms.pairing(played.number) == pairing)
    }

    pub fn pairs(&self, pairing: usize) -> Pairs {
        self.pairs[pairing]
    }
}
