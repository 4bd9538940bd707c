//! One rule's weights, arranged for speed.

use std::sync::{Arc, OnceLock};

use super::{
    embedding::{self, Embedding},
    messages::EdgeWeights,
    policy::PolicyHead,
    rerank::Reranker,
    side::{Side, SideWeights},
    threat_graph::GraphWeights,
    value::{Trunk, ValueHead},
    weights::Weights,
};
use crate::game::{Colour, Rule};

/// The layers that are used on one colour's turn.
pub(super) struct DenseLayers {
    pub graph: GraphWeights,
    pub trunk: Trunk,
    pub value: ValueHead,
    pub policy: PolicyHead,
    pub reranker: Reranker,
}

impl DenseLayers {
    fn new(weights: &SideWeights, mover: Colour, edges: Arc<EdgeWeights>) -> Self {
        Self {
            graph: GraphWeights::new(weights, mover, edges),
            trunk: Trunk::new(weights, mover),
            value: ValueHead::new(weights),
            policy: PolicyHead::new(weights, mover),
            reranker: Reranker::new(weights, mover),
        }
    }
}

pub struct Network {
    pub(super) embedding: Box<Embedding>,
    /// Black's and white's.
    pub(super) dense: [DenseLayers; 2],
}

impl Network {
    pub fn embedded(rule: Rule) -> Arc<Self> {
        static NETWORKS: [OnceLock<Arc<Network>>; 5] = [const { OnceLock::new() }; 5];
        NETWORKS[Side::of(rule, Colour::Black) as usize].get_or_init(|| Self::new(Weights::embedded(), rule)).clone()
    }

    pub fn new(weights: Weights, rule: Rule) -> Arc<Self> {
        let sides = Side::both(rule);
        let both = sides.map(|side| weights.side(side));
        // The colours share these where they can, as they take much of the cache.
        let black_edges = EdgeWeights::new(&both[0]);
        let white_edges = if sides[0] == sides[1] { Arc::clone(&black_edges) } else { EdgeWeights::new(&both[1]) };
        Arc::new(Self {
            embedding: embedding::table(&both),
            dense: [
                DenseLayers::new(&both[0], Colour::Black, black_edges),
                DenseLayers::new(&both[1], Colour::White, white_edges),
            ],
        })
    }
}
