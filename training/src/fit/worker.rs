//! One thread's share of the passes through the model.

use bumpalo::Bump;

use crate::{
    data::{Batch, Sample},
    loss::{Loss, Metrics},
    model,
    ops::{Floats, Tape},
    parameters::{self, Parameters},
};

pub struct Worker {
    loss: Loss,
    arena: Bump,
    batch: Batch,
    /// Sums over the samples so far.
    pub gradients: Vec<Floats>,
    pub metrics: Metrics,
}

impl Worker {
    pub fn new(loss: Loss) -> Self {
        Self {
            loss,
            arena: Bump::new(),
            batch: Batch::default(),
            gradients: parameters::gradients(),
            metrics: Metrics::default(),
        }
    }

    pub fn add(&mut self, parameters: &Parameters, sample: Sample) {
        self.batch.push(sample);
        if self.batch.targets.len() == Batch::POSITIONS {
            self.flush(parameters);
        }
    }

    /// Takes the samples that are still waiting for a full batch.
    pub fn flush(&mut self, parameters: &Parameters) {
        let tape = Tape::new(&mut self.arena, &parameters.list, &mut self.gradients);
        self.loss.apply(&model::forward(tape, &self.batch), &self.batch, &mut self.metrics);
        tape.backward();
        self.batch.clear();
    }
}
