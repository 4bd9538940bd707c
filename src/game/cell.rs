//! The small value types: a cell, a colour and a board size.

use std::{fmt, ops::Not};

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

/// The width and height of a board, each from 5 to 26.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    pub(super) width: u8,
    pub(super) height: u8,
}

impl Size {
    /// The most columns or rows: one for each letter.
    pub const LONGEST_SIDE: usize = 26;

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

    /// The cell `steps` times `(dx, dy)` away from `from`, if it is on the board.
    pub fn step(self, from: Cell, (dx, dy): (i32, i32), steps: i32) -> Option<Cell> {
        let (x, y) = (i32::from(from.x) + dx * steps, i32::from(from.y) + dy * steps);
        self.holds(x.into(), y.into()).then_some(Cell::new(x as u8, y as u8))
    }

    pub(super) fn holds(self, x: i64, y: i64) -> bool {
        (0..self.width.into()).contains(&x) && (0..self.height.into()).contains(&y)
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
