//! The record as files and links.

use std::borrow::Cow;

use guzhi_study::{Branch, Record, write_link, write_psq, write_sgf};
use serde_json::Value;

use super::Desk;
use crate::{json::Result, verdicts};

impl Desk {
    pub fn sgf(&self) -> String {
        write_sgf(&self.whole_record())
    }

    pub fn psq(&self) -> Result<String> {
        let mut record = if self.trial.is_some() { self.shown_record() } else { self.line_record() };
        record.result = record.result.filter(|_| self.trial.is_none());
        Ok(write_psq(&Branch::main(&record))?)
    }

    pub fn link(&self) -> Result<String> {
        Ok(write_link(&Branch::main(&self.shown_record()), self.rule)?)
    }

    /// The line alone, for a review.
    pub fn line_sgf(&self) -> String {
        write_sgf(&self.line_record())
    }

    /// The verdicts on the line, from what a review of it `found`.
    pub fn verdicts(&self, found: &str) -> Result<Value> {
        let record = self.whole_record();
        let branch = Branch::new(&record, self.leaf());
        Ok(verdicts::told(&branch, &verdicts::restore(&branch, self.rule, found)?.moves))
    }

    /// The whole record, with those verdicts in it.
    pub fn annotated_sgf(&self, found: &str) -> Result<String> {
        let record = self.whole_record();
        let review = verdicts::restore(&Branch::new(&record, self.leaf()), self.rule, found)?;
        Ok(write_sgf(&review.annotate(&record)))
    }

    fn line_record(&self) -> Record {
        let mut record = self.whole_record().only_line_to(self.leaf());
        // The result is the main line's.
        record.result = record.result.filter(|_| self.leaf() == self.main_leaf());
        record
    }

    /// The record with what its game adds. Taking a move back would leave that stale, so it is not kept in the tree.
    pub(crate) fn whole_record(&self) -> Cow<'_, Record> {
        let Some(game) = self.own_game() else { return Cow::Borrowed(&self.record) };
        let mut record = self.record.clone();
        (record.names, record.result) = (self.players(), self.result());
        game.opening.iter().for_each(|opening| record.set_opening(opening));
        Cow::Owned(record)
    }
}
