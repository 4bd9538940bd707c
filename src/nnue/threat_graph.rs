//! One round of message passing between the threat cells and the last two stones, which pooling would blur.
//!
//! Each node passes its cell's features through the layer of its kind, and sends the result to the nodes near it. It
//! sums the messages that it receives, each weighted by its edge type, and updates its own outputs with that sum.

use std::{array::from_fn, sync::Arc};

use super::{
    accumulator::Accumulator,
    embedding::{Embedding, channel},
    features::{
        edges::{BATCH, Endpoint, Grades},
        nodes::{NODE_KINDS, THREAT_KINDS, each_node, node_colour},
    },
    layers::{CellLayer, reordered},
    messages::{EdgeWeights, MESSAGE_GAIN, Offsets, Senders},
    side::SideWeights,
    simd::{Kernels, Lanes, Matrix},
    spec::{self, FEATURES, NODE, NODE_GAIN, POOLED_THREATS, STONES},
};
use crate::{
    game::Colour,
    threats::{Board, Point},
};

pub struct GraphWeights {
    layers: [CellLayer<{ FEATURES / 2 }>; NODE_KINDS],
    pub edges: Arc<EdgeWeights>,
    updates: [Matrix<{ NODE / 2 }, NODE>; NODE_KINDS],
}

impl GraphWeights {
    pub fn new(weights: &SideWeights, mover: Colour, edges: Arc<EdgeWeights>) -> Self {
        let layer = |kind| {
            let matrix = reordered(&weights.matrix(spec::NODE_WEIGHT, kind), |index| channel(index, mover));
            CellLayer::new(
                &matrix,
                &weights.matrix(spec::NODE_BIAS, kind),
                &weights.matrix(spec::NODE_STATE_BIAS, kind),
            )
        };
        let updates = from_fn(|kind| Matrix::new(&weights.matrix(spec::UPDATE_WEIGHT, kind)));
        Self { layers: from_fn(layer), edges, updates }
    }
}

#[derive(Clone, Default)]
pub struct Node {
    pub point: Point,
    kind: usize,
    endpoint: Endpoint,
    states: [usize; 2],
    features: Lanes<FEATURES>,
    sums: [i32; NODE],
    received: Lanes<NODE>,
    pub outputs: Lanes<NODE>,
}

/// The nodes of one position, in the order of their kinds. The lists only grow, to spare clearing them.
#[derive(Default)]
pub struct ThreatGraph {
    nodes: Vec<Node>,
    /// Where each kind ends.
    ends: [usize; NODE_KINDS],
    senders: Vec<Senders>,
    /// Each node's edges from one batch of senders.
    edges: Vec<Offsets>,
}

impl ThreatGraph {
    #[inline(always)]
    pub fn of_kind(&self, kind: usize) -> &[Node] {
        &self.nodes[if kind == 0 { 0 } else { self.ends[kind - 1] }..self.ends[kind]]
    }

    /// Computes the graph of `board`, whose threat `states` are given, and returns what the trunk takes from it.
    #[inline(always)]
    pub fn refresh(
        &mut self,
        kernels: impl Kernels,
        weights: &GraphWeights,
        (accumulator, embedding): (&Accumulator, &Embedding),
        board: &Board,
        states: [usize; 2],
    ) -> [i16; POOLED_THREATS + STONES] {
        let (count, us, grades) = (self.list_nodes(board, states), board.to_move(), Grades::get());
        // Loops of their own, so that a layer finds its inputs in memory and need not pick them out of registers.
        for (nodes, senders) in self.nodes[..count].chunks_mut(BATCH).zip(&mut self.senders) {
            for (at, node) in nodes.iter_mut().enumerate() {
                let (point, kind) = (node.point, node.kind % NODE_KINDS);
                node.endpoint = grades.endpoint(point, kind, node_colour(kind, us), accumulator.patterns(point));
                senders.endpoints.set(at % BATCH, node.endpoint);
                (node.features, node.received) = (kernels.features(accumulator.view(embedding, point)), Lanes::ZERO);
            }
        }
        for (nodes, senders) in self.nodes[..count].chunks_mut(BATCH).zip(&mut self.senders) {
            let messages = senders.messages_mut(nodes.len());
            for (node, message) in nodes.iter_mut().zip(messages) {
                node.sums = weights.layers[node.kind % NODE_KINDS].sums(kernels, &node.features.0, node.states);
                *message = Lanes(amplified(kernels.narrow(node.sums, 0), MESSAGE_GAIN));
            }
        }
        self.pass_messages(kernels, &weights.edges, count);
        for node in &mut self.nodes[..count] {
            let sums = kernels.multiply(&weights.updates[node.kind % NODE_KINDS], &node.received.0, node.sums);
            node.outputs = Lanes(kernels.narrow(sums, 0));
        }
        self.pool()
    }

