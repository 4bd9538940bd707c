//! The search below the root.
//!
//! A proven score never rests on a gamble: nothing is pruned until one move is known not to lose,
//! and a loss is proven only when every empty cell is accounted for.

use std::ops::ControlFlow;

use super::{
    MAX_PLY, Meter, PLY, Params, Table, Task,
    budget::NodePool,
    contexts::Contexts,
    history::History,
    picker::{Pick, Picker},
    score::{INFINITE, NEARLY_WON, is_decisive, loss_at, win_at},
    selectivity::{Kind, Outlook},
    table::{Bound, Entry},
    wins::Wins,
};
use crate::{
    eval::{Estimate, Evaluator, MAX_VALUE, Ranked, Swing},
    threats::{Board, Defences, Point, PointSet},
};

/// Even an extended move uses up some depth, so that every line ends.
const LEAST_EXTENDED_COST: i32 = PLY / 10;

/// One thread's state.
pub struct Searcher<'a> {
    pub board: Board,
    pub evaluator: Evaluator<'a>,
    pub table: &'a Table,
    pub params: &'a Params,
    pub meter: Meter,
    pub longest_line: i32,
    pub last_ply: i32,
    plies: Vec<PlyState>,
    history: History,
    wins: Wins,
}

#[derive(Clone, Default)]
struct PlyState {
    line: Vec<Point>,
    killer: Point,
    value: i32,
    contexts: Contexts,
    moves: Vec<Ranked>,
}

/// The question put to a node.
#[derive(Clone, Copy)]
pub struct Query {
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    pub ply: i32,
    pub kind: Kind,
}

impl Query {
    /// The same question to the opponent, one move on.
    fn child(self, depth: i32, kind: Kind) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha, depth, ply: self.ply + 1, kind }
    }
}

