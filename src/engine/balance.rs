//! Moves that leave the game even.

use std::time::Duration;

use super::{Engine, Fallback, Level, Limits, Report};
use crate::{
    game::{Cell, Error, Position},
    nnue::{Evaluator, MAX_VALUE},
    random::Random,
    search::{self, Budget, Goal, Task},
    threats::Board,
};

struct Proposal {
    moves: Vec<Cell>,
    position: Position,
    /// How far the score is from the one wanted.
    error: i32,
    /// Of the last search from `position`.
    report: Option<Report>,
}

impl Engine {
    /// The next `count` moves that bring the score of the side now to move nearest to `wanted`.
    ///
    /// ```
    /// use guzhi::engine::{Engine, Limits};
    /// use guzhi::game::{Position, Rule, Size};
    ///
    /// let empty = Position::new(Size::square(15)?, Rule::Standard);
    /// let even_opening = Engine::new().balance(&empty, 3, 0, &Limits::nodes(5000))?;
    /// assert_eq!(even_opening.len(), 3);
    /// # Ok::<(), guzhi::game::Error>(())
    /// ```
    pub fn balance(
        &mut self,
        position: &Position,
        count: usize,
        wanted: i32,
        limits: &Limits,
    ) -> Result<Vec<Cell>, Error> {
        self.watch_balance(position, count, wanted, limits, &mut |_| ())
    }

    /// [`Engine::balance`], with a call to `progress` after each round.
    pub fn watch_balance(
        &mut self,
        position: &Position,
        count: usize,
        wanted: i32,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Vec<Cell>, Error> {
        let budget = limits.budget(position, Level::FULL);
        let mut proposals = proposals(position, count, &budget, &mut Random::new(self.options.seed));
        if position.five_on_board().is_none() {
            let wanted = wanted.clamp(-MAX_VALUE, MAX_VALUE) * if count.is_multiple_of(2) { 1 } else { -1 };
            self.guarded(|engine| engine.sift(position, &mut proposals, wanted, &budget, progress)).ok();
        }
        proposals.into_iter().next().map(|best| best.moves).ok_or(Error::BoardFull)
    }

    /// Puts the best proposal first. Each round searches fewer of them, and deeper.
    fn sift(
        &mut self,
        position: &Position,
        proposals: &mut Vec<Proposal>,
        wanted: i32,
        budget: &Budget,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<(), Fallback> {
        const ROUNDS: u32 = 10;
        let options = self.options;
        let (network, table, histories) = self.memory.prepare(position, None, budget, &options)?;
        let budget = Budget { deadline: budget.deadline.min(budget.target), ..budget.clone() };
        let mut board = Board::new(position);
        let mut evaluator = Evaluator::new(network, &board, options.simd());
        for proposal in proposals.iter_mut() {
            proposal.moves.iter().for_each(|&cell| board.play(cell.into()));
            proposal.error = (evaluator.value(&board) - wanted).abs();
            proposal.moves.iter().for_each(|_| board.undo());
        }
        let mut nodes_left = budget.nodes;
        proposals.sort_by_key(|proposal| proposal.error);
        for round in 0..ROUNDS {
            proposals.truncate((64 >> round).max(4));
            for proposal in proposals.iter_mut() {
                let (board, nodes) = (Board::new(&proposal.position), nodes_left.min(300 * 3u64.pow(round)));
                let budget = Budget { nodes, target: Duration::MAX, ..budget.clone() };
                let task = Task { goal: Goal::Estimate, ..Task::new(&board, network, table, budget) };
                let findings = search::search(&task, histories, &mut |_| ());
                nodes_left = nodes_left.saturating_sub(findings.nodes);
                if nodes_left == 0 || task.budget.is_over() {
                    return Ok(());
                }
                // Scores uncertainty with depth, so the earlier rounds keep a say.
                proposal.error = proposal.error / 3 + (findings.variations[0].score - wanted).abs();
                proposal.report = Some(Report::new(&findings));
            }
            proposals.sort_by_key(|proposal| proposal.error);
            if let Some(Proposal { moves, report: Some(report), .. }) = proposals.first() {
                progress(&Report { nodes: budget.nodes - nodes_left, ..report.seen_from_before(moves) });
            }
        }
        Ok(())
    }
}

/// Distinct runs of `count` legal moves near the stones, after which the game goes on.
fn proposals(position: &Position, count: usize, budget: &Budget, random: &mut Random) -> Vec<Proposal> {
    const DRAWS: usize = 400;
    let mut proposals: Vec<Proposal> = Vec::new();
    for _ in 0..DRAWS {
        let mut after = position.clone();
        let goes_on = (0..count).all(|_| near(&after, random).is_some_and(|cell| after.play(cell) == Ok(None)));
        let moves = after.filled()[position.filled().len()..].to_vec();
        if goes_on && proposals.iter().all(|other| other.moves != moves) {
            proposals.push(Proposal { moves, position: after, error: 0, report: None });
        }
        if budget.is_over() && proposals.len() >= 32 {
            break;
        }
    }
    proposals
}

/// An empty cell, close to a stone if one is found soon.
fn near(position: &Position, random: &mut Random) -> Option<Cell> {
    let empty: Vec<Cell> = position.empty_cells().collect();
    let is_close =
        |cell: &Cell| position.filled().iter().any(|stone| stone.x.abs_diff(cell.x).max(stone.y.abs_diff(cell.y)) <= 3);
    let mut draws = std::iter::repeat_with(|| empty.get(random.below(empty.len())).copied());
    draws.by_ref().take(100).flatten().find(is_close).or_else(|| draws.next()?)
}
