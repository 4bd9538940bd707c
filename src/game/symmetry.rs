//! The turns and reflections that leave a position as it is.

use super::{Cell, Position, Size};

/// One of the eight symmetries of a square. Its bits mirror x, mirror y, and then swap the two.
#[derive(Clone, Copy)]
pub struct Symmetry(u8);

impl Symmetry {
    /// All that map `position` onto itself, the identity included.
    pub fn all_of(position: &Position) -> Vec<Self> {
        let size = position.size();
        let count = if size.width() == size.height() { 8 } else { 4 };
        let keeps =
            |symmetry: &Self| size.cells().all(|cell| position.at(symmetry.image(cell, size)) == position.at(cell));
        (0..count).map(Self).filter(keeps).collect()
    }

    pub fn image(self, cell: Cell, size: Size) -> Cell {
        let x = if self.0 & 1 == 0 { cell.x } else { size.width() - 1 - cell.x };
        let y = if self.0 & 2 == 0 { cell.y } else { size.height() - 1 - cell.y };
        if self.0 & 4 == 0 { Cell::new(x, y) } else { Cell::new(y, x) }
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
