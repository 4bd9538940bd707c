//! The root: iterative deepening, aspiration windows and MultiPV.

use super::{
    budget::NodePool,
    history::Histories,
    node::{Node, PLY},
    root_moves::{self, RootMove},
    score::{INFINITE, NEARLY_WON, PROVEN, WIN, biased, is_decisive, is_proven, loss_at, win_at},
    selectivity::Selectivity,
    short_win,
    task::{Goal, SearchResult, Task, Variation},
    timeman::{PROVEN_PERCENT, TimeManager},
    worker::Worker,
};
use crate::{
    nnue::{Estimate, MAX_VALUE},
    threats::Threats,
};

const MIN_ASPIRATION: i32 = 4;
/// From this score on, the window reaches up to a proof. Re-searches on the way there would only delay it.
const CLEARLY_WON: i32 = 1000;
/// The search ends when this many iterations in a row have not shortened a proof.
const STABLE_ITERATIONS: u32 = 2;

pub struct Root<'a> {
    task: &'a Task<'a>,
    worker: Worker<'a>,
    /// Never empty.
    moves: Vec<RootMove>,
    estimate: Estimate,
    completed_depth: u32,
    time_manager: TimeManager,
}

impl<'a> Root<'a> {
    pub fn new(task: &'a Task<'a>, histories: &'a mut Histories, pool: NodePool) -> Self {
        let mut worker = Worker::new(task, histories, pool);
        let estimate = worker.evaluate(0, None);
        let mut moves = root_moves::generate(&mut worker, task);
        root_moves::mark_losers(&mut moves, &mut worker.board, task.last_ply);
        let mut root = Self { task, worker, moves, estimate, completed_depth: 0, time_manager: TimeManager::default() };
        // Trying every move would take a quarter of a search as short as self-play's.
        if task.goal != Goal::Estimate {
            root.find_short_wins();
        }
        root.restore_known_win();
        root
    }

    /// Finds the quickest wins within five plies, as many as there are lines to fill.
    fn find_short_wins(&mut self) {
        for plies in short_win::PLIES.into_iter().filter(|&plies| plies <= self.task.last_ply) {
            for index in 0..self.moves.len() {
                if self.moves.get(self.task.lines - 1).is_some_and(|last| last.score >= PROVEN) {
                    return;
                }
                let RootMove { point, score, .. } = self.moves[index];
                if !is_proven(score) && short_win::wins(&mut self.worker.board, point, plies) {
                    root_moves::mark_win(&mut self.moves, point, win_at(plies));
                }
            }
        }
    }

    /// Starts from a win that an earlier search proved, or a short search might settle for a slower one.
    fn restore_known_win(&mut self) {
        let entry = self.task.table.get(self.task.board.key(), 0);
        if let Some(proof) = entry.filter(|entry| entry.is_proof() && entry.score > 0) {
            root_moves::mark_win(&mut self.moves, proof.best, proof.score);
        }
        if let Some(plies) = self.task.known_win_plies.filter(|_| self.has_only_move()) {
            let point = self.moves[0].point;
            root_moves::mark_win(&mut self.moves, point, win_at(plies));
        }
        self.shorten_win_by_vcf();
    }

    /// A leaf takes the first VCF that it finds, and leaves only its first move in the table. So once a win is known,
    /// the root looks for the quickest VCF.
    fn shorten_win_by_vcf(&mut self) {
        let proven = (self.moves[0].score >= PROVEN).then(|| WIN - self.moves[0].score - 1);
        let Some(mut last_ply) = proven.or(self.task.known_win_plies) else { return };
        while let Some((first, plies)) = self.worker.vcf(0, last_ply) {
            root_moves::mark_win(&mut self.moves, first, win_at(plies));
            last_ply = plies - 1;
        }
    }

