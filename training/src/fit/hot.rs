//! The hot cells' part of a pass.

use guzhi::nnue::layout::{self, HOT, HOT_GAIN, HOT_POOLED, ROW, STONE_OUTPUTS, THREAT_STATES, TRUNK};

use super::{
    cells::{Cells, POOLING},
    maths::{add, at, at_mut, dot, gated, pool, pool_back, product, rectified, refill},
    model::{HOT_LAYERS, HOT_POLICY, HOT_TRUNK, Layer, Model, STONE_TRUNK},
    sample::{HotCell, Sample},
};

/// Scales the outputs on their way into the trunk.
const SCALE: f32 = POOLING * HOT_GAIN as f32;

type Outputs = [f32; HOT];

/// Each list is in the order of a sample's hot cells.
pub struct HotCells {
    inputs: Vec<[f32; ROW]>,
    /// Before the rectifier, and on the way back their gradients.
    sums: Vec<Outputs>,
    /// The outputs before the news.
    voices: Vec<Outputs>,
    /// On the way back, their gradients.
    news: Vec<Outputs>,
    pub outputs: Vec<Outputs>,
    /// The gradients that the finalists give them.
    pub output_errors: Vec<Outputs>,
    pooled: [f32; HOT_POOLED],
    stones: [f32; STONE_OUTPUTS],
    policy_weights: [f32; 2 * HOT],
    /// What being hot adds to each active cell's policy.
    pub heat: Vec<f32>,
}

#[inline(always)]
pub fn state_biases(layer: &layout::HotLayer, [own, enemy]: [usize; 2]) -> [usize; 2] {
    [own, THREAT_STATES + enemy].map(|state| layer.state_biases.start + state * HOT)
}

#[inline(always)]
fn scaled<const N: usize>(numbers: &[f32; N]) -> [f32; N] {
    product(numbers, &[SCALE; N])
}

impl HotCells {
    pub fn new() -> Self {
        Self {
            inputs: Vec::new(),
            sums: Vec::new(),
            voices: Vec::new(),
            news: Vec::new(),
            outputs: Vec::new(),
            output_errors: Vec::new(),
            pooled: [0.0; HOT_POOLED],
            stones: [0.0; STONE_OUTPUTS],
            policy_weights: [0.0; 2 * HOT],
            heat: Vec::new(),
        }
    }

    /// Returns what they add to the trunk.
    #[inline(always)]
    pub fn forward(&mut self, model: &Model, sample: &Sample, cells: &Cells) -> [f32; TRUNK] {
        self.inputs.clear();
        self.sums.clear();
        self.voices.clear();
        for hot in &sample.hot {
            let inputs = cells.features(model, sample, hot.cell);
            let mut sums = HOT_LAYERS[hot.kind].forward(model, &inputs);
            for biases in state_biases(&layout::HOT_LAYERS[hot.kind], hot.states) {
                add(&mut sums, at(&model.head, biases), 1.0);
            }
            self.inputs.push(inputs);
            self.sums.push(sums);
            self.voices.push(rectified(&sums));
        }
        self.listen(model, sample);
        (self.pooled, self.stones) = ([0.0; HOT_POOLED], [0.0; STONE_OUTPUTS]);
        for (hot, outputs) in sample.hot.iter().zip(&self.outputs) {
            match hot.age() {
                None => pool(&mut self.pooled[hot.kind * 2 * HOT..], outputs),
                Some(age) => *at_mut(&mut self.stones, age * HOT) = *outputs,
            }
        }
        let mut trunk = HOT_TRUNK.forward(model, &scaled(&self.pooled));
        add(&mut trunk, &STONE_TRUNK.forward(model, &scaled(&self.stones)), 1.0);
        trunk
    }

