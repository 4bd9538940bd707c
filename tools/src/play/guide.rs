//! The proof that a game is played against.

use guzhi::{
    game::{Cell, Position},
    proof::{Certificate, Cursor},
};

pub struct Guide(pub Certificate);

impl Guide {
    /// The winner's move or the longest defence, and what it leads to. There is none once the game has left the proof,
    /// or where every defence loses alike.
    pub fn advice(&self, position: &Position) -> Option<(Cell, Option<String>)> {
        let cursor = self.follow(position)?;
        let cell = cursor.attack().or_else(|| Some(cursor.defences().first()?[0]))?;
        let outlook = match cursor.after(Some(cell))?.plies() {
            0 => None,
            1 => Some(format!("{} makes five next", self.0.winner())),
            plies => Some(format!("{} wins within {plies} more plies", self.0.winner())),
        };
        Some((cell, outlook))
    }

    fn follow(&self, position: &Position) -> Option<Cursor<'_>> {
        let moves = position.filled().strip_prefix(self.0.position().filled())?;
        let cursor = moves.iter().try_fold(self.0.start(), |cursor, &cell| cursor.after(Some(cell)))?;
        (cursor.position() == position).then_some(cursor)
    }
}
