//! Why the checker refuses a certificate.

use std::fmt;

use crate::game::Cell;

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

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<String> = self.moves.iter().map(|played| played.map_or("pass".into(), Cell::pos)).collect();
        match names.split_last() {
            None => write!(f, "at the start, ")?,
            Some((reply, [])) => write!(f, "after the reply {reply}, ")?,
            Some((reply, earlier)) => write!(f, "after {} and the reply {reply}, ", earlier.join(" "))?,
        }
        match self.cause {
            Cause::GameOver => write!(f, "the game is over"),
            Cause::ReplyWins => write!(f, "the defender has five"),
            Cause::NoFive => write!(f, "the strategy claims a five that is not there"),
            Cause::Occupied(cell) => write!(f, "the strategy plays {}, which is occupied", cell.pos()),
            Cause::Foul(cell) => write!(f, "the strategy plays {}, which is a foul", cell.pos()),
        }
    }
}

impl std::error::Error for Flaw {}