    #[inline(always)]
    fn listen(&mut self, model: &Model, sample: &Sample) {
        refill(&mut self.news, sample.hot.len(), [0.0; HOT]);
        refill(&mut self.output_errors, sample.hot.len(), [0.0; HOT]);
        for link in &sample.links {
            let heard = product(at(&model.head, link.weights()), &self.voices[usize::from(link.speaker)]);
            add(&mut self.news[usize::from(link.listener)], &heard, 1.0);
        }
        self.outputs.clear();
        for ((hot, sums), news) in sample.hot.iter().zip(&mut self.sums).zip(&self.news) {
            add(sums, &Layer::news(hot.kind).forward(model, news), 1.0);
            self.outputs.push(rectified(sums));
        }
    }

    /// The cells that are moves, and their outputs.
    #[inline(always)]
    fn moves<'a>(outputs: &'a [Outputs], sample: &'a Sample) -> impl Iterator<Item = (&'a HotCell, &'a Outputs)> {
        sample.hot.iter().zip(outputs).filter(|(hot, _)| hot.age().is_none())
    }

    /// Works out `heat`.
    #[inline(always)]
    pub fn policy(&mut self, model: &Model, sample: &Sample, trunk: &[f32; TRUNK]) {
        self.policy_weights = HOT_POLICY.forward(model, trunk);
        refill(&mut self.heat, sample.cells.len(), 0.0);
        for (hot, outputs) in Self::moves(&self.outputs, sample) {
            self.heat[hot.cell] += dot(outputs, at(&self.policy_weights, hot.kind * HOT));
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
        for (hot, outputs) in Self::moves(&self.outputs, sample) {
            add(at_mut(&mut errors, hot.kind * HOT), outputs, cells.move_errors[hot.cell]);
        }
        HOT_POLICY.backward(model, sums, trunk, &errors)
    }

    #[inline(always)]
    pub fn backward(
        &mut self,
        model: &Model,
        sample: &Sample,
        sums: &mut Model,
        cells: &mut Cells,
        trunk_errors: &[f32; TRUNK],
    ) {
        let pooled_errors = scaled(&HOT_TRUNK.backward(model, sums, &scaled(&self.pooled), trunk_errors));
        let stone_errors = scaled(&STONE_TRUNK.backward(model, sums, &scaled(&self.stones), trunk_errors));
        for ((hot, errors), outputs) in sample.hot.iter().zip(&mut self.sums).zip(&self.outputs) {
            if let Some(age) = hot.age() {
                *errors = gated(at(&stone_errors, age * HOT), outputs);
            } else {
                let start = hot.kind * 2 * HOT;
                *errors = pool_back(&self.pooled[start..], &pooled_errors[start..], outputs);
                add(errors, &gated(at(&self.policy_weights, hot.kind * HOT), outputs), cells.move_errors[hot.cell]);
            }
        }
        for ((errors, more), outputs) in self.sums.iter_mut().zip(&self.output_errors).zip(&self.outputs) {
            add(errors, &gated(more, outputs), 1.0);
        }
        self.listen_back(model, sample, sums);
        for ((hot, errors), inputs) in sample.hot.iter().zip(&self.sums).zip(&self.inputs) {
            for biases in state_biases(&layout::HOT_LAYERS[hot.kind], hot.states) {
                add(at_mut(&mut sums.head, biases), errors, 1.0);
            }
            let errors = HOT_LAYERS[hot.kind].backward(model, sums, inputs, errors);
            cells.features_back(model, sample, sums, hot.cell, &errors);
        }
    }

    #[inline(always)]
    fn listen_back(&mut self, model: &Model, sample: &Sample, sums: &mut Model) {
        for ((hot, errors), news) in sample.hot.iter().zip(&self.sums).zip(&mut self.news) {
            *news = Layer::news(hot.kind).backward(model, sums, news, errors);
        }
        for link in &sample.links {
            let (errors, speaker) = (&self.news[usize::from(link.listener)], usize::from(link.speaker));
            let (voice, weights) = (&self.voices[speaker], at(&model.head, link.weights()));
            add(at_mut(&mut sums.head, link.weights()), &product(errors, voice), 1.0);
            add(&mut self.sums[speaker], &gated(&product(errors, weights), voice), 1.0);
        }
    }
}
