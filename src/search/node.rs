//! The search below the root.
//!
//! A proven score never rests on a gamble: nothing is pruned until one move is known not to lose,
//! and a loss is proven only when every empty cell is accounted for.

use std::ops::ControlFlow;

use super::{
    Histories, MAX_PLY, Meter, PLY, Params, Table, Task,
    budget::NodePool,
    contexts::Contexts,
    forecast::{Case, Forecaster},
    history::History,
    moves::Plan,
    query::Query,
    score::{INFINITE, NEARLY_WON, is_decisive, loss_at, win_at},
    selectivity::{Kind, Outlook},
    table::{Bound, Entry},
    wins::Wins,
};
use crate::{
    nnue::{Estimate, Evaluator, MAX_VALUE, Ranked},
    threats::{Board, Point},
};

/// One thread's state.
pub struct Searcher<'a> {
    pub board: Board,
    pub evaluator: Evaluator<'a>,
    pub table: &'a Table,
    pub params: &'a Params,
    pub meter: Meter,
    pub longest_line: i32,
    pub last_ply: i32,
    pub plies: Vec<PlyState>,
    pub history: &'a mut History,
    pub wins: &'a mut Wins,
    forecaster: &'a mut Forecaster,
}

/// What is kept of the latest node at one distance from the root.
#[derive(Clone, Default)]
pub struct PlyState {
    line: Vec<Point>,
    pub killer: Point,
    pub value: i32,
    pub contexts: Contexts,
    pub moves: Vec<Ranked>,
}

impl<'a> Searcher<'a> {
    pub fn new(task: &Task<'a>, histories: &'a mut Histories, pool: NodePool) -> Self {
        let Histories { history, forecaster, wins, .. } = histories;
        Self {
            board: task.board.clone(),
            evaluator: Evaluator::new(task.network, task.board, task.simd),
            table: task.table,
            params: task.params,
            meter: Meter::sharing(task.budget.clone(), pool),
            longest_line: 0,
            last_ply: task.last_ply,
            plies: vec![PlyState::default(); MAX_PLY as usize + 2],
            history,
            wins,
            forecaster,
        }
    }

    #[inline]
    pub fn play(&mut self, point: Point) {
        self.meter.count();
        self.board.play(point);
    }

    /// The score of playing `point`. Unless it is the `first` move, it must earn a full search,
    /// beginning `reduction` shallower.
    #[inline]
    pub fn try_move(&mut self, point: Point, query: Query, first: bool, reduction: i32) -> i32 {
        self.table.prefetch(self.board.key_after(point));
        self.play(point);
        let mut score = INFINITE;
        if !first {
            let narrow = Query { beta: query.alpha + 1, ..query };
            score = -self.search(narrow.child(query.depth - reduction, Kind::Cut));
            if score > query.alpha && reduction > 0 && query.depth > 0 && !is_decisive(score) {
                let kind = if query.kind == Kind::Cut { Kind::All } else { Kind::Cut };
                score = -self.search(narrow.child(query.depth, kind));
            }
        }
        if first || (query.kind == Kind::Principal && score > query.alpha && score < query.beta) {
            score = -self.search(query.child(query.depth, query.kind.first_child()));
        }
        self.board.undo();
        score
    }

    fn search(&mut self, query: Query) -> i32 {
        let ply = query.ply;
        self.plies[ply as usize].line.clear();
        self.longest_line = self.longest_line.max(ply);
        if let Some(win) = self.board.static_win() {
            if query.kind == Kind::Principal {
                self.plies[ply as usize].line.push(win.first);
            }
            return -self.loss_by(ply + win.plies);
        }
        if self.meter.spent || ply >= MAX_PLY.min(self.last_ply) || self.board.empty().is_empty() {
            return 0;
        }
        if self.board.faces_five() {
            return self.block(query);
        }
        // Nothing from here can be quicker than a win that is known already.
        if query.alpha >= win_at(ply + 3) {
            return win_at(ply + 3);
        }

        let entry = self.table.get(self.board.key(), ply);
        if let Some(entry) = entry
            && (query.kind != Kind::Principal || query.depth <= 0)
            && entry.settles(query.alpha, query.beta)
            && (self.is_deep_enough(&entry, query) || entry.settles_for_good(query.alpha, query.beta))
        {
            let has_surplus = query.depth > 0 && entry.score > query.beta;
            return if has_surplus { query.temper(entry.score, self.params.temper_table) } else { entry.score };
        }
        let score = self.search_unsettled(query, entry);
        // A shallow search may miss what a deeper one proved.
        match entry.filter(Entry::is_proof) {
            Some(proof) if proof.score > 0 => score.max(proof.score),
            Some(proof) => score.min(proof.score),
            None => score,
        }
    }