    /// Makes the nodes' updated outputs their messages, for [`ThreatGraph::messages_to`].
    #[inline(always)]
    pub fn send_outputs(&mut self) {
        for (nodes, senders) in self.nodes[..self.ends[NODE_KINDS - 1]].chunks(BATCH).zip(&mut self.senders) {
            for (node, message) in nodes.iter().zip(senders.messages_mut(nodes.len())) {
                *message = Lanes(amplified(node.outputs.0, MESSAGE_GAIN));
            }
        }
    }

    /// The sum of the messages to a re-ranked move, seen as a threat of this `kind`.
    #[inline(always)]
    pub fn messages_to(
        &self,
        kernels: impl Kernels,
        weights: &EdgeWeights,
        kind: usize,
        receiver: Endpoint,
    ) -> Lanes<NODE> {
        let (count, mut sum) = (self.ends[NODE_KINDS - 1], Lanes::ZERO);
        for (first, senders) in (0..count).step_by(BATCH).zip(&self.senders) {
            let mut offsets = [0; BATCH];
            senders.find_edges(receiver, &mut offsets);
            sum = weights.aggregate(kernels, NODE_KINDS + kind, &offsets, senders.messages(count - first), sum);
        }
        sum
    }

    /// Returns their number.
    #[inline(always)]
    fn list_nodes(&mut self, board: &Board, states: [usize; 2]) -> usize {
        let mut count = 0;
        self.ends = [0; NODE_KINDS];
        each_node(
            board,
            states,
            #[inline(always)]
            |point, kind, states| {
                if count >= self.nodes.len() {
                    self.grow();
                }
                let node = &mut self.nodes[count];
                (node.point, node.kind, node.states) = (point, kind, states);
                count += 1;
                self.ends[kind] = count;
            },
        );
        // A kind with no node ends where the one before does.
        (1..NODE_KINDS).for_each(|kind| self.ends[kind] = self.ends[kind].max(self.ends[kind - 1]));
        count
    }

    #[cold]
    fn grow(&mut self) {
        self.senders.push(Senders::default());
        self.nodes.resize(self.senders.len() * BATCH, Node::default());
        self.edges.resize(self.nodes.len(), [0; BATCH]);
    }

    #[inline(always)]
    fn pass_messages(&mut self, kernels: impl Kernels, weights: &EdgeWeights, count: usize) {
        for (first, senders) in (0..count).step_by(BATCH).zip(&self.senders) {
            for (node, edges) in self.nodes[..count].iter().zip(&mut self.edges) {
                senders.find_edges(node.endpoint, edges);
            }
            let messages = senders.messages(count - first);
            for (node, edges) in self.nodes[..count].iter_mut().zip(&self.edges) {
                node.received = weights.aggregate(kernels, node.kind, edges, messages, node.received);
            }
        }
    }

    #[inline(always)]
    fn pool(&self) -> [i16; POOLED_THREATS + STONES] {
        let mut pooled = [Lanes::<NODE>::ZERO.0; (POOLED_THREATS + STONES) / NODE];
        for kind in 0..THREAT_KINDS {
            let (mut sums, mut maxima) = (Lanes::ZERO, Lanes::ZERO);
            for node in self.of_kind(kind) {
                (sums, maxima) = (sums.zip(&node.outputs, i16::saturating_add), maxima.zip(&node.outputs, i16::max));
            }
            (pooled[2 * kind], pooled[2 * kind + 1]) = (sums.0, maxima.0);
        }
        let stones = &self.nodes[self.ends[THREAT_KINDS - 1]..self.ends[NODE_KINDS - 1]];
        for (slot, stone) in pooled[POOLED_THREATS / NODE..].iter_mut().zip(stones) {
            *slot = stone.outputs.0;
        }
        amplified(bytemuck::cast(pooled), NODE_GAIN)
    }
}

/// No output is negative.
#[inline(always)]
fn amplified<const N: usize>(mut outputs: [i16; N], gain: i16) -> [i16; N] {
    outputs.iter_mut().for_each(|output| *output = (*output).min(i16::MAX / gain) * gain);
    outputs
}
