//! Top-k re-ranking: one more layer corrects the logits of the likeliest moves. It also sees what each move would make
//! with its line neighbours, and the messages of the threat nodes near it.

use std::array::from_fn;

use super::{
    accumulator::Neighbourhood,
    embedding::channel,
    estimate::POLICY_SCALE,
    features::{
        edges::Grades,
        moves::cell_states,
        nodes::node_colour,
        pairs::{Pair, Pairs},
        patterns::{NEIGHBOURS, REACH},
    },
    layers::{CellLayer, Linear, reordered},
    messages::{EdgeWeights, MESSAGE_GAIN},
    policy::Activations,
    side::SideWeights,
    simd::{Kernels, Lanes},
    spec::{self, CELL_ONE, CHANNELS, FEATURES, LAYER_ONE, NODE, RERANK_INPUTS, TRUNK, WEIGHT_ONE},
    top_k::{TOP_K, TopK},
};
use crate::{game::Colour, threats::Point};

/// A cell's channels, in the pieces that [`Kernels::scale`] takes.
type Pieces = [Lanes<NODE>; CHANNELS / NODE];

/// Room for the work, which is kept to spare clearing it.
#[derive(Default)]
pub struct RerankBuffers {
    top_k: TopK,
    inputs: [Lanes<RERANK_INPUTS>; TOP_K],
}

pub struct Reranker {
    /// By the distance, the longest first, then by the pair. Each is the sum of the weights of two pair patterns.
    pair_weights: Box<[[Pieces; Pair::COUNT]; REACH as usize]>,
    layer: CellLayer<{ RERANK_INPUTS / 2 }>,
    query: Linear<{ TRUNK / 2 }, { 2 * NODE }>,
}

impl Reranker {
    pub fn new(weights: &SideWeights, mover: Colour) -> Self {
        let by_pattern = weights.matrix(spec::RERANK_PAIR_WEIGHT, 0);
        let pieces = |distance: usize, pair: Pair| -> Pieces {
            let patterns = pair.patterns(mover, distance);
            let sum =
                |index: usize| patterns.iter().flatten().fold(0i16, |sum, &at| sum.wrapping_add(by_pattern[at][index]));
            from_fn(|piece| Lanes(from_fn(|lane| sum(channel(piece * NODE + lane, mover)))))
        };
        let matrix = reordered(&weights.matrix(spec::RERANK_WEIGHT, 0), |index| match index {
            ..FEATURES => channel(index, mover),
            _ if index < FEATURES + CHANNELS => FEATURES + channel(index - FEATURES, mover),
            _ => index,
        });
        Self {
            pair_weights: Box::new(from_fn(|row| Pair::all().map(|pair| pieces(REACH as usize - row, pair)))),
            layer: CellLayer::new(
                &matrix,
                &weights.matrix(spec::RERANK_BIAS, 0),
                &weights.matrix(spec::RERANK_STATE_BIAS, 0),
            ),
            query: Linear::new(
                &weights.matrix(spec::RERANK_QUERY_WEIGHT, 0),
                &weights.matrix(spec::RERANK_QUERY_BIAS, 0),
            ),
        }
    }

    /// Corrects the highest of the `logits` of the moves at `points`.
    #[inline(always)]
    pub fn apply(
        &self,
        kernels: impl Kernels,
        (activations, edges): (&Activations, &EdgeWeights),
        points: &[Point],
        logits: &mut [i32],
        buffers: &mut RerankBuffers,
    ) {
        let chosen = buffers.top_k.select(logits);
        // Loops of their own, so that the layer finds its inputs in memory.
        for (inputs, &(_, index)) in buffers.inputs.iter_mut().zip(chosen) {
            self.gather(kernels, activations, edges, points[index as usize], inputs);
        }
        let [biases, query]: [[i16; NODE]; 2] = bytemuck::cast(self.query.apply(kernels, activations.trunk));
        for (inputs, &(_, index)) in buffers.inputs.iter().zip(chosen) {
            let mut sums = self.layer.sums(kernels, &inputs.0, cell_states(activations.board, points[index as usize]));
            for (sum, bias) in sums.iter_mut().zip(biases) {
                *sum = sum.wrapping_add(i32::from(bias) * (CELL_ONE * WEIGHT_ONE / LAYER_ONE));
            }
            let correction = kernels.dot(&kernels.narrow(sums, 0), &query);
            logits[index as usize] += correction >> (CELL_ONE * LAYER_ONE / POLICY_SCALE).ilog2();
        }
    }

    #[inline(always)]
    fn gather(
        &self,
        kernels: impl Kernels,
        &Activations { board, embedding, accumulator, graph, .. }: &Activations,
        edges: &EdgeWeights,
        point: Point,
        inputs: &mut Lanes<RERANK_INPUTS>,
    ) {
        let (us, pairs, [a, b, c, d]) = (board.to_move(), Pairs::get(), board.lines_around(point));
        let (features, rest) = inputs.0.split_at_mut(FEATURES);
        let (neighbours, messages) = rest.as_chunks_mut().0.split_at_mut(CHANNELS / NODE);
        features.copy_from_slice(&kernels.features(accumulator.view(embedding, point)).0);
        let lines = [pairs.along(a), pairs.along(b), pairs.along(c), pairs.along(d)];
        let [a, b, c] = self.sum_neighbours(kernels, lines, accumulator.neighbourhood(point));
        neighbours.copy_from_slice(&[a.0, b.0, c.0]);
        for (kind, sum) in messages.iter_mut().enumerate() {
            let receiver = Grades::get().endpoint(point, kind, node_colour(kind, us), accumulator.patterns(point));
            *sum = graph.messages_to(kernels, edges, kind, receiver).0;
        }
    }

    /// The sum of the cells on the four `lines` through a move, each weighted by the pair that it makes with the move.
    #[inline(always)]
    fn sum_neighbours(&self, kernels: impl Kernels, lines: [&[Pair; NEIGHBOURS]; 4], cells: Neighbourhood) -> Pieces {
        // Written out, or the compiler keeps the sums in memory.
        let [mut a, mut b, mut c] = [Lanes::ZERO; CHANNELS / NODE];
        for neighbour in 0..NEIGHBOURS {
            let weights = &self.pair_weights[neighbour.min(NEIGHBOURS - 1 - neighbour) % REACH as usize];
            let mut add = {
                #[inline(always)]
                |direction: usize| {
                    let [x, y, z] = &weights[lines[direction][neighbour].number()];
                    let cell: &[[i16; NODE]; 3] = bytemuck::cast_ref(&cells.cell(direction, neighbour).0);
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
fn add_product(kernels: impl Kernels, sum: Lanes<NODE>, weights: &Lanes<NODE>, channels: [i16; NODE]) -> Lanes<NODE> {
    let values = Lanes(channels).zip(&Lanes::ZERO, |channel, zero| channel.max(zero) * MESSAGE_GAIN);
    sum.zip(&kernels.scale(weights, &values), i16::wrapping_add)
}
