//! Asks the engine's search about a position. It sees much further than the network, so the more work a node has
//! taken, the longer a search it gets.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use super::effort::Cost;
use crate::{
    engine::WIN_RATE_SCALE,
    game::Cell,
    nnue::{Network, scaled_win_rate},
    search::{self, Budget, Goal, Histories, MAX_DEPTH, Table, Task, score::NEARLY_WON},
    threats::Board,
};

/// The work on a node at which the engine is first asked, and the factor by which it grows until the next time.
pub const FIRST_ADVICE: u64 = 1000;
pub const ADVICE_GROWTH: u64 = 3;
/// The engine's nodes for each of the prover's. This gives it about a quarter of the time.
const NODES_PER_WORK: f64 = 0.3;
const MOST_NODES: u64 = 3_000_000;

const TABLE_BYTES: usize = 64 << 20;
/// The table ages by nodes and not by searches, as most of those are short.
const NODES_PER_GENERATION: u64 = 1 << 20;

/// The engine's transposition table, which all threads share.
pub struct Adviser {
    table: Table,
    nodes: AtomicU64,
}

/// The engine's move, and its score for the side to move.
pub struct Advice {
    pub cell: Cell,
    score: i32,
}

impl Adviser {
    pub fn new() -> Self {
        Self { table: Table::new(TABLE_BYTES), nodes: AtomicU64::new(0) }
    }

    /// There is no advice if the nodes were too few, or if `budget` cut the search short.
    pub fn advise(
        &self,
        board: &Board,
        network: &Network,
        histories: &mut Histories,
        budget: &Budget,
        work: u64,
    ) -> Option<Advice> {
        let nodes = MOST_NODES.min((work as f64 * NODES_PER_WORK) as u64);
        let share = Budget { nodes, target: Duration::MAX, depth: MAX_DEPTH, ..budget.clone() };
        let task = Task { goal: Goal::Estimate, ..Task::new(board, network, &self.table, share) };
        let result = search::search(&task, histories, &mut |_| ());
        if self.nodes.fetch_add(result.nodes, Relaxed) % NODES_PER_GENERATION + result.nodes >= NODES_PER_GENERATION {
            self.table.start_search();
        }
        let best = &result.variations[0];
        let advice = Advice { cell: best.moves[0].cell(), score: best.score };
        ((result.depth > 0 || best.score >= NEARLY_WON) && !budget.is_over()).then_some(advice)
    }
}

impl Advice {
    pub fn win_rate(&self) -> f64 {
        scaled_win_rate(self.score, WIN_RATE_SCALE).into()
    }

    /// The least that the mover's proof will still cost, for each node that it has taken so far. It is 150 at a score
    /// of 0, and 3 at 1000, so the search soon leaves a line in which the engine sees the lead fade.
    pub fn doubt(&self) -> Cost {
        const SCORES: (i32, i32) = (-300, 5000);
        const HOPELESS_SCORE: f64 = -600.0;
        const DOUBT_AT_1000: Cost = 3.0;
        const POWER: i32 = 4;
        let score = f64::from(self.score.clamp(SCORES.0, SCORES.1));
        DOUBT_AT_1000 * ((1000.0 - HOPELESS_SCORE) / (score - HOPELESS_SCORE)).powi(POWER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Position, Rule, Size};

    fn advice_after(moves: &str, budget: &Budget) -> Option<Advice> {
        let position = Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, moves).unwrap();
        let network = Network::embedded(position.rule());
        Adviser::new().advise(&Board::new(&position), &network, &mut Histories::default(), budget, 10 * FIRST_ADVICE)
    }

    #[test]
    fn a_won_position_is_doubted_less_than_a_good_one_and_that_less_than_a_lost_one() {
        let doubt = |moves| advice_after(moves, &Budget::nodes(0)).unwrap().doubt();
        let doubts = ["h8 a1 i8 o15 h9 a15", "h8 h9", "h8 a1 i9"].map(doubt);
        assert!(doubts[0] < 1.0 && doubts.is_sorted_by(|less, more| less < more), "{doubts:?}");
    }

    #[test]
    fn a_search_that_was_stopped_gives_no_advice() {
        let budget = Budget::nodes(0);
        budget.stop.set();
        assert!(advice_after("h8 a1 i8 o15 j8 a15", &budget).is_none());
    }
}
