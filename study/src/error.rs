//! Why a record could not be read, replayed or written.

use std::fmt;

use crate::format::Format;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal, with as much as is known of where it arose.
///
/// ```
/// use guzhi_study::{Collection, Hints, Place};
///
/// let games = Collection::open(b"(;SZ[15];B[hh])\n(;SZ[15];B[hh];W[hh])", &Hints::default())?;
/// let error = games.record(1).unwrap_err();
/// assert_eq!(error.place, Some(Place::Line(2)));
/// assert_eq!(error.to_string(), "SGF, game 2, line 2: move 2 is on h8, which is occupied");
/// # Ok::<(), guzhi_study::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The format that was being read.
    pub format: Option<Format>,
    /// Which game of several, counted from 1.
    pub game: Option<usize>,
    /// Where in the file.
    pub place: Option<Place>,
    /// What is wrong, in words.
    pub cause: String,
}

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A line of text, counted from 1.
    Line(usize),
    /// An offset in a binary file, counted from 0.
    Byte(usize),
}

impl Place {
    pub(crate) fn error(self, cause: impl fmt::Display) -> Error {
        Error { place: Some(self), ..Error::new(cause) }
    }
}

impl Error {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { format: None, game: None, place: None, cause: cause.to_string() }
    }

    /// A wrong encoding may be the real cause of an error, so the error carries the note about it.
    pub(crate) fn with_note(mut self, note: Option<&str>) -> Self {
        self.cause.extend(note.map(|note| format!(" ({note})")));
        self
    }
}

impl From<guzhi::game::Error> for Error {
    fn from(error: guzhi::game::Error) -> Self {
        Self::new(error)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Byte(offset) => write!(f, "byte {offset}"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.format.map(|format| format.to_string()),
            self.game.map(|number| format!("game {number}")),
            self.place.map(|place| place.to_string()),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        if parts.is_empty() { f.write_str(&self.cause) } else { write!(f, "{}: {}", parts.join(", "), self.cause) }
    }
}

impl std::error::Error for Error {}
