//! The search's tunable parameters, which `guzhi-train selfplay --tune` optimises by SPSA.
//!
//! A line gives the value, and the size of SPSA's perturbation.
//!
//! Depths are in hundredths of a ply, margins in value units, and gaps and bonuses in policy units. The "fall" and the
//! "rise" are the two sides of the network's [`Uncertainty`](crate::nnue::Uncertainty) about a node's value.

macro_rules! params {
    ($($(#[$doc:meta])* $name:ident: $value:expr, $step:expr;)*) => {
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
        }
    };
}

params! {
    /// Aspiration windows: half the first window.
    aspiration: 40, 12;

    /// Static evaluation: the percentage of the last move's seeming gain on the parent's value that is taken back.
    parent_percent_worse: 36, 14;

    /// Correction history: the percentage of an entry that is added, under the key of the last move, under the two
    /// keys of its surroundings, and under the three that tell less.
    correction_last: 40, 25;
    correction_local: 92, 25;
    correction_other: 16, 20;
    /// The most of one error that counts. A proven win or loss counts as that much.
    correction_limit: 162, 100;
    /// An error's weight in the moving average, in thousandths for each ply of depth.
    correction_rate: 21, 14;

    /// Cut-node predictor: the percentage of its shift that is added to the evaluation for pruning.
    predictor_percent: 14, 15;
    /// Learning rates: what a wholly wrong prediction moves a weight by, in thousandths of the spread.
    predictor_rate_key: 42, 23;
    predictor_rate_stone: 14, 14;

    /// Fractional extensions: the depth that a forcing move costs. A quiet move costs a ply, and a forced block nothing.
    defence_cost: 7, 20;
    three_cost: 44, 22;
    four_cost: 72, 25;
    /// Added to each far from the horizon.
    extra_cost: 25, 20;
    /// Internal iterative reduction, of a node that is deeper than `iir_depth` and has no move in the table.
    iir_reduction: 66, 25;
    iir_depth: 339, 100;
    /// An entry of the transposition table cuts off a node that is this much deeper.
    tt_depth_slack: 65, 30;

    /// Fail-soft blending: the percentage of the way back to the window, and the same after reverse futility pruning.
    blend_percent: 44, 20;
    blend_futility: 55, 25;

    /// Reverse futility pruning: the margin above beta, as a percentage of the fall.
    futility_fall: 43, 30;
    futility_fall_per_ply: 40, 12;
    /// Where the evaluation is a score from the table, the margin leaves out this percentage of its depth.
    tt_depth_percent: 67, 25;

    /// Added to an uncertainty before a distance is measured by it, here and in the cut-node predictor. Reverse
    /// futility pruning takes it as the least fall.
    uncertainty_floor: 41, 18;
    /// Node reduction: the depth that a node loses for each fall by which its evaluation is above beta.
    node_reduce_above_beta: 57, 25;
    /// The same for each rise below beta, at the horizon.
    node_reduce_below_beta: 36, 18;
    /// The depth that a node at the horizon loses when its uncertainty is an eighth of a sharp one.
    node_reduce_quiet: 108, 35;

    /// Policy pruning: moves whose policy is this far below the best are not searched.
    gap_base: 549, 100;
    gap_per_ply: 193, 30;
    /// The gap narrows by this percentage of the evaluation's distance below alpha.
    gap_deficit_percent: 109, 35;
    /// The most of that distance that counts, below alpha and above it.
    gap_max_deficit: 468, 100;
    gap_max_surplus: 187, 50;
    /// It also narrows by this much for each rise in that distance.
    gap_per_deficit: 141, 40;
    /// Late move pruning: the number of moves that are searched, in tenths.
    lmp_base: 18, 10;
    lmp_per_ply: 28, 5;

    /// Late move reductions: for each unit of log-probability below the best.
    reduce_per_gap: 58, 12;
    /// For the product of the binary logarithms of depth and move number.
    reduce_late: 27, 6;
    reduce_base: 96, 25;
    /// Less on the principal variation, and at a node that has been on it.
    reduce_less_on_pv: 175, 30;
    reduce_less_on_tt_pv: 133, 50;
    /// Less for each ply by which a node is nearer to the root than five.
    reduce_less_near_root: 30, 15;
    /// Less for each usual rise beyond the first.
    reduce_less_per_rise: 50, 25;

    /// Singular extension: the least depth, and how much shallower than the node the table's entry may be.
    singular_depth: 780, 100;
    singular_tt_slack: 204, 80;
    /// How far the other moves must stay behind for each ply, at a usual uncertainty.
    singular_margin_uncertainty: 10, 3;
    singular_extension: 81, 25;

    /// Move ordering: the bonus of the killer move, and of each countermove.
    killer_bonus: 128, 60;
    /// The main history's largest entry, and its bonus for each ply of a cutoff's depth.
    history_limit: 350, 100;
    history_per_ply: 23, 5;

    /// Quiescence search: a leaf skips its VCF search if it is more than this below both zero and alpha.
    vcf_floor: 1075, 200;

    /// Time management: a move's target is what is left of the match clock, divided by this many tenths.
    /// `Clock::horizon` raises the divisor in a long match.
    clock_moves_ahead: 174, 25;
    /// The hard limit and the soft limit, as percentages of the target.
    clock_most: 464, 70;
    time_base: 31, 15;
    /// Added to the soft limit for each change of the best move, and halved after each iteration.
    time_per_change: 148, 25;
    /// Added for a hundred value units that the score fell.
    time_per_score_drop: 203, 60;
    /// Added in full if all nodes went to other moves than the best.
    time_per_other_nodes: 89, 50;
    /// The percentage by which all that grows if the root's uncertainty is twice the usual.
    time_per_uncertainty: 15, 25;
    /// In hundredths: the soft limit grows with this power of the policy's doubt about the best move.
    time_doubt_exponent: 25, 25;
    /// It shrinks with this power of the best move's stability.
    time_stability_exponent: 14, 12;
}
