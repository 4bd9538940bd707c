//! A node's walk through its moves.

use super::{
    PLY,
    node::{PlyState, Searcher},
    picker::{Pick, Picker},
    query::Query,
    score::NEARLY_WON,
    selectivity::Outlook,
};
use crate::{
    nnue::Ranked,
    threats::{Defences, Point, PointSet, Threats},
};

/// Even an extended move uses up some depth, so that every line ends.
const LEAST_EXTENDED_COST: i32 = PLY / 10;

/// What to do with the table's move.
#[derive(Clone, Copy)]
pub enum Plan {
    /// Try it first, with this much more depth.
    First(Point, i32),
    /// Leave it out, to see whether another move is as good.
    Without(Point),
}

impl Searcher<'_> {
    /// The best score of the node's moves, and its move if it passed alpha or the table has none.
    pub fn try_moves(&mut self, mut query: Query, outlook: Outlook, plan: Plan) -> (i32, Point) {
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
            if score > best_score && first == Point::NONE {
                best_move = point;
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

    /// Ranks `moves` by policy, their threats, history, the killer and earlier wins.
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
        // The policy learns from very short searches. Longer ones do better with more threes and fewer fours.
        for ranked in ranked {
            let threats = board.threats(board.to_move(), ranked.point());
            let three_bonus = if threats.any(Threats::THREE) { params.three_bonus } else { 0 };
            let bonus = if threats.any(Threats::FOUR) { -params.four_malus } else { three_bonus };
            *ranked = Ranked::new(ranked.point(), ranked.policy() + bonus);
        }
    }
}