    /// Depths come in fractions, so a small shortfall is common, and not worth a second search.
    #[inline(always)]
    fn is_deep_enough(&self, entry: &Entry, query: Query) -> bool {
        query.depth <= 0 || (entry.depth > 0 && entry.depth + self.params.table_slack >= query.depth)
    }

    /// The score of a node that neither tactics nor the table's `entry` settle.
    #[inline(always)]
    fn search_unsettled(&mut self, mut query: Query, entry: Option<Entry>) -> i32 {
        let (ply, contexts) = (query.ply, Contexts::of(&self.board));
        self.plies[ply as usize].contexts = contexts;
        let estimate = entry.map_or_else(|| self.estimate(ply), |entry| entry.estimate);
        self.plies[ply as usize].value = estimate.value;
        let wins @ [same_threats_win, _] = self.wins.recall(&contexts);
        let may_win = self.board.empty().contains(same_threats_win);
        if may_win && estimate.value < query.beta && entry.is_none_or(|entry| entry.depth == 0) {
            query.depth = query.depth.max(self.params.win_depth);
        }
        if query.depth <= 0 {
            return self.leaf(query, estimate, entry);
        }

        let mut outlook = self.outlook(query, estimate);
        outlook.was_principal = entry.is_some_and(|entry| entry.was_principal);
        if let Some(entry) = entry.filter(Entry::improves_value) {
            (outlook.value, outlook.known_depth) = (entry.score, entry.depth);
        }
        if may_win && outlook.value < query.beta {
            outlook.value = (outlook.value + estimate.uncertainty.rise * self.params.win_hope / 100).min(query.beta);
        }
        let may_gamble = query.kind != Kind::Principal && !is_decisive(query.beta);
        let case = may_gamble.then(|| Case::new(&outlook, query.beta));
        let trim = match case.as_ref().map(|case| self.prune(query, case, &mut outlook, estimate, entry)) {
            Some(ControlFlow::Break(score)) => return score,
            Some(ControlFlow::Continue(trim)) => trim,
            None => 0,
        };
        let table_move = entry.map(|entry| entry.best).filter(|&best| self.board.empty().contains(best));
        // Internal iterative reduction.
        if table_move.is_none() && query.depth > self.params.unknown_node_depth {
            query.depth -= self.params.unknown_node_reduction;
        }
        // A later visit would be trimmed too, so the table keeps the depth that was asked for.
        let asked = query;
        query.depth -= trim;
        outlook.depth = query.depth;
        let extension = match entry.filter(|entry| table_move.is_some() && self.may_be_singular(entry, query)) {
            Some(entry) => match self.singular_extension(query, estimate, entry) {
                ControlFlow::Continue(extension) => extension,
                ControlFlow::Break(score) => return score,
            },
            None => 0,
        };
        let (score, best) = self.try_moves(query, outlook, Plan::First(table_move.unwrap_or(Point::NONE), extension));
        if let Some(case) = &case {
            self.forecaster.learn(case, &contexts, &self.board, self.params, score >= query.beta);
        }
        if score <= query.alpha {
            self.wins.forget(&contexts, wins);
        } else if score >= NEARLY_WON && best != Point::NONE {
            self.wins.note(&contexts, best);
        }
        let score = query.temper(score, self.params.temper_percent + self.params.temper_per_trim * trim / PLY);
        self.store(asked, score, best, estimate);
        score
    }

