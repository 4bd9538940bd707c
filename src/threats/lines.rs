//! Every row, column and diagonal as one word, two bits a cell.
//!
//! A word is a ring of 32 cells. At most 26 are on the board and the rest are walls, so a
//! rotation gives the window around any cell with no special case at the edge.

use super::Point;
use crate::game::Colour;

pub const EMPTY: u64 = 0;
pub const WALL: u64 = 3;
/// Where [`Lines::around`] puts the two bits of the cell asked for.
pub const CENTRE_SHIFT: u32 = 32;

pub const fn stone_code(colour: Colour) -> u64 {
    colour as u64 + 1
}

#[derive(Clone)]
pub struct Lines([[u64; 64]; 4]);

impl Lines {
    pub fn all_walls() -> Self {
        Self([[u64::MAX; 64]; 4])
    }

    /// The four lines through `point`, each turned so that the point is at [`CENTRE_SHIFT`].
    #[inline]
    pub fn around(&self, point: Point) -> [u64; 4] {
        let places = places(point);
        std::array::from_fn(|direction| {
            let (line, shift) = places[direction];
            self.0[direction][line].rotate_right(shift.wrapping_sub(CENTRE_SHIFT))
        })
    }

    /// Exclusive-ors `code` into the cell, so the same call puts a stone on and takes it off.
    #[inline]
    pub fn toggle(&mut self, point: Point, code: u64) {
        for (direction, (line, shift)) in places(point).into_iter().enumerate() {
            self.0[direction][line] ^= code << shift;
        }
    }
}

/// For each direction, the line that holds `point` and the shift of its two bits.
#[inline]
fn places(point: Point) -> [(usize, u32); 4] {
    let (x, y) = (point.x(), point.y() % 32);
    let (along_x, along_y) = (2 * x as u32, 2 * y as u32);
    [(y, along_x), (x, along_y), (x + 32 - y, along_x), (x + y, along_x)]
}
