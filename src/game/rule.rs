use std::{fmt, str::FromStr};

use super::{Colour, Error};

/// What wins a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Five or more in a row.
    #[default]
    Freestyle,
    /// Exactly five.
    Standard,
    /// Black needs exactly five and loses by a foul; white needs five or more.
    Renju,
    /// Six or more, or a five that enemy stones do not close at both ends.
    Caro8,
    /// Exactly five, not closed by enemy stones at both ends. The Gomocup league plays this.
    Caro9,
}

impl Rule {
    /// Every rule.
    pub const ALL: [Self; 5] = [Self::Freestyle, Self::Standard, Self::Renju, Self::Caro8, Self::Caro9];

    /// The rule that the bits of `INFO rule` ask for.
    pub const fn from_number(bits: u64) -> Self {
        match (bits & 4 != 0, bits & 8 != 0, bits & 1 != 0) {
            (true, _, _) => Self::Renju,
            (_, true, true) => Self::Caro9,
            (_, true, false) => Self::Caro8,
            (_, _, true) => Self::Standard,
            _ => Self::Freestyle,
        }
    }

    /// The value for `INFO rule`.
    pub const fn number(self) -> u8 {
        [0, 1, 4, 8, 9][self as usize]
    }

    /// Whether an unbroken row of `length` stones wins. `closed` means that both ends touch an
    /// enemy stone; the edge does not count.
    pub(crate) const fn row_wins(self, colour: Colour, length: usize, closed: bool) -> bool {
        match (self, colour) {
            (Self::Freestyle, _) | (Self::Renju, Colour::White) => length >= 5,
            (Self::Standard, _) | (Self::Renju, Colour::Black) => length == 5,
            (Self::Caro8, _) => length > 5 || (length == 5 && !closed),
            (Self::Caro9, _) => length == 5 && !closed,
        }
    }

    pub(crate) const fn has_fouls(self, colour: Colour) -> bool {
        matches!((self, colour), (Self::Renju, Colour::Black))
    }

    pub(crate) const fn is_caro(self) -> bool {
        matches!(self, Self::Caro8 | Self::Caro9)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["freestyle", "standard", "renju", "caro8", "caro9"][*self as usize])
    }
}

/// Reads a rule's name or number. Plain `caro` is the league's rule, 9.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim().to_ascii_lowercase();
        if text == "caro" {
            return Ok(Self::Caro9);
        }
        let named = |rule: &Self| text == rule.to_string() || text == rule.number().to_string();
        Self::ALL.into_iter().find(named).ok_or(Error::UnknownRule)
    }
}
