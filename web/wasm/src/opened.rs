//! A file or a pasted text, the games in it, and the report on one player of them.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::Result;
use guzhi::game::Rule;
use guzhi_study::{Branch, Collection, Encoding, Hints, PlayerReport, Record};
use guzhi_view::PlayerSummary;
use serde_json::{Value, json};

use crate::{
    desk::Desk,
    summary::{fact, summary},
    verdicts,
};

/// One call reads no more games than this, so that the page stays alive with a database of any size.
const MOST_READ: usize = 2000;
const MOST_LISTED: usize = 500;
const SAMPLE_GAMES: usize = 50;
const SAMPLE_LENGTH: usize = 60;

pub struct Opened {
    games: Collection,
    /// For a game that names none.
    usual_rule: Rule,
    player: Option<String>,
    report: PlayerReport,
}

impl Opened {
    /// The name, the encoding and the size may be empty.
    pub fn new(bytes: &[u8], file_name: &str, encoding: &str, size: &str, usual_rule: &str) -> Result<Self> {
        let hints = Hints {
            extension: file_name.rsplit_once('.').map_or("", |(_, extension)| extension).into(),
            size: (!size.is_empty()).then(|| size.parse()).transpose()?,
            encoding: Encoding::for_label(encoding.as_bytes()),
        };
        let games = Collection::open(bytes, &hints)?;
        Ok(Self { games, usual_rule: usual_rule.parse()?, player: None, report: PlayerReport::default() })
    }

    pub fn count(&self) -> usize {
        self.games.count()
    }

    /// The record with a rule, and whether that is assumed.
    fn record(&self, index: usize) -> Result<(Record, bool)> {
        let mut record = self.games.record(index)?;
        let stated = record.rule;
        record.rule = stated.or(Some(self.usual_rule));
        record.rule = Some(Branch::main(&record).likely_rule());
        let is_rule_assumed = record.rule != stated;
        Ok((record, is_rule_assumed))
    }

    pub fn desk(&self, index: usize) -> Result<Desk> {
        self.record(index).map(|(record, is_rule_assumed)| Desk::of(record, is_rule_assumed))
    }

    /// The games from `first` on that have every word of `query`, and the index to go on from.
    pub fn find(&self, query: &str, first: usize) -> Value {
        let (query, mut rows, mut next) = (query.to_lowercase(), Vec::new(), first);
        while next < self.count().min(first + MOST_READ) && rows.len() < MOST_LISTED {
            match self.record(next) {
                Ok((record, _)) if has_words(&record, &query) => rows
                    .push(json!({ "index": next, "summary": summary(&record, record.names.clone(), record.result) })),
                Err(error) if query.is_empty() => rows.push(json!({ "index": next, "error": error.to_string() })),
                _ => {}
            }
            next += 1;
        }
        json!({ "rows": rows, "next": next })
    }

    /// Whether some text did not decode, and the start of what is not ASCII, by which a person can judge the encoding.
    pub fn sample(&self) -> Value {
        let (mut texts, mut is_garbled) = (String::new(), false);
        for record in self.games.records().take(SAMPLE_GAMES) {
            let notes = record.as_ref().map_or_else(|error| vec![error.to_string()], |record| record.notes.clone());
            is_garbled |= notes.iter().any(|note| note.contains("--encoding"));
            let Ok(record) = record else { continue };
            let comments = record.nodes().flat_map(|node| {
                let details = record.details(node);
                details.labels.iter().map(|(_, label)| label).chain([&details.comment])
            });
            for text in record.names.iter().chain([&record.remark]).chain(comments).filter(|text| !text.is_ascii()) {
                if texts.chars().count() >= SAMPLE_LENGTH {
                    break;
                }
                texts.extend(text.chars().take(SAMPLE_LENGTH).chain([' ']));
            }
        }
        json!({ "is_garbled": is_garbled, "text": texts.trim() })
    }

    /// The names in the games that a report covers, each with its number of games, the commonest first.
    pub fn players(&self) -> Value {
        let mut counts = BTreeMap::<String, usize>::new();
        for name in self.games.records().take(MOST_READ).flatten().flat_map(|record| record.names) {
            *counts.entry(name).or_default() += 1;
        }
        let mut players: Vec<_> = counts.into_iter().filter(|(name, _)| !name.is_empty()).collect();
        players.sort_by_key(|&(_, count)| Reverse(count));
        json!({ "players": players, "covered": self.count().min(MOST_READ) })
    }

    /// Starts the report on `player`, or on both sides, with the results. Returns the games that await their reviews.
    pub fn start_report(&mut self, player: Option<String>) -> Vec<usize> {
        (self.player, self.report) = (player, PlayerReport::default());
        let mut waiting = Vec::new();
        for index in 0..self.count().min(MOST_READ) {
            let Ok((record, _)) = self.record(index) else { continue };
            let (branch, rule) = (Branch::main(&record), record.rule.unwrap_or_default());
            let colours = PlayerReport::colours(&record, self.player.as_deref());
            colours.iter().for_each(|&colour| self.report.add_result(&branch, rule, colour));
            waiting.extend((!colours.is_empty() && branch.end(rule).is_ok()).then_some(index));
        }
        waiting
    }

    pub fn add_review(&mut self, index: usize, found: &str) -> Result<()> {
        let (record, _) = self.record(index)?;
        let branch = Branch::main(&record);
        let review = verdicts::restore(&branch, record.rule.unwrap_or_default(), found)?;
        for colour in PlayerReport::colours(&record, self.player.as_deref()) {
            self.report.add_review(index, &branch, &review, colour)?;
        }
        Ok(())
    }

    pub fn report(&self) -> Value {
        json!(PlayerSummary::new(&self.report))
    }
}

fn has_words(record: &Record, query: &str) -> bool {
    let facts = ["GN", "EV", "DT"].into_iter().filter_map(|name| fact(record, name)).map(String::from);
    let moves = Branch::main(record).plies().iter().take(3).map(|ply| ply.played.to_string()).collect::<Vec<_>>();
    let text = record.names.iter().cloned().chain(facts).chain(moves).collect::<Vec<_>>().join(" ").to_lowercase();
    query.split_whitespace().all(|word| text.contains(word))
}
