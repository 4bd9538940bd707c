//! Why the checker refuses a certificate.

use std::fmt;

use crate::{
    game::Cell,
    message::{Message, says},
};

/// A line of play in which a certificate's strategy does not win.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flaw {
    /// Both sides' moves from the certificate's position, with `None` for a pass. The last, if there are any, is the
    /// reply that breaks the strategy.
    pub moves: Vec<Option<Cell>>,
    /// What goes wrong then.
    pub cause: Cause,
}

/// What goes wrong at the end of a [`Flaw`]'s moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The game was over from the start.
    GameOver,
    /// The reply makes a five.
    ReplyWins,
    /// The strategy claims a five, and there is none to make.
    NoFive,
    /// The strategy plays on this cell, which is not empty.
    Occupied(Cell),
    /// The strategy plays on this cell, which renju forbids.
    Foul(Cell),
}

impl Flaw {
    /// The same flaw, seen from one move earlier.
    pub(crate) fn after(mut self, played: Option<Cell>) -> Self {
        self.moves.insert(0, played);
        self
    }

    pub(super) fn map_cells(self, image: impl Fn(Cell) -> Cell) -> Self {
        let cause = match self.cause {
            Cause::Occupied(cell) => Cause::Occupied(image(cell)),
            Cause::Foul(cell) => Cause::Foul(image(cell)),
            other => other,
        };
        Self { moves: self.moves.into_iter().map(|played| played.map(&image)).collect(), cause }
    }
}

impl From<Cause> for Flaw {
    fn from(cause: Cause) -> Self {
        Self { moves: Vec::new(), cause }
    }
}

impl From<Flaw> for Message {
    fn from(flaw: Flaw) -> Self {
        let cause = match flaw.cause {
            Cause::GameOver => says::game_over(),
            Cause::ReplyWins => says::reply_wins(),
            Cause::NoFive => says::no_five(),
            Cause::Occupied(cell) => says::attack_occupied(cell.pos()),
            Cause::Foul(cell) => says::attack_foul(cell.pos()),
        };
        let names: Vec<String> = flaw.moves.iter().map(|played| played.map_or("pass".into(), Cell::pos)).collect();
        match names.split_last() {
            None => says::flaw_at_start(cause),
            Some((reply, [])) => says::flaw_after_reply(reply, cause),
            Some((reply, earlier)) => says::flaw_after_moves(earlier.join(" "), reply, cause),
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Message::from(self.clone()).fmt(f)
    }
}

impl std::error::Error for Flaw {}
