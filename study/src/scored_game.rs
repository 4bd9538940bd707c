//! The scores of a game's moves, held consistent with each other.
//!
//! A move is scored twice: by the verdict on the position before it, and by that on the position after it. Either may
//! hold a proof that the other lacks, so proofs are passed both ways.

use guzhi::{
    engine::{Engine, Limits, Line, Score},
    game::{Cell, Outcome, Position},
};

use crate::{
    attempt::score_of,
    error::Result,
    record::Move,
    verdict::{Question, Verdict},
};

/// Enough for most wins by threats, in a small part of the time that a search takes.
const SOLVER_NODES: u64 = 20_000;

pub struct ScoredMove {
    before: Position,
    /// None for a pass.
    cell: Option<Cell>,
    /// Whether the game goes on from the position after it. A record may set stones up in between.
    leads_to_next: bool,
    /// Never above the best line's, and the same if the move is the best.
    pub score: Score,
    pub best: Line,
}

/// It is scored from the last move backwards, so that the table already knows where each move led.
pub struct ScoredGame<'a> {
    engine: &'a mut Engine,
    question: Question,
    /// The last move first.
    pub moves: Vec<ScoredMove>,
}

impl<'a> ScoredGame<'a> {
    pub fn new(engine: &'a mut Engine, limits: &Limits) -> Self {
        let solver = Some(limits.clone().with_nodes(SOLVER_NODES));
        Self { engine, question: Question { search: limits.clone(), solver, ..Question::default() }, moves: Vec::new() }
    }

    /// Scores the move before those scored so far, unless the limits are stopped meanwhile.
    pub fn add_earlier(&mut self, before: Position, played: Move) -> Result<Option<&ScoredMove>> {
        let (after, outcome) = play(&before, played.cell)?;
        let next = self.moves.last().filter(|next| outcome.is_none() && next.before == after);
        let (leads_to_next, known_reply) = (next.is_some(), next.map(|next| next.best.clone()));
        let (score, replies) = match outcome {
            Some(outcome) => (score_of(outcome), Vec::new()),
            None => {
                let reply = known_reply.map_or_else(|| self.best_line(&after, None), Ok)?;
                (reply.score().one_ply_earlier(), reply.moves().into())
            }
        };
        let mut best = self.best_line(&before, None)?;
        if played.cell == Some(best.cell()) && is_loss(score) && !is_loss(best.score()) {
            // The search chose a move that is known to lose, which proves nothing about the others.
            best = self.best_line(&before, played.cell)?;
        }
        if self.question.search.is_stopped() {
            return Ok(None);
        }
        let mut scored = ScoredMove { before, cell: played.cell, leads_to_next, score, best };
        scored.reconcile(&replies);
        self.moves.push(scored);
        self.pass_proof_on()?;
        Ok(self.moves.last())
    }

    /// A proof about the earliest move holds for the position after it too, and so on while the play follows it.
    fn pass_proof_on(&mut self) -> Result<()> {
        for later in (0..self.moves.len() - 1).rev() {
            let ScoredMove { leads_to_next: true, score, .. } = self.moves[later + 1] else { break };
            let known = self.moves[later].best.clone();
            self.moves[later].best = match score {
                Score::Win(plies) if is_above(known.score(), Score::Loss(plies - 1)) => {
                    Line::new(Score::Loss(plies - 1), known.cell(), &[])
                }
                // The proof does not name the winning move, but the table now does.
                Score::Loss(plies) if is_above(Score::Win(plies - 1), known.score()) => {
                    match self.best_line(&self.moves[later].before.clone(), None)? {
                        win if matches!(win.score(), Score::Win(_)) && is_above(win.score(), known.score()) => win,
                        _ => break,
                    }
                }
                _ => break,
            };
            self.moves[later].reconcile(&[]);
        }
        Ok(())
    }

    fn best_line(&mut self, position: &Position, banned: Option<Cell>) -> Result<Line> {
        Verdict::best_line(position, self.engine, &self.question, banned)
    }
}

impl ScoredMove {
    /// Leaves the move with one score. `replies` is the play expected after it.
    fn reconcile(&mut self, replies: &[Cell]) {
        let (is_best, bound) = (self.cell == Some(self.best.cell()), self.best.score());
        let is_higher = is_above(self.score, bound);
        let is_proven = !matches!(bound, Score::Value(_));
        match self.cell {
            // No move escapes a lost position, and a pass cannot be the best line.
            _ if is_higher && (is_loss(bound) || self.cell.is_none()) => self.score = bound,
            _ if is_best && is_proven && !is_higher => self.score = bound,
            Some(cell) if is_best || is_higher => self.best = Line::new(self.score, cell, replies),
            _ => {}
        }
    }
}

fn is_above(one: Score, other: Score) -> bool {
    one.number() > other.number()
}

fn is_loss(score: Score) -> bool {
    matches!(score, Score::Loss(_))
}

fn play(position: &Position, cell: Option<Cell>) -> Result<(Position, Option<Outcome>)> {
    let mut after = position.clone();
    let Some(cell) = cell else {
        after.pass();
        return Ok((after, None));
    };
    let outcome = after.play(cell)?;
    Ok((after, outcome))
}