impl<'a> Searcher<'a> {
    pub fn new(task: &Task<'a>, pool: NodePool) -> Self {
        Self {
            board: task.board.clone(),
            evaluator: Evaluator::new(task.network, task.board, task.simd),
            table: task.table,
            params: task.params,
            meter: Meter::sharing(task.budget.clone(), pool),
            longest_line: 0,
            last_ply: task.last_ply,
            plies: vec![PlyState::default(); MAX_PLY as usize + 2],
            history: History::new(),
            wins: Wins::new(),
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
            return entry.score;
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
        if let Some(entry) = entry.filter(Entry::improves_value) {
            (outlook.value, outlook.known_depth) = (entry.score, entry.depth);
        }
        if may_win && outlook.value < query.beta {
            outlook.value = (outlook.value + estimate.swing.rise * self.params.win_hope / 100).min(query.beta);
        }
        let trim = match self.prune(query, outlook, estimate, entry) {
            ControlFlow::Continue(trim) => trim,
            ControlFlow::Break(score) => return score,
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
        if score >= NEARLY_WON && best != Point::NONE {
            self.wins.note(&contexts, best);
        } else if score <= query.alpha {
            self.wins.forget(&contexts, wins);
        }
        self.store(asked, score, best, estimate);
        score
    }

    /// The score of a node so far outside its window that it is not worth a search, or else the depth that it can spare.
    #[inline(always)]
    fn prune(
        &mut self,
        query: Query,
        outlook: Outlook,
        estimate: Estimate,
        entry: Option<Entry>,
    ) -> ControlFlow<i32, i32> {
        if query.kind == Kind::Principal || is_decisive(query.beta) {
            return ControlFlow::Continue(0);
        }
        if outlook.allows_reverse_futility(query.beta) {
            self.remember(query.ply, estimate, entry);
            return ControlFlow::Break((outlook.value + query.beta) / 2);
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
            let entry = Entry { score, bound, depth: query.depth, best, estimate };
            self.table.put(self.board.key(), query.ply, entry);
            let contexts = &self.plies[query.ply as usize].contexts;
            if entry.improves_value() {
                self.history.correct(contexts, query.depth, score - estimate.value, self.params);
            } else if entry.is_proof() {
                self.history.correct(contexts, query.depth, score.signum() * self.params.correction_proof, self.params);
            }
        }
    }

    /// The network's estimate, with the value drawn towards the parent's and mended by what the search has learned.
    #[inline]
    fn estimate(&mut self, ply: i32) -> Estimate {
        const MOST_SKEW: i32 = 3 * Swing::USUAL;
        let (Estimate { value, swing }, params) = (self.evaluator.estimate(&self.board), self.params);
        let surprise = value + self.plies[ply as usize - 1].value;
        let percent = if surprise > 0 { params.parent_percent } else { params.parent_percent_worse };
        let skew = swing.rise.min(MOST_SKEW) - swing.fall.min(MOST_SKEW);
        let correction = self.history.correction(&self.plies[ply as usize].contexts, params);
        let value = value + (skew * params.skew - surprise * percent) / 100 + correction;
        Estimate { value: value.clamp(-MAX_VALUE, MAX_VALUE), swing }
    }

    pub fn estimate_root(&mut self) -> Estimate {
        let estimate = self.evaluator.estimate(&self.board);
        (self.plies[0].value, self.plies[0].contexts) = (estimate.value, Contexts::of(&self.board));
        estimate
    }

    pub fn outlook(&self, query: Query, Estimate { value, swing }: Estimate) -> Outlook<'a> {
        Outlook {
            params: self.params,
            kind: query.kind,
            depth: query.depth,
            value,
            known_depth: 0,
            swing,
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
    fn loss_by(&self, ply: i32) -> i32 {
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

    /// The best score of the node's moves, and its move if it passed alpha.
    fn try_moves(&mut self, mut query: Query, outlook: Outlook, plan: Plan) -> (i32, Point) {
        let (ply, us) = (query.ply, self.board.to_move());
        let defences = self.board.defences();
        // What the moves left out would score, or a foul if there is nothing else.
        let mut best_score = self.loss_by(ply + defences.as_ref().map_or(2, |defences| defences.plies));
        let mut has_far_moves = defences.is_none();
        let (Plan::First(first, _) | Plan::Without(first)) = plan;
        let buffer = std::mem::take(&mut self.plies[ply as usize].moves);
        let mut picker = Picker::new(first, defences.map(|Defences { moves, .. }| moves), buffer);
        let (mut best_move, mut searched) = (Point::NONE, 0);
        let (mut failures, mut promoted) = ([Point::NONE; 4], Point::NONE);
        self.plies[ply as usize + 1].killer = Point::NONE;

        loop {
            let may_prune = best_score > -NEARLY_WON;
            if may_prune && searched >= outlook.most_moves() {
                break;
            }
            let widest_gap = if may_prune { outlook.widest_gap(query.alpha) } else { i32::MAX / 4 };
            let rank = |moves: Option<&PointSet>, ranked: &mut Vec<Ranked>| match moves {
                Some(moves) => self.rank(moves, ply, ranked),
                None => self.rank(&self.board.nearby(), ply, ranked),
            };
            let Some(pick @ Pick { point, .. }) = picker.next(widest_gap, rank) else {
                if may_prune || !std::mem::take(&mut has_far_moves) {
                    break;
                }
                // Far moves hardly ever help, so they are tried only when the window asks for a proof.
                if query.alpha >= -NEARLY_WON {
                    best_score = -NEARLY_WON;
                    break;
                }
                picker.widen(self.board.empty().without(&self.board.nearby()));
                continue;
            };
            let extension = match plan {
                Plan::Without(left_out) if point == left_out => continue,
                Plan::First(first, extension) if point == first => extension,
                _ => 0,
            };
            if !self.board.is_legal(point) {
                continue;
            }
            let threats = self.board.threats(us, point);
            let depth = query.depth - (outlook.cost(threats) - extension).max(LEAST_EXTENDED_COST);
            let reduction = if searched == 0 { 0 } else { outlook.reduction(pick, threats, searched) };
            let score = self.try_move(point, Query { depth, ..query }, searched == 0, reduction);
            if self.meter.spent {
                break;
            }
            best_score = best_score.max(score);
            if score > query.alpha {
                (query.alpha, best_move) = (score, point);
                self.extend_line(query, point);
                if score >= query.beta {
                    self.plies[ply as usize].killer = point;
                    let contexts = &self.plies[ply as usize].contexts;
                    self.history.reward(contexts, query.depth, point, failures, self.params);
                    break;
                }
            } else if let Some(slot) = failures.get_mut(searched as usize) {
                *slot = point;
            }
            // The cell that refuted one move is often the place for the next.
            let refutation = self.plies[ply as usize + 1].killer;
            if std::mem::replace(&mut promoted, refutation) != refutation {
                picker.promote(refutation, self.params.key_point_bonus);
            }
            searched += 1;
        }
        self.plies[ply as usize].moves = picker.into_buffer();
        (best_score, best_move)
    }

    /// Ranks `moves` by policy, history, the killer and earlier wins.
    pub fn rank(&mut self, moves: &PointSet, ply: i32, ranked: &mut Vec<Ranked>) {
        let Self { history, wins, evaluator, board, params, plies, .. } = self;
        let PlyState { killer, contexts, .. } = &plies[ply as usize];
        let [same_threats, same_fours] = wins.recall(contexts);
        let favourites = [
            (*killer, params.killer_bonus),
            (same_threats, params.win_bonus_same_threats),
            (same_fours, params.win_bonus_same_fours),
        ];
        history.with_bonuses(contexts, favourites, params, |bonuses| evaluator.rank(board, moves, bonuses, ranked));
    }

    fn extend_line(&mut self, query: Query, point: Point) {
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

/// What to do with the table's move.
#[derive(Clone, Copy)]
enum Plan {
    /// Try it first, with this much more depth.
    First(Point, i32),
    /// Leave it out, to see whether another move is as good.
    Without(Point),
}
