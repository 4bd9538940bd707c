//! The engine's search as analysis needs it. A game can go on with a fallback move, but no verdict can rest on one.

use guzhi::{
    engine::{Engine, Fallback, Limits, Line, Report, Request, Score},
    game::{self, Position},
};

use crate::{
    error::{Error, Result},
    says,
};

/// As the search counts it: the foul, and the five that it stands for.
pub const FOUL: Score = Score::Loss(2);

pub fn search(
    position: &Position,
    engine: &mut Engine,
    limits: &Limits,
    request: &Request,
    progress: &mut dyn FnMut(&Report),
) -> Result<Report> {
    let mut report = engine.analyse(position, limits, request, progress)?;
    match report.fallback {
        None => {}
        // Every empty cell is a foul.
        Some(Fallback::GameOver) if position.five_on_board().is_none() => {
            report.lines = vec![Line::new(FOUL, report.best().cell(), &[])];
        }
        Some(Fallback::GameOver) => return Err(game::Error::GameOver.into()),
        Some(Fallback::NoMemory) => return Err(out_of_memory()),
        Some(cause) => return Err(Error::new(says::search_failed(cause))),
    }
    Ok(report)
}

pub fn out_of_memory() -> Error {
    Error::new(says::no_memory())
}
