//! Why a record could not be read, replayed or written.

use std::fmt;

use guzhi::message::Message;

use crate::{format::Format, says};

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
    cause_message: Message,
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
    pub(crate) fn error(self, cause: impl Into<Message>) -> Error {
        Error { place: Some(self), ..Error::new(cause) }
    }

    pub(crate) fn note(self, text: Message) -> Message {
        says::located(self, text)
    }
}

impl Error {
    pub(crate) fn new(cause: impl Into<Message>) -> Self {
        let cause_message = cause.into();
        Self { format: None, game: None, place: None, cause: cause_message.to_string(), cause_message }
    }

    /// The whole error as a code and its facts.
    ///
    /// ```
    /// let error = guzhi_study::read_position("h8 h8", None).unwrap_err();
    /// assert_eq!((error.message().code(), error.message().to_string()), ("move_on_stone", error.to_string()));
    /// ```
    pub fn message(&self) -> Message {
        self.located(self.cause_message.clone())
    }

    fn located(&self, cause: Message) -> Message {
        let parts = [self.format.map(Message::from), self.game.map(says::game), self.place.map(Message::from)];
        match parts.into_iter().flatten().reduce(says::within) {
            Some(place) => says::located(place, cause),
            None => cause,
        }
    }

    pub(crate) fn within(self, format: Format, game: Option<usize>) -> Self {
        Self { format: Some(format), game, ..self }
    }

    /// A wrong encoding may be the real cause of an error, so the error carries the note about it.
    pub(crate) fn with_note(self, note: Option<&Message>) -> Self {
        let Some(note) = note else { return self };
        let cause_message = says::with_note(self.cause_message, note.clone());
        Self { cause: cause_message.to_string(), cause_message, ..self }
    }
}

impl From<guzhi::game::Error> for Error {
    fn from(error: guzhi::game::Error) -> Self {
        Self::new(error)
    }
}

impl From<Error> for Message {
    fn from(error: Error) -> Self {
        error.message()
    }
}

impl From<Place> for Message {
    fn from(place: Place) -> Self {
        match place {
            Place::Line(number) => says::line(number),
            Place::Byte(offset) => says::byte(offset),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Message::from(*self).fmt(f)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.located(Message::verbatim(&self.cause)).fmt(f)
    }
}

impl std::error::Error for Error {}
