//! Iterative deepening over the root moves.

use std::cmp::Reverse;

use super::{
    Goal, Histories, PLY, SearchResult, Task, Variation,
    budget::NodePool,
    node::Searcher,
    picker::Pick,
    query::Query,
    score::{INFINITE, NEARLY_WON, PROVEN, WIN, biased, is_decisive, is_proven, loss_at, win_at},
    selectivity::Kind,
    short_win,
    timekeeper::{Iteration, PROVEN_SHARE, Timekeeper},
};
use crate::{
    nnue::{Estimate, MAX_VALUE},
    random::mix,
    threats::{Point, PointSet, Threats},
};

#[derive(Clone)]
struct RootMove {
    pick: Pick,
    /// The seeded liking for this move, which counts in comparisons but is not reported.
    bias: i32,
    /// Far from all stones, and so searched only when all else loses.
    far: bool,
    /// The last score that was more than an upper bound.
    score: i32,
    /// The best that the move can do, once it is known to lose.
    ceiling: i32,
    line: Vec<Point>,
    /// The nodes spent on it so far.
    nodes: u64,
}

impl RootMove {
    fn loses(&self) -> bool {
        self.ceiling <= -NEARLY_WON
    }
}

pub struct Root<'a> {
    task: &'a Task<'a>,
    searcher: Searcher<'a>,
    /// Best first. Never empty.
    moves: Vec<RootMove>,
    estimate: Estimate,
    depth: u32,
    timekeeper: Timekeeper,
}

impl<'a> Root<'a> {
    /// Orders the moves so that the first is sound even if no search follows.
    pub fn new(task: &'a Task<'a>, histories: &'a mut Histories, pool: NodePool) -> Self {
        let mut searcher = Searcher::new(task, histories, pool);
        let estimate = searcher.estimate_root();
        let mut root =
            Self { task, searcher, moves: Vec::new(), estimate, depth: 0, timekeeper: Timekeeper::default() };
        root.list_moves();
        root.mark_losers();
        // Trying every move would take a quarter of a search as short as self-play's.
        if task.goal != Goal::Estimate {
            root.take_short_wins();
        }
        root.recall_win();
        root
    }

    fn list_moves(&mut self) {
        let (board, noise) = (&mut self.searcher.board, self.task.noise);
        let empty = *board.empty();
        let legal: PointSet = empty.iter().filter(|&point| board.is_legal(point)).collect();
        let allowed = [legal.without(&self.task.banned), legal, empty].into_iter().find(|moves| !moves.is_empty());
        let (nearby, key) = (board.nearby(), board.key());
        let mut ranked = Vec::new();
        self.searcher.rank(&allowed.expect("the board has an empty cell"), 0, &mut ranked);
        let top_policy = ranked.iter().max().map_or(0, |top| top.policy());
        self.moves.extend(ranked.into_iter().map(|ranked| {
            let point = ranked.point();
            let draw = mix(mix(noise.seed ^ key) + point.index() as u64) % (2 * noise.amplitude as u64 + 1);
            RootMove {
                pick: Pick { point, gap: top_policy - ranked.policy() },
                bias: draw as i32 - noise.amplitude,
                far: !nearby.contains(point),
                score: self.estimate.value,
                ceiling: if legal.contains(point) { INFINITE } else { loss_at(2) },
                line: vec![point],
                nodes: 0,
            }
        }));
        self.moves.sort_by_key(|&RootMove { pick, bias, far, .. }| (far, pick.gap - bias));
    }

    /// Marks the moves that ignore a threat.
    fn mark_losers(&mut self) {
        let board = &mut self.searcher.board;
        let us = board.to_move();
        let defences = if board.has(us, Threats::FIVE) { None } else { board.defences() };
        for root_move in &mut self.moves {
            let point = root_move.pick.point;
            if let Some(defences) = &defences {
                let mut plies = Some(defences.plies);
                if defences.moves.contains(point) {
                    board.play(point);
                    plies = board.static_win().or_else(|| board.win_by_a_block()).map(|win| win.plies + 1);
                    board.undo();
                    root_move.far = false;
                }
                plies.take_if(|&mut plies| plies > self.task.last_ply);
                root_move.ceiling = plies.map_or(INFINITE, loss_at).min(root_move.ceiling);
            }
            if root_move.loses() {
                root_move.score = root_move.ceiling;
            }
        }
        // Of moves that lose equally fast, a defence at least asks the opponent to find the win.
        let defends = |point| {
            board.threats(!us, point).any(Threats::FIVE)
                || defences.as_ref().is_some_and(|defences| defences.moves.contains(point))
        };
        self.moves.sort_by_key(|root_move| (Reverse(root_move.score), !defends(root_move.pick.point)));
    }

