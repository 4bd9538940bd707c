//! Boards as the teacher's network reads them. `teacher/batches.py` is the other end.

use guzhi::{
    game::{Cell, Colour, Size},
    nnue::{
        Side,
        features::{edges::Grades, patterns::PatternIndex},
    },
    threats::{Board, CENTRE_SHIFT, Point, PointSet, stone_code},
};

/// Four bytes of flags, then the mover's and the enemy's grade on each of the cell's lines.
pub const CELL_BYTES: usize = 8;

/// What comes before the boards of a batch, which all have one size.
pub fn header(size: Size, count: usize, is_held_out: bool) -> Vec<u8> {
    [size.width().into(), size.height().into(), count as u32, is_held_out.into()].map(u32::to_le_bytes).concat()
}

/// A point's place among the cells of a board, which go row by row.
pub fn place(point: Point, size: Size) -> usize {
    point.y() * usize::from(size.width()) + point.x()
}

pub fn point(place: usize, size: Size) -> Point {
    let width = usize::from(size.width());
    Cell::new((place % width) as u8, (place / width) as u8).into()
}

fn points(size: Size) -> impl Iterator<Item = Point> {
    (0..size.height()).flat_map(move |y| (0..size.width()).map(move |x| Cell::new(x, y).into()))
}

pub fn is_move(cell: &[u8; CELL_BYTES]) -> bool {
    cell[0] & 1 == 1
}

/// The order of the moves is left out, so that the teacher cannot assume that the last one was good.
pub fn push(bytes: &mut Vec<u8>, board: &Board, moves: &PointSet) {
    let (us, index, grades) = (board.to_move(), PatternIndex::get(), Grades::get());
    let side = Side::of(board.rule(), us);
    let rule = 1 << board.rule() as u8 | u8::from(side == Side::RenjuWhite) << 5 | 1 << 6;
    for point in points(board.size()) {
        let lines = board.lines_around(point);
        let holds = |colour| u8::from(lines[0] >> CENTRE_SHIFT & 3 == stone_code(colour));
        let state = u8::from(moves.contains(point)) | holds(us) << 1 | holds(!us) << 2;
        bytes.extend([state, rule, board.threats(us, point).bits(), board.threats(!us, point).bits()]);
        let both = lines.map(|line| grades.of_both_colours(index.number(line, 0)));
        bytes.extend(if us == Colour::Black { both } else { both.map(|both| both.rotate_left(4)) });
    }
}

#[cfg(test)]
mod tests {
    use guzhi::game::{Position, Rule};

    use super::*;

    fn encoded(moves: &str) -> Vec<u8> {
        let board = Board::new(&Position::from_pos("9x7".parse().unwrap(), Rule::Freestyle, moves).unwrap());
        let mut bytes = Vec::new();
        push(&mut bytes, &board, &board.nearby());
        bytes
    }

    #[test]
    fn a_board_is_seen_from_its_mover_row_by_row() {
        let bytes = encoded("d3a7e3");
        let cell = |x: usize, y: usize| bytes.as_chunks::<CELL_BYTES>().0[9 * y + x];
        assert_eq!(bytes.len(), 63 * CELL_BYTES);
        assert_eq!([cell(3, 2)[0], cell(0, 6)[0], cell(5, 2)[0], cell(8, 6)[0]], [4, 2, 1, 0]);
        // On f3 the enemy would make an open three along the row, where the mover has no room for five.
        assert_eq!((cell(5, 2)[2], cell(5, 2)[3], cell(5, 2)[4]), (0, guzhi::threats::Threats::THREE.bits(), 0x50));
    }
}
