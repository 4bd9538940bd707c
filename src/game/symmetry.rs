//! The turns and reflections of a board.

use super::{Cell, Error, Position, Size};

/// One of the eight ways to turn or mirror a square board. An oblong one has four.
///
/// ```
/// use guzhi::game::{Position, Rule, Size, Symmetry};
///
/// let size = Size::square(15)?;
/// let position = Position::from_pos(size, Rule::Renju, "h8h9")?;
/// assert_eq!((Symmetry::of_board(size).count(), Symmetry::all_of(&position).len()), (8, 2));
/// for symmetry in Symmetry::of_board(size) {
///     assert_eq!(symmetry.inverse().apply(&symmetry.apply(&position)?)?, position);
/// }
/// # Ok::<(), guzhi::game::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    mirrors_x: bool,
    mirrors_y: bool,
    /// After the mirroring.
    swaps_axes: bool,
}

impl Symmetry {
    /// The one that moves no cell.
    pub const IDENTITY: Self = Self { mirrors_x: false, mirrors_y: false, swaps_axes: false };

    /// All that map a board of this size onto itself, the identity first.
    pub fn of_board(size: Size) -> impl Iterator<Item = Self> {
        let count = if size.width() == size.height() { 8 } else { 4 };
        (0..count).map(|bits| Self { mirrors_x: bits & 1 != 0, mirrors_y: bits & 2 != 0, swaps_axes: bits & 4 != 0 })
    }

    /// All that map `position` onto itself, the identity first.
    pub fn all_of(position: &Position) -> Vec<Self> {
        let size = position.size();
        let keeps =
            |symmetry: &Self| size.cells().all(|cell| position.at(symmetry.image(cell, size)) == position.at(cell));
        Self::of_board(size).filter(keeps).collect()
    }

    /// Where `cell` goes. A cell off the board stays off it.
    pub fn image(self, cell: Cell, size: Size) -> Cell {
        let x = if self.mirrors_x { (size.width() - 1).wrapping_sub(cell.x) } else { cell.x };
        let y = if self.mirrors_y { (size.height() - 1).wrapping_sub(cell.y) } else { cell.y };
        if self.swaps_axes { Cell::new(y, x) } else { Cell::new(x, y) }
    }

    /// The symmetry that undoes this one.
    pub fn inverse(self) -> Self {
        if self.swaps_axes { Self { mirrors_x: self.mirrors_y, mirrors_y: self.mirrors_x, ..self } } else { self }
    }

    /// The image of `position`, with its stones in the same order. It fails only if a square board's symmetry takes
    /// a stone off an oblong one.
    pub fn apply(self, position: &Position) -> Result<Position, Error> {
        let mut image = Position::new(position.size(), position.rule());
        image.set_to_move(position.to_move());
        for &cell in position.filled() {
            image.put(self.image(cell, position.size()), position.at(cell))?;
        }
        Ok(image)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rule;

    #[test]
    fn stones_and_the_shape_of_the_board_break_symmetries() {
        for (height, moves, count) in [
            (15, "h8", 8),
            (15, "h8h9", 2),
            (15, "h8i9", 2),
            (15, "h8i10", 1),
            (15, "g8h8i8", 4),
            (15, "g8i8", 2),
            (9, "", 4),
        ] {
            let position = Position::from_pos(Size::new(15, height).unwrap(), Rule::Renju, moves).unwrap();
            assert_eq!(Symmetry::all_of(&position).len(), count, "{moves}");
        }
    }
}