    /// Searches ever deeper from `first_depth` on, and reports after each iteration.
    pub fn iterative_deepening(&mut self, first_depth: u32, report: &mut dyn FnMut(&SearchResult)) -> SearchResult {
        let lines = self.task.lines.min(self.moves.len());
        let (mut stable, mut is_forced) = (0, false);
        for depth in first_depth..=self.task.budget.depth {
            let previous = self.moves[0].score;
            // Even a forced move gets one iteration, so that its score takes in the table and a VCF.
            is_forced |= self.task.goal == Goal::Move && lines == 1 && self.has_only_move() && !is_decisive(previous);
            let is_done = self.is_solved(lines, stable) || (is_forced && self.completed_depth > 0);
            if self.worker.meter.spent || is_done || !self.iterate(depth, lines) {
                break;
            }
            if self.moves[0].score != previous && self.moves[0].score >= PROVEN {
                self.shorten_win_by_vcf();
            }
            stable = if is_proven(previous) && previous == self.moves[0].score { stable + 1 } else { 0 };
            report(&self.result());
            if self.is_time_up(previous) {
                break;
            }
        }
        self.result()
    }

    /// One iteration over all lines. Returns whether it was completed.
    fn iterate(&mut self, depth: u32, lines: usize) -> bool {
        let complete = (lines > 1).then(|| self.moves.clone());
        (0..lines).for_each(|line| self.aspiration_search(line, depth as i32 * PLY));
        if self.worker.meter.spent {
            complete.into_iter().for_each(|complete| root_moves::roll_back(&mut self.moves, complete, lines));
            return false;
        }
        self.completed_depth = depth;
        root_moves::sort(&mut self.moves[..lines]);
        true
    }

    /// `previous` is the score that the last iteration started from.
    fn is_time_up(&mut self, previous: i32) -> bool {
        let (Task { budget, params, .. }, nodes) = (self.task, self.worker.meter.nodes);
        if is_proven(self.moves[0].score) && self.matches_known_win() {
            return budget.has_used(PROVEN_PERCENT, nodes);
        }
        let uncertainty = self.estimate.uncertainty;
        budget.can_save()
            && budget.has_used(self.time_manager.soft_limit(&self.moves, previous, nodes, uncertainty, params), nodes)
    }

    fn has_only_move(&self) -> bool {
        self.moves[1..].iter().all(RootMove::loses) && !self.moves[0].loses()
    }

    fn matches_known_win(&self) -> bool {
        self.task.known_win_plies.is_none_or(|plies| self.moves[0].score >= win_at(plies))
    }

    /// Whether no deeper search is needed, after `stable` iterations that have not shortened a proof.
    fn is_solved(&self, lines: usize, stable: u32) -> bool {
        let scores = || self.moves[..lines].iter().map(|root_move| root_move.score);
        let is_stable = stable >= STABLE_ITERATIONS && self.matches_known_win();
        scores().all(|score| is_proven(score) && (is_stable || score.abs() >= win_at(short_win::MAX_PLIES)))
            || (self.task.goal == Goal::Estimate && scores().all(is_decisive))
    }

    /// Finds the best move from index `line` on, in a window around its last score that doubles when the search fails.
    fn aspiration_search(&mut self, line: usize, depth: i32) {
        let guess = biased(self.moves[line].score, self.moves[line].bias);
        if guess >= PROVEN {
            // A proof stands, so only a quicker one is of interest, or the same one if it has no line yet.
            self.search_root(line, Node::root(guess - i32::from(self.moves[line].pv.len() == 1), INFINITE, depth));
            return;
        }
        let mut delta = self.task.params.aspiration.max(MIN_ASPIRATION);
        // The window takes in proofs only once the game is as good as decided.
        let below = |score: i32, delta: i32| match score {
            _ if score <= -NEARLY_WON => -INFINITE,
            _ if score - delta < -MAX_VALUE => -NEARLY_WON,
            _ => (score - delta).min(MAX_VALUE),
        };
        let (mut alpha, mut beta) = (below(guess, delta), -below(-guess, delta));
        if guess >= CLEARLY_WON && self.task.goal != Goal::Estimate {
            beta = PROVEN;
        }
        loop {
            // Any proof will do for now, and later iterations shorten it.
            let score = self.search_root(line, Node::root(alpha, beta.min(PROVEN), depth));
            delta = (delta * 2).min(INFINITE);
            match score {
                _ if self.worker.meter.spent => break,
                _ if is_decisive(score) && self.task.goal == Goal::Estimate => {
                    self.moves[line].score = score;
                    break;
                }
                _ if score >= PROVEN => break,
                _ if score <= alpha => alpha = below(score, delta),
                _ if score >= beta => beta = -below(-score, delta),
                _ => break,
            }
        }
    }

