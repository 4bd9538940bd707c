//! The move when no search gave a legal one. It rests on the plain referee alone.

use std::panic::{self, AssertUnwindSafe};

use super::{Fallback, Report};
use crate::{
    article::stone_score,
    game::{Cell, Position},
    search::Budget,
};

/// The payload of the one kind of panic that a test may survive.
#[cfg_attr(not(test), allow(dead_code))]
pub struct Provoked;

/// The result of `work`, unless it panics. Tests and debug builds pass the panic on, or a bug would go unseen.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Err(panic) if cfg!(any(test, debug_assertions)) && !panic.is::<Provoked>() => panic::resume_unwind(panic),
        result => result.ok(),
    }
}

/// The search's report if its move is legal, or else a stand-in that names the cause.
pub fn vet(
    position: &Position,
    searched: Result<Report, Fallback>,
    last_iteration: Option<Report>,
    budget: &Budget,
) -> Report {
    let is_legal = |cell| position.is_legal(cell, position.to_move());
    let cause = match searched {
        Ok(report) if is_legal(report.best().cell()) => return report,
        Ok(_) if position.empty_cells().any(is_legal) => Fallback::IllegalMove,
        Ok(_) => Fallback::GameOver,
        Err(cause) => cause,
    };
    if cause != Fallback::GameOver {
        log::error!("the move is a fallback: {cause:?}");
    }
    debug_assert_ne!(cause, Fallback::IllegalMove, "in {position:?}");
    let report = last_iteration.filter(|report| is_legal(report.best().cell()));
    Report { fallback: Some(cause), ..report.unwrap_or_else(|| Report::of_one_move(choose(position), 0, 0, 0, budget)) }
}

/// The board has an empty cell.
pub fn choose(position: &Position) -> Cell {
    let us = position.to_move();
    let merit = |&cell: &Cell| {
        let shapes = stone_score(position, cell, us) + stone_score(position, cell, !us);
        (position.is_legal(cell, us), position.makes_five(cell, us), position.makes_five(cell, !us), shapes)
    };
    position.empty_cells().max_by_key(merit).unwrap_or(position.size().centre())
}
