//! The tuned numbers that shape the search's tree and its use of the clock. `guzhi-train selfplay --tune` finds new values for this list.
//!
//! Depths are in hundredths of a ply, gaps in policy units and margins in value units. A usual fall or rise is
//! `Uncertainty::USUAL` of those.
//!
//! A line gives the value for a short search, the tuner's nudge, and after `long` what a long search adds. The two want
//! different trees: a short one lives on forcing lines, and a long one gains more from breadth near its root.

macro_rules! params {
    ($($(#[$doc:meta])* $name:ident: $value:expr, $step:expr $(, long $long:expr)?;)*) => {
        #[derive(Clone, Debug)]
        pub struct Params {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Params {
            pub const TUNED: Self = Self { $($name: $value,)* };

            /// Each name and value, with a change that is large enough to matter.
            pub fn fields(&mut self) -> Vec<(&'static str, &mut i32, i32)> {
                vec![$((stringify!($name), &mut self.$name, $step),)*]
            }

            /// The values for a search of about so many nodes.
            pub(super) fn for_nodes(&self, nodes: u64) -> Self {
                let percent = self.long_percent * length(nodes) / 100;
                Self { $($name: self.$name $(+ $long * percent / 100)?,)* }
            }
        }
    };
}

/// How long a search is, from 0 to 100.
fn length(nodes: u64) -> i32 {
    const SHORT: u64 = 8_000;
    const LONG: u64 = 32_000;
    (100 * (nodes.clamp(SHORT, LONG) - SHORT) / (LONG - SHORT)) as i32
}

params! {
    /// The percentage of each `long` amount that a long search adds. Short games cannot tell, so only `--nudge` moves it.
    long_percent: 100, 0;

    /// Half the first window around the last iteration's score, and what a usual uncertainty adds to it.
    aspiration: 45, 12, long -6;
    aspiration_swing: 1, 8;
    /// Shallower iterations have no window.
    aspiration_depth: 224, 100;

    /// The percentage of a node's value that is taken from its parent's, to damp the network's noise.
    parent_percent: 3, 12;
    /// The same where the last move seems to have gained on the parent's value, which is more often an error.
    parent_percent_worse: 24, 14, long 5;
    /// Added to either where the uncertainty is twice the usual.
    parent_percent_per_swing: 8, 10;
    /// The percentage of the uncertainty's rise less its fall that is added to a value.
    skew: 17, 10, long -8;

    /// The percentage of each running correction that is added to a value, in the order of the history's contexts.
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
    /// An error's part in a correction, in thousandths for each ply behind it.
    correction_rate: 21, 14;

    /// The percentage of the forecast's shift that the gambles add to a value.
    forecast_percent: 30, 15, long -10;
    /// Added to the mean of the fall and the rise, to give the spread that a forecast is measured in.
    forecast_floor: 40, 28;
    /// What a complete surprise moves a weight by, in thousandths of the spread.
    forecast_rate_context: 42, 23;
    forecast_rate_stone: 21, 14, long -7;
    forecast_rate_class: 6, 4;

    /// The depth that a reply to a threat costs. A quiet move costs a ply, and a forced block nothing.
    defence_cost: 20, 20, long 5;
    three_cost: 57, 22, long 1;
    four_cost: 57, 25, long 23;
    /// Added to each far from the horizon.
    defence_surcharge: 0, 25, long 25;
    three_surcharge: 0, 25, long 18;
    four_surcharge: 0, 35, long 38;
    /// Taken off a node that the table has no move for.
    unknown_node_reduction: 59, 25, long 7;
    /// But only off one that is deeper than this.
    unknown_node_depth: 339, 100;
    /// An entry of the table settles a node that is this much deeper.
    table_slack: 74, 30, long -9;

    /// The percentage of its distance from the window that a node's score gives up, and what each trimmed ply adds.
    temper_percent: 32, 20, long 8;
    temper_per_trim: 9, 25;
    /// The same for a score above beta that comes from the table, and from reverse futility.
    temper_table: 47, 40;
    temper_futility: 73, 25;

    /// Reverse futility: a node whose value is this far above beta is not searched.
    futility_base: 0, 25;
    futility_per_ply: 7, 15;
    /// That margin also takes this percentage of the uncertainty's fall.
    futility_fall: 43, 30;
    futility_fall_per_ply: 37, 12, long 2;
    /// Razoring: a node whose value is this far below alpha tries only a win by fours.
    razor_base: 35, 50;
    razor_per_ply: 78, 30, long 17;
    /// That margin also takes this percentage of the uncertainty's rise.
    razor_rise: 79, 40;
    razor_rise_per_ply: 70, 25, long -8;
    /// Where the value is a score from the table, both margins leave out this percentage of its depth.
    known_depth_percent: 79, 25;

    /// Added to a fall or a rise before a distance is measured by it.
    swing_floor: 33, 18;
    /// The depth that a node loses for each fall by which its value is above beta.
    trim_surplus: 46, 25, long -6;
    /// The same for each rise below beta, near the horizon and far from it.
    trim_deficit: 36, 18;
    trim_deficit_deep: 19, 25, long -16;
    /// The depth that a node loses when its uncertainty is an eighth of a sharp one, near the horizon and far from it.
    trim_calm: 108, 35;
    trim_calm_deep: 18, 40;

    /// Moves whose policy is this far below the best are dropped.
    gap_base: 505, 100;
    gap_per_ply: 193, 30;
    gap_threatened: 125, 100;
    gap_at_cut_node: 28, 100;
    /// The gap narrows by this percentage of the value's distance below alpha.
    gap_deficit_percent: 84, 35;
    /// The most of that distance that counts, below alpha and above it.
    gap_most_deficit: 516, 100;
    gap_most_surplus: 187, 50;
    /// It also narrows by this much for each rise in that distance.
    gap_per_deficit: 141, 40;
    /// The root's gap as a percentage of another node's.
    gap_root_percent: 96, 40;
    /// Moves after this many, in tenths, are dropped.
    count_base: 18, 10;
    count_per_ply: 25, 5, long 3;

    /// The reduction of a late move for each unit of log-probability below the best, near the horizon and far from it.
    reduce_per_gap: 60, 12;
    reduce_per_gap_deep: 43, 14, long 3;
    /// The reduction for the product of the binary logarithms of depth and move number.
    reduce_late: 24, 6;
    reduce_base: 77, 25;
    reduce_at_cut_node: 59, 30;
    /// Given back on the principal variation.
    reduce_less_on_pv: 156, 30, long 19;
    /// Given back at a node that is not on it, but has been.
    reduce_less_on_past_pv: 0, 50, long 90;
    /// Given back for each ply by which a node is nearer to the root than five.
    reduce_less_near_root: 12, 15, long 26;
    /// Given back to a real defence against a threat.
    reduce_less_defending: 50, 30, long -12;
    /// Given back for each usual rise beyond the first.
    reduce_less_per_rise: 32, 25, long 18;

    /// From this depth on, a table move that is the only good one is extended.
    singular_depth: 743, 100, long 37;
    /// How much shallower than the node the table's entry may be.
    singular_table_slack: 204, 80;
    /// How far the other moves must stay behind for each ply, and what a usual uncertainty adds to that.
    singular_margin_per_ply: 2, 4;
    singular_margin_swing: 7, 3;
    singular_extension: 64, 25, long -8;

    /// The policy bonus of a move that makes a three, and the malus of one that makes a four.
    three_bonus: 41, 70;
    four_malus: 41, 70;
    /// The policy bonus of a move that refuted a sibling position.
    killer_bonus: 158, 80;
    /// That of the latest refutation after the same last move, and after the same move before that.
    counter_bonus: 154, 90;
    follow_up_bonus: 165, 70;
    /// More for the latest after the same last move, where the mover also had the same threats.
    counter_bonus_same_threats: 168, 100;
    /// That of a move that won where the mover had the same threats, and where both colours had the same fours.
    win_bonus_same_threats: 964, 400;
    win_bonus_same_fours: 459, 300;
    /// That of the cell where the enemy has just refuted another move.
    key_point_bonus: 318, 150;
    /// The largest policy bonus that a record of refutations earns.
    history_limit: 279, 100, long 71;
    history_per_ply: 23, 5;

    /// A node with the same threats as one that was won gets at least this depth, if it is below beta.
    win_depth: 85, 50;
    /// Its margins start from a value that is higher by this percentage of its rise.
    win_hope: 74, 60;

    /// A leaf looks for a win by fours only if its value is less than this below the lower of zero and alpha.
    vcf_floor: 990, 200;

    /// A move's target is what is left of the match clock divided by this many tenths.
    clock_moves_ahead: 195, 25;
    /// No move takes more than this percentage of its target.
    clock_most: 464, 70;
    /// No iteration starts after this percentage of the target.
    time_base: 22, 15;
    /// Added for each change of the best move, and halved after each iteration.
    time_per_change: 164, 25, long -16;
    /// Added for a hundred value units that the score fell.
    time_per_fall: 175, 60;
    /// Added in full if all nodes went to other moves than the best.
    time_per_rivalry: 51, 50;
    /// The percentage by which all that grows if the root's uncertainty is twice the usual.
    time_per_swing: 15, 25;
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