    /// Finds the quickest wins within five plies, as many as there are lines to fill.
    fn take_short_wins(&mut self) {
        for plies in short_win::PLIES.into_iter().filter(|&plies| plies <= self.task.last_ply) {
            for index in 0..self.moves.len() {
                if self.moves.get(self.task.lines - 1).is_some_and(|last| last.score >= PROVEN) {
                    return;
                }
                let RootMove { pick, score, .. } = self.moves[index];
                if !is_proven(score) && short_win::wins(&mut self.searcher.board, pick.point, plies) {
                    self.credit_win(pick.point, win_at(plies));
                }
            }
        }
    }

    /// Takes up a win that an earlier search proved, or a short search might settle for a slower one.
    fn recall_win(&mut self) {
        let entry = self.task.table.get(self.searcher.board.key(), 0);
        if let Some(proof) = entry.filter(|entry| entry.is_proof() && entry.score > 0) {
            self.credit_win(proof.best, proof.score);
        }
        if let Some(plies) = self.task.known_win_plies.filter(|_| self.has_only_move()) {
            self.credit_win(self.moves[0].pick.point, win_at(plies));
        }
        self.shorten_by_fours();
    }

    /// A leaf takes the first run of fours that wins, and leaves only its first move in the table. So once a win is
    /// known, the root looks for the quickest run.
    fn shorten_by_fours(&mut self) {
        let proven = (self.moves[0].score >= PROVEN).then(|| WIN - self.moves[0].score - 1);
        let Some(mut last_ply) = proven.or(self.task.known_win_plies) else { return };
        while let Some((first, plies)) = self.searcher.root_run_of_fours(last_ply) {
            self.credit_win(first, win_at(plies));
            last_ply = plies - 1;
        }
    }

    /// Gives a move its proven `score`, unless it is banned or has a better one, and puts the wins first.
    fn credit_win(&mut self, point: Point, score: i32) {
        let gains = |root_move: &&mut RootMove| root_move.pick.point == point && root_move.score < score;
        if let Some(root_move) = self.moves.iter_mut().find(gains) {
            (root_move.score, root_move.far) = (score, false);
            root_move.line.truncate(1);
            self.moves.sort_by_key(|root_move| Reverse(root_move.score.max(PROVEN - 1)));
        }
    }

    /// Searches from `first_depth` on, and reports after each iteration.
    pub fn deepen(&mut self, first_depth: u32, report: &mut dyn FnMut(&SearchResult)) -> SearchResult {
        let (budget, lines) = (&self.task.budget, self.task.lines.min(self.moves.len()));
        let (mut settled, mut is_forced) = (0, false);
        for depth in first_depth..=budget.depth {
            let before = self.moves[0].score;
            is_forced |= self.is_forced(lines);
            // Even a forced move gets one iteration, so that its score knows the table and a run of fours.
            if self.searcher.meter.spent || self.is_finished(lines, settled) || (is_forced && self.depth > 0) {
                break;
            }
            let last_whole = (lines > 1).then(|| self.moves.clone());
            for line in 0..lines {
                self.aspire(line, depth as i32 * PLY);
            }
            if self.searcher.meter.spent {
                last_whole.into_iter().for_each(|moves| self.roll_back(moves, lines));
                break;
            }
            self.depth = depth;
            self.sort_lines(lines);
            if self.moves[0].score != before && self.moves[0].score >= PROVEN {
                self.shorten_by_fours();
            }
            settled = if is_proven(before) && before == self.moves[0].score { settled + 1 } else { 0 };
            report(&self.findings());
            if self.is_time_up(before) {
                break;
            }
        }
        self.findings()
    }

