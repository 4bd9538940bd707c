//! The record as files and links.

use std::borrow::Cow;

use anyhow::Result;
use guzhi::game::{Cell, Colour};
use guzhi_study::{Branch, Move, Record, write_link, write_psq, write_sgf};

use super::Desk;

impl Desk {
    pub fn sgf(&self) -> String {
        write_sgf(&self.whole_record())
    }

    pub fn psq(&self) -> Result<String> {
        Ok(write_psq(&Branch::main(&self.line_record()))?)
    }

    pub fn link(&self) -> Result<String> {
        Ok(write_link(&Branch::new(&self.record, self.cursor()), self.rule)?)
    }

    /// The line alone, for a review.
    pub fn line_sgf(&self) -> String {
        write_sgf(&self.line_record())
    }

    /// The line up to the board and then `cell`, for the review of a move that is only tried.
    pub fn trial_sgf(&self, cell: Cell) -> String {
        let mut record = self.record.only_line_to(self.cursor());
        let colour = self.position_at(self.cursor()).map_or(Colour::Black, |(position, _)| position.to_move());
        let last = record.leaves().next().expect("a tree has a leaf");
        record.add(last, Some(Move::new(colour, cell)));
        write_sgf(&record)
    }

    fn line_record(&self) -> Record {
        let (whole, leaf) = (self.whole_record(), self.leaf());
        let mut record = whole.only_line_to(leaf);
        // The result is the main line's.
        record.result = record.result.filter(|_| whole.leaves().next() == Some(leaf));
        record
    }

    /// The record with what its game adds. Undoing would leave that stale, so it is not kept in the tree.
    pub(super) fn whole_record(&self) -> Cow<'_, Record> {
        let Some(game) = self.game.as_ref().filter(|game| game.owns_record) else { return Cow::Borrowed(&self.record) };
        let mut record = self.record.clone();
        let engine = match game.opponent.as_str() {
            "article" => "Guzhi article".to_owned(),
            level => format!("Guzhi level {level}"),
        };
        for (name, colour) in record.names.iter_mut().zip(Colour::BOTH).filter(|(name, _)| name.is_empty()) {
            *name = if colour == game.human() { "Human".into() } else { engine.clone() };
        }
        let leaf = record.leaves().next().expect("a tree has a leaf");
        if record.ancestry(leaf).any(|node| node == game.tip) {
            record.result = game.result(self.position_at(game.tip).ok().and_then(|(_, outcome)| outcome));
            game.opening.iter().for_each(|opening| record.set_opening(opening));
        }
        Cow::Owned(record)
    }
}
