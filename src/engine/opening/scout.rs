//! Many short searches that share the limits of one decision.

use std::time::Duration;

use crate::{
    engine::{Engine, Level, Limits, Report, memory},
    game::{Cell, Position, redundant_offers},
    nnue::MAX_VALUE,
    random::Random,
    search::{self, Budget, Goal, Task},
    threats::{Board, Point},
};

pub struct Scout<'a> {
    engine: &'a mut Engine,
    budget: Budget,
    nodes_left: u64,
    pub random: Random,
}

/// A position that a player could bring about.
pub struct Candidate {
    pub position: Position,
    /// The score that it would give the other player.
    pub cost: i32,
    /// The number of offers to declare with it.
    pub offers: usize,
    /// A seeded addition to the cost, which varies the choice among near equals.
    pub distaste: i32,
}

impl Candidate {
    pub fn new(position: Position) -> Self {
        Self { position, cost: 0, offers: 1, distaste: 0 }
    }
}

impl<'a> Scout<'a> {
    /// Yixin-Board has a level with no limit, and shows no sign that an opening is being thought about.
    const MOST_NODES: u64 = 20_000_000;

    pub fn new(engine: &'a mut Engine, position: &Position, limits: &Limits) -> Self {
        let budget = limits.budget(position, Level::FULL);
        let (nodes, deadline) = (budget.nodes.min(Self::MOST_NODES), budget.deadline.min(budget.target));
        let random = Random::new(engine.options.seed ^ position.key());
        Self { engine, budget: Budget { nodes, deadline, target: Duration::MAX, ..budget }, nodes_left: nodes, random }
    }

    pub fn is_seeded(&self) -> bool {
        self.engine.options.seed != 0
    }

    /// One empty cell of each shape, the network's favourites first.
    pub fn likely_moves(&mut self, position: &Position) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self.engine.policy(position).into_iter().map(|(cell, _)| cell).collect();
        if cells.is_empty() {
            cells.extend(position.empty_cells());
        }
        let redundant = redundant_offers(position);
        cells.retain(|cell| !redundant.contains(cell));
        cells
    }

    /// The score of the side to move.
    pub fn score(&mut self, position: &Position, nodes: u64) -> i32 {
        self.search(position, 1, &[], nodes, &mut |_| ()).first().map_or(0, |&(_, score)| score)
    }

    /// The best `count` moves that may be offered together, best first, with their scores.
    pub fn offers(
        &mut self,
        position: &Position,
        count: usize,
        nodes: u64,
        progress: &mut dyn FnMut(&Report),
    ) -> Vec<(Cell, i32)> {
        let offers = self.search(position, count, &redundant_offers(position), nodes, progress);
        if offers.len() == count {
            return offers;
        }
        // The search has failed, and the game must go on.
        self.likely_moves(position).into_iter().take(count).map(|cell| (cell, 0)).collect()
    }

    /// The cheapest candidate. Each round has `appraise` search fewer of them, with more nodes.
    pub fn sift(
        &mut self,
        mut candidates: Vec<Candidate>,
        first_nodes: u64,
        appraise: impl Fn(&mut Self, &Position, u64) -> (i32, usize),
    ) -> Candidate {
        const ROUNDS: u32 = 10;
        for round in 0..ROUNDS {
            let mut appraised = 0;
            for candidate in &mut candidates {
                let (cost, offers) = appraise(self, &candidate.position, first_nodes * 3u64.pow(round));
                // A search that was cut short knows less than the last round did.
                if self.is_spent() && round + appraised > 0 {
                    break;
                }
                // Scores uncertainty with depth, so the earlier rounds keep a say.
                candidate.cost = if round == 0 { cost } else { (candidate.cost + 3 * cost) / 4 };
                candidate.offers = offers;
                appraised += 1;
            }
            let comparable = if round == 0 || appraised > 1 { appraised as usize } else { candidates.len() };
            candidates.truncate(comparable);
            candidates.sort_by_key(|candidate| candidate.cost + candidate.distaste);
            if self.is_spent() {
                break;
            }
            candidates.truncate((candidates.len() * 2 / 5).max(3));
        }
        candidates.swap_remove(0)
    }

    fn is_spent(&self) -> bool {
        self.nodes_left == 0 || self.budget.is_over()
    }

    /// Empty if there is no memory to search with.
    fn search(
        &mut self,
        position: &Position,
        lines: usize,
        banned: &[Cell],
        nodes: u64,
        progress: &mut dyn FnMut(&Report),
    ) -> Vec<(Cell, i32)> {
        /// Starting threads would take much of a shorter search.
        const SHARED_NODES: u64 = 20_000;
        let (whole, nodes) = (&self.budget, nodes.min(self.nodes_left));
        let findings = self.engine.guarded(|engine| {
            let (options, board) = (engine.options, Board::new(position));
            let (network, table, histories) = engine.memory.prepare(position, None, whole, &options)?;
            let task = Task {
                simd: options.simd(),
                threads: if nodes < SHARED_NODES { 1 } else { memory::threads(&options) },
                lines,
                banned: banned.iter().copied().map(Point::from).collect(),
                goal: Goal::Estimate,
                ..Task::new(&board, network, table, Budget { nodes, ..whole.clone() })
            };
            Ok(search::search(&task, histories, &mut |findings| progress(&Report::new(findings))))
        });
        let Ok(findings) = findings else { return Vec::new() };
        self.nodes_left = self.nodes_left.saturating_sub(findings.nodes);
        findings.variations.iter().map(|line| (line.moves[0].cell(), line.score.clamp(-MAX_VALUE, MAX_VALUE))).collect()
    }
}
