//! The position or game that a command is about.

use anyhow::{Context, Result, ensure};
use clap::Args;
use guzhi::game::{Outcome, Position};
use guzhi_study::{Branch, Format, Move, NodeId, Record};
use guzhi_view::says;

use crate::source::{Found, Reading};

#[derive(Args)]
pub struct Choice {
    /// Moves such as h8i9g7 or "1. h8 i9 2. g7", a link, a file of any format, or - for stdin
    #[arg(value_name = "POSITION")]
    pub source: Option<String>,
    #[command(flatten)]
    pub reading: Reading,
    /// Take the position after N moves
    #[arg(long, value_name = "N")]
    pub at: Option<usize>,
}

pub struct Subject {
    /// The whole record, with a note on its rule unless that was given.
    pub record: Record,
    /// The format of its file, if it came from one.
    pub format: Option<Format>,
    /// The end of the chosen variation.
    leaf: NodeId,
    /// The moves before `position`.
    length: usize,
    pub position: Position,
    /// How the game ended, if it did at that position.
    pub outcome: Option<Outcome>,
}

impl Choice {
    pub fn argument(&self) -> &str {
        self.source.as_deref().unwrap_or_default()
    }

    pub fn load(&self) -> Result<Subject> {
        let found = self.reading.one(&self.reading.open(self.argument())?, self.argument())?;
        let name = if found.format.is_some() { self.argument() } else { "the moves" };
        self.subject(found).context(name.to_owned())
    }

    pub fn subject(&self, Found { mut record, format }: Found) -> Result<Subject> {
        let leaf = self.reading.leaf(&mut record)?;
        let branch = Branch::new(&record, leaf);
        let (moves, rule) = (branch.plies().len(), self.reading.rule.unwrap_or_else(|| branch.likely_rule()));
        let length = self.at.unwrap_or(moves);
        ensure!(length <= moves, "--at is {length}, but the game has {moves} moves");
        let (position, outcome) = branch.position(rule, length)?;
        if self.reading.rule.is_none() {
            let note = if record.rule == Some(rule) { says::rule_suggested(rule) } else { says::rule_assumed(rule) };
            record.add_notes([note]);
        }
        Ok(Subject { record, format, leaf, length, position, outcome })
    }
}

impl Subject {
    /// The chosen variation, up to the position.
    pub fn branch(&self) -> Branch<'_> {
        let mut branch = Branch::new(&self.record, self.leaf);
        branch.truncate(self.length);
        branch
    }

    /// The move that the record goes on with.
    pub fn next_move(&self) -> Option<Move> {
        Branch::new(&self.record, self.leaf).plies().get(self.length).map(|ply| ply.played)
    }

    pub fn ensure_unfinished(&self) -> Result<()> {
        ensure!(self.outcome.is_none(), "the game is over; --at takes an earlier position");
        Ok(())
    }
}
