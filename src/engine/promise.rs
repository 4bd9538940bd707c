//! A win that was announced, so that the next search does not settle for a slower one.

use super::{Report, Score};
use crate::game::{Content, Position};

pub struct Promise {
    /// With the winner's move made.
    position: Position,
    /// The plies left after any reply.
    plies: u32,
}

impl Promise {
    pub fn made_by(report: &Report, position: &Position) -> Option<Self> {
        let Score::Win(plies @ 3..) = report.best().score() else { return None };
        let mut position = position.clone();
        position.play(report.best().cell()).ok()?;
        Some(Self { position, plies: plies - 2 })
    }

    /// The plies left for the win, if `next` is one reply further on. Its stones may have come in any order.
    pub fn plies_in(&self, next: &Position) -> Option<i32> {
        let (before, loser) = (&self.position, self.position.to_move());
        let is_same_game = (next.size(), next.rule(), next.to_move()) == (before.size(), before.rule(), !loser);
        let mut changes = next.size().cells().filter(|&cell| next.at(cell) != before.at(cell));
        let is_reply = |cell| (before.at(cell), next.at(cell)) == (Content::Empty, Content::Stone(loser));
        (is_same_game && changes.next().is_some_and(is_reply) && changes.next().is_none()).then_some(self.plies as i32)
    }
}
