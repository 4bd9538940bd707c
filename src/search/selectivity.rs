//! The formulas of forward pruning, reductions and extensions. Their margins scale with the network's uncertainty.

use super::{
    node::{Node, PLY},
    params::Params,
    score::is_decisive,
    tt::{Bound, Entry},
};
use crate::{
    nnue::{Estimate, POLICY_SCALE, Uncertainty},
    threats::{Board, Threats},
};

/// A node of this depth is far from the horizon.
const DEEP: i32 = 6 * PLY;
/// How far from a bound an evaluation counts, in hundredths of its uncertainty: at all, and for a wider policy gap.
const MAX_DISTANCE: i32 = 400;
const MAX_WIDENING_DISTANCE: i32 = 100;
/// A node is quiet by each halving of its fall plus rise below the sharp one. The floor is added to that sum.
const SHARP_UNCERTAINTY: i32 = 512;
const QUIET_FLOOR: i32 = 16;
const QUIET_HALVINGS: i32 = 3;
const MIN_DEPTH_COST: i32 = PLY / 8;
/// Late moves are reduced less above this ply, and for a rise up to this one.
const NEAR_ROOT: i32 = 5;
const MAX_RISE: i32 = 4 * Uncertainty::USUAL;

/// A node, with all that its pruning and reductions depend on.
pub struct Selectivity<'a> {
    pub params: &'a Params,
    pub node: Node,
    /// The best guess at the score: the static evaluation, or a better one from the transposition table.
    pub eval: i32,
    /// The depth behind `eval`, if it is from the table.
    tt_depth: i32,
    pub uncertainty: Uncertainty,
    /// Whether the position has been on the principal variation, to which it may well return.
    tt_pv: bool,
    /// Whether the moves are restricted to defences and fours.
    threatened: bool,
}

impl<'a> Selectivity<'a> {
    pub fn new(node: Node, Estimate { value, uncertainty }: Estimate, board: &Board, params: &'a Params) -> Self {
        Self { params, node, eval: value, tt_depth: 0, uncertainty, tt_pv: false, threatened: board.is_threatened() }
    }

    /// Takes in the table's `entry`.
    pub fn refined(mut self, entry: Option<Entry>) -> Self {
        self.tt_pv = entry.is_some_and(|entry| entry.was_pv);
        if let Some(entry) = entry.filter(Entry::improves_eval) {
            (self.eval, self.tt_depth) = (entry.score, entry.depth);
        }
        self
    }

    fn per_ply(&self, amount: i32) -> i32 {
        amount * self.node.depth / PLY
    }

    /// Interpolates from `shallow` at the horizon to `deep`.
    fn by_depth(&self, shallow: i32, deep: i32) -> i32 {
        shallow + (deep - shallow) * self.node.depth.min(DEEP) / DEEP
    }

    /// How far the evaluation is below `bound`, in hundredths of its uncertainty in that direction.
    fn deficit(&self, bound: i32) -> i32 {
        let uncertainty = if bound > self.eval { self.uncertainty.rise } else { self.uncertainty.fall };
        let deficit = (bound - self.eval) * 100 / (uncertainty + self.params.uncertainty_floor).max(1);
        deficit.clamp(-MAX_DISTANCE, MAX_DISTANCE)
    }

    /// Reverse futility pruning: the evaluation is so far above beta that no reply is likely to bring it down.
    pub fn allows_reverse_futility(&self) -> bool {
        let (params, depth) = (self.params, self.node.depth);
        let unsearched_depth = depth - self.tt_depth.min(depth) * params.tt_depth_percent / 100;
        let percent = params.futility_fall + params.futility_fall_per_ply * unsearched_depth / PLY;
        // Without a floor, a node that the network calls safe would be pruned at any depth.
        let fall = self.uncertainty.fall.max(params.uncertainty_floor);
        self.eval - (fall * percent / 100).max(0) >= self.node.beta
    }

