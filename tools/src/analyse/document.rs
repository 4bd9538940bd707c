//! What all answers share: their heading, as text and as JSON.

use anyhow::Result;
use guzhi::game::{Cell, Colour, Position, RenjuOpening, Rule};
use guzhi_support::terminal::{self, harmless};
use guzhi_view::Worded;
use serde::Serialize;

use crate::subject::Subject;

pub const VERSION: u32 = 1;

/// Where an answer of a batch comes from.
#[derive(Clone, Serialize)]
pub struct Origin {
    /// Which record of the input this is, counted from 1.
    pub index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

impl Origin {
    /// What is printed in place of an answer that failed.
    pub fn failure(&self, error: &str, as_json: bool) -> Result<String> {
        #[derive(Serialize)]
        struct Failure<'a> {
            version: u32,
            #[serde(flatten)]
            origin: &'a Origin,
            error: &'a str,
        }
        if as_json {
            terminal::json(&Failure { version: VERSION, origin: self, error })
        } else {
            Ok(harmless(&format!("{}error: {error}", self.prefix())))
        }
    }

    fn prefix(&self) -> String {
        format!("#{}{}: ", self.index, self.file.as_ref().map_or(String::new(), |file| format!(" ({file})")))
    }
}

#[derive(Serialize)]
pub struct Document<T> {
    version: u32,
    #[serde(flatten)]
    pub origin: Option<Origin>,
    /// Whether an interrupt cut the work short.
    unfinished: bool,
    rule: String,
    width: u8,
    height: u8,
    black: String,
    white: String,
    notes: Vec<String>,
    /// The same in both languages, for the page.
    #[serde(skip)]
    worded_notes: Vec<Worded>,
    /// Which of renju's 26 it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<String>,
    /// The opening rule with its swaps and offers, if the record has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    acts: Option<String>,
    /// The cells that renju forbids black, in a review after the last move.
    fouls: Vec<String>,
    #[serde(flatten)]
    pub body: T,
}

impl<T: Serialize> Document<T> {
    pub fn new(Subject { record, position, outcome, .. }: &Subject, body: T, unfinished: bool) -> Self {
        let ([black, white], mut notes) = (record.names.clone(), record.note_messages().collect::<Vec<_>>());
        let (rule, width, height) = (position.rule().to_string(), record.size.width(), record.size.height());
        let acts = record.opening().inspect_err(|error| notes.push(error.message())).unwrap_or_default();
        let (opening, acts) = (named_opening(position).map(|name| name.to_string()), acts.map(|acts| acts.to_string()));
        let fouls = position.empty_cells().filter(|&cell| outcome.is_none() && position.is_foul(cell, Colour::Black));
        let (version, fouls) = (VERSION, fouls.map(Cell::pos).collect());
        let worded_notes = notes.iter().map(Worded::new).collect();
        let notes = notes.iter().map(ToString::to_string).collect();
        Self {
            version,
            origin: None,
            unfinished,
            rule,
            width,
            height,
            black,
            white,
            notes,
            worded_notes,
            opening,
            acts,
            fouls,
            body,
        }
    }

    /// The lines above the body's text.
    pub fn heading(&self) -> String {
        let Self { origin, unfinished, rule, width, height, black, white, notes, opening, acts, .. } = self;
        let prefix = origin.as_ref().map(Origin::prefix).unwrap_or_default();
        let mut lines = vec![format!("{prefix}{rule} on {width}x{height}")];
        lines.extend((!black.is_empty() || !white.is_empty()).then(|| format!("black: {black}, white: {white}")));
        lines.extend(opening.iter().map(|name| format!("opening: {name}")));
        lines.extend(acts.iter().map(|acts| format!("acts: {acts}")));
        lines.extend(notes.iter().map(|note| format!("note: {note}")));
        lines.extend(unfinished.then(|| "unfinished: this is what was known when it was interrupted".into()));
        lines.iter().map(|line| harmless(line) + "\n").collect()
    }

    pub fn page(&self) -> Result<String> {
        Ok(guzhi_view::report(&terminal::json(self)?, &terminal::json(&self.worded_notes)?))
    }
}

fn named_opening(position: &Position) -> Option<RenjuOpening> {
    // The stones of a composed position need not alternate.
    let colours = position.filled().iter().take(3).map(|&cell| position.at(cell).stone());
    let is_played = colours.eq([Colour::Black, Colour::White, Colour::Black].map(Some));
    RenjuOpening::of(position.filled(), position.size()).filter(|_| is_played && position.rule() == Rule::Renju)
}
