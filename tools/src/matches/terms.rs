//! All that must be the same for two games to be of one match.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use guzhi::game::{Opening, OpeningRule, Position, Rule, Size, write_pos};
use guzhi_study::{Branch, Hints, Record};
use guzhi_support::terminal;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    args::Args,
    checksums,
    entrant::Entrant,
    league::{self, League},
    numbering::Numbering,
};
use crate::files;

#[derive(Clone, Serialize, Deserialize)]
pub struct Terms {
    rule: String,
    size: String,
    pub brains: Vec<Entrant>,
    /// How many of the last brains joined after the match had started.
    #[serde(default)]
    pub added: usize,
    #[serde(default)]
    gauntlet: bool,
    pub tolerance: u64,
    /// In megabytes, with 0 for no limit. Without it Gomocup's is sent, but not enforced.
    pub memory: Option<u32>,
    pub draw_after: Option<usize>,
    pub openings: Vec<String>,
    opening_rule: Option<String>,
}

impl Terms {
    pub fn new(args: &Args) -> Result<Self> {
        let rule = args.rule.or(args.league.map(League::rule)).or(args.opening_rule.map(OpeningRule::usual_rule));
        let rule = rule.unwrap_or_default();
        let size = args.size.unwrap_or(Size::square(args.league.map_or(15, League::side))?);
        let common = args.pace.or(args.league.map(League::pace).unwrap_or_default());
        let mut brains = args.entrants.clone();
        Entrant::name_all(&mut brains);
        for brain in &mut brains {
            brain.checksums = checksums::of(brain)?;
            brain.pace = brain.pace.or(common).settled(args.clock_factor);
        }
        args.opening_rule.map(|opening_rule| Opening::new(opening_rule, size, rule)).transpose()?;
        Ok(Self {
            rule: rule.to_string(),
            size: size.to_string(),
            brains,
            added: 0,
            gauntlet: args.gauntlet,
            tolerance: args.tolerance,
            memory: args.memory.or(args.league.map(|_| league::MEMORY_MB)),
            draw_after: args.draw_after.or(args.league.and_then(League::draw_after)),
            openings: read_openings(args, size, rule)?,
            opening_rule: args.opening_rule.map(|rule| rule.to_string()),
        })
    }

    /// The position after moves in pos notation.
    pub fn position(&self, moves: &str) -> Result<Position> {
        Ok(Position::from_pos(self.size.parse()?, self.rule.parse()?, moves)?)
    }

    /// The opening that displays as `text`.
    pub fn opening(&self, text: &str) -> Result<Opening> {
        Ok(Opening::parse(text, self.size.parse()?, self.rule.parse()?)?)
    }

    /// With no act yet, if the match has an opening rule.
    pub fn fresh_opening(&self) -> Result<Option<Opening>> {
        self.opening_rule.as_deref().map(|rule| self.opening(rule)).transpose()
    }

    /// The names of the terms that differ, if any do, apart from the brains.
    pub fn differences(&self, other: &Self) -> Option<String> {
        differing_keys(self, other, &["brains", "added"])
    }

    pub fn numbering(&self) -> Numbering {
        Numbering { brains: self.brains.len(), added: self.added, gauntlet: self.gauntlet }
    }

    /// Black's and white's in a game, before any swap.
    pub fn names(&self, number: usize) -> [String; 2] {
        self.numbering().players(number).map(|player| self.brains[player].name.clone())
    }
}

/// The JSON keys under which the two differ, as a list in words.
pub fn differing_keys<T: Serialize>(one: &T, other: &T, ignored: &[&str]) -> Option<String> {
    let (ours, theirs) = (json!(one), json!(other));
    let differing =
        ours.as_object()?.iter().filter(|&(key, value)| theirs[key] != *value && !ignored.contains(&&**key));
    differing.map(|(key, _)| key.clone()).reduce(|all, key| all + ", " + &key)
}

fn read_openings(args: &Args, size: Size, rule: Rule) -> Result<Vec<String>> {
    let Some(path) = &args.openings else { return Ok(Vec::new()) };
    let moves = |record: &Record| {
        let branch = Branch::main(record);
        ensure!(branch.is_plain(), "it has passes or set-up stones, which the protocol cannot send");
        let (position, outcome) = branch.end(rule)?;
        ensure!(outcome.is_none(), "the game is over already");
        Ok(write_pos(position.filled()))
    };
    let (mut openings, mut notes) = (Vec::new(), BTreeSet::new());
    for (record, number) in files::open(path, Hints { size: Some(size), ..Hints::default() })?.records().zip(1..) {
        let record = record.with_context(|| path.display().to_string())?;
        openings.push(moves(&record).with_context(|| format!("{}: opening {number}", path.display()))?);
        notes.extend(record.notes);
    }
    notes.iter().for_each(|note| terminal::note(&format!("{}: {note}", path.display())));
    Ok(openings)
}
