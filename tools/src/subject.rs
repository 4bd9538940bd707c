//! The position or game that a command is about.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use guzhi::game::{Outcome, Position, Rule, Size};

use crate::files::{self, Record};

#[derive(Args)]
pub struct Choice {
    /// Moves in pos notation, such as h8i9g7, or a file: .psq, .rec, SGF, or a list of positions
    #[arg(value_name = "POSITION")]
    pub source: Option<String>,
    /// freestyle, standard, renju, caro8 or caro9 [default: what a file suggests, else freestyle]
    #[arg(long)]
    rule: Option<Rule>,
    /// 15 or 20x15, say [default: what a file states, else 15]
    #[arg(long)]
    size: Option<Size>,
    /// Take the Nth game of a file that holds several
    #[arg(long, value_name = "N")]
    pick: Option<usize>,
    /// Take the position after N moves
    #[arg(long, value_name = "N")]
    pub at: Option<usize>,
}

pub struct Subject {
    /// The whole game, with a note on its rule unless that was given.
    pub record: Record,
    pub position: Position,
    /// How the game ended, if it did at that position.
    pub outcome: Option<Outcome>,
    pub is_from_file: bool,
}

impl Choice {
    pub fn load(&self) -> Result<Subject> {
        let source = self.source.as_deref().unwrap_or_default();
        let is_from_file = Path::new(source).is_file() || source.contains(['.', '/', '\\']);
        let mut records = if is_from_file {
            files::read(source.as_ref(), self.size)?
        } else {
            vec![files::read_pos(source, self.size)?]
        };
        let count = records.len();
        let mut record = match self.pick {
            None if count > 1 => bail!("{source}: it holds {count} games; choose one with --pick"),
            Some(number) if !(1..=count).contains(&number) => bail!("{source}: --pick is from 1 to {count}"),
            number => records.swap_remove(number.unwrap_or(1) - 1),
        };
        let length = self.at.unwrap_or(record.moves.len());
        ensure!(length <= record.moves.len(), "--at is {length}, but the game has {} moves", record.moves.len());
        let rule = self.rule.unwrap_or_else(|| assume_rule(&mut record));
        let (position, outcome) =
            replay(&record, rule, length).context(if is_from_file { source } else { "the moves" }.to_owned())?;
        Ok(Subject { record, position, outcome, is_from_file })
    }
}

/// The first rule under which the game does not end before its last move.
fn assume_rule(record: &mut Record) -> Rule {
    let mut rules = record.rule.into_iter().chain([Rule::Freestyle, Rule::Standard, Rule::Caro9]);
    let rule = rules.find(|&rule| replay(record, rule, record.moves.len()).is_ok()).or(record.rule).unwrap_or_default();
    let reason = if record.rule == Some(rule) { ", as the file suggests" } else { "" };
    record.notes.push(format!("the rule is assumed to be {rule}{reason}; --rule sets another"));
    rule
}

/// The position after the first `length` moves, of which only the last may end the game.
pub fn replay(record: &Record, rule: Rule, length: usize) -> Result<(Position, Option<Outcome>)> {
    let (mut position, mut outcome) = (Position::new(record.size, rule), None);
    for (played, before) in record.moves[..length].iter().zip(0..) {
        ensure!(outcome.is_none(), "under {rule} the game ends at move {before}, yet more moves follow");
        outcome = position.play(played.cell)?;
    }
    Ok((position, outcome))
}

pub fn describe(outcome: Outcome) -> String {
    match outcome {
        Outcome::Five(colour) => format!("{colour} wins with five in a row"),
        Outcome::Foul => "white wins by black's foul".into(),
        Outcome::Full => "a draw on a full board".into(),
    }
}
