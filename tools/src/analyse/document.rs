//! What all answers share: their heading, as text and as JSON.

use anyhow::Result;
use guzhi::game::{Colour, Position, RenjuOpening, Rule};
use guzhi_support::terminal::{self, harmless};
use serde::Serialize;

use crate::subject::Subject;

pub const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Document<T> {
    version: u32,
    /// With `--all`: which record of the input this is, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    rule: String,
    width: u8,
    height: u8,
    black: String,
    white: String,
    notes: Vec<String>,
    /// Which of renju's 26 it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<String>,
    /// The opening rule with its swaps and offers, if the record has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    acts: Option<String>,
    #[serde(flatten)]
    pub body: T,
}

impl<T: Serialize> Document<T> {
    pub fn new(Subject { record, position, .. }: &Subject, body: T) -> Self {
        let ([black, white], mut notes) = (record.names.clone(), record.notes.clone());
        let (rule, width, height) = (position.rule().to_string(), record.size.width(), record.size.height());
        let acts = record.opening().inspect_err(|error| notes.push(error.to_string())).unwrap_or_default();
        let (opening, acts) = (named_opening(position).map(|name| name.to_string()), acts.map(|acts| acts.to_string()));
        Self { version: VERSION, index: None, rule, width, height, black, white, notes, opening, acts, body }
    }

    /// The lines above the body's text.
    pub fn heading(&self) -> String {
        let Self { index, rule, width, height, black, white, notes, opening, acts, .. } = self;
        let number = index.map_or(String::new(), |index| format!("#{index}: "));
        let mut lines = vec![format!("{number}{rule} on {width}x{height}")];
        lines.extend((!black.is_empty() || !white.is_empty()).then(|| format!("black: {black}, white: {white}")));
        lines.extend(opening.iter().map(|name| format!("opening: {name}")));
        lines.extend(acts.iter().map(|acts| format!("acts: {acts}")));
        lines.extend(notes.iter().map(|note| format!("note: {note}")));
        lines.iter().map(|line| harmless(line) + "\n").collect()
    }

    pub fn page(&self) -> Result<String> {
        Ok(guzhi_view::report(&terminal::json(self)?))
    }
}

fn named_opening(position: &Position) -> Option<RenjuOpening> {
    // The stones of a composed position need not alternate.
    let colours = position.filled().iter().take(3).map(|&cell| position.at(cell).stone());
    let is_played = colours.eq([Colour::Black, Colour::White, Colour::Black].map(Some));
    RenjuOpening::of(position.filled(), position.size()).filter(|_| is_played && position.rule() == Rule::Renju)
}
