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
        // Colours with the same side share its edge weights, which take much of the cache.
        let load = |side| {
            let weights = weights.side(side);
            (EdgeWeights::new(&weights), weights)
        };
        let [black, white] = Side::both(rule);
        let (black, other) = (load(black), (white != black).then(|| load(white)));
        let [(black_edges, black), (white_edges, white)] = [&black, other.as_ref().unwrap_or(&black)];
        Arc::new(Self {
            embedding: embedding::table(black, white),
            dense: [
                DenseLayers::new(black, Colour::Black, black_edges.clone()),
                DenseLayers::new(white, Colour::White, white_edges.clone()),
            ],
        })
    }
}
