//! What a node may skip, and how much depth each move gets. All of this is a gamble on the network.

use super::{PLY, Params, picker::Pick};
use crate::{eval::POLICY_SCALE, threats::Threats};

/// What the search expects of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It is on the principal variation, and needs an exact score.
    Principal,
    /// One move will reach beta.
    Cut,
    /// No move will pass alpha.
    All,
}

impl Kind {
    /// The kind of the first move's node.
    pub fn first_child(self) -> Self {
        match self {
            Self::Principal => Self::Principal,
            Self::Cut => Self::All,
            Self::All => Self::Cut,
        }
    }
}

/// The facts about a node that the gambles depend on.
#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    pub params: &'a Params,
    pub kind: Kind,
    pub depth: i32,
    pub value: i32,
    /// Whether the moves are restricted to defences and fours.
    pub threatened: bool,
}

impl Outlook<'_> {
    fn per_ply(&self, amount: i32) -> i32 {
        amount * self.depth / PLY
    }

    /// Whether the value is so far above beta that no reply is likely to bring it down.
    pub fn allows_reverse_futility(&self, beta: i32) -> bool {
        let params = self.params;
        let danger = if self.threatened { params.futility_threatened } else { 0 };
        self.value - params.futility_base - self.per_ply(params.futility_per_ply) - danger >= beta
    }

    /// Whether it is so far below alpha that only a run of fours could help.
    pub fn allows_razoring(&self, alpha: i32) -> bool {
        self.value + self.params.razor_base + self.per_ply(self.params.razor_per_ply) <= alpha
    }

    /// The largest policy gap still worth a search.
    pub fn widest_gap(&self, alpha: i32) -> i32 {
        let params = self.params;
        let deficit = (alpha - self.value).max(-params.gap_most_surplus).min(params.gap_most_deficit)
            * params.gap_deficit_percent
            / 100;
        let danger = if self.threatened { params.gap_threatened } else { 0 };
        (params.gap_base + self.per_ply(params.gap_per_ply) + danger - deficit).max(0)
    }

    /// Late move pruning.
    pub fn most_moves(&self) -> i32 {
        (self.params.count_base + self.per_ply(self.params.count_per_ply)) / 10
    }

    /// The depth that a move uses up. `threats` are those that it makes.
    pub fn cost(&self, threats: Threats) -> i32 {
        const LEAST: i32 = PLY / 4;
        match (threats.any(Threats::FOUR), self.threatened) {
            (true, _) => self.params.four_cost.max(LEAST),
            (false, true) => self.params.defence_cost.max(LEAST),
            (false, false) => PLY,
        }
    }

    /// Late move reduction: how much shallower the first look at a move is, after `searched` others.
    pub fn reduction(&self, pick: Pick, threats: Threats, searched: i32) -> i32 {
        let params = self.params;
        let lateness = log2(self.depth + PLY) - log2(PLY);
        let reduction = params.reduce_base
            + params.reduce_per_gap * pick.gap / POLICY_SCALE
            + params.reduce_late * lateness * log2(searched + 1) / (LOG_ONE * LOG_ONE)
            + match self.kind {
                Kind::Principal => -params.reduce_less_on_pv,
                Kind::Cut => params.reduce_at_cut_node,
                Kind::All => 0,
            }
            - if self.threatened && !threats.any(Threats::FOUR) { params.reduce_less_defending } else { 0 };
        reduction.max(0)
    }
}

const LOG_ONE: i32 = 16;

/// The binary logarithm in sixteenths, straight between powers of two. Integers keep every CPU alike.
fn log2(number: i32) -> i32 {
    let whole = number.max(1).ilog2();
    whole as i32 * LOG_ONE + ((number * LOG_ONE) >> whole) - LOG_ONE
}
