//! Which nodes will reach beta, learned from those that are finished.
//!
//! It is a logistic regression. A node's log-odds are its value's lead over beta, plus a weight for each of its features.
//! Such weights bear out what the search believes already, so they only steer its gambles: as part of a leaf's value they
//! would hide the surprises that a search is for.

use super::{
    PLY, Params,
    contexts::{Contexts, OF_VALUE, SLOTS},
    selectivity::{Kind, Outlook},
};
use crate::threats::{Board, POINTS};

/// Leads and weights are kept in these parts of a node's spread.
const SPREAD_ONE: i32 = 4096;
const MOST_LEAD: i32 = 4 * SPREAD_ONE;
const LEAD_CLASS: i32 = SPREAD_ONE / 4;
const CERTAIN: i32 = 4096;
const DEEPEST_CLASS: i32 = 5;

/// Where each group of features starts in one colour's weights, after those of the contexts.
const STONES: usize = OF_VALUE * SLOTS;
const LEADS: usize = STONES + 2 * POINTS;
const DEPTHS: usize = LEADS + 2 * (2 * MOST_LEAD / LEAD_CLASS + 1) as usize;
const FEATURES: usize = DEPTHS + 2 * (DEEPEST_CLASS + 1) as usize;

/// A node with a null window, as it was before its search.
#[derive(Clone, Copy)]
pub struct Case {
    ply: usize,
    /// How far its search is likely to move the value, in value units.
    spread: i32,
    lead: i32,
    classes: [usize; 2],
}

impl Case {
    #[inline]
    pub fn new(outlook: &Outlook, beta: i32) -> Self {
        let spread = (outlook.params.forecast_floor + (outlook.uncertainty.fall + outlook.uncertainty.rise) / 2).max(1);
        let lead = ((outlook.value - beta) * SPREAD_ONE / spread).clamp(-MOST_LEAD, MOST_LEAD);
        let classes = [
            LEADS + 2 * ((lead + MOST_LEAD) / LEAD_CLASS) as usize + usize::from(outlook.known_depth > 0),
            DEPTHS + 2 * (outlook.depth / PLY).min(DEEPEST_CLASS) as usize + usize::from(outlook.kind == Kind::Cut),
        ];
        Self { ply: outlook.ply as usize, spread, lead, classes }
    }

    /// Visits each feature with its learning rate: the contexts, every stone played since the root, and the classes.
    #[inline(always)]
    fn for_each_feature(&self, contexts: &Contexts, board: &Board, params: &Params, mut visit: impl FnMut(usize, i32)) {
        for (kind, slot) in contexts.of_value().into_iter().enumerate() {
            visit(kind * SLOTS + slot, params.forecast_rate_context);
        }
        for ago in 0..self.ply {
            visit(STONES + 2 * board.recent(ago).index() + ago % 2, params.forecast_rate_stone);
        }
        self.classes.into_iter().for_each(|class| visit(class, params.forecast_rate_class));
    }
}

/// The weights, by the colour to move.
#[derive(Clone)]
pub struct Forecaster(Vec<[i16; FEATURES]>);

impl Forecaster {
    pub fn new() -> Self {
        Self(vec![[0; FEATURES]; 2])
    }

    #[inline(always)]
    fn sum(&self, case: &Case, contexts: &Contexts, board: &Board, params: &Params) -> i32 {
        let (weights, mut sum) = (&self.0[contexts.mover()], 0);
        case.for_each_feature(contexts, board, params, |feature, _| sum += i32::from(weights[feature]));
        sum
    }

    /// How much better than its value the node is likely to do, in value units. `board` is at the node.
    #[inline]
    pub fn shift(&self, case: &Case, contexts: &Contexts, board: &Board, params: &Params) -> i32 {
        const MOST: i32 = 2 * SPREAD_ONE;
        let sum = self.sum(case, contexts, board, params).clamp(-MOST, MOST);
        sum * case.spread / SPREAD_ONE * params.forecast_percent / 100
    }

