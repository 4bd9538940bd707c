use std::{fmt, io};

use crate::{
    game,
    message::{Message, says},
};

/// Why a book could not be read, changed or saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Message);

impl Error {
    pub(super) fn new(cause: impl Into<Message>) -> Self {
        Self(cause.into())
    }

    pub(super) fn damaged(cause: Message) -> Self {
        Self(says::damaged_book(cause))
    }
}

impl From<Error> for Message {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self(Message::verbatim(error))
    }
}

impl From<game::Error> for Error {
    fn from(error: game::Error) -> Self {
        Self::new(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
