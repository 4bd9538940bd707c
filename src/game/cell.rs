//! The small value types: a cell, a colour and a board size.

use std::{fmt, ops::Not, str::FromStr};

use super::Error;

/// A place on the board, counted from 0. It displays as `x,y`, as in the Gomocup protocol.
///
/// Players call `0,0` a1, and draw it at the bottom left.
///
/// ```
/// use guzhi::game::Cell;
/// let cell: Cell = "h9".parse()?;
/// assert_eq!((cell, cell.pos(), cell.to_string()), (Cell::new(7, 8), "h9".into(), "7,8".into()));
/// assert_eq!("7,8".parse(), Ok(cell));
/// # Ok::<(), guzhi::game::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// The column.
    pub x: u8,
    /// The row.
    pub y: u8,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// The cell in pos notation: `h8` for `7,7`.
    pub fn pos(self) -> String {
        format!("{}{}", char::from(b'a'.saturating_add(self.x)), u32::from(self.y) + 1)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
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

/// A side. `!colour` is the other one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// The side that moves first.
    Black,
    /// The side that moves second.
    White,
}

impl Colour {
    /// Black, then white. `colour as usize` is an index into it.
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// Who moves after `stones` alternating moves.
    pub const fn to_move_after(stones: usize) -> Self {
        Self::BOTH[stones % 2]
    }
}

impl Not for Colour {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Black => "black",
            Self::White => "white",
        })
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

/// The width and height of a board, each from 5 to 26.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    /// The most columns or rows: one for each letter.
    pub const LONGEST_SIDE: usize = 26;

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

    /// The number of columns.
    pub const fn width(self) -> u8 {
        self.width
    }

    /// The number of rows.
    pub const fn height(self) -> u8 {
        self.height
    }

    /// The number of cells.
    pub const fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The middle cell, or the one after the middle on an even side.
    pub const fn centre(self) -> Cell {
        Cell::new(self.width / 2, self.height / 2)
    }

    /// The cell at these coordinates, which must be on the board.
    pub fn cell(self, x: i64, y: i64) -> Result<Cell, Error> {
        if (0..self.width.into()).contains(&x) && (0..self.height.into()).contains(&y) {
            Ok(Cell::new(x as u8, y as u8))
        } else {
            Err(Error::OffBoard { x, y, size: self })
        }
    }

    /// The cell `steps` times `(dx, dy)` away from `from`, if it is on the board.
    pub fn step(self, from: Cell, (dx, dy): (i32, i32), steps: i32) -> Option<Cell> {
        let (x, y) = (i32::from(from.x) + dx * steps, i32::from(from.y) + dy * steps);
        self.cell(x.into(), y.into()).ok()
    }

    /// Every cell, column by column.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.width).flat_map(move |x| (0..self.height).map(move |y| Cell::new(x, y)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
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
