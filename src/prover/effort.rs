//! Guesses at what a proof will cost, from the network. They only order the search, and every move stays in the tree.
//!
//! The numbers here and in `attack.rs` and `defence.rs` were tuned for the time that won openings take.

use crate::{
    game::Colour,
    nnue::{Estimate, Evaluator, Network, POLICY_SCALE, Ranked, Simd},
    threats::{Board, Point, PointSet},
};

/// The expected number of nodes that a proof still takes. It is infinite where there is none.
pub type Cost = f64;

/// The cost of a forced move. It is below any limit, so that the search goes straight on.
pub const FORCED: Cost = 1e-9;
/// More than any proof can cost, but finite.
pub const HOPELESS: Cost = 1e30;

/// The cost from the winner's value of `SURE_LEAD` on. Below that, it grows by a factor of e for each `VALUE_SCALE`.
const LEAST_COST: Cost = 3.0;
const SURE_LEAD: f64 = 2400.0;
const VALUE_SCALE: f64 = 360.0;
/// It does so for each of this many plies from the root too, which keeps the search out of endless chases.
const DEPTH_SCALE: f64 = 150.0;
/// It grows with this power of the loser's fours, as each is one more reply at every turn.
const DELAY_POWER: f64 = 0.4;
/// It falls with the uncertainty in the winner's favour, to which the least is added: a calm position hides no quick win.
const SHARP_UNCERTAINTY: f64 = 340.0;
const LEAST_UNCERTAINTY: f64 = 30.0;
/// A move counts as at most so many nats less likely than the best.
const LARGEST_GAP: i32 = 12;

/// A child's limit, which must exceed its cost whatever the rounding, or the search would stand still.
pub fn above(limit: Cost) -> Cost {
    limit * 1.001
}

pub struct Guesser<'a> {
    evaluator: Evaluator<'a>,
    /// It is kept to spare a large allocation at each node.
    ranked: Vec<Ranked>,
}

impl<'a> Guesser<'a> {
    pub fn new(network: &'a Network, board: &Board) -> Self {
        Self { evaluator: Evaluator::new(network, board, Simd::fastest()), ranked: Vec::new() }
    }

    /// The cost of a proof from here, where the mover faces no five.
    pub fn cost(&mut self, board: &Board, winner: Colour, depth: usize) -> Cost {
        let Estimate { value, uncertainty } = self.evaluator.estimate(board);
        let (lead, hope) =
            if board.to_move() == winner { (value, uncertainty.rise) } else { (-value, uncertainty.fall) };
        let shortfall = 1.0 + ((SURE_LEAD - f64::from(lead)) / VALUE_SCALE).exp();
        let delays = (board.all_forcing(!winner).iter().count() as f64 / 2.0 + 1.0).powf(DELAY_POWER);
        let calm = SHARP_UNCERTAINTY / (f64::from(hope) + LEAST_UNCERTAINTY);
        LEAST_COST * shortfall * delays * calm * (depth as f64 / DEPTH_SCALE).exp()
    }

    /// The `wanted` moves, each with its gap: the nats by which the network finds it less likely than the best of
    /// `moves`. The first `sorted` are those whose gap plus `penalty` is least, in order.
    pub fn gaps(
        &mut self,
        board: &Board,
        [moves, wanted]: [&PointSet; 2],
        sorted: usize,
        penalty: impl Fn(Point) -> f64,
    ) -> impl Iterator<Item = (Point, f64)> {
        let (ranked, scale) = (&mut self.ranked, f64::from(POLICY_SCALE));
        self.evaluator.rank(board, moves, ranked);
        let best = ranked.iter().max().map_or(0, |best| best.policy());
        let penalty = move |point| (penalty(point) * scale) as i32;
        ranked.retain_mut(|ranked| {
            let (point, gap) = (ranked.point(), (best - ranked.policy()).min(LARGEST_GAP * POLICY_SCALE));
            *ranked = Ranked::new(point, gap + penalty(point));
            wanted.contains(point)
        });
        if sorted < ranked.len() {
            ranked.select_nth_unstable(sorted).0.sort_unstable();
        } else {
            ranked.sort_unstable();
        }
        ranked.iter().map(move |ranked| (ranked.point(), f64::from(ranked.policy() - penalty(ranked.point())) / scale))
    }
}
