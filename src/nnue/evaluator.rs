//! The network applied to a board as a search moves around on it.

use super::{
    accumulator::Accumulator,
    estimate::Estimate,
    features::moves::board_states,
    network::Network,
    policy::Activations,
    rerank::RerankBuffers,
    simd::{Kernels, Simd, with_kernels},
    spec::TRUNK,
    threat_graph::ThreatGraph,
};
use crate::{
    random::mix,
    threats::{Board, POINTS, Point, PointSet},
};

/// A move and its policy in one number, so that sorting is quick and has no ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranked(i32);

impl Ranked {
    const SHIFT: u32 = POINTS.ilog2();
    /// Above any move's.
    pub const HIGHEST: Self = Self(i32::MAX);

    /// The best of `moves` that is below `self`.
    #[inline(always)]
    pub fn next_in(self, moves: &[Self]) -> Option<Self> {
        // The distance to a move that is not below wraps around, and so is longer than all others.
        let nearest = moves.iter().fold(u32::MAX, |least, other| least.min((self.0 - 1).wrapping_sub(other.0) as u32));
        (self.0 - 1).checked_sub_unsigned(nearest).map(Self)
    }

    #[inline(always)]
    pub const fn new(point: Point, policy: i32) -> Self {
        Self(policy << Self::SHIFT | point.index() as i32)
    }

    #[inline(always)]
    pub const fn point(self) -> Point {
        Point::from_index(self.0 as usize)
    }

    #[inline(always)]
    pub const fn policy(self) -> i32 {
        self.0 >> Self::SHIFT
    }
}

/// Serves one board, and any position reached from it by adding stones.
pub struct Evaluator<'a> {
    network: &'a Network,
    accumulator: Accumulator,
    simd: Simd,
    /// The trunk's last output and the key of its position: the policy often follows the value.
    trunk: ([i16; TRUNK], Option<u64>),
    /// That of the same position.
    graph: ThreatGraph,
    /// What being a threat node adds to each move's policy. It is all zeros between rankings.
    node_terms: [i32; POINTS],
    /// The moves being ranked, and their policies. They are kept to spare clearing them.
    points: [Point; POINTS],
    policies: [i32; POINTS],
    rerank_buffers: RerankBuffers,
}

impl<'a> Evaluator<'a> {
    pub fn new(network: &'a Network, board: &Board, simd: Simd) -> Self {
        Self {
            network,
            accumulator: Accumulator::new(&network.embedding, board),
            simd,
            trunk: ([0; TRUNK], None),
            graph: ThreatGraph::default(),
            node_terms: [0; POINTS],
            points: [Point::NONE; POINTS],
            policies: [0; POINTS],
            rerank_buffers: RerankBuffers::default(),
        }
    }

    /// The value of the position to the side to move.
    pub fn value(&mut self, board: &Board) -> i32 {
        self.estimate(board).value
    }

    /// The value, and how sure it is.
    pub fn estimate(&mut self, board: &Board) -> Estimate {
        with_kernels!(self.simd, |kernels| {
            let (us, embedding, states) = (board.to_move(), &*self.network.embedding, board_states(board));
            let dense = &self.network.dense[us as usize];
            self.accumulator.follow(kernels, embedding, board);
            let nodes = self.graph.refresh(kernels, &dense.graph, (&self.accumulator, embedding), board, states);
            self.trunk = (dense.trunk.apply(kernels, &mut self.accumulator, &nodes, states), Some(Self::key(board)));
            dense.value.estimate(kernels, &self.trunk.0)
        })
    }

    /// Replaces `ranked` with `moves` in the order of their points, each with its policy.
    pub fn rank(&mut self, board: &Board, moves: &PointSet, ranked: &mut Vec<Ranked>) {
        if self.trunk.1 != Some(Self::key(board)) {
            self.estimate(board);
        }
        with_kernels!(self.simd, |kernels| {
            let count = moves.list(&mut self.points);
            self.find_policies(kernels, board, count);
            ranked.resize(count, Ranked(0));
            for (slot, (&point, &policy)) in ranked.iter_mut().zip(self.points.iter().zip(&self.policies)) {
                *slot = Ranked::new(point, policy);
            }
        });
    }

    /// A hash of all that the network sees.
    #[inline(always)]
    fn key(board: &Board) -> u64 {
        board.key() ^ mix((board.recent(0).index() << 16 | board.recent(1).index()) as u64)
    }

    /// Those of the first `count` points. The trunk must be this position's.
    #[inline(always)]
    fn find_policies(&mut self, kernels: impl Kernels, board: &Board, count: usize) {
        let (dense, is_reranked) = (&self.network.dense[board.to_move() as usize], !board.is_threatened());
        if is_reranked {
            self.graph.send_outputs();
        }
        let Self { network, accumulator, graph, trunk: (trunk, _), points, policies, .. } = self;
        let activations = Activations { board, embedding: &network.embedding, accumulator, graph, trunk };
        // The last four are filled up with any cell of the board.
        let (filler, padded) = (points[0], &mut policies[..count.next_multiple_of(4)]);
        points[count..][..3].fill(filler);
        dense.policy.apply(kernels, &activations, points, padded, &mut self.node_terms);
        if is_reranked {
            let inputs = (&activations, &*dense.graph.edges);
            dense.reranker.apply(kernels, inputs, points, &mut policies[..count], &mut self.rerank_buffers);
        }
    }
}
