//! What each move of a game gave away.

use std::fmt;

use guzhi::{
    engine::{Engine, Limits, Line, Score},
    game::{Outcome, Rule},
};

use crate::{
    branch::{Branch, Ply},
    error::Result,
    record::{Move, NodeId, Record},
    scored_game::{ScoredGame, ScoredMove},
};

/// A smaller loss of win rate is within the noise of a search.
const NOTICEABLE: f64 = 0.01;
/// The losses of win rate from which a move is an inaccuracy, a mistake or turning point, and a blunder.
const INACCURATE: f64 = 0.1;
const TURNING: f64 = 0.2;
const BLUNDERING: f64 = 0.35;
/// With less win rate than this, no move is much better than another.
const HOPELESS: f64 = 0.05;
/// Each such loss of win rate halves a move's accuracy.
const HALVING: f64 = 0.15;
/// A move that keeps this win rate probably still wins, though no proof was found in time.
const STILL_WINNING: f64 = 0.95;

/// The engine's verdict on each move of a line. No move has a loss in a position that the review proves lost.
///
/// ```
/// use guzhi::engine::{Engine, Limits};
/// use guzhi::game::Rule;
/// use guzhi_study::{Branch, Mark, Review, read_position};
///
/// // Both have four in a row, and black plays elsewhere.
/// let record = read_position("h8 a1 i8 b1 j8 c1 k8 d1 o15 e1", None)?;
/// let review = Review::new(&Branch::main(&record), Rule::Freestyle, &mut Engine::new(), &Limits::nodes(500))?;
/// assert_eq!((review.moves[8].mark, review.moves[8].loss), (Some(Mark::MissedWin), 1.0));
/// # Ok::<(), guzhi_study::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The rule under which it was made.
    pub rule: Rule,
    /// How the game ended on the board, if it did.
    pub outcome: Option<Outcome>,
    /// The moves, in the order of play.
    pub moves: Vec<ReviewedMove>,
    /// Whether the [`Stop`](guzhi::engine::Stop) of the limits cut it short. A review works from the last move
    /// backwards, so the first moves are then missing.
    pub was_stopped: bool,
}

/// One move of a [`Review`]. Win rates are the mover's, from 0 to 1, to three decimals.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// The move's number, counted from 1.
    pub number: usize,
    /// The move, and where it stands in the record.
    pub ply: Ply,
    /// Whether it is part of a dealt opening. It then has no loss and no mark.
    pub is_dealt: bool,
    /// The win rate after the move.
    pub win_rate: f64,
    /// How much more the best move would have kept.
    pub loss: f64,
    /// The best line. If it starts with the move itself, it has the move's win rate.
    pub best: Line,
    /// Set if the move changed the game.
    pub mark: Option<Mark>,
}

/// Why a move stands out. It displays as `turning point` or `missed win`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// It gave away 20 points of win rate or more.
    TurningPoint,
    /// It turned a proven win into less than 95%.
    MissedWin,
}

/// How bad an error is. It displays as `inaccuracy`, `mistake` or `blunder`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// It gave away 10 points of win rate or more.
    Inaccuracy,
    /// It gave away 20 points or more, or missed a win.
    Mistake,
    /// It gave away 35 points or more.
    Blunder,
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        })
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::TurningPoint => "turning point",
            Self::MissedWin => "missed win",
        })
    }
}

impl Review {
    /// Reviews every move of `branch`. Each position gets a search within `limits`, and a short turn of the solver.
    /// It is an error if memory runs out.
    pub fn new(branch: &Branch, rule: Rule, engine: &mut Engine, limits: &Limits) -> Result<Self> {
        Self::after(0, branch, rule, engine, limits, &mut |_| ())
    }

    /// Reviews the moves after the first `skipped`, with a call to `progress` as each is done, the last one first.
    /// A proof about an earlier move may still correct those already done.
    pub fn after(
        skipped: usize,
        branch: &Branch,
        rule: Rule,
        engine: &mut Engine,
        limits: &Limits,
        progress: &mut dyn FnMut(&ReviewedMove),
    ) -> Result<Self> {
        let (outcome, mut was_stopped) = (branch.end(rule)?.1, false);
        let (mut game, mut indices) = (ScoredGame::new(engine, limits), Vec::new());
        for (index, ply) in branch.plies().iter().enumerate().skip(skipped).rev() {
            // Only a pass can follow the end of a game.
            let (before, None) = branch.position(rule, index)? else { continue };
            let Some(scored) = game.add_earlier(before, ply.played)? else {
                was_stopped = true;
                break;
            };
            progress(&ReviewedMove::scored(branch, index, scored));
            indices.push(index);
        }
        let moves = indices.into_iter().zip(&game.moves).rev();
        let moves = moves.map(|(index, scored)| ReviewedMove::scored(branch, index, scored)).collect();
        Ok(Self { rule, outcome, moves, was_stopped })
    }

