//! The search below the root.
//!
//! A proven score never rests on a gamble: nothing is pruned until one move is known not to lose,
//! and a loss is proven only when every empty cell is accounted for.

use std::ops::ControlFlow;

use super::{
    MAX_PLY, Meter, PLY, Params, Table, Task,
    budget::NodePool,
    picker::{Pick, Picker},
    score::{INFINITE, NEARLY_WON, is_decisive, loss_at, win_at},
    selectivity::{Kind, Outlook},
    table::{Bound, Entry},
};
use crate::{
    eval::{Evaluator, MAX_VALUE, Ranked},
    threats::{Board, Defences, POINTS, Point, PointSet},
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
    plies: Vec<PlyState>,
    /// A policy bonus for each colour's moves that have refuted others.
    history: [[i16; POINTS]; 2],
}

#[derive(Clone, Default)]
struct PlyState {
    line: Vec<Point>,
    killer: Point,
    value: i32,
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
            plies: vec![PlyState::default(); MAX_PLY as usize + 2],
            history: [[0; POINTS]; 2],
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
            return win_at(ply + win.plies);
        }
        if self.meter.spent || ply >= MAX_PLY || self.board.empty().is_empty() {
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
            && (entry.depth >= query.depth || entry.settles_for_good(query.alpha, query.beta))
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

    /// The score of a node that neither tactics nor the table's `entry` settle.
    #[inline(always)]
    fn search_unsettled(&mut self, mut query: Query, entry: Option<Entry>) -> i32 {
        let ply = query.ply;
        let value = entry.map_or_else(|| self.estimate(ply), |entry| entry.value);
        self.plies[ply as usize].value = value;
        if query.depth <= 0 {
            return self.leaf(query, value, entry);
        }

        let mut outlook = self.outlook(query, entry.map_or(value, |entry| entry.improve(value)));
        if let Some(score) = self.prune(query, outlook, value, entry) {
            return score;
        }
        let table_move = entry.map(|entry| entry.best).filter(|&best| self.board.empty().contains(best));
        // Internal iterative reduction.
        if table_move.is_none() && query.depth > self.params.unknown_node_depth {
            query.depth -= self.params.unknown_node_reduction;
            outlook.depth = query.depth;
        }
        let extension = match entry.filter(|entry| table_move.is_some() && self.may_be_singular(entry, query)) {
            Some(entry) => match self.singular_extension(query, value, entry) {
                ControlFlow::Continue(extension) => extension,
                ControlFlow::Break(score) => return score,
            },
            None => 0,
        };
        let (score, best) = self.try_moves(query, outlook, Plan::First(table_move.unwrap_or(Point::NONE), extension));
        self.store(query, score, best, value);
        score
    }

    /// The score of a node so far outside its window that it is not worth a search.
    #[inline(always)]
    fn prune(&mut self, query: Query, outlook: Outlook, value: i32, entry: Option<Entry>) -> Option<i32> {
        if query.kind == Kind::Principal || is_decisive(query.beta) {
            None
        } else if outlook.allows_reverse_futility(query.beta) {
            self.remember_value(query.ply, value, entry);
            Some((outlook.value + query.beta) / 2)
        } else {
            outlook.allows_razoring(query.alpha).then(|| self.leaf(query, value, entry))
        }
    }

    /// The extension of the table's move if no other comes near it. If another reaches beta too, the node ends with
    /// that score: a multi-cut.
    #[inline(always)]
    fn singular_extension(&mut self, query: Query, value: i32, entry: Entry) -> ControlFlow<i32, i32> {
        let bar = entry.score - self.params.singular_margin_per_ply * query.depth / PLY;
        let others = Query { alpha: bar - 1, beta: bar, depth: query.depth / 2, ply: query.ply, kind: Kind::All };
        let (score, _) = self.try_moves(others, self.outlook(others, value), Plan::Without(entry.best));
        if score < bar {
            ControlFlow::Continue(self.params.singular_extension)
        } else if bar >= query.beta && query.kind != Kind::Principal {
            ControlFlow::Break(bar)
        } else {
            ControlFlow::Continue(0)
        }
    }

    #[inline(always)]
    fn store(&mut self, query: Query, score: i32, best: Point, value: i32) {
        if !self.meter.spent {
            let bound = match (score >= query.beta, score > query.alpha) {
                (true, _) => Bound::AtLeast,
                (false, true) => Bound::Exact,
                (false, false) => Bound::AtMost,
            };
            self.table.put(self.board.key(), query.ply, Entry { score, bound, depth: query.depth, best, value });
        }
    }

    /// The network's value, drawn a little towards the parent's.
    #[inline]
    fn estimate(&mut self, ply: i32) -> i32 {
        let (own, inherited) = (self.evaluator.value(&self.board), -self.plies[ply as usize - 1].value);
        (own + (inherited - own) * self.params.parent_percent / 100).clamp(-MAX_VALUE, MAX_VALUE)
    }

    pub fn value_root(&mut self) -> i32 {
        self.plies[0].value = self.evaluator.value(&self.board);
        self.plies[0].value
    }

    pub fn outlook(&self, query: Query, value: i32) -> Outlook<'a> {
        Outlook {
            params: self.params,
            kind: query.kind,
            depth: query.depth,
            value,
            threatened: self.board.is_threatened(),
        }
    }

    fn may_be_singular(&self, entry: &Entry, query: Query) -> bool {
        query.depth >= self.params.singular_depth
            && entry.bound != Bound::AtMost
            && entry.depth >= query.depth - self.params.singular_table_slack
            && !is_decisive(entry.score)
    }

    /// Answers a four, at no cost in depth.
    fn block(&mut self, mut query: Query) -> i32 {
        let mut best = loss_at(query.ply + 2);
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
        let mut best_score = loss_at(ply + defences.as_ref().map_or(2, |defences| defences.plies));
        let mut has_far_moves = defences.is_none();
        let (Plan::First(first, _) | Plan::Without(first)) = plan;
        let buffer = std::mem::take(&mut self.plies[ply as usize].moves);
        let mut picker = Picker::new(first, defences.map(|Defences { moves, .. }| moves), buffer);
        let (mut best_move, mut searched) = (Point::NONE, 0);
        let mut failures = [Point::NONE; 4];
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
                    self.reward(query, point, failures);
                    break;
                }
            } else if let Some(slot) = failures.get_mut(searched as usize) {
                *slot = point;
            }
            searched += 1;
        }
        self.plies[ply as usize].moves = picker.into_buffer();
        (best_score, best_move)
    }

    /// Ranks `moves` by policy, history and the killer.
    pub fn rank(&mut self, moves: &PointSet, ply: i32, ranked: &mut Vec<Ranked>) {
        let history = &mut self.history[self.board.to_move() as usize];
        let (killer, bonus) = (self.plies[ply as usize].killer.index(), self.params.killer_bonus as i16);
        history[killer] += bonus;
        self.evaluator.rank(&self.board, moves, history, ranked);
        history[killer] -= bonus;
    }

    fn reward(&mut self, query: Query, refutation: Point, failures: [Point; 4]) {
        self.plies[query.ply as usize].killer = refutation;
        let limit = self.params.history_limit.max(1);
        let step = (self.params.history_per_ply * (query.depth + PLY) / PLY).clamp(0, limit / 2);
        let history = &mut self.history[self.board.to_move() as usize];
        let mut pull = |point: Point, towards: i32| {
            let bonus = &mut history[point.index()];
            *bonus += ((towards - i32::from(*bonus)) * step / limit) as i16;
        };
        pull(refutation, limit);
        failures.into_iter().for_each(|failure| pull(failure, -limit));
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
