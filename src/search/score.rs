//! Scores as plain numbers, from the view of the side to move.

pub const INFINITE: i32 = 32_000;
/// The mate score: a proven win scores this, less the plies from the root to the five.
pub const WIN: i32 = 30_000;
pub const PROVEN: i32 = WIN - 1000;
/// A win against every move near the stones. It is no proof, as the far moves were not tried.
pub const NEARLY_WON: i32 = 20_000;

pub const fn win_at(ply: i32) -> i32 {
    WIN - ply
}

pub const fn loss_at(ply: i32) -> i32 {
    ply - WIN
}

pub const fn is_proven(score: i32) -> bool {
    score.abs() >= PROVEN
}

pub const fn is_decisive(score: i32) -> bool {
    score.abs() >= NEARLY_WON
}

/// Adds a root move's noise, unless the score is decisive.
pub const fn biased(score: i32, bias: i32) -> i32 {
    if is_decisive(score) { score } else { score + bias }
}

/// Counts a proven score's distance from `plies` further down the tree, as the transposition table needs.
pub const fn shifted(score: i32, plies: i32) -> i32 {
    if is_proven(score) { score + score.signum() * plies } else { score }
}
