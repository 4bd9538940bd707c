//! The policy head: a move's logit is the product of its cell's features with a query from the trunk, plus biases.

use std::array::from_fn;

use super::{
    accumulator::Accumulator,
    embedding::{Embedding, channel},
    estimate::POLICY_SCALE,
    features::{
        moves::{OFFSET_CLASS, OFFSET_CLASSES, THREAT_SETS, offset},
        nodes::THREAT_KINDS,
    },
    layers::Linear,
    side::SideWeights,
    simd::{Kernels, Lanes},
    spec::{self, CELL_ONE, FEATURES, LAYER_ONE, NODE, TRUNK, WEIGHT_ONE},
    threat_graph::{Node, ThreatGraph},
};
use crate::{
    game::Colour,
    threats::{Board, POINTS, Point},
};

/// What valuing a position has computed, which ranking its moves uses again.
pub struct Activations<'a> {
    pub board: &'a Board,
    pub embedding: &'a Embedding,
    pub accumulator: &'a Accumulator,
    pub graph: &'a ThreatGraph,
    pub trunk: &'a [i16; TRUNK],
}

pub struct PolicyHead {
    query: Linear<{ TRUNK / 2 }, FEATURES>,
    node_query: Linear<{ TRUNK / 2 }, { THREAT_KINDS * NODE }>,
    threat_biases: [[i16; THREAT_SETS]; 2],
    /// By [`offset`] from the last move, then from the one before.
    offset_biases: [[i16; 2 * POINTS]; 2],
}

impl PolicyHead {
    pub fn new(weights: &SideWeights, mover: Colour) -> Self {
        let reordered = |rows: Vec<[i16; FEATURES]>| -> Vec<[i16; FEATURES]> {
            rows.iter().map(|row| from_fn(|output| row[channel(output, mover)])).collect()
        };
        let query = (reordered(weights.matrix(spec::QUERY_WEIGHT, 0)), reordered(weights.matrix(spec::QUERY_BIAS, 0)));
        let (threats, offsets) = (weights.numbers(spec::THREAT_BIAS.spec()), weights.numbers(spec::OFFSET_BIAS.spec()));
        Self {
            query: Linear::new(&query.0, &query.1),
            node_query: Linear::new(
                &weights.matrix(spec::NODE_QUERY_WEIGHT, 0),
                &weights.matrix(spec::NODE_QUERY_BIAS, 0),
            ),
            threat_biases: from_fn(|whose| threats.as_chunks().0[whose]),
            offset_biases: [0, OFFSET_CLASSES]
                .map(|start| OFFSET_CLASS.map(|class| offsets[start + usize::from(class)])),
        }
    }

    /// Fills `logits` for the moves at `points`, four at a time. `node_terms` is room to work in, and stays all zeros.
    #[inline(always)]
    pub fn apply(
        &self,
        kernels: impl Kernels,
        &Activations { board, embedding, accumulator, graph, trunk }: &Activations,
        points: &[Point],
        logits: &mut [i32],
        node_terms: &mut [i32; POINTS],
    ) {
        let (us, recent) = (board.to_move(), [board.recent(0), board.recent(1)]);
        let query = Lanes(self.query.apply(kernels, trunk));
        let node_queries: [[i16; NODE]; THREAT_KINDS] = bytemuck::cast(self.node_query.apply(kernels, trunk));
        for (kind, query) in node_queries.iter().enumerate() {
            for Node { point, outputs, .. } in graph.of_kind(kind) {
                node_terms[point.index()] = node_terms[point.index()].wrapping_add(kernels.dot(&outputs.0, query));
            }
        }
        for (four, points) in logits.as_chunks_mut::<4>().0.iter_mut().zip(points.as_chunks::<4>().0) {
            let dots = kernels.dots(
                &query,
                #[inline(always)]
                |index| accumulator.view(embedding, points[index]),
            );
            for ((slot, dot), &point) in four.iter_mut().zip(dots).zip(points) {
                let logit = (dot.wrapping_add(node_terms[point.index()])
                    >> (CELL_ONE * LAYER_ONE / WEIGHT_ONE).ilog2())
                    + i32::from(self.threat_biases[0][usize::from(board.threats(us, point).bits())])
                    + i32::from(self.threat_biases[1][usize::from(board.threats(!us, point).bits())])
                    + i32::from(self.offset_biases[0][offset(point, recent[0])])
                    + i32::from(self.offset_biases[1][offset(point, recent[1])]);
                *slot = logit >> (WEIGHT_ONE / POLICY_SCALE).ilog2();
            }
        }
        (0..THREAT_KINDS).flat_map(|kind| graph.of_kind(kind)).for_each(|node| node_terms[node.point.index()] = 0);
    }
}
