//! One job for each of many boards, shared among threads that have an engine each.

use std::{
    panic,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

use guzhi::{
    engine::{Engine, Fallback, Limits, Request, Score, Stop},
    game::{Cell, Outcome, Position},
};

use crate::{arguments, board::Board, threads::STACK_BYTES};

/// The results of `job` in the order of `boards`, or its first error. Once `stop` is set, some are missing.
pub fn map<T: Send>(
    engines: &mut [Engine],
    boards: &[Board],
    stop: &Stop,
    job: impl Fn(&mut Engine, &Board) -> Result<T, Fallback> + Sync,
) -> Result<Vec<T>, Fallback> {
    // An engine arranges its network anew whenever the rule changes, and its tables whenever the size does.
    let mut order = Vec::from_iter(boards.iter().enumerate());
    order.sort_by_key(|(_, board)| (board.position.rule().number(), board.position.size().area()));
    let next = AtomicUsize::new(0);
    let work = |engine: &mut Engine| {
        let mut results = Vec::new();
        while let Some(&(index, board)) = order.get(next.fetch_add(1, Relaxed)).filter(|_| !stop.is_set()) {
            results.push((index, job(engine, board).inspect_err(|_| stop.set())?));
        }
        Ok(results)
    };
    let Some((own, others)) = engines.split_first_mut() else { return Ok(Vec::new()) };
    let mut results = thread::scope(|scope| {
        // If the system refuses a thread, the rest take its share.
        let spawn = |engine| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || work(engine)).ok();
        let helpers: Vec<_> = others.iter_mut().filter_map(spawn).collect();
        let mut results = work(own)?;
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?);
        }
        Ok(results)
    })?;
    results.sort_unstable_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

pub fn value(engine: &mut Engine, board: &Board) -> Result<f32, Fallback> {
    let value = board.outcome.map(|outcome| final_score(board, outcome).win_rate());
    value.or_else(|| engine.value(&board.position)).ok_or(Fallback::NoMemory)
}

/// Its sum is 1 as a double too, or NumPy would refuse to draw from it.
pub fn policy(engine: &mut Engine, position: &Position) -> Result<Vec<(Cell, f64)>, Fallback> {
    let policy = Some(engine.policy(position)).filter(|policy| !policy.is_empty()).ok_or(Fallback::NoMemory)?;
    let total: f64 = policy.iter().map(|&(_, probability)| f64::from(probability)).sum();
    Ok(policy.into_iter().map(|(cell, probability)| (cell, f64::from(probability) / total)).collect())
}

/// For a finished game it is all zeros.
pub fn policy_plane(engine: &mut Engine, board: &Board) -> Result<Vec<f32>, Fallback> {
    let size = board.position.size();
    let mut plane = vec![0.0; size.area()];
    if board.outcome.is_none() {
        for (cell, probability) in policy(engine, &board.position)? {
            plane[arguments::index(cell, size)] = probability as f32;
        }
    }
    Ok(plane)
}

/// The win rate, and a row for [`searches`](crate::objects::searches).
pub fn search(engine: &mut Engine, board: &Board, limits: &Limits) -> Result<(f32, [i64; 4]), Fallback> {
    if let Some(score) = board.outcome.map(|outcome| final_score(board, outcome)) {
        return Ok((score.win_rate(), [-1, score.number().into(), 0, 0]));
    }
    // A result must not depend on which boards its thread happened to get before.
    engine.forget();
    let report = engine.analyse(&board.position, limits, &Request::lines(1), &mut |_| ());
    let report = report.map_err(|_| Fallback::GameOver)?;
    let (index, score) = (arguments::index(report.best().cell(), board.position.size()), report.best().score());
    let row = [index as i64, score.number().into(), report.depth.into(), report.nodes as i64];
    report.fallback.map_or(Ok((score.win_rate(), row)), Err)
}

fn final_score(board: &Board, outcome: Outcome) -> Score {
    match outcome.winner() {
        Some(winner) if winner == board.position.to_move() => Score::Win(0),
        Some(_) => Score::Loss(0),
        None => Score::Value(0),
    }
}