    /// The depth that a whole node loses because it is quiet, or far from beta.
    pub fn node_reduction(&self) -> i32 {
        let (params, deficit) = (self.params, self.deficit(self.node.beta));
        let halvings = log2(SHARP_UNCERTAINTY) - log2(QUIET_FLOOR + self.uncertainty.fall + self.uncertainty.rise);
        let quiet = halvings.max(0) * self.by_depth(params.node_reduce_quiet, 0);
        let below_beta = self.by_depth(params.node_reduce_below_beta, 0);
        let rate = if deficit > 0 { below_beta } else { params.node_reduce_above_beta };
        (quiet / (QUIET_HALVINGS * LOG_ONE) + deficit.abs() * rate / 100).max(0)
    }

    /// The score that all other moves must stay below for the table's to be singular, if that is worth testing.
    pub fn singular_beta(&self, entry: Entry) -> Option<i32> {
        let (params, depth) = (self.params, self.node.depth);
        let is_reliable = entry.bound != Bound::Upper && entry.depth >= depth - params.singular_tt_slack;
        (depth >= params.singular_depth && is_reliable && !is_decisive(entry.score))
            .then(|| entry.score - self.per_ply(self.uncertainty.scale(params.singular_margin_uncertainty)).max(0))
    }

    /// Policy pruning: a move whose policy is further than this below the best is not searched.
    pub fn max_policy_gap(&self, alpha: i32) -> i32 {
        let params = self.params;
        let distance = (alpha - self.eval).max(-params.gap_max_surplus).min(params.gap_max_deficit);
        let deficit = self.deficit(alpha).max(-MAX_WIDENING_DISTANCE);
        let narrowing = (distance * params.gap_deficit_percent + deficit * params.gap_per_deficit) / 100;
        (params.gap_base + self.per_ply(params.gap_per_ply) - narrowing).max(0)
    }

    /// Late move pruning: no more moves than this are searched.
    pub fn move_count_limit(&self) -> i32 {
        (self.params.lmp_base + self.per_ply(self.params.lmp_per_ply)) / 10
    }

    /// Fractional extensions: the depth that a move uses up, given the `threats` that it makes.
    pub fn depth_cost(&self, threats: Threats) -> i32 {
        let cost = match self.params {
            params if threats.any(Threats::FOUR) => params.four_cost,
            params if self.threatened => params.defence_cost,
            params if threats.any(Threats::THREE) => params.three_cost,
            _ => return PLY,
        };
        (cost + self.by_depth(0, self.params.extra_cost)).max(MIN_DEPTH_COST)
    }

    /// Late move reduction, for a move that comes after `searched` others and whose policy is `gap` below the best.
    pub fn late_move_reduction(&self, gap: i32, searched: i32) -> i32 {
        if searched == 0 {
            return 0;
        }
        let (params, node) = (self.params, self.node);
        let excess_rise = self.uncertainty.rise.min(MAX_RISE) - Uncertainty::USUAL;
        let reduction = params.reduce_base
            + params.reduce_per_gap * gap / POLICY_SCALE
            + params.reduce_late * (log2(node.depth + PLY) - log2(PLY)) * log2(searched + 1) / (LOG_ONE * LOG_ONE)
            - excess_rise * params.reduce_less_per_rise / Uncertainty::USUAL
            - (NEAR_ROOT - node.ply).max(0) * params.reduce_less_near_root
            - if node.is_pv { params.reduce_less_on_pv } else { 0 }
            - if self.tt_pv && !node.is_pv { params.reduce_less_on_tt_pv } else { 0 };
        reduction.max(0)
    }
}

const LOG_ONE: i32 = 16;

/// The binary logarithm in sixteenths, linear between powers of two. Integers keep every CPU alike.
fn log2(number: i32) -> i32 {
    let whole = number.max(1).ilog2();
    whole as i32 * LOG_ONE + ((number * LOG_ONE) >> whole) - LOG_ONE
}