    /// `before` is the score that the last iteration started from.
    fn is_time_up(&mut self, before: i32) -> bool {
        let (RootMove { score, nodes, .. }, all_nodes) = (&self.moves[0], self.searcher.meter.nodes);
        let rivalry = (100 - 100 * nodes / all_nodes.max(1)) as i32;
        let iteration = Iteration { fall: before - score, rivalry, uncertainty: self.estimate.uncertainty };
        let share = self.timekeeper.share(&iteration, self.task.params);
        if is_proven(*score) && self.keeps_promise() {
            self.task.budget.has_used(PROVEN_SHARE, all_nodes)
        } else {
            self.task.budget.can_save() && self.task.budget.has_used(share, all_nodes)
        }
    }

    fn sort_lines(&mut self, lines: usize) {
        self.moves[..lines].sort_by_key(|root_move| Reverse(biased(root_move.score, root_move.bias)));
    }

    /// Estimates of two depths cannot be ranked together, so only the verdicts of an unfinished iteration are kept.
    fn roll_back(&mut self, last_whole: Vec<RootMove>, lines: usize) {
        for newer in std::mem::replace(&mut self.moves, last_whole) {
            let older = self.moves.iter_mut().find(|older| older.pick.point == newer.pick.point);
            if let Some(older) = older.filter(|_| newer.loses() || newer.score >= NEARLY_WON) {
                *older = newer;
            }
        }
        self.moves.sort_by_key(|root_move| Reverse(root_move.score.max(NEARLY_WON - 1)));
        self.sort_lines(lines);
        self.demote_loser(0);
        self.sort_lines(lines);
    }

    fn has_only_move(&self) -> bool {
        self.moves[1..].iter().all(RootMove::loses) && !self.moves[0].loses()
    }

    /// Whether the move is plain, and no line of a win is wanted with it.
    fn is_forced(&self, lines: usize) -> bool {
        self.task.goal == Goal::Move && lines == 1 && self.has_only_move() && !is_decisive(self.moves[0].score)
    }

    fn keeps_promise(&self) -> bool {
        self.task.known_win_plies.is_none_or(|plies| self.moves[0].score >= win_at(plies))
    }

    /// `settled` counts the iterations that have not shortened a proof.
    fn is_finished(&self, lines: usize, settled: u32) -> bool {
        let scores = || self.moves[..lines].iter().map(|root_move| root_move.score);
        let is_settled = settled >= 2 && self.keeps_promise();
        scores().all(|score| is_proven(score) && (is_settled || score.abs() >= WIN - 5))
            || (self.task.goal == Goal::Estimate && scores().all(is_decisive))
    }

    /// Finds the best move from index `line` on, in a narrow window that widens as needed.
    fn aspire(&mut self, line: usize, depth: i32) {
        let guess = biased(self.moves[line].score, self.moves[line].bias);
        if guess >= PROVEN {
            // A proof stands, so only a quicker one is of interest, or the same one if it has no line yet.
            let alpha = guess - i32::from(self.moves[line].line.len() == 1);
            self.search(line, Query { alpha, beta: INFINITE, depth, ply: 0, kind: Kind::Principal });
            return;
        }
        let params = self.task.params;
        let narrow = (params.aspiration + self.estimate.uncertainty.scale(params.aspiration_swing)).max(4);
        let mut margin = if depth < params.aspiration_depth { INFINITE } else { narrow };
        // The window takes in proofs only once the game is as good as decided.
        let lower = |score: i32, margin: i32| match score {
            _ if score <= -NEARLY_WON => -INFINITE,
            _ if score - margin < -MAX_VALUE => -NEARLY_WON,
            _ => (score - margin).min(MAX_VALUE),
        };
        let (mut alpha, mut beta) = (lower(guess, margin), -lower(-guess, margin));
        loop {
            let score = self.search(line, Query { alpha, beta, depth, ply: 0, kind: Kind::Principal });
            margin = (margin * 2).min(INFINITE);
            if self.searcher.meter.spent {
                break;
            } else if is_decisive(score) && self.task.goal == Goal::Estimate {
                self.moves[line].score = score;
                break;
            } else if score <= alpha {
                alpha = lower(score, margin);
            } else if score >= beta {
                beta = -lower(-score, margin);
            } else {
                break;
            }
        }
    }

