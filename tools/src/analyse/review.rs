//! What each move of a game gave away.

use anyhow::Result;
use guzhi::{
    engine::{Engine, Limits, Request, Score},
    game::Colour,
};
use guzhi_tools::{progress, terminal::harmless};
use serde::Serialize;

use super::{Candidate, rounded};
use crate::subject::{self, Subject};

/// A loss of win rate from which a move is a turning point.
const TURNING: f64 = 0.2;
/// A move that keeps this win rate probably still wins, though no proof was found in time.
const STILL_WINNING: f64 = 0.95;

#[derive(Serialize)]
pub struct Review {
    result: Option<String>,
    moves: Vec<Reviewed>,
}

/// The win rates are the mover's.
#[derive(Serialize)]
struct Reviewed {
    number: usize,
    colour: String,
    played: String,
    win_rate: f64,
    loss: f64,
    best: Candidate,
    mark: Option<&'static str>,
    comment: String,
}

impl Review {
    pub fn new(subject: &Subject, engine: &mut Engine, limits: &Limits) -> Result<Self> {
        let mut position = subject.position.clone();
        let length = position.filled().len();
        let (request, bar) = (Request { lines: 1, banned: Vec::new() }, progress::bar(length as u64, 0));
        // Backwards, so that the table already knows where each move led.
        let mut next_rate = match subject.outcome {
            Some(outcome) => outcome.winner().map_or(0.5, |winner| f64::from(winner == position.to_move())),
            None => Candidate::new(engine.analyse(&position, limits, &request, &mut |_| ())?.best()).win_rate,
        };
        let mut moves = Vec::new();
        for (index, played) in subject.record.moves[..length].iter().enumerate().rev() {
            position.take_back(played.cell)?;
            let report = engine.analyse(&position, limits, &request, &mut |_| ())?;
            let (best, was_best) = (Candidate::new(report.best()), report.best().cell() == played.cell);
            let is_proven_win = matches!(report.best().score(), Score::Win(_));
            let win_rate = if was_best && is_proven_win { 1.0 } else { rounded(1.0 - next_rate) };
            let loss = if was_best { 0.0 } else { rounded((best.win_rate - win_rate).max(0.0)) };
            next_rate = win_rate + loss;
            let mark = match () {
                () if is_proven_win && win_rate < STILL_WINNING => Some("missed win"),
                () => (loss >= TURNING).then_some("turning point"),
            };
            let (colour, comment) = (Colour::to_move_after(index).to_string(), played.comment.clone());
            moves.push(Reviewed {
                number: index + 1,
                colour,
                played: played.cell.pos(),
                win_rate,
                loss,
                best,
                mark,
                comment,
            });
            bar.inc(1);
        }
        bar.finish_and_clear();
        moves.reverse();
        Ok(Self { result: subject.outcome.map(subject::describe), moves })
    }

    pub fn text(&self) -> String {
        let mut lines = vec!["     move       win rate   loss  better".to_owned()];
        for Reviewed { number, colour, played, win_rate, loss, best, mark, comment } in &self.moves {
            let better =
                if *loss >= 0.01 { format!("{:>6.1}  {:<4}", 100.0 * loss, best.line[0]) } else { String::new() };
            let remarks = harmless(&[mark.unwrap_or_default(), comment].join(" "));
            let line = format!("{number:>3}  {colour} {played:<4} {:>7.1}% {better:<12} {remarks}", 100.0 * win_rate);
            lines.push(line.trim_end().into());
        }
        lines.push(String::new());
        for (title, mark) in [("turning points", "turning point"), ("missed wins", "missed win")] {
            let marked = self.moves.iter().filter(|reviewed| reviewed.mark == Some(mark));
            let marked: Vec<String> =
                marked.map(|reviewed| format!("{} ({})", reviewed.number, reviewed.played)).collect();
            lines.push(format!("{title}: {}", if marked.is_empty() { "none".into() } else { marked.join(", ") }));
        }
        lines.push(format!("result: {}", self.result.as_deref().unwrap_or("not decided on the board")));
        lines.join("\n")
    }
}