    /// The move loop of the root, from index `line` on. A move that beats alpha goes to that index.
    fn search_root(&mut self, line: usize, mut node: Node) -> i32 {
        let selectivity = Selectivity::new(node, self.estimate, self.task.board, self.task.params);
        let max_gap = selectivity.max_policy_gap(self.estimate.value);
        let (mut best_score, mut searched) = (-INFINITE, 0);
        for index in line..self.moves.len() {
            let RootMove { gap, bias, far, ceiling, .. } = self.moves[index];
            if ceiling <= node.alpha {
                best_score = best_score.max(ceiling);
                continue;
            }
            let unlikely = far || (gap > max_gap && searched >= selectivity.move_count_limit());
            if unlikely && (best_score > -NEARLY_WON || (far && searched > 0 && node.alpha >= -NEARLY_WON)) {
                best_score = best_score.max(-NEARLY_WON);
                continue;
            }
            let window = Node { alpha: biased(node.alpha, -bias), beta: biased(node.beta, -bias), ..node };
            let Some(score) = self.search_root_move(index, window, &selectivity, searched) else { break };
            searched += 1;
            best_score = best_score.max(biased(score, bias));
            if score > window.alpha {
                node.alpha = biased(score, bias);
                if index > line {
                    self.moves[line..=index].rotate_right(1);
                    self.time_manager.note_new_best_move(self.worker.meter.nodes);
                }
                if score >= window.beta {
                    break;
                }
            }
        }
        root_moves::demote_loser(&mut self.moves[line..]);
        best_score
    }

    /// The score of the move at `index`, which comes after `searched` others, unless the budget runs out.
    fn search_root_move(&mut self, index: usize, node: Node, selectivity: &Selectivity, searched: i32) -> Option<i32> {
        let (root_move, worker) = (&mut self.moves[index], &mut self.worker);
        let (threats, nodes_before) =
            (worker.board.threats(worker.board.to_move(), root_move.point), worker.meter.nodes);
        let (score, continuation) = if threats.any(Threats::FIVE) {
            (win_at(1), &[][..])
        } else if root_move.ceiling > loss_at(4) {
            let after = Node { depth: node.depth - selectivity.depth_cost(threats), ..node };
            let reduction = selectivity.late_move_reduction(root_move.gap, searched);
            (worker.search_move(root_move.point, after, searched == 0, reduction), &worker.stack[1].pv[..])
        } else {
            (root_move.ceiling, &[][..])
        };
        let score = (!worker.meter.spent).then_some(score.min(root_move.ceiling))?;
        root_move.nodes += worker.meter.nodes - nodes_before;
        root_move.update(score, continuation, node);
        Some(score)
    }

    fn result(&self) -> SearchResult {
        let variation = |root_move: &RootMove| Variation { score: root_move.score, moves: root_move.pv.clone() };
        let mut variations = Vec::from_iter(self.moves.iter().take(self.task.lines).map(variation));
        // A loss is proven only when every move is.
        if variations[0].score <= -PROVEN {
            let ceiling = self.moves.iter().map(|root_move| root_move.ceiling).max().unwrap_or(INFINITE);
            variations[0].score = ceiling.min(-NEARLY_WON);
        }
        let losing = self.moves.iter().filter(|root_move| root_move.loses() && !root_move.far);
        SearchResult {
            variations,
            losing: losing.map(|root_move| root_move.point).collect(),
            depth: self.completed_depth,
            longest_line: (self.worker.seldepth as u32).max(self.completed_depth),
            nodes: self.worker.meter.nodes,
            elapsed: self.task.budget.start.elapsed(),
        }
    }
}
