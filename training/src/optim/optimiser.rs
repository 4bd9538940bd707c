//! The weights of all five sides, as deltas from those that training started with.

use anyhow::{Context, Result};
use guzhi::nnue::{Side, SideWeights, Weights};
use rayon::prelude::*;

use super::{dense::DenseGroup, embedding::FactorisedEmbedding};
use crate::{
    init::warm_start,
    ops::Floats,
    quantise::{FloatWeights, dequantise, quantise},
};

pub struct Optimiser {
    /// The file of the starting weights, and its sides.
    pub(super) start_file: Vec<u8>,
    start: [FloatWeights; Side::ALL.len()],
    embedding: FactorisedEmbedding,
    groups: Vec<DenseGroup>,
    pub(super) steps: u64,
}

impl Optimiser {
    pub fn new(start: Weights) -> Self {
        Self {
            start_file: start.bytes().to_vec(),
            start: Side::ALL.map(|side| dequantise(&warm_start(start.side(side)))),
            embedding: FactorisedEmbedding::new(),
            groups: DenseGroup::all(),
            steps: 0,
        }
    }

    /// Replaces `weights` with the present ones of `side`.
    pub fn compose(&self, side: Side, weights: &mut FloatWeights) {
        weights.clone_from(&self.start[side as usize]);
        self.groups.iter().for_each(|group| group.add_to(weights, side));
        self.embedding.add_to(weights, side);
    }

    /// Takes one step down `gradients`, which come from these `weights` of the mover and the enemy.
    pub fn step(&mut self, side: Side, weights: [&FloatWeights; 2], gradients: &[Floats], rate: f32) {
        // Adam's first steps are too long, until it has seen how large gradients are.
        const WARM_UP: f32 = 60.0;
        self.steps += 1;
        let rate = rate * (self.steps as f32 / WARM_UP).min(1.0);
        rayon::join(
            || self.embedding.step(side, weights, gradients, rate),
            || {
                self.groups
                    .par_iter_mut()
                    .with_max_len(1)
                    .for_each(|group| group.step(side, weights[0], gradients, rate))
            },
        );
    }

    /// The bytes of a weights file.
    pub fn export(&self) -> Result<Vec<u8>> {
        let side_weights = |side| {
            let mut weights = FloatWeights::new();
            self.compose(side, &mut weights);
            quantise(&weights).context("the fit has diverged; try a lower --rate")
        };
        let sides: Vec<SideWeights> = Side::ALL.into_par_iter().map(side_weights).collect::<Result<_>>()?;
        Ok(Weights::file(|side| sides[side as usize].clone()))
    }

    /// All the floats that training has changed, by name.
    pub(super) fn state(&mut self) -> impl Iterator<Item = (String, &mut [f32])> {
        self.embedding.state().chain(self.groups.iter_mut().flat_map(DenseGroup::state))
    }
}