    /// One pass over the moves from index `line` on. A move that passes alpha goes to that index.
    fn search(&mut self, line: usize, mut query: Query) -> i32 {
        let outlook = self.searcher.outlook(query, self.estimate);
        let widest_gap = outlook.widest_gap(self.estimate.value) * self.task.params.gap_root_percent / 100;
        let (mut best_score, mut searched) = (-INFINITE, 0);
        for index in line..self.moves.len() {
            let RootMove { pick, bias, far, ceiling, .. } = self.moves[index];
            if ceiling <= query.alpha {
                best_score = best_score.max(ceiling);
                continue;
            }
            let unlikely = far || (pick.gap > widest_gap && searched >= outlook.most_moves());
            if unlikely && (best_score > -NEARLY_WON || (far && searched > 0 && query.alpha >= -NEARLY_WON)) {
                best_score = best_score.max(-NEARLY_WON);
                continue;
            }
            let threats = self.searcher.board.threats(self.searcher.board.to_move(), pick.point);
            let (alpha, beta) = (biased(query.alpha, -bias), biased(query.beta, -bias));
            let child = Query { alpha, beta, depth: query.depth - outlook.cost(threats), ..query };
            let nodes_before = self.searcher.meter.nodes;
            let (score, rest) = if threats.any(Threats::FIVE) {
                (win_at(1), &[][..])
            } else if ceiling > loss_at(4) {
                let reduction = outlook.reduction(pick, threats, searched);
                (self.searcher.try_move(pick.point, child, searched == 0, reduction), self.searcher.line(1))
            } else {
                (ceiling, &[][..])
            };
            if self.searcher.meter.spent {
                break;
            }
            searched += 1;
            let root_move = &mut self.moves[index];
            root_move.nodes += self.searcher.meter.nodes - nodes_before;
            let score = score.min(ceiling);
            if score <= -NEARLY_WON && score < beta {
                (root_move.ceiling, root_move.score) = (score, score);
            }
            best_score = best_score.max(biased(score, bias));
            if score > alpha {
                root_move.score = score;
                // A search that passes beta returns no line, so the last one is the best to show.
                if score < beta || !rest.is_empty() {
                    root_move.line.truncate(1);
                    root_move.line.extend(rest);
                }
                query.alpha = biased(score, bias);
                if index > line {
                    self.moves[line..=index].rotate_right(1);
                    self.timekeeper.note_new_best_move();
                }
                if score >= beta {
                    break;
                }
            }
        }
        self.demote_loser(line);
        best_score
    }

    /// A move just shown to lose must not be played because time ran out before a better was found.
    fn demote_loser(&mut self, line: usize) {
        let hope =
            |root_move: &RootMove| if root_move.far { root_move.ceiling.min(-NEARLY_WON) } else { root_move.ceiling };
        let best = (line..self.moves.len()).min_by_key(|&index| Reverse(hope(&self.moves[index])));
        if let Some(index) = best.filter(|_| self.moves[line].loses()) {
            self.moves[line..=index].rotate_right(1);
        }
    }

    fn findings(&self) -> SearchResult {
        // A loss is proven only when every move is.
        let ceiling = self.moves.iter().map(|root_move| root_move.ceiling).max().unwrap_or(INFINITE);
        let mut variations: Vec<Variation> = (self.moves.iter().take(self.task.lines))
            .map(|root_move| Variation { score: root_move.score, moves: root_move.line.clone() })
            .collect();
        if variations[0].score <= -PROVEN {
            variations[0].score = ceiling.min(-NEARLY_WON);
        }
        let losing = self.moves.iter().filter(|root_move| root_move.loses() && !root_move.far);
        SearchResult {
            variations,
            losing: losing.map(|root_move| root_move.pick.point).collect(),
            depth: self.depth,
            longest_line: (self.searcher.longest_line as u32).max(self.depth),
            nodes: self.searcher.meter.nodes,
            elapsed: self.task.budget.start.elapsed(),
        }
    }
}
