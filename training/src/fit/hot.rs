//! The hot cells' part of a pass.

use guzhi::eval::layout::{self, HOT, HOT_GAIN, HOT_POOLED, ROW, THREAT_STATES, TRUNK};

use super::{
    cells::{Cells, POOLING},
    maths::{add, at, at_mut, dot, gated, pool, pool_back, product, rectified, refill},
    model::{HOT_LAYERS, HOT_POLICY, HOT_TRUNK, Model},
    sample::{Candidate, Sample},
};

/// Scales the pooled outputs on their way into the trunk.
const SCALES: [f32; HOT_POOLED] = [POOLING * HOT_GAIN as f32; HOT_POOLED];

pub struct HotCells {
    /// The inputs and outputs of the mover's, then of the enemy's.
    cells: [Vec<([f32; ROW], [f32; HOT])>; 2],
    pooled: [f32; HOT_POOLED],
    policy_weights: [f32; 2 * HOT],
    /// What being hot adds to each active cell's policy.
    pub heat: Vec<f32>,
}

#[inline(always)]
fn state_biases(whose: usize, &Candidate { threats: [own, enemy], .. }: &Candidate) -> [usize; 2] {
    [layout::threat_state(own), THREAT_STATES + layout::threat_state(enemy)]
        .map(|state| layout::HOT_LAYERS[whose].state_biases.start + state * HOT)
}

impl HotCells {
    pub fn new() -> Self {
        Self { cells: Default::default(), pooled: [0.0; HOT_POOLED], policy_weights: [0.0; 2 * HOT], heat: Vec::new() }
    }

    /// Returns what they add to the trunk.
    #[inline(always)]
    pub fn forward(&mut self, model: &Model, sample: &Sample, cells: &Cells) -> [f32; TRUNK] {
        self.pooled = [0.0; HOT_POOLED];
        for (whose, layer) in HOT_LAYERS.iter().enumerate() {
            self.cells[whose].clear();
            for hot in &sample.hot[whose] {
                let inputs = cells.features(model, sample, hot.cell.into());
                let mut outputs = layer.forward(model, &inputs);
                for biases in state_biases(whose, hot) {
                    add(&mut outputs, at(&model.head, biases), 1.0);
                }
                let outputs = rectified(&outputs);
                pool(&mut self.pooled[whose * 2 * HOT..], &outputs);
                self.cells[whose].push((inputs, outputs));
            }
        }
        HOT_TRUNK.forward(model, &product(&self.pooled, &SCALES))
    }

    /// Works out `heat`.
    #[inline(always)]
    pub fn policy(&mut self, model: &Model, sample: &Sample, trunk: &[f32; TRUNK]) {
        self.policy_weights = HOT_POLICY.forward(model, trunk);
        refill(&mut self.heat, sample.cells.len(), 0.0);
        for whose in 0..2 {
            for (hot, (_, outputs)) in sample.hot[whose].iter().zip(&self.cells[whose]) {
                self.heat[usize::from(hot.cell)] += dot(outputs, at(&self.policy_weights, whose * HOT));
            }
        }
    }

    /// Returns the gradients that `heat` gives the trunk.
    #[inline(always)]
    pub fn policy_back(
        &self,
        model: &Model,
        sample: &Sample,
        sums: &mut Model,
        cells: &Cells,
        trunk: &[f32; TRUNK],
    ) -> [f32; TRUNK] {
        let mut errors = [0.0; 2 * HOT];
        for whose in 0..2 {
            for (hot, (_, outputs)) in sample.hot[whose].iter().zip(&self.cells[whose]) {
                add(at_mut(&mut errors, whose * HOT), outputs, cells.move_errors[usize::from(hot.cell)]);
            }
        }
        HOT_POLICY.backward(model, sums, trunk, &errors)
    }

    #[inline(always)]
    pub fn backward(
        &self,
        model: &Model,
        sample: &Sample,
        sums: &mut Model,
        cells: &mut Cells,
        trunk_errors: &[f32; TRUNK],
    ) {
        let pooled_errors =
            product(&HOT_TRUNK.backward(model, sums, &product(&self.pooled, &SCALES), trunk_errors), &SCALES);
        for (whose, layer) in HOT_LAYERS.iter().enumerate() {
            let (pooled, pooled_errors) = (&self.pooled[whose * 2 * HOT..], &pooled_errors[whose * 2 * HOT..]);
            for (hot, (inputs, outputs)) in sample.hot[whose].iter().zip(&self.cells[whose]) {
                let (number, mut errors) = (usize::from(hot.cell), pool_back(pooled, pooled_errors, outputs));
                add(&mut errors, &gated(at(&self.policy_weights, whose * HOT), outputs), cells.move_errors[number]);
                for biases in state_biases(whose, hot) {
                    add(at_mut(&mut sums.head, biases), &errors, 1.0);
                }
                let errors = layer.backward(model, sums, inputs, &errors);
                cells.features_back(model, sample, sums, number, &errors);
            }
        }
    }
}