    /// Shifts the `outlook` by the forecast. Returns the score of a node that is then too far outside its window to be
    /// worth a search, or else the depth that it can spare.
    #[inline(always)]
    fn prune(
        &mut self,
        query: Query,
        case: &Case,
        outlook: &mut Outlook,
        estimate: Estimate,
        entry: Option<Entry>,
    ) -> ControlFlow<i32, i32> {
        let contexts = &self.plies[query.ply as usize].contexts;
        let shift = self.forecaster.shift(case, contexts, &self.board, self.params);
        outlook.value = (outlook.value + shift).clamp(-MAX_VALUE, MAX_VALUE);
        if outlook.allows_reverse_futility(query.beta) {
            self.remember(query.ply, estimate, entry);
            return ControlFlow::Break(query.temper(outlook.value, self.params.temper_futility));
        }
        match outlook.trim(query.beta) {
            trim if trim < query.depth && !outlook.allows_razoring(query.alpha) => ControlFlow::Continue(trim),
            _ => ControlFlow::Break(self.leaf(query, estimate, entry)),
        }
    }

    /// The extension of the table's move if no other comes near it. If another reaches beta too, the node ends with
    /// that score: a multi-cut.
    #[inline(always)]
    fn singular_extension(&mut self, query: Query, estimate: Estimate, entry: Entry) -> ControlFlow<i32, i32> {
        let bar = entry.score - self.outlook(query, estimate).singular_margin();
        let others = Query { alpha: bar - 1, beta: bar, depth: query.depth / 2, ply: query.ply, kind: Kind::All };
        let (score, _) = self.try_moves(others, self.outlook(others, estimate), Plan::Without(entry.best));
        if score < bar {
            ControlFlow::Continue(self.params.singular_extension)
        } else if bar >= query.beta && query.kind != Kind::Principal {
            ControlFlow::Break(bar)
        } else {
            ControlFlow::Continue(0)
        }
    }

    #[inline(always)]
    fn store(&mut self, query: Query, score: i32, best: Point, estimate: Estimate) {
        if !self.meter.spent {
            let bound = match (score >= query.beta, score > query.alpha) {
                (true, _) => Bound::AtLeast,
                (false, true) => Bound::Exact,
                (false, false) => Bound::AtMost,
            };
            let was_principal = query.kind == Kind::Principal;
            let entry = Entry { score, bound, depth: query.depth, best, was_principal, estimate };
            self.table.put(self.board.key(), query.ply, entry);
            let contexts = &self.plies[query.ply as usize].contexts;
            if entry.improves_value() {
                self.history.correct(contexts, query.depth, score - estimate.value, self.params);
            } else if entry.is_proof() {
                self.history.correct(contexts, query.depth, score.signum() * self.params.correction_proof, self.params);
            }
        }
    }

    pub fn outlook(&self, query: Query, Estimate { value, uncertainty }: Estimate) -> Outlook<'a> {
        Outlook {
            params: self.params,
            kind: query.kind,
            was_principal: false,
            depth: query.depth,
            ply: query.ply,
            value,
            known_depth: 0,
            uncertainty,
            threatened: self.board.is_threatened(),
        }
    }

    fn may_be_singular(&self, entry: &Entry, query: Query) -> bool {
        query.depth >= self.params.singular_depth
            && entry.bound != Bound::AtMost
            && entry.depth >= query.depth - self.params.singular_table_slack
            && !is_decisive(entry.score)
    }

    /// The score of the side that a five at `ply` beats, unless the game is drawn before that.
    pub fn loss_by(&self, ply: i32) -> i32 {
        if ply <= self.last_ply { loss_at(ply) } else { 0 }
    }

    /// Answers a four, at no cost in depth.
    fn block(&mut self, mut query: Query) -> i32 {
        let mut best = self.loss_by(query.ply + 2);
        self.plies[query.ply as usize].value = -self.plies[query.ply as usize - 1].value;
        for block in self.board.blocks() {
            if best < query.beta && self.board.is_legal(block) {
                let score = self.try_move(block, query, true, 0);
                if score > best {
                    best = score;
                    query.alpha = query.alpha.max(score);
                    self.extend_line(query, block);
                }
            }
        }
        best
    }

    pub fn extend_line(&mut self, query: Query, point: Point) {
        if query.kind == Kind::Principal {
            let [here, next] =
                self.plies.get_disjoint_mut([query.ply as usize, query.ply as usize + 1]).expect("two plies");
            here.line.clear();
            here.line.push(point);
            here.line.extend(&next.line);
        }
    }

    /// The best line from the last node searched at `ply`.
    pub fn line(&self, ply: i32) -> &[Point] {
        &self.plies[ply as usize].line
    }
}
