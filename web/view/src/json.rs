//! Lines, stones and verdicts in JSON. `guzhi analyse --json` prints them too, so fields may only be added.

use guzhi::{
    engine::{Line, Score},
    game::{Cell, Colour, Outcome, Position},
    solve::Kind,
};
use guzhi_study::{ForcedWin, GameError, GameResult, PlayerReport, ReviewedMove};
use serde::Serialize;

/// A move that the engine weighed. All figures are from the mover's view.
#[derive(Serialize)]
pub struct ScoredLine {
    pub score: String,
    value: i32,
    /// The plies of a proven win, or less than 0 those of a loss.
    mate: Option<i64>,
    pub win_rate: f64,
    pub line: Vec<String>,
}

impl ScoredLine {
    pub fn new(line: &Line) -> Self {
        let score = line.score();
        let (win_rate, line) = (rounded(score.win_rate(), 3), line.moves().iter().map(|cell| cell.pos()).collect());
        Self { score: score.to_string(), value: score.number(), mate: mate(score), win_rate, line }
    }
}

fn mate(score: Score) -> Option<i64> {
    match score {
        Score::Value(_) => None,
        Score::Win(plies) => Some(plies.into()),
        Score::Loss(plies) => Some(-i64::from(plies)),
    }
}

/// What is proven about a win for the attacker, who is to move.
#[derive(Serialize)]
pub struct Solution {
    attacker: String,
    kind: &'static str,
    result: &'static str,
    /// As in a scored line.
    mate: Option<i64>,
    pub line: Vec<String>,
}

impl Solution {
    pub fn new(attacker: Colour, forced_win: &ForcedWin) -> Self {
        let (kind, result, mate, moves) = match *forced_win {
            ForcedWin::Proven(kind, ref win) => (kind, "win", mate(win.score()), win.moves()),
            ForcedWin::Lost(plies) => (Some(Kind::Vct), "none", mate(Score::Loss(plies)), &[][..]),
            ForcedWin::RuledOut(kind) => (Some(kind), "none", None, &[][..]),
            ForcedWin::Unknown(kind) => (Some(kind), "unknown", None, &[][..]),
        };
        let kind = match kind {
            Some(Kind::Vcf) => "vcf",
            Some(Kind::Vct) => "vct",
            None => "search",
        };
        Self { attacker: attacker.to_string(), kind, result, mate, line: moves.iter().map(|cell| cell.pos()).collect() }
    }
}

/// How a game ended: on the board, or as its record says.
#[derive(Serialize)]
pub struct Ending {
    /// None in a draw.
    winner: Option<String>,
    /// None if the record does not say.
    way: Option<&'static str>,
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        let way = match outcome {
            Outcome::Five(_) => "five",
            Outcome::Foul => "foul",
            Outcome::Full => "full",
        };
        Self { winner: outcome.winner().map(|colour| colour.to_string()), way: Some(way) }
    }
}

impl From<GameResult> for Ending {
    fn from(result: GameResult) -> Self {
        let (winner, way) = match result {
            GameResult::Win(winner) => (Some(winner), None),
            GameResult::WinByResignation(winner) => (Some(winner), Some("resignation")),
            GameResult::WinOnTime(winner) => (Some(winner), Some("time")),
            GameResult::WinByForfeit(winner) => (Some(winner), Some("forfeit")),
            _ => (None, None),
        };
        Self { winner: winner.map(|colour| colour.to_string()), way }
    }
}

/// A cell with the colour of its stone, or with none if a stone has left it.
#[derive(Serialize)]
pub struct Stone {
    cell: String,
    colour: Option<String>,
}

impl Stone {
    fn new(position: &Position, cell: Cell) -> Self {
        Self { cell: cell.pos(), colour: position.at(cell).stone().map(|colour| colour.to_string()) }
    }

    pub fn all(position: &Position) -> Vec<Self> {
        position.filled().iter().map(|&cell| Self::new(position, cell)).collect()
    }

    pub fn changes(before: &Position, after: &Position) -> Vec<Self> {
        let changed = after.size().cells().filter(|&cell| before.at(cell) != after.at(cell));
        changed.map(|cell| Self::new(after, cell)).collect()
    }
}

#[derive(Serialize)]
pub struct Prior {
    pub cell: String,
    pub probability: f64,
}

impl Prior {
    pub fn all(policy: Vec<(Cell, f32)>) -> Vec<Self> {
        policy.into_iter().map(|(cell, share)| Self { cell: cell.pos(), probability: rounded(share, 6) }).collect()
    }
}

/// One move of a review. The win rates are the mover's.
#[derive(Serialize)]
pub struct MoveVerdict {
    pub number: usize,
    colour: String,
    played: String,
    dealt: bool,
    win_rate: f64,
    loss: f64,
    best: ScoredLine,
    mark: Option<String>,
    grade: Option<String>,
    accuracy: Option<f64>,
    comment: String,
    /// The cells that changed since the last move, by the record's hand.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub set_up: Vec<Stone>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy: Option<Vec<Prior>>,
}

impl MoveVerdict {
    pub fn new(reviewed: &ReviewedMove) -> Self {
        let ReviewedMove { number, ply, is_dealt, win_rate, loss, best, mark, .. } = reviewed;
        Self {
            number: *number,
            colour: ply.played.colour.to_string(),
            played: ply.played.to_string(),
            dealt: *is_dealt,
            win_rate: *win_rate,
            loss: *loss,
            best: ScoredLine::new(best),
            mark: mark.map(|mark| mark.to_string()),
            grade: reviewed.grade().map(|grade| grade.to_string()),
            accuracy: reviewed.accuracy(),
            comment: ply.comment.clone(),
            set_up: Vec::new(),
            policy: None,
        }
    }
}

/// A report on one player's games.
#[derive(Serialize)]
pub struct PlayerSummary {
    accuracy: Option<f64>,
    openings: Vec<OpeningScore>,
    repeated_errors: Vec<Vec<PlacedVerdict>>,
    missed_wins: Vec<PlacedVerdict>,
}

#[derive(Serialize)]
struct OpeningScore {
    opening: String,
    colour: String,
    wins: usize,
    draws: usize,
    losses: usize,
    unfinished: usize,
}

#[derive(Serialize)]
struct PlacedVerdict {
    /// Which record of the input has the move, counted from 1.
    index: usize,
    #[serde(flatten)]
    verdict: MoveVerdict,
}

impl PlayerSummary {
    pub fn new(report: &PlayerReport) -> Self {
        let placed =
            |error: &GameError| PlacedVerdict { index: error.game + 1, verdict: MoveVerdict::new(&error.reviewed) };
        let openings = report.openings().into_iter().map(|row| OpeningScore {
            opening: row.opening.clone(),
            colour: row.colour.to_string(),
            wins: row.wins,
            draws: row.draws,
            losses: row.losses,
            unfinished: row.unfinished,
        });
        Self {
            accuracy: report.accuracy().map(|accuracy| rounded(accuracy as f32, 3)),
            openings: openings.collect(),
            repeated_errors: report.repeated_errors().iter().map(|same| same.iter().map(placed).collect()).collect(),
            missed_wins: report.missed_wins().into_iter().map(placed).collect(),
        }
    }
}

fn rounded(share: f32, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    (f64::from(share) * scale).round() / scale
}
