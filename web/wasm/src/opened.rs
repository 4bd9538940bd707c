//! A file or a pasted text, and the games in it.

use std::rc::Rc;

use guzhi::{
    game::{Rule, Size},
    message::Message,
};
use guzhi_study::{Branch, Collection, Encoding, Hints, Record};
use guzhi_view::Worded;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    desk::Desk,
    json::{Result, Word},
    summary::{fact, summary},
};

/// One search reads no more games than this, so that the page stays alive with a database of any size.
const MOST_READ: usize = 2000;
const MOST_LISTED: usize = 500;
const SAMPLE_GAMES: usize = 50;
const SAMPLE_LENGTH: usize = 60;

/// How a file is to be read. All but the rule may be empty.
#[derive(Deserialize)]
pub struct Reading {
    /// The file's name.
    title: String,
    encoding: String,
    size: String,
    /// For a game that names none.
    rule: Word<Rule>,
}

#[derive(Clone)]
pub struct Opened {
    games: Rc<Collection>,
    usual_rule: Rule,
}

impl Opened {
    pub fn new(bytes: &[u8], Reading { title, encoding, size, rule }: &Reading) -> Result<Self> {
        let hints = Hints {
            extension: title.rsplit_once('.').map_or("", |(_, extension)| extension).into(),
            size: (!size.is_empty()).then(|| size.parse::<Size>()).transpose()?,
            encoding: Encoding::for_label(encoding.as_bytes()),
        };
        Ok(Self { games: Collection::open(bytes, &hints)?.into(), usual_rule: rule.0 })
    }

    pub fn count(&self) -> usize {
        self.games.count()
    }

    /// The record with a rule, and whether that is assumed.
    pub(crate) fn record(&self, index: usize) -> Result<(Record, bool)> {
        let mut record = self.games.record(index)?;
        let stated = record.rule;
        record.rule = stated.or(Some(self.usual_rule));
        record.rule = Some(Branch::main(&record).likely_rule());
        let is_rule_assumed = record.rule != stated;
        Ok((record, is_rule_assumed))
    }

    /// Those of a broken game are empty.
    pub(crate) fn names(&self, index: usize) -> [String; 2] {
        self.games.record(index).map(|record| record.names).unwrap_or_default()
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
                Err(error) if query.is_empty() => rows.push(json!({ "index": next, "error": Worded::new(&error) })),
                _ => {}
            }
            next += 1;
        }
        json!({ "rows": rows, "next": next })
    }

    /// Whether some text did not decode, and the start of what is not ASCII, by which a person can judge the encoding.
    pub fn sample(bytes: &[u8], reading: &Reading) -> Result<Value> {
        let games = match Self::new(bytes, reading) {
            Err(error) if is_about_encoding(&error) => return Ok(json!({ "is_garbled": true, "text": "" })),
            opened => opened?.games,
        };
        let (mut texts, mut is_garbled) = (String::new(), false);
        for record in games.records().take(SAMPLE_GAMES) {
            is_garbled |= match &record {
                Ok(record) => record.note_messages().any(|note| is_about_encoding(&note)),
                Err(error) => is_about_encoding(&error.message()),
            };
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
        Ok(json!({ "is_garbled": is_garbled, "text": texts.trim() }))
    }
}

fn is_about_encoding(message: &Message) -> bool {
    ["undecodable", "unknown_encoding", "may_be_utf8"].into_iter().any(|code| message.contains(code))
}

fn has_words(record: &Record, query: &str) -> bool {
    let facts = ["GN", "EV", "DT"].into_iter().filter_map(|name| fact(record, name)).map(String::from);
    let moves = Branch::main(record).plies().iter().take(3).map(|ply| ply.played.to_string()).collect::<Vec<_>>();
    let text = record.names.iter().cloned().chain(facts).chain(moves).collect::<Vec<_>>().join(" ").to_lowercase();
    query.split_whitespace().all(|word| text.contains(word))
}
