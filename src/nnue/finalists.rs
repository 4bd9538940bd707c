//! A second look at the likeliest moves: at what each would make with the cells on its lines, and at the hot cells near it.

use std::array::from_fn;

use super::{
    Network, POLICY_SCALE,
    accumulator::{Accumulator, Star},
    grid::ARM,
    head::Layer,
    hot::{HotCells, HotLayer, VOICE_GAIN},
    kernels::{Kernels, Lanes, dot},
    layout::{self, CELL_ONE, CHANNELS, FINALIST_INPUTS, FINALISTS, HOT, LAYER_ONE, ROW, TRUNK, WEIGHT_ONE},
    links::Grades,
    pairings::{Pairing, Pairings},
    window::REACH,
};
use crate::{
    game::Colour,
    threats::{Board, POINTS, Point},
};

/// A cell's channels, in the pieces that [`Kernels::scale`] takes.
type Pieces = [Lanes<HOT>; CHANNELS / HOT];

/// The weights that judge finalists on one colour's turn.
pub struct FinalistWeights {
    /// By the distance, the longest first, then by the pairing.
    arms: Box<[[Pieces; Pairing::COUNT]; REACH as usize]>,
    layer: HotLayer<{ FINALIST_INPUTS / 2 }>,
    from_trunk: Layer<{ TRUNK / 2 }, { 2 * HOT }>,
}

impl FinalistWeights {
    pub fn new(head: &[i16], mover: Colour) -> Self {
        let pieces = |distance: usize, pairing: Pairing| -> Pieces {
            let parts = layout::arm_weights(pairing, mover, distance);
            let weight = |channel| parts.iter().flatten().fold(0i16, |sum, at| sum.wrapping_add(head[at + channel]));
            from_fn(|piece| Lanes(from_fn(|lane| weight(layout::channel(piece * HOT + lane, mover)))))
        };
        let input = |index: usize| match index {
            ..ROW => layout::channel(index, mover),
            _ if index < ROW + CHANNELS => ROW + layout::channel(index - ROW, mover),
            _ => index,
        };
        Self {
            arms: Box::new(from_fn(|arm| Pairing::all().map(|pairing| pieces(REACH as usize - arm, pairing)))),
            layer: HotLayer::new(head, layout::FINALIST_LAYER, input),
            from_trunk: Layer::new(
                |input, output| head[layout::FINALIST_TRUNK_WEIGHTS][input * 2 * HOT + output],
                |output| head[layout::FINALIST_TRUNK_BIASES][output],
            ),
        }
    }

    /// The sum of the cells on the four `lines` through a move, each weighted by its pairing with the move.
    #[inline(always)]
    fn sum_arms(&self, kernels: impl Kernels, lines: [&[Pairing; ARM]; 4], star: Star) -> Pieces {
        // Written out, or the compiler keeps the sums in memory.
        let [mut a, mut b, mut c] = [Lanes::ZERO; CHANNELS / HOT];
        for arm in 0..ARM {
            let weights = &self.arms[arm.min(ARM - 1 - arm) % REACH as usize];
            let mut add = {
                #[inline(always)]
                |direction: usize| {
                    let [x, y, z] = &weights[lines[direction][arm].number()];
                    let cell: &[[i16; HOT]; 3] = bytemuck::cast_ref(&star.cell(direction, arm).0);
                    a = add_product(kernels, a, x, cell[0]);
                    b = add_product(kernels, b, y, cell[1]);
                    c = add_product(kernels, c, z, cell[2]);
                }
            };
            add(0);
            add(1);
            add(2);
            add(3);
        }
        [a, b, c]
    }
}

#[inline(always)]
fn add_product(kernels: impl Kernels, sum: Lanes<HOT>, weights: &Lanes<HOT>, channels: [i16; HOT]) -> Lanes<HOT> {
    let voice = Lanes(channels).zip(&Lanes::ZERO, |channel, zero| channel.max(zero) * VOICE_GAIN);
    sum.zip(&kernels.scale(weights, &voice), i16::wrapping_add)
}

/// What the first look at a position has left behind.
pub struct Scene<'a> {
    pub board: &'a Board,
    pub network: &'a Network,
    pub accumulator: &'a Accumulator,
    pub hot: &'a HotCells,
    pub trunk: &'a [i16; TRUNK],
}

/// The lists are kept to spare clearing them.
pub struct Finalists {
    /// Each one's policy, and its place among the moves.
    list: Box<[(i32, u32); POINTS]>,
    inputs: [Lanes<FINALIST_INPUTS>; FINALISTS],
}

