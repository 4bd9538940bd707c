//! Sizes, cells and colours from numbers and text that may be wrong.

use std::str::FromStr;

use super::{Cell, Colour, Error, Size};

impl Size {
    /// A board of `width` columns and `height` rows.
    pub fn new(width: i64, height: i64) -> Result<Self, Error> {
        match [width, height].into_iter().find(|side| !(5..=Self::LONGEST_SIDE as i64).contains(side)) {
            Some(side) => Err(Error::UnsupportedSide(side)),
            None => Ok(Self { width: width as u8, height: height as u8 }),
        }
    }

    /// A square board.
    pub fn square(side: i64) -> Result<Self, Error> {
        Self::new(side, side)
    }

    /// The cell at these coordinates, which must be on the board.
    pub fn cell(self, x: i64, y: i64) -> Result<Cell, Error> {
        if self.holds(x, y) { Ok(Cell::new(x as u8, y as u8)) } else { Err(Error::OffBoard { x, y, size: self }) }
    }
}

/// Reads `15` or `20x15`.
impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
        let side = |side: &str| side.trim().parse().map_err(|_| Error::BadSize);
        Self::new(side(width)?, side(height)?)
    }
}

/// Reads `h8` or `7,7`.
impl FromStr for Cell {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |text: &str| text.trim().parse::<u8>().ok();
        let cell = match (text.split_once(','), text.trim().as_bytes()) {
            (Some((x, y)), _) => number(x).zip(number(y)),
            (None, [letter, b'0'..=b'9', ..]) if letter.is_ascii_alphabetic() => {
                let row = number(&text.trim()[1..]).and_then(|row| row.checked_sub(1));
                row.map(|y| (letter.to_ascii_lowercase() - b'a', y))
            }
            _ => None,
        };
        cell.map(|(x, y)| Self::new(x, y)).ok_or(Error::BadNotation(1))
    }
}

/// Reads `black` or `white`, in either case.
impl FromStr for Colour {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_named = |colour: &Self| colour.to_string().eq_ignore_ascii_case(text.trim());
        Self::BOTH.into_iter().find(is_named).ok_or(Error::UnknownColour)
    }
}
