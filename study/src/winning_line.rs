//! The line of a win that the search proved. The search's own often ends early, at a position that its table knew.

use guzhi::{
    engine::{Engine, Limits, Line, Request, Score, Stop},
    game::{Cell, Position},
    solve::{Kind, prove},
};

use crate::{error::Result, search::search};

/// The table still holds most of the proof, so few attacks need more than a fraction of these.
const ATTACK_NODES: u64 = 200_000;
/// Every reply loses, and these only serve to choose a stubborn one.
const REPLY_NODES: u64 = 2000;
const THREAT_NODES: u64 = 20_000;

/// `win`, played on to the end of the game. It stops before the first attack that cannot be proven again.
pub fn play_out(position: &Position, win: &Line, engine: &mut Engine) -> Result<Line> {
    let Score::Win(plies) = win.score() else { return Ok(win.clone()) };
    let (attacker, mut position) = (position.to_move(), position.clone());
    // The moves that are sure, and after them those that the last search expected.
    let (mut moves, mut sure) = (win.moves().to_vec(), 1);
    while position.play(moves[sure - 1])?.is_none() {
        if position.to_move() == attacker {
            let Some(attack) = win_within(plies.saturating_sub(sure as u32), &position, engine)? else { break };
            if !moves[sure..].starts_with(attack.moves()) {
                moves.splice(sure.., attack.moves().iter().copied());
            }
        } else if moves.len() == sure {
            moves.push(stubborn_reply(&position, engine)?);
        }
        sure += 1;
    }
    Ok(Line::new(win.score(), moves[0], &moves[1..sure]))
}

fn win_within(plies: u32, position: &Position, engine: &mut Engine) -> Result<Option<Line>> {
    let is_in_time = |line: &Line| matches!(line.score(), Score::Win(length) if length <= plies);
    let stop = Stop::default();
    let limits = Limits::nodes(ATTACK_NODES).with_stop(stop.clone());
    let report = search(position, engine, &limits, &Request::lines(1), &mut |report| {
        if is_in_time(report.best()) {
            stop.set();
        }
    })?;
    Ok(Some(report.best().clone()).filter(is_in_time))
}

fn stubborn_reply(position: &Position, engine: &mut Engine) -> Result<Cell> {
    Ok(search(position, engine, &Limits::nodes(REPLY_NODES), &Request::lines(1), &mut |_| ())?.best().cell())
}

/// The narrowest kind that every attack of `win` is of, if its line ends the game.
pub fn kind(position: &Position, win: &Line) -> Option<Kind> {
    let (attacker, mut position, mut kind) = (position.to_move(), position.clone(), Kind::Vcf);
    for &cell in win.moves() {
        if position.play(cell).ok()?.is_some() {
            return Some(kind);
        }
        if position.to_move() != attacker {
            let mut passed = position.clone();
            passed.pass();
            let threat = prove(&passed, Kind::Vcf, &Limits::nodes(THREAT_NODES)).ok()?;
            if threat.line.score() != Score::Win(1) {
                kind = Kind::Vct;
            }
        }
    }
    None
}