impl Finalists {
    pub fn new() -> Self {
        Self { list: Box::new([(0, 0); POINTS]), inputs: [Lanes::ZERO; FINALISTS] }
    }

    /// Picks them from the moves at `points`, and corrects their `policies`.
    #[inline(always)]
    pub fn judge(&mut self, kernels: impl Kernels, scene: &Scene, points: &[Point], policies: &mut [i32]) {
        let count = self.pick(policies);
        let (board, finalists) = (scene.board, &self.list[..count]);
        let (us, inputs) = (board.to_move(), &mut self.inputs[..count]);
        let weights = &scene.network.heads[us as usize].finalists;
        // Loops of their own, so that the layer finds its inputs in memory.
        for (inputs, &(_, place)) in inputs.iter_mut().zip(finalists) {
            gather(kernels, scene, points[place as usize], inputs);
        }
        let [biases, worths]: [[i16; HOT]; 2] = bytemuck::cast(weights.from_trunk.linear(kernels, scene.trunk));
        for (inputs, &(_, place)) in inputs.iter().zip(finalists) {
            let mut sums = weights.layer.sums(kernels, &inputs.0, layout::threat_states(board, points[place as usize]));
            for (sum, bias) in sums.iter_mut().zip(biases) {
                *sum = sum.wrapping_add(i32::from(bias) * (CELL_ONE * WEIGHT_ONE / LAYER_ONE));
            }
            let correction = dot(&kernels.narrow(sums, 0), &worths);
            policies[place as usize] += correction >> (CELL_ONE * LAYER_ONE / POLICY_SCALE).ilog2();
        }
    }

    /// Lists them, and returns their number. Moves that tie for the last place are all left out, for symmetry's sake.
    #[inline(always)]
    fn pick(&mut self, policies: &[i32]) -> usize {
        let top = policies.iter().fold(i32::MIN / 2, |top, &policy| top.max(policy));
        let (floor, mut count) = (top - layout::FINALIST_GAP * POLICY_SCALE, 0);
        for (place, &policy) in (0..).zip(policies) {
            self.list[count % POINTS] = (policy, place);
            count += usize::from(policy > floor);
        }
        if count > FINALISTS {
            let by_policy = |a: &(i32, u32), b: &(i32, u32)| b.0.cmp(&a.0);
            let floor = self.list[..count].select_nth_unstable_by(FINALISTS, by_policy).1.0;
            count = 0;
            for at in 0..FINALISTS {
                self.list[count % POINTS] = self.list[at];
                count += usize::from(self.list[at].0 > floor);
            }
        }
        count
    }
}

/// Fills in a finalist's own numbers, the sum of its arms, and what it hears as each colour's move.
#[inline(always)]
fn gather(kernels: impl Kernels, scene: &Scene, point: Point, inputs: &mut Lanes<FINALIST_INPUTS>) {
    let Scene { board, network, accumulator, hot, .. } = *scene;
    let (us, pairings, [a, b, c, d]) = (board.to_move(), Pairings::get(), board.lines_around(point));
    let (own, rest) = inputs.0.split_at_mut(ROW);
    let (arms, news) = rest.as_chunks_mut().0.split_at_mut(CHANNELS / HOT);
    own.copy_from_slice(&kernels.inputs(accumulator.listener(network, point)).0);
    let lines = [pairings.along(a), pairings.along(b), pairings.along(c), pairings.along(d)];
    let [a, b, c] = network.heads[us as usize].finalists.sum_arms(kernels, lines, accumulator.star(point));
    arms.copy_from_slice(&[a.0, b.0, c.0]);
    for (kind, news) in news.iter_mut().enumerate() {
        let site = Grades::get().site(point, kind, layout::hot_colour(kind, us), accumulator.rows(point));
        *news = hot.heard_from(kernels, network.links(us), kind, site).0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn they_are_the_moves_near_the_best_that_few_others_equal() {
        let (mut random, mut finalists) = (Random::new(1), Finalists::new());
        for _ in 0..300 {
            let policies = Vec::from_iter((0..random.below(60)).map(|_| 64 * random.between(-20, 20)));
            let is_finalist = |policy: i32| {
                policies.iter().all(|&other| other - policy < layout::FINALIST_GAP * POLICY_SCALE)
                    && policies.iter().filter(|&&other| other >= policy).count() <= FINALISTS
            };
            let count = finalists.pick(&policies);
            let mut places = Vec::from_iter(finalists.list[..count].iter().map(|&(_, place)| place as usize));
            places.sort_unstable();
            assert_eq!(places, Vec::from_iter((0..policies.len()).filter(|&place| is_finalist(policies[place]))));
        }
    }
}
