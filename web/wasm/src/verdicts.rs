//! Reviews on their way to the scripts and back. The page numbers only moves, and a branch also counts set-up stones.

use guzhi::game::Rule;
use guzhi_study::{Branch, Review, ReviewedMove};
use guzhi_view::MoveVerdict;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::json::{KnownLine, Result, parse};

/// The fields of a stored verdict that the search found. The rest follows from them and the record.
#[derive(Deserialize)]
struct Found {
    number: usize,
    win_rate: f64,
    best: KnownLine,
}

pub fn set_up_plies(branch: &Branch) -> usize {
    branch.plies().iter().filter(|ply| branch.record().played(ply.node).is_none()).count()
}

pub fn told(branch: &Branch, moves: &[ReviewedMove]) -> Value {
    let set_up = set_up_plies(branch);
    let verdict = |reviewed| {
        let mut verdict = MoveVerdict::new(reviewed);
        verdict.number -= set_up;
        json!(verdict)
    };
    moves.iter().map(verdict).collect()
}

pub fn restore(branch: &Branch, rule: Rule, found: &str) -> Result<Review> {
    let (found, set_up) = (parse::<Vec<Found>>(found)?, set_up_plies(branch));
    let found = found.iter().filter_map(|found| Some((found.number + set_up, found.win_rate, found.best.line()?)));
    Ok(Review::restore(branch, rule, found)?)
}
