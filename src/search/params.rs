//! The tuned numbers that shape the search's tree. `guzhi-train selfplay --tune` finds new values for this list.
//!
//! Depths are in hundredths of a ply, gaps in policy units and margins in value units.

macro_rules! params {
    ($($(#[$doc:meta])* $name:ident: $value:expr, $step:expr;)*) => {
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
        }
    };
}

params! {
    /// Half the first window around the last iteration's score.
    aspiration: 46, 12;
    /// Shallower iterations have no window.
    aspiration_depth: 400, 100;

    /// The percentage of a node's value that is taken from its parent's, to damp the network's noise.
    parent_percent: 17, 12;

    /// The depth that a reply to a threat costs. Other moves cost a ply, and a forced block nothing.
    defence_cost: 35, 20;
    /// The depth that a four costs.
    four_cost: 45, 25;
    /// Taken off a node that the table has no move for.
    unknown_node_reduction: 25, 25;
    /// But only off one that is deeper than this.
    unknown_node_depth: 300, 100;

    /// Reverse futility: a node whose value is this far above beta is not searched.
    futility_base: 49, 25;
    futility_per_ply: 70, 15;
    /// Added to that margin under a threat, where values are less sure.
    futility_threatened: 37, 30;
    /// Razoring: a node whose value is this far below alpha tries only a win by fours.
    razor_base: 97, 50;
    razor_per_ply: 165, 30;

    /// Moves whose policy is this far below the best are dropped.
    gap_base: 463, 100;
    gap_per_ply: 134, 30;
    gap_threatened: 52, 100;
    /// The gap narrows by this percentage of the value's distance below alpha.
    gap_deficit_percent: 62, 35;
    /// The most of that distance that counts, below alpha and above it.
    gap_most_deficit: 500, 100;
    gap_most_surplus: 100, 50;
    /// The root's gap as a percentage of another node's.
    gap_root_percent: 200, 40;
    /// Moves after this many, in tenths, are dropped.
    count_base: 27, 10;
    count_per_ply: 20, 5;

    /// The reduction of a late move for each unit of log-probability below the best.
    reduce_per_gap: 59, 12;
    /// The reduction for the product of the binary logarithms of depth and move number.
    reduce_late: 21, 6;
    reduce_base: 50, 25;
    reduce_at_cut_node: 64, 30;
    /// Given back on the principal variation.
    reduce_less_on_pv: 107, 30;
    /// Given back to a real defence against a threat.
    reduce_less_defending: 44, 30;

    /// From this depth on, a table move that is the only good one is extended.
    singular_depth: 634, 100;
    /// How much shallower than the node the table's entry may be.
    singular_table_slack: 300, 80;
    singular_margin_per_ply: 9, 4;
    singular_extension: 89, 25;

    /// The policy bonus of a move that refuted a sibling position.
    killer_bonus: 174, 80;
    /// The largest policy bonus that a record of refutations earns.
    history_limit: 429, 100;
    history_per_ply: 21, 5;

    /// A leaf looks for a win by fours only if its value is above minus this.
    vcf_floor: 1064, 200;
}
