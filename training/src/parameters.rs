//! The floats that the model reads on one side's turn.

use guzhi::nnue::{
    Side, Weights, embedding,
    features::patterns::{self, PATTERNS},
    spec::{CHANNELS, EMBEDDING, FEATURES, LINE, TENSORS, Tensor},
};
use rayon::prelude::*;

use crate::{
    ops::{Floats, Parameter, rows::at, zeros},
    quantise::{FloatWeights, dequantise},
};

// As in the engine, a pattern has one row with both colours' perspectives. Its channels and its gates are two
// parameters.
pub const CHANNEL_TABLE: Tensor<PATTERNS, CHANNELS> = Tensor(EMBEDDING.0);
pub const GATE_TABLE: Tensor<PATTERNS, LINE> = Tensor(TENSORS.len());

fn sizes() -> impl Iterator<Item = usize> {
    let size = |id: usize| if id == CHANNEL_TABLE.0 { PATTERNS * CHANNELS } else { TENSORS[id].size() };
    (0..TENSORS.len()).map(size).chain([PATTERNS * LINE])
}

/// A zero for each number of the [`Parameters`].
pub fn gradients() -> Vec<Floats> {
    sizes().map(zeros).collect()
}

/// A pattern's gradients from the two tables, as one row again.
#[inline(always)]
pub fn embedding_gradient(gradients: &[Floats], pattern: usize) -> [f32; FEATURES] {
    let mut row = [0.0; FEATURES];
    row[..CHANNELS].copy_from_slice(&gradients[CHANNEL_TABLE.0][pattern * CHANNELS..][..CHANNELS]);
    row[CHANNELS..].copy_from_slice(&gradients[GATE_TABLE.0][pattern * LINE..][..LINE]);
    row
}

pub struct Parameters {
    /// By the tensor's id.
    pub list: Vec<Parameter>,
    swapped: Vec<usize>,
}

impl Parameters {
    pub fn new() -> Self {
        Self { list: sizes().map(Parameter::zeros).collect(), swapped: patterns::with_colours_swapped().collect() }
    }

    /// Those of stored weights, with `side` to move.
    pub fn of(weights: Weights, side: Side) -> Self {
        let mut parameters = Self::new();
        parameters.load(&dequantise(&weights.side(side)), &dequantise(&weights.side(side.enemy())));
        parameters
    }

    /// Only the embedding of the `enemy` is used.
    pub fn load(&mut self, mover: &FloatWeights, enemy: &FloatWeights) {
        for tensor in TENSORS.iter().filter(|tensor| tensor.id != EMBEDDING.0) {
            self.list[tensor.id].values_mut().copy_from_slice(&mover[tensor.id]);
        }
        let [own, enemy] = [mover, enemy].map(|weights| weights[EMBEDDING.0].as_chunks().0);
        let tables = self.list.get_disjoint_mut([CHANNEL_TABLE.0, GATE_TABLE.0]).expect("they are two parameters");
        let [channels, gates] = tables.map(Parameter::values_mut);
        (channels.as_chunks_mut::<CHANNELS>().0, gates.as_chunks_mut::<LINE>().0, own, &self.swapped[..])
            .into_par_iter()
            .for_each(|(channels, gates, own, &swapped)| {
                let row = embedding::join([own, &enemy[swapped]]);
                (*channels, *gates) = (*at(&row, 0), *at(&row, CHANNELS));
            });
    }
}
