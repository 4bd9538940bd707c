//! Whom a game is played against.

use std::{fmt, str::FromStr};

use guzhi::engine::{Level, Method, Options};

/// It is written as `article`, `proof`, or the number of a level.
#[derive(Clone, Copy)]
pub enum Opponent {
    Level(Level),
    Article,
    /// The open certificate makes the moves, and no engine.
    Proof,
}

impl Opponent {
    pub fn options(self) -> Options {
        match self {
            Self::Level(level) => Options { level, ..Options::default() },
            Self::Article => Options { method: Method::Article, ..Options::default() },
            Self::Proof => Options::default(),
        }
    }

    /// What a record calls it.
    pub fn name(self) -> String {
        if let Self::Level(_) = self { format!("Guzhi level {self}") } else { format!("Guzhi {self}") }
    }
}

impl FromStr for Opponent {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "article" => Ok(Self::Article),
            "proof" => Ok(Self::Proof),
            level => level.parse().map(Self::Level),
        }
    }
}

impl fmt::Display for Opponent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Level(level) => level.number().fmt(f),
            Self::Article => f.write_str("article"),
            Self::Proof => f.write_str("proof"),
        }
    }
}
