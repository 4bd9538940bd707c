use std::{fmt, io};

use crate::game;

/// Why a book could not be read, changed or saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    pub(super) fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }

    pub(super) fn damaged(cause: impl fmt::Display) -> Self {
        Self(format!("it is damaged, or no .db file: {cause}"))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(error)
    }
}

impl From<game::Error> for Error {
    fn from(error: game::Error) -> Self {
        Self::new(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
