//! The search's tunable parameters, which `guzhi-train selfplay --tune` optimises by SPSA.
//!
//! A line gives the value for a short search, the size of SPSA's perturbation, and after `long` what a long search adds.
//! A short search does best on forcing lines, and a long one with more breadth near its root.
//!
//! Depths are in hundredths of a ply, margins in value units, and gaps and bonuses in policy units. The "fall" and the
//! "rise" are the two sides of the network's [`Uncertainty`](crate::nnue::Uncertainty) about a node's value.

macro_rules! params {
    ($($(#[$doc:meta])* $name:ident: $value:expr, $step:expr $(, long $long:expr)?;)*) => {
        #[derive(Clone, Debug)]
        pub struct Params {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Params {
            pub const TUNED: Self = Self { $($name: $value,)* };

            /// Each name, value and perturbation.
            pub fn fields(&mut self) -> Vec<(&'static str, &mut i32, i32)> {
                vec![$((stringify!($name), &mut self.$name, $step),)*]
            }

            /// The values for a search of about so many nodes.
            pub(super) fn for_nodes(&self, nodes: u64) -> Self {
                let percent = self.long_percent * long_search_percent(nodes) / 100;
                Self { $($name: self.$name $(+ $long * percent / 100)?,)* }
            }
        }
    };
}

/// How long a search is, from 0 to 100.
fn long_search_percent(nodes: u64) -> i32 {
    const SHORT: u64 = 8_000;
    const LONG: u64 = 32_000;
    (100 * (nodes.clamp(SHORT, LONG) - SHORT) / (LONG - SHORT)) as i32
}

params! {
    /// The percentage of each `long` amount that a long search adds. Short games cannot tell, so only `--nudge` moves it.
    long_percent: 100, 0;

    /// Aspiration windows: half the first window, and what a usual uncertainty adds to it.
    aspiration: 45, 12, long -6;
    aspiration_uncertainty: 1, 8;
    /// Shallower iterations have a full window.
    aspiration_depth: 224, 100;

    /// Static evaluation: the percentage of the value that is taken from the parent's, to damp the network's noise.
    parent_percent: 3, 12;
    /// The same where the last move seems to have gained on the parent's value, which is more often an error.
    parent_percent_worse: 24, 14, long 5;
    /// Added to either where the uncertainty is twice the usual.
    parent_percent_per_uncertainty: 8, 10;
    /// The percentage of the rise less the fall that is added.
    skew: 17, 10, long -8;

    /// Correction history: the percentage of each table's entry that is added, in the order of the keys.
    correction_last: 40, 25;
    correction_before: 12, 25;
    correction_both: 66, 35;
    correction_local: 66, 35;
    correction_classes: 17, 35;
    correction_threats: 18, 35;
    /// The error that a proven win or loss counts as.
    correction_proof: 116, 100;
    /// The most of one error that counts.
    correction_limit: 162, 100;
    /// An error's weight in the moving average, in thousandths for each ply of depth.
    correction_rate: 21, 14;

    /// Cut-node predictor: the percentage of its shift that is added to the evaluation for pruning.
    predictor_percent: 30, 15, long -10;
    /// Added to the mean of the fall and the rise, to give the spread that its weights are measured in.
    predictor_floor: 40, 28;
    /// Learning rates: what a wholly wrong prediction moves a weight by, in thousandths of the spread.
    predictor_rate_key: 42, 23;
    predictor_rate_stone: 21, 14, long -7;
    predictor_rate_bucket: 6, 4;

    /// Fractional extensions: the depth that a forcing move costs. A quiet move costs a ply, and a forced block nothing.
    defence_cost: 20, 20, long 5;
    three_cost: 57, 22, long 1;
    four_cost: 57, 25, long 23;
    /// Added to each far from the horizon.
    defence_extra_cost: 0, 25, long 25;
    three_extra_cost: 0, 25, long 18;
    four_extra_cost: 0, 35, long 38;
    /// Internal iterative reduction, of a node that is deeper than `iir_depth` and has no move in the table.
    iir_reduction: 59, 25, long 7;
    iir_depth: 339, 100;
    /// An entry of the transposition table cuts off a node that is this much deeper.
    tt_depth_slack: 74, 30, long -9;

    /// Fail-soft blending: the percentage of the way back to the window, and what a ply of node reduction adds.
    blend_percent: 32, 20, long 8;
    blend_per_reduction: 9, 25;
    /// The same for a score above beta that comes from the table, and from reverse futility.
    blend_tt: 47, 40;
    blend_futility: 73, 25;

    /// Reverse futility pruning: the margin above beta is a fixed part, plus a percentage of the fall.
    futility_per_ply: 7, 15;
    futility_fall: 43, 30;
    futility_fall_per_ply: 37, 12, long 2;
    /// Razoring: the margin below alpha is a fixed part, plus a percentage of the rise.
    razor_base: 35, 50;
    razor_per_ply: 78, 30, long 17;
    razor_rise: 79, 40;
    razor_rise_per_ply: 70, 25, long -8;
    /// Where the evaluation is a score from the table, both margins leave out this percentage of its depth.
    tt_depth_percent: 79, 25;

    /// Added to a fall or a rise before a distance is measured by it.
    uncertainty_floor: 33, 18;
    /// Node reduction: the depth that a node loses for each fall by which its evaluation is above beta.
    node_reduce_above_beta: 46, 25, long -6;
    /// The same for each rise below beta, near the horizon and far from it.
    node_reduce_below_beta: 36, 18;
    node_reduce_below_beta_deep: 19, 25, long -16;
    /// The depth that a node loses when its uncertainty is an eighth of a sharp one, near the horizon and far from it.
    node_reduce_quiet: 108, 35;
    node_reduce_quiet_deep: 18, 40;

    /// Policy pruning: moves whose policy is this far below the best are not searched.
    gap_base: 505, 100;
    gap_per_ply: 193, 30;
    gap_threatened: 125, 100;
    gap_at_cut_node: 28, 100;
    /// The gap narrows by this percentage of the evaluation's distance below alpha.
    gap_deficit_percent: 84, 35;
    /// The most of that distance that counts, below alpha and above it.
    gap_max_deficit: 516, 100;
    gap_max_surplus: 187, 50;
    /// It also narrows by this much for each rise in that distance.
    gap_per_deficit: 141, 40;
    /// The root's gap as a percentage of another node's.
    gap_root_percent: 96, 40;
    /// Late move pruning: the number of moves that are searched, in tenths.
    lmp_base: 18, 10;
    lmp_per_ply: 25, 5, long 3;

    /// Late move reductions: for each unit of log-probability below the best, near the horizon and far from it.
    reduce_per_gap: 60, 12;
    reduce_per_gap_deep: 43, 14, long 3;
    /// For the product of the binary logarithms of depth and move number.
    reduce_late: 24, 6;
    reduce_base: 77, 25;
    reduce_at_cut_node: 59, 30;
    /// Less on the principal variation, and at a node that has been on it.
    reduce_less_on_pv: 156, 30, long 19;
    reduce_less_on_tt_pv: 0, 50, long 90;
    /// Less for each ply by which a node is nearer to the root than five.
    reduce_less_near_root: 12, 15, long 26;
    /// Less for a defence against a threat, other than a four.
    reduce_less_defending: 50, 30, long -12;
    /// Less for each usual rise beyond the first.
    reduce_less_per_rise: 32, 25, long 18;

    /// Singular extension: the least depth, and how much shallower than the node the table's entry may be.
    singular_depth: 743, 100, long 37;
    singular_tt_slack: 204, 80;
    /// How far the other moves must stay behind for each ply, and what a usual uncertainty adds to that.
    singular_margin_per_ply: 2, 4;
    singular_margin_uncertainty: 7, 3;
    singular_extension: 64, 25, long -8;

    /// Move ordering: the bonus of a move that makes a three, and the malus of one that makes a four.
    three_bonus: 41, 70;
    four_malus: 41, 70;
    /// The killer move, and the cell where the enemy has just refuted another move of this node.
    killer_bonus: 158, 80;
    enemy_killer_bonus: 318, 150;
    /// The countermove, the follow-up move, and the countermove where the mover also had the same threats.
    counter_bonus: 154, 90;
    follow_up_bonus: 165, 70;
    counter_bonus_same_threats: 168, 100;
    /// A mate killer from where the mover had the same threats, and from where both colours had the same fours.
    mate_killer_same_threats: 964, 400;
    mate_killer_same_fours: 459, 300;
    /// The main history's largest entry, and its bonus for each ply of a cutoff's depth.
    history_limit: 279, 100, long 71;
    history_per_ply: 23, 5;

    /// A node below beta that has a mate killer with the same threats gets at least this depth.
    mate_killer_depth: 85, 50;
    /// For pruning, its evaluation is higher by this percentage of its rise.
    mate_killer_rise: 74, 60;

    /// Quiescence search: a leaf skips its VCF search if it is more than this below both zero and alpha.
    vcf_floor: 990, 200;

    /// Time management: a move's target is what is left of the match clock, divided by this many tenths.
    clock_moves_ahead: 195, 25;
    /// The hard limit and the soft limit, as percentages of the target.
    clock_most: 464, 70;
    time_base: 22, 15;
    /// Added to the soft limit for each change of the best move, and halved after each iteration.
    time_per_change: 164, 25, long -16;
    /// Added for a hundred value units that the score fell.
    time_per_score_drop: 175, 60;
    /// Added in full if all nodes went to other moves than the best.
    time_per_other_nodes: 51, 50;
    /// The percentage by which all that grows if the root's uncertainty is twice the usual.
    time_per_uncertainty: 15, 25;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_moves_from_short_to_long_and_no_further() {
        let params = Params { four_cost: 0, ..Params::TUNED };
        let costs = [0, 8_000, 20_000, 32_000, u64::MAX].map(|nodes| params.for_nodes(nodes).four_cost);
        let long = costs[4];
        assert!(long > 0 && costs == [0, 0, long / 2, long, long], "{costs:?}");
        assert_eq!(Params { long_percent: 0, ..params }.for_nodes(u64::MAX).four_cost, 0);
    }
}
