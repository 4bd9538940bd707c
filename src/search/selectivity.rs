//! What a node may skip, and how much depth each move gets. All of this is a gamble on the network.

use super::{PLY, Params, picker::Pick};
use crate::{
    nnue::{POLICY_SCALE, Uncertainty},
    threats::Threats,
};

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
    /// Whether the table has seen it on the principal variation, to which it may well return.
    pub was_principal: bool,
    pub depth: i32,
    pub ply: i32,
    pub value: i32,
    /// The depth of the search that the value comes from, if the table had a better one than the network's.
    pub known_depth: i32,
    pub uncertainty: Uncertainty,
    /// Whether the moves are restricted to defences and fours.
    pub threatened: bool,
}

impl Outlook<'_> {
    fn per_ply(&self, amount: i32) -> i32 {
        amount * self.depth / PLY
    }

    /// A fixed part and a percentage of `uncertainty`. Each is a base, and what it gains for each ply that is not yet known.
    fn margin(&self, fixed: (i32, i32), percent: (i32, i32), uncertainty: i32) -> i32 {
        let unknown = self.depth - self.known_depth.min(self.depth) * self.params.known_depth_percent / 100;
        let grown = |(base, per_ply): (i32, i32)| base + per_ply * unknown / PLY;
        (grown(fixed) + uncertainty * grown(percent) / 100).max(0)
    }

    /// Goes from `shallow` at the horizon to `deep`, where it stays, so that what short games tune holds in long ones.
    fn by_depth(&self, shallow: i32, deep: i32) -> i32 {
        const DEEP: i32 = 6 * PLY;
        shallow + (deep - shallow) * self.depth.min(DEEP) / DEEP
    }

    /// Whether the value is so far above beta that no reply is likely to bring it down.
    pub fn allows_reverse_futility(&self, beta: i32) -> bool {
        let params = self.params;
        let percent = (params.futility_fall, params.futility_fall_per_ply);
        self.value - self.margin((params.futility_base, params.futility_per_ply), percent, self.uncertainty.fall)
            >= beta
    }

    /// Whether it is so far below alpha that only a run of fours could help.
    pub fn allows_razoring(&self, alpha: i32) -> bool {
        let params = self.params;
        let percent = (params.razor_rise, params.razor_rise_per_ply);
        self.value + self.margin((params.razor_base, params.razor_per_ply), percent, self.uncertainty.rise) <= alpha
    }

    /// How far the value is below `bound`, in hundredths of the uncertainty that would take it there.
    fn deficit(&self, bound: i32) -> i32 {
        let uncertainty = if bound > self.value { self.uncertainty.rise } else { self.uncertainty.fall };
        ((bound - self.value) * 100 / (uncertainty + self.params.swing_floor).max(1)).clamp(-400, 400)
    }

    /// The depth that a node can spare, because its outcome is hardly in doubt or little is at stake.
    pub fn trim(&self, beta: i32) -> i32 {
        /// An uncertainty this wide loses nothing, and none counts as narrower than the least.
        const SHARP: i32 = 512;
        const LEAST: i32 = 16;
        let (params, deficit) = (self.params, self.deficit(beta));
        let halvings = (log2(SHARP) - log2(LEAST + self.uncertainty.fall + self.uncertainty.rise)).max(0);
        let calm = halvings * self.by_depth(params.trim_calm, params.trim_calm_deep) / (3 * LOG_ONE);
        let rate = if deficit > 0 {
            self.by_depth(params.trim_deficit, params.trim_deficit_deep)
        } else {
            params.trim_surplus
        };
        (calm + deficit.abs() * rate / 100).max(0)
    }

    /// How far all other moves must stay behind the table's for it to be the only good one.
    pub fn singular_margin(&self) -> i32 {
        self.per_ply(self.params.singular_margin_per_ply + self.uncertainty.scale(self.params.singular_margin_swing))
            .max(0)
    }

    /// The largest policy gap still worth a search.
    pub fn widest_gap(&self, alpha: i32) -> i32 {
        let params = self.params;
        let distance = (alpha - self.value).max(-params.gap_most_surplus).min(params.gap_most_deficit);
        let narrowing = distance * params.gap_deficit_percent + self.deficit(alpha).max(-100) * params.gap_per_deficit;
        let widening = if self.threatened { params.gap_threatened } else { 0 }
            + if self.kind == Kind::Cut { params.gap_at_cut_node } else { 0 };
        (params.gap_base + self.per_ply(params.gap_per_ply) + widening - narrowing / 100).max(0)
    }

    /// Late move pruning.
    pub fn most_moves(&self) -> i32 {
        (self.params.count_base + self.per_ply(self.params.count_per_ply)) / 10
    }

    /// The depth that a move uses up. `threats` are those that it makes.
    pub fn cost(&self, threats: Threats) -> i32 {
        const LEAST: i32 = PLY / 8;
        let params = self.params;
        let cost = match (threats.any(Threats::FOUR), self.threatened) {
            (true, _) => params.four_cost + self.by_depth(0, params.four_surcharge),
            (false, true) => params.defence_cost + self.by_depth(0, params.defence_surcharge),
            (false, false) if threats.any(Threats::THREE) => {
                params.three_cost + self.by_depth(0, params.three_surcharge)
            }
            (false, false) => PLY,
        };
        cost.max(LEAST)
    }

    /// Late move reduction: how much shallower the first look at a move is, after `searched` others.
    pub fn reduction(&self, pick: Pick, threats: Threats, searched: i32) -> i32 {
        const NEAR_ROOT: i32 = 5;
        let params = self.params;
        let lateness = log2(self.depth + PLY) - log2(PLY);
        let reduction = params.reduce_base
            + self.by_depth(params.reduce_per_gap, params.reduce_per_gap_deep) * pick.gap / POLICY_SCALE
            + params.reduce_late * lateness * log2(searched + 1) / (LOG_ONE * LOG_ONE)
            - (self.uncertainty.rise.min(4 * Uncertainty::USUAL) - Uncertainty::USUAL) * params.reduce_less_per_rise
                / Uncertainty::USUAL
            - (NEAR_ROOT - self.ply).max(0) * params.reduce_less_near_root
            + match self.kind {
                Kind::Principal => -params.reduce_less_on_pv,
                Kind::Cut => params.reduce_at_cut_node,
                Kind::All => 0,
            }
            - if self.was_principal && self.kind != Kind::Principal { params.reduce_less_on_past_pv } else { 0 }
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
