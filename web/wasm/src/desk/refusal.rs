//! Why a command changed nothing. The page has words of its own for the causes that a player meets.

use guzhi::{
    game::{self, OpeningError},
    message::Message,
};
use guzhi_view::Worded;
use serde::Serialize;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Refusal {
    Occupied {
        cell: String,
    },
    Foul {
        cell: String,
        foul: &'static str,
    },
    GameOver,
    NotYourTurn,
    OutOfZone {
        cell: String,
    },
    SameOffer {
        cell: String,
        earlier: String,
    },
    NotOffered {
        cell: String,
    },
    OutOfStep,
    SmallBoard,
    /// It would change the moves or the rule of a game.
    GameStands,
    NotEmpty,
    NoSuchMove,
    Other {
        cause: Worded,
    },
}

impl Refusal {
    pub fn other(cause: impl Into<Message>) -> Self {
        Self::Other { cause: Worded::new(&cause.into()) }
    }
}

impl From<game::Error> for Refusal {
    fn from(error: game::Error) -> Self {
        match error {
            game::Error::Occupied(cell) => Self::Occupied { cell: cell.pos() },
            other => Self::other(other),
        }
    }
}

impl From<guzhi_study::Error> for Refusal {
    fn from(error: guzhi_study::Error) -> Self {
        Self::other(error)
    }
}

impl From<OpeningError> for Refusal {
    fn from(error: OpeningError) -> Self {
        match error {
            OpeningError::Board(error) => error.into(),
            OpeningError::OutOfZone(_, cell) => Self::OutOfZone { cell: cell.pos() },
            OpeningError::SameOffer(cell, earlier) => Self::SameOffer { cell: cell.pos(), earlier: earlier.pos() },
            OpeningError::NotOffered(cell) => Self::NotOffered { cell: cell.pos() },
            OpeningError::OutOfStep(..) => Self::OutOfStep,
            OpeningError::SmallBoard => Self::SmallBoard,
            other => Self::other(other),
        }
    }
}
