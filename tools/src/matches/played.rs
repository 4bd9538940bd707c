//! A finished game, as a results file stores it.

use std::fmt;

use anyhow::Result;
use guzhi::game::{Colour, parse_pos};
use guzhi_study::{GameResult, NodeId, Record};
use guzhi_support::terminal::harmless;
use serde::{Deserialize, Serialize};

use super::terms::Terms;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Five,
    Foul,
    Draw,
    // The rest are forfeits.
    Time,
    Crash,
    /// A move on an occupied cell, off the board or out of turn, or a reply that is no move.
    Illegal,
    Flood,
    /// An `ERROR` line instead of a reply.
    Error,
    Memory,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(serde_json::json!(self).as_str().unwrap_or_default())
    }
}

#[derive(Clone, Copy, PartialEq, Hash, Serialize, Deserialize)]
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

/// What a brain's author needs to know about a forfeit.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Diagnosis {
    pub reason: String,
    /// The brain's offending line.
    pub line: Option<String>,
    /// The last lines of its stderr.
    pub stderr: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Played {
    pub number: usize,
    pub black: String,
    pub white: String,
    pub winner: Winner,
    pub ending: Ending,
    pub opening: String,
    /// Under an opening rule: its name, and all that the brains did under it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub acts: Option<String>,
    /// Whether the opener ended up with white.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub swapped: bool,
    pub moves: String,
    /// Milliseconds for each move after the opening.
    pub times: Vec<u64>,
    /// The score that came with each of those moves, as its brain wrote it.
    #[serde(default)]
    pub scores: Vec<Option<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<Diagnosis>,
}

impl Played {
    /// For the first brain of the pairing.
    pub fn half_points(&self) -> usize {
        self.winner.colour().map_or(1, |winner| 2 * usize::from(winner == self.first_colour()))
    }

    /// That of the first brain of the pairing.
    pub fn first_colour(&self) -> Colour {
        Colour::BOTH[(self.number % 2) ^ usize::from(self.swapped)]
    }

    /// The brains that played black and white.
    pub fn players(&self, terms: &Terms) -> [usize; 2] {
        let [opener, responder] = terms.numbering().players(self.number);
        if self.swapped { [responder, opener] } else { [opener, responder] }
    }

    pub fn opening_length(&self) -> usize {
        parse_pos(&self.opening).map_or(0, |cells| cells.len())
    }

    pub fn name(&self, colour: Colour) -> &str {
        [&self.black, &self.white][colour as usize]
    }

    pub fn forfeiter(&self) -> Option<Colour> {
        self.winner.colour().filter(|_| self.ending >= Ending::Time).map(|winner| !winner)
    }

    /// Whether both have the same moves and result, whatever their times.
    pub fn agrees_with(&self, other: &Self) -> bool {
        (&self.opening, self.swapped, &self.moves, self.winner, self.ending)
            == (&other.opening, other.swapped, &other.moves, other.winner, other.ending)
    }

    /// Why the game ended, in one line.
    pub fn reason(&self) -> String {
        let Some(winner) = self.winner.colour() else { return "a draw".into() };
        match (self.ending, &self.diagnosis) {
            (Ending::Five, _) => format!("{winner} wins with five in a row"),
            (Ending::Foul, _) => format!("{winner} wins by a foul"),
            (ending, None) => format!("{} forfeits ({ending})", !winner),
            (ending, Some(Diagnosis { reason, line, .. })) => {
                let line = line.as_ref().map_or(String::new(), |line| format!(": `{line}`"));
                harmless(&format!("{} forfeits ({ending}): {reason}{line}", !winner))
            }
        }
    }

    pub fn record(&self, terms: &Terms) -> Result<Record> {
        let position = terms.position(&(self.opening.clone() + &self.moves))?;
        let mut record = Record::from_position(&position);
        (record.names, record.names_are_brains) = ([&self.black, &self.white].map(|name| harmless(name)), true);
        (record.dealt, record.remark, record.result) = (self.opening_length(), self.reason(), Some(self.result()));
        let nodes: Vec<NodeId> = record.nodes().skip(1 + record.dealt).collect();
        for (index, (node, &time)) in nodes.into_iter().zip(&self.times).enumerate() {
            let (details, score) = (record.details_mut(node), self.scores.get(index).and_then(Option::as_deref));
            details.milliseconds = time;
            details.comment =
                score.map_or(format!("{time} ms"), |score| format!("{time} ms, score {}", harmless(score)));
        }
        if let Some(acts) = &self.acts {
            record.set_opening(&terms.opening(acts)?);
        }
        Ok(record)
    }

    fn result(&self) -> GameResult {
        match (self.winner.colour(), self.forfeiter()) {
            (None, _) => GameResult::Draw,
            (Some(winner), None) => GameResult::Win(winner),
            (Some(winner), Some(_)) if self.ending == Ending::Time => GameResult::WinOnTime(winner),
            (Some(winner), Some(_)) => GameResult::WinByForfeit(winner),
        }
    }
}
