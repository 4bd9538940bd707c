//! Lemmas for wins by fours, which the solver finds faster than the tree would.

use super::{boards::Answered, node::Closed, plan::Lemma, search::Search};
use crate::threats::Point;

impl Search<'_> {
    /// A win by at most `limit` fours and then an open four or a four-three.
    pub fn win_by_fours(&mut self, limit: usize) -> Option<Lemma> {
        if let Some(lemma) = self.boards.five() {
            return Some(lemma);
        }
        let found = self.fours.connected(&mut self.boards.fast, 0, limit)?;
        // A shorter run has a smaller zone.
        let mut shorter = 0..limit.min(found.plies as usize / 2 - 1);
        let four =
            shorter.find_map(|limit| self.fours.connected(&mut self.boards.fast, 0, limit)).unwrap_or(found).first;
        if let Some(lemma) = self.recent.find(&self.boards, [four]) {
            return Some(lemma);
        }
        self.boards.play(Some(four.cell()));
        let answered = self.answer_blocks(limit.saturating_sub(1));
        self.boards.undo();
        Some(self.conclude(four, answered?))
    }

    fn answer_blocks(&mut self, limit: usize) -> Option<Answered> {
        let (pass, mut closed) = (self.boards.five()?, Vec::new());
        for reply in self.boards.relevant_replies(&pass).iter().map(Point::cell) {
            self.boards.play(Some(reply));
            let lemma = self.win_by_fours(limit);
            self.boards.undo();
            closed.push(Closed::new(reply, lemma?));
        }
        Some(self.boards.join(&pass, &closed))
    }
}