    /// A review of `branch` from what an earlier one found: each move's number, win rate and best line.
    /// The comments, and which moves are dealt, are those of the branch as it is now.
    pub fn restore(branch: &Branch, rule: Rule, found: impl IntoIterator<Item = (usize, f64, Line)>) -> Result<Self> {
        let found = found.into_iter().filter(|(number, ..)| (1..=branch.plies().len()).contains(number));
        let moves = found.map(|(number, win_rate, best)| ReviewedMove::new(branch, number - 1, win_rate, best));
        Ok(Self { rule, outcome: branch.end(rule)?.1, moves: moves.collect(), was_stopped: false })
    }

    /// A copy of the reviewed `record` with the verdicts as comments, bad moves marked, and better lines as variations.
    pub fn annotate(&self, record: &Record) -> Record {
        let mut record = record.clone();
        record.rule = Some(self.rule);
        if self.was_stopped {
            let judged = self.moves.first().map(|first| format!("no move before move {}", first.number));
            let judged = judged.unwrap_or_else(|| "no move".into());
            record.details_mut(NodeId::ROOT).add_comment(&format!("This review is unfinished: {judged} was judged."));
        }
        for reviewed in self.moves.iter().filter(|reviewed| !reviewed.is_dealt) {
            let Ply { played, node, .. } = reviewed.ply;
            // Set-up stones that count as moves have no node of their own.
            let Some(parent) = record.parent(node).filter(|_| record.played(node).is_some()) else { continue };
            let details = record.details_mut(node);
            details.add_comment(&reviewed.verdict());
            if reviewed.mark.is_some() && details.properties.iter().all(|(name, _)| name != "BM") {
                details.properties.push(("BM".into(), "1".into()));
            }
            let Some(better) = reviewed.better() else { continue };
            let first = Move::new(played.colour, better.cell());
            if record.children(parent).all(|child| record.played(child) != Some(first)) {
                let colours = [played.colour, !played.colour].into_iter().cycle();
                let moves = colours.zip(better.moves()).map(|(colour, &cell)| Move::new(colour, cell));
                moves.fold(parent, |parent, played| record.add(parent, Some(played)));
            }
        }
        record
    }
}

impl ReviewedMove {
    fn scored(branch: &Branch, index: usize, ScoredMove { score, best, .. }: &ScoredMove) -> Self {
        Self::new(branch, index, rate_of(*score), best.clone())
    }

    fn new(branch: &Branch, index: usize, win_rate: f64, best: Line) -> Self {
        let is_dealt = index < branch.dealt();
        let loss = if is_dealt { 0.0 } else { rounded(rate_of(best.score()) - win_rate) };
        let mark = if !is_dealt && matches!(best.score(), Score::Win(_)) && win_rate < STILL_WINNING {
            Some(Mark::MissedWin)
        } else {
            (loss >= TURNING).then_some(Mark::TurningPoint)
        };
        Self { number: index + 1, ply: branch.plies()[index].clone(), is_dealt, win_rate, loss, best, mark }
    }

    /// The engine's line, if it keeps at least a point of win rate more than the move did.
    pub fn better(&self) -> Option<&Line> {
        (self.loss >= NOTICEABLE).then_some(&self.best)
    }

    /// How bad the move is, if it is an error.
    pub fn grade(&self) -> Option<Grade> {
        match self.loss {
            BLUNDERING.. => Some(Grade::Blunder),
            _ if self.mark.is_some() => Some(Grade::Mistake),
            INACCURATE.. => Some(Grade::Inaccuracy),
            _ => None,
        }
    }

    /// It is 1 for the best move, and halves with every 15 points of loss. A move has none if it was dealt, or if not
    /// even the best move keeps 5%, since a long lost game would flatter its loser.
    pub fn accuracy(&self) -> Option<f64> {
        (!self.is_dealt && rate_of(self.best.score()) >= HOPELESS).then(|| rounded(0.5f64.powf(self.loss / HALVING)))
    }

    fn verdict(&self) -> String {
        let mut text = format!("Win rate {:.1}%", 100.0 * self.win_rate);
        text.extend(self.mark.map(|mark| format!(": a {mark}")));
        text.extend(
            self.better()
                .map(|line| format!(". Better is {}, at {:.1}%", line.cell().pos(), 100.0 * rate_of(line.score()))),
        );
        text + "."
    }
}

fn rate_of(score: Score) -> f64 {
    rounded(score.win_rate().into())
}

fn rounded(rate: f64) -> f64 {
    (rate * 1000.0).round() / 1000.0
}
