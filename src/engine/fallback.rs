//! The move when no search gave a legal one. It rests on the plain referee alone.

use crate::{
    article::stone_score,
    game::{Cell, Position},
};

/// The board has an empty cell.
pub fn choose(position: &Position) -> Cell {
    let us = position.to_move();
    let merit = |&cell: &Cell| {
        let shapes = stone_score(position, cell, us) + stone_score(position, cell, !us);
        (position.is_legal(cell, us), position.makes_five(cell, us), position.makes_five(cell, !us), shapes)
    };
    position.empty_cells().max_by_key(merit).unwrap_or(position.size().centre())
}
