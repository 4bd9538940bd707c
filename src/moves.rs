//! The legal moves as a small set, quick enough for random playouts.

use crate::{
    game::{Cell, Position, Size},
    threats::Board,
};

/// The cells that [`Position::is_legal`] accepts for the side to move, row by row. The default is none.
///
/// Unlike [`Position::legal_moves`], it does not look whether the game is over, which the last [`Position::play`] has
/// told, and it finds renju's fouls on the search's own board.
///
/// ```
/// use guzhi::game::{Position, Rule, Size};
/// use guzhi::moves::LegalMoves;
///
/// let position = Position::from_pos(Size::square(15)?, Rule::Renju, "f8 a1 g8 a3 h9 a5 h10 a7")?;
/// let moves = LegalMoves::of(&position);
/// assert_eq!((moves.len(), moves.get(0)), (216, Some("b1".parse()?)));
/// assert!(!moves.contains("h8".parse()?));
/// # Ok::<(), guzhi::game::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LegalMoves {
    /// A bit for each column.
    rows: [u32; Size::LONGEST_SIDE],
}

impl LegalMoves {
    /// Those of `position`.
    pub fn of(position: &Position) -> Self {
        let (mut moves, size, mover) = (Self::default(), position.size(), position.to_move());
        moves.rows[..size.height().into()].fill((1 << size.width()) - 1);
        position.filled().iter().for_each(|&cell| moves.remove(cell));
        if position.rule().has_fouls(mover) {
            let mut board = Board::new(position);
            let suspects = *board.threatening(mover);
            suspects.iter().filter(|&point| !board.is_legal(point)).for_each(|foul| moves.remove(foul.cell()));
        }
        moves
    }

    fn remove(&mut self, cell: Cell) {
        self.rows[usize::from(cell.y)] &= !(1 << cell.x);
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.rows.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether `cell` is one of them.
    pub fn contains(&self, cell: Cell) -> bool {
        let row = self.rows.get(usize::from(cell.y));
        row.and_then(|row| row.checked_shr(cell.x.into())).is_some_and(|bits| bits & 1 != 0)
    }

    /// The one at `index`, counted from 0.
    pub fn get(&self, mut index: usize) -> Option<Cell> {
        for (y, &row) in (0..).zip(&self.rows) {
            match index.checked_sub(row.count_ones() as usize) {
                Some(rest) => index = rest,
                None => return cells(row, y).nth(index),
            }
        }
        None
    }

    /// All of them.
    pub fn iter(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..).zip(&self.rows).flat_map(|(y, &row)| cells(row, y))
    }
}

fn cells(mut row: u32, y: u8) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || {
        let x = (row != 0).then(|| row.trailing_zeros() as u8)?;
        row &= row - 1;
        Some(Cell::new(x, y))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::samples;

    #[test]
    fn they_are_the_referees() {
        let mut fouls = 0;
        for position in samples::many(37, 300, 26) {
            let (moves, mover) = (LegalMoves::of(&position), position.to_move());
            let mut plain: Vec<Cell> = position.empty_cells().filter(|&cell| position.is_legal(cell, mover)).collect();
            plain.sort_by_key(|cell| (cell.y, cell.x));
            assert_eq!(moves.iter().collect::<Vec<_>>(), plain);
            assert_eq!((0..).map_while(|index| moves.get(index)).collect::<Vec<_>>(), plain);
            assert_eq!((moves.len(), moves.is_empty()), (plain.len(), plain.is_empty()));
            assert!(position.size().cells().all(|cell| moves.contains(cell) == position.is_legal(cell, mover)));
            assert!(!moves.contains(Cell::new(200, 0)) && !moves.contains(Cell::new(0, 200)));
            fouls += position.empty_cells().count() - plain.len();
        }
        assert!(fouls > 50, "{fouls}");
    }
}