    /// It sums the weights anew, as the node's subtree has taught them part of this lesson already.
    #[inline]
    pub fn learn(&mut self, case: &Case, contexts: &Contexts, board: &Board, params: &Params, reached_beta: bool) {
        let error = i32::from(reached_beta) * CERTAIN - chance(case.lead + self.sum(case, contexts, board, params));
        if error != 0 {
            let weights = &mut self.0[contexts.mover()];
            case.for_each_feature(contexts, board, params, |feature, rate| {
                let step = error * rate.clamp(0, 1000) / (1000 * CERTAIN / SPREAD_ONE);
                weights[feature] = weights[feature].saturating_add(step as i16);
            });
        }
    }
}

/// The chance of reaching beta from this lead. Two parabolas stand for the logistic curve, so that sure cases that come
/// true cost no update.
#[inline]
fn chance(lead: i32) -> i32 {
    const SURE_LEAD: i32 = 8 * SPREAD_ONE / 5;
    let way = lead.clamp(-SURE_LEAD, SURE_LEAD) * CERTAIN / SURE_LEAD;
    CERTAIN / 2 + way - way * way.abs() / (2 * CERTAIN)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{Position, Rule, Size},
        nnue::Uncertainty,
    };

    const PARAMS: &Params = &Params::TUNED;

    /// A node five moves below the root h8 i9, whose value is `lead` above beta.
    fn node(moves: &str, lead: i32) -> (Case, Board) {
        let position = Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, &format!("h8i9{moves}"));
        let (board, uncertainty) = (Board::new(&position.unwrap()), Uncertainty { fall: 100, rise: 100 });
        let (kind, depth, value) = (Kind::Cut, 2 * PLY, lead);
        let outlook = Outlook {
            params: PARAMS,
            kind,
            was_principal: false,
            depth,
            ply: 5,
            value,
            known_depth: 0,
            uncertainty,
            threatened: false,
        };
        (Case::new(&outlook, 0), board)
    }

    fn taught(lessons: &[(&str, i32, bool)]) -> impl Fn(&str) -> i32 + use<> {
        let mut forecaster = Forecaster::new();
        for &(moves, lead, reached_beta) in lessons.iter().cycle().take(400) {
            let (case, board) = node(moves, lead);
            forecaster.learn(&case, &Contexts::of(&board), &board, PARAMS, reached_beta);
        }
        move |moves| {
            let (case, board) = node(moves, 0);
            forecaster.shift(&case, &Contexts::of(&board), &board, PARAMS)
        }
    }

    #[test]
    fn an_early_stone_that_decides_the_outcome_is_known_after_other_moves() {
        let shift = taught(&[("g9a1o1a15o15", 0, true), ("j8a1o1a15o15", 0, false)]);
        let [good, bad] = ["g9c3m3c13m13", "j8c3m3c13m13"].map(&shift);
        assert!(good > 5 && bad < -5, "{good} and {bad}");
        assert!(shift("c3g9m3c13m13").abs() < good / 2, "the other colour's stone there is another feature");
    }

    #[test]
    fn only_surprises_teach() {
        const MOVES: &str = "g9a1o1a15o15";
        let shift_after = |lead, reached_beta| taught(&[(MOVES, lead, reached_beta)])(MOVES).signum();
        assert_eq!([shift_after(30_000, true), shift_after(-30_000, false)], [0, 0]);
        assert_eq!([shift_after(30_000, false), shift_after(-30_000, true)], [-1, 1]);
    }

    #[test]
    fn the_chance_follows_a_logistic_curve() {
        for lead in (-MOST_LEAD..=MOST_LEAD).step_by(100) {
            let logistic = 1.0 / (1.0 + (-2.5 * f64::from(lead) / f64::from(SPREAD_ONE)).exp());
            assert!((f64::from(chance(lead)) / f64::from(CERTAIN) - logistic).abs() < 0.03, "at {lead}");
        }
    }
}
