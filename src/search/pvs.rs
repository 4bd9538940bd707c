//! Fail-soft principal-variation search, below the root.
//!
//! A proven score never rests on forward pruning: no move is pruned until one is known not to lose, and a loss is proven
//! only when every empty cell is accounted for.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{
    keys::Keys,
    movepick::{MovePicker, Pick},
    node::{MAX_PLY, Node, PLY},
    predictor::Features,
    score::{INFINITE, NEARLY_WON, PROVEN, is_decisive, win_at},
    selectivity::Selectivity,
    tt::{Bound, Entry},
    worker::Worker,
};
use crate::{
    nnue::{Estimate, MAX_VALUE},
    threats::Point,
};

/// Even an extended move uses up some depth, so that every line ends.
const MIN_EXTENDED_COST: i32 = PLY / 10;
/// How many of the moves before a cutoff get a history malus.
const MALUS_MOVES: usize = 4;

/// What the move loop does with the transposition table's move.
#[derive(Clone, Copy)]
enum TtMove {
    /// Searches it first, with this extension.
    First(Point, i32),
    /// Leaves it out, for a singular search.
    Excluded(Point),
}

impl Worker<'_> {
    /// The score of playing `point`, with `node.depth` left after it. A move other than the `first` gets a null window
    /// and its late move `reduction`, and is searched again without them if it beats alpha.
    pub fn search_move(&mut self, point: Point, node: Node, first: bool, reduction: i32) -> i32 {
        self.table.prefetch(self.board.key_after(point));
        self.play(point);
        let mut score = INFINITE;
        if !first {
            let null_window = Node { beta: node.alpha + 1, ..node };
            score = -self.search(null_window.child(node.depth - reduction, false));
            if score > node.alpha && reduction > 0 && node.depth > 0 && !is_decisive(score) {
                score = -self.search(null_window.child(node.depth, false));
            }
        }
        if first || (node.is_pv && score > node.alpha && score < node.beta) {
            score = -self.search(node.child(node.depth, node.is_pv));
        }
        self.board.undo();
        score
    }

    /// Scores a node. The rules and the transposition table come first, as they need no evaluation.
    fn search(&mut self, node: Node) -> i32 {
        let ply = node.ply;
        self.stack[ply as usize].pv.clear();
        self.seldepth = self.seldepth.max(ply);
        if let Some(win) = self.board.static_win() {
            self.stack[ply as usize].pv.extend(node.is_pv.then_some(win.first));
            return -self.loss_by(ply + win.plies);
        }
        if self.meter.spent || ply >= MAX_PLY.min(self.last_ply) || self.board.empty().is_empty() {
            return 0;
        }
        if self.board.faces_five() {
            return self.search_blocks(node);
        }
        // Mate distance pruning.
        if node.alpha >= win_at(ply + 3) {
            return win_at(ply + 3);
        }
        let entry = self.table.get(self.board.key(), ply);
        if let Some(score) = entry.and_then(|entry| self.tt_cutoff(node, entry)) {
            return score;
        }
        let (Break(score) | Continue(score)) = self.search_selectively(node, entry);
        // A shallow search may miss what a deeper one proved.
        match entry.filter(Entry::is_proof) {
            Some(proof) if proof.score > 0 => score.max(proof.score),
            Some(proof) => score.min(proof.score),
            None => score,
        }
    }

    /// Answers a four, at no cost in depth, like a check extension.
    fn search_blocks(&mut self, mut node: Node) -> i32 {
        let mut best_score = self.loss_by(node.ply + 2);
        self.stack[node.ply as usize].static_eval = -self.stack[node.ply as usize - 1].static_eval;
        for block in self.board.blocks() {
            if best_score < node.beta && self.board.is_legal(block) {
                let score = self.search_move(block, node, true, 0);
                if score > best_score {
                    (best_score, node.alpha) = (score, node.alpha.max(score));
                    self.update_pv(node, block);
                }
            }
        }
        best_score
    }

    fn tt_cutoff(&self, node: Node, entry: Entry) -> Option<i32> {
        // Depths are fractional, so a small shortfall is common, and not worth a second search.
        let is_deep_enough = entry.depth > 0 && entry.depth + self.params.tt_depth_slack >= node.depth;
        let is_usable = node.depth <= 0 || (!node.is_pv && (is_deep_enough || entry.cuts_off_at_any_depth(node)));
        let percent = if node.depth > 0 && entry.score > node.beta { self.params.blend_percent } else { 0 };
        (is_usable && entry.cuts_off(node)).then(|| node.blend(entry.score, percent))
    }

    /// The steps of a node that the table has not settled. One that ends the node early breaks with its score.
    #[inline(always)]
    fn search_selectively(&mut self, mut node: Node, entry: Option<Entry>) -> ControlFlow<i32, i32> {
        let (params, us) = (self.params, self.board.to_move() as usize);
        if node.depth > 0 {
            self.table.policies.prefetch(&self.board);
        }
        let keys = Keys::of(&self.board);
        self.stack[node.ply as usize].keys = keys;

        // Step 1. Simulation of a twin's win. It gives no line, so it does not serve the principal variation.
        if let Some(score) = (!node.is_pv).then(|| self.simulate(node)).flatten() {
            return Break(score);
        }

        // Step 2. Quiescence search at the horizon.
        let estimate = self.evaluate(node.ply, entry);
        if node.depth <= 0 {
            return Break(self.qsearch(node, estimate, entry));
        }

        // Step 3. Forward pruning of the whole node, off the principal variation.
        let mut selectivity = Selectivity::new(node, estimate, &self.board, params).refined(entry);
        let features = (!node.is_pv && !is_decisive(node.beta)).then(|| Features::new(&selectivity, &keys));
        let reduction = match &features {
            Some(features) => self.prune_node(&mut selectivity, features, estimate, entry)?,
            None => 0,
        };

        // Step 4. Internal iterative reduction.
        let tt_move = entry.map(|entry| entry.best).filter(|&best| self.board.empty().contains(best));
        if tt_move.is_none() && node.depth > params.iir_depth {
            node.depth -= params.iir_reduction;
        }
        // A later visit would get the same node reduction, so `node` keeps the depth without it for the table.
        selectivity.node.depth = node.depth - reduction;

        // Step 5. Singular extension and multi-cut, then the move loop.
        let first = match tt_move.and(entry) {
            Some(entry) => TtMove::First(entry.best, self.singular_extension(&selectivity, estimate, entry)?),
            None => TtMove::First(Point::NONE, 0),
        };
        let (score, best) = self.search_moves(&selectivity, first);

        // Step 6. Update the histories and the transposition table.
        if let Some(features) = &features {
            self.histories[us].predictor.update(features, &self.board, score >= node.beta);
        }
        if score > node.alpha && score >= PROVEN {
            self.histories[us].twins.add(&keys, self.board.key());
        }
        let score = node.blend(score, params.blend_percent);
        self.store(node, score, best, estimate);
        Continue(score)
    }

    /// Reverse futility pruning, on the evaluation as the cut-node predictor shifts it. A node that survives continues
    /// with its node reduction, or is a leaf if that leaves no depth.
    #[inline(always)]
    fn prune_node(
        &mut self,
        selectivity: &mut Selectivity,
        features: &Features,
        estimate: Estimate,
        entry: Option<Entry>,
    ) -> ControlFlow<i32, i32> {
        let node = selectivity.node;
        let shift = self.histories[self.board.to_move() as usize].predictor.shift(features, &self.board);
        selectivity.eval = (selectivity.eval + shift).clamp(-MAX_VALUE, MAX_VALUE);
        if selectivity.allows_reverse_futility() {
            self.store_static_eval(node.ply, estimate, entry);
            return Break(node.blend(selectivity.eval, self.params.blend_futility));
        }
        match selectivity.node_reduction() {
            reduction if reduction < node.depth => Continue(reduction),
            _ => Break(self.qsearch(node, estimate, entry)),
        }
    }

    /// Searches the other moves at half depth, and extends the table's move if none comes near it. If another beats
    /// beta too, the node ends with a multi-cut.
    #[inline(always)]
    fn singular_extension(&mut self, of: &Selectivity, estimate: Estimate, entry: Entry) -> ControlFlow<i32, i32> {
        let Some(beta) = of.singular_beta(entry) else { return Continue(0) };
        let node = Node { alpha: beta - 1, beta, depth: of.node.depth / 2, ply: of.node.ply, is_pv: false };
        let others = Selectivity::new(node, estimate, &self.board, self.params);
        if self.search_moves(&others, TtMove::Excluded(entry.best)).0 < beta {
            return Continue(self.params.singular_extension);
        }
        if beta >= of.node.beta && !of.node.is_pv { Break(beta) } else { Continue(0) }
    }

    /// The move loop. Returns the best score, and its move if that beat alpha or the table has none.
    fn search_moves(&mut self, selectivity: &Selectivity, tt_move: TtMove) -> (i32, Point) {
        let (mut node, us) = (selectivity.node, self.board.to_move());
        let (ply, defences) = (node.ply as usize, self.board.defences());
        // What a move that ignores the threat would score, or a foul if there is nothing else.
        let mut best_score = self.loss_by(node.ply + defences.as_ref().map_or(2, |defences| defences.plies));
        let (TtMove::First(first, _) | TtMove::Excluded(first)) = tt_move;
        let buffer = std::mem::take(&mut self.stack[ply].moves);
        let mut picker = MovePicker::new(first, defences.map(|defences| defences.moves), buffer, self.simd);
        let (mut best_move, mut searched, mut failed) = (Point::NONE, 0, [Point::NONE; MALUS_MOVES]);
        self.stack[ply + 1].killer = Point::NONE;

        loop {
            let Some(pick @ Pick { point, .. }) = self.next_move(&mut picker, selectivity, node, best_score, searched)
            else {
                // A loss is not proven while moves remain untried.
                best_score = if picker.omits_far_moves() { best_score.max(-NEARLY_WON) } else { best_score };
                break;
            };
            let extension = match tt_move {
                _ if !self.board.is_legal(point) => continue,
                TtMove::Excluded(_) if point == first => continue,
                TtMove::First(_, extension) if point == first => extension,
                _ => 0,
            };
            if let Some(upcoming) = picker.upcoming() {
                self.table.prefetch(self.board.key_after(upcoming));
            }
            let cost = selectivity.depth_cost(self.board.threats(us, point));
            let depth = node.depth - (cost - extension).max(MIN_EXTENDED_COST);
            let reduction = selectivity.late_move_reduction(pick.gap, searched);
            let score = self.search_move(point, Node { depth, ..node }, searched == 0, reduction);
            if self.meter.spent {
                break;
            }
            if score > node.alpha || (score > best_score && first == Point::NONE) {
                best_move = point;
            }
            best_score = best_score.max(score);
            if score > node.alpha {
                node.alpha = score;
                self.update_pv(node, point);
                if score >= node.beta {
                    self.stack[ply].killer = point;
                    let history = &mut self.histories[us as usize].moves;
                    history.update(&self.stack[ply].keys, node.depth, point, &failed, self.params);
                    break;
                }
            } else if let Some(slot) = failed.get_mut(searched as usize) {
                *slot = point;
            }
            searched += 1;
        }
        self.stack[ply].moves = picker.ranked;
        (best_score, best_move)
    }

    /// The next move that late move pruning and policy pruning leave, after `searched` others.
    #[inline(always)]
    fn next_move(
        &mut self,
        picker: &mut MovePicker,
        selectivity: &Selectivity,
        Node { alpha, ply, .. }: Node,
        best_score: i32,
        searched: i32,
    ) -> Option<Pick> {
        let may_prune = best_score > -NEARLY_WON;
        if may_prune && searched >= selectivity.move_count_limit() {
            return None;
        }
        let max_gap = if may_prune { selectivity.max_policy_gap(alpha) } else { i32::MAX / 4 };
        loop {
            let pick = picker.next(max_gap, |moves, ranked| self.score_moves(moves, ply, ranked));
            // Far moves hardly ever help, so they are tried only when the window asks for a proof.
            if pick.is_some() || may_prune || alpha >= -NEARLY_WON || !picker.omits_far_moves() {
                return pick;
            }
            picker.continue_with(self.board.empty().without(&self.board.nearby()));
        }
    }

    /// Saves a finished node's result in the transposition table and the correction history.
    #[inline(always)]
    fn store(&mut self, node: Node, score: i32, best: Point, estimate: Estimate) {
        if self.meter.spent {
            return;
        }
        let (bound, depth, was_pv) = (Bound::of(score, node), node.depth, node.is_pv);
        let entry = Entry { score, bound, depth, best, was_pv, estimate };
        self.table.put(self.board.key(), node.ply, entry);
        let error = match entry {
            _ if entry.improves_eval() => score - estimate.value,
            _ if entry.is_proof() => score.signum() * self.params.correction_limit,
            _ => return,
        };
        let correction = &mut self.histories[self.board.to_move() as usize].correction;
        correction.update(&self.stack[node.ply as usize].keys, depth, error, self.params);
    }
}
