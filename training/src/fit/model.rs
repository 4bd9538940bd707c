//! The network in floating point, forwards and backwards. `guzhi::eval::layout` describes it.

use std::ops::Range;

use guzhi::eval::{
    layout::{
        self, CELL_ONE, CHANNELS, HEAD_LENGTH, LAYER_ONE, OFFSET_CLASSES, REGION_OUTPUTS, THREAT_STATES, TRUNK,
        TRUNK_INPUTS,
    },
    window::ROWS,
};

use super::sample::{Candidate, Sample};

pub type Channels = [f32; CHANNELS];
/// Scales a sum of cells on its way into a layer.
const POOLING: f32 = CELL_ONE as f32 / LAYER_ONE as f32;
/// The weight of the policy's loss beside the value's.
pub const POLICY_SHARE: f32 = 0.15;

/// The weights used on one side's turn, or their gradients.
#[derive(Clone)]
pub struct Model {
    pub rows: Vec<Channels>,
    pub head: Vec<f32>,
}

impl Model {
    pub fn zeros() -> Self {
        Self { rows: vec![[0.0; CHANNELS]; ROWS], head: vec![0.0; HEAD_LENGTH] }
    }
}

/// Cross-entropies, in nats.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    pub value: f32,
    pub policy: f32,
}

/// One sample's way through the network.
pub struct Pass {
    cells: Vec<Channels>,
    blocks: Vec<Channels>,
    /// The inputs and outputs of each region.
    regions: Vec<(Channels, [f32; REGION_OUTPUTS])>,
    pooled: [f32; TRUNK_INPUTS],
    trunk: [f32; TRUNK],
    policy_weights: Channels,
    /// The log-odds of winning.
    pub value: f32,
    /// The candidates' log-probabilities, up to a constant.
    pub policy: Vec<f32>,
}

#[inline(always)]
pub fn add<const N: usize>(sum: &mut [f32; N], terms: &[f32; N], factor: f32) {
    *sum = std::array::from_fn(|index| sum[index] + factor * terms[index]);
}

/// Sums in halves, as the compiler may not reorder a plain sum to vectorise it.
#[inline(always)]
fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for (left, right) in left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0) {
        lanes = std::array::from_fn(|lane| lanes[lane] + left[lane] * right[lane]);
    }
    let quarters: [f32; 4] = std::array::from_fn(|lane| lanes[lane] + lanes[lane + 4]);
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
}

#[inline(always)]
fn rectified<const N: usize>(numbers: [f32; N]) -> [f32; N] {
    numbers.map(|number| if number > 0.0 { number } else { 0.0 })
}

/// The gradients of the outputs that the rectifier let through.
#[inline(always)]
fn gated<const N: usize>(gradients: [f32; N], outputs: &[f32; N]) -> [f32; N] {
    std::array::from_fn(|index| if outputs[index] > 0.0 { gradients[index] } else { 0.0 })
}

fn part<const N: usize>(head: &[f32], range: Range<usize>) -> &[[f32; N]] {
    head[range].as_chunks().0
}

fn part_mut<const N: usize>(head: &mut [f32], range: Range<usize>) -> &mut [[f32; N]] {
    head[range].as_chunks_mut().0
}

/// A layer's weights and biases in the head.
type Layer = (Range<usize>, Range<usize>);
const REGION: Layer = (layout::REGION_WEIGHTS, layout::REGION_BIASES);
const TRUNK_LAYER: Layer = (layout::TRUNK_WEIGHTS, layout::TRUNK_BIASES);
const POLICY: Layer = (layout::POLICY_WEIGHTS, layout::POLICY_BIASES);

#[inline(always)]
fn layer<const I: usize, const O: usize>(head: &[f32], (weights, biases): Layer, inputs: &[f32; I]) -> [f32; O] {
    let mut outputs = part(head, biases)[0];
    part(head, weights).iter().zip(inputs).for_each(|(weights, &input)| add(&mut outputs, weights, input));
    outputs
}

/// Adds a layer's gradients to `sums`, and returns those of its inputs.
#[inline(always)]
fn layer_back<const I: usize, const O: usize>(
    head: &[f32],
    sums: &mut [f32],
    (weights, biases): Layer,
    inputs: &[f32; I],
    outputs: &[f32; O],
) -> [f32; I] {
    add(&mut part_mut(sums, biases)[0], outputs, 1.0);
    part_mut(sums, weights.clone()).iter_mut().zip(inputs).for_each(|(sum, &input)| add(sum, outputs, input));
    let weights = part(head, weights);
    std::array::from_fn(|input| dot(&weights[input], outputs))
}

/// The four blocks of each region.
fn regions((across, down): (usize, usize)) -> impl Iterator<Item = [usize; 4]> {
    (0..down - 1)
        .flat_map(move |y| (0..across - 1).map(move |x| [0, 1, across, across + 1].map(|step| y * across + x + step)))
}

fn bonuses(candidate: &Candidate) -> [usize; 4] {
    let (threats, offsets) = (layout::THREAT_BONUSES.start, layout::OFFSET_BONUSES.start);
    let ([own, enemy], [last, before]) = (candidate.threats.map(usize::from), candidate.offsets.map(usize::from));
    [threats + own, threats + 256 + enemy, offsets + last, offsets + OFFSET_CLASSES + before]
}

pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

impl Pass {
    pub fn new() -> Self {
        Self {
            cells: Vec::new(),
            blocks: Vec::new(),
            regions: Vec::new(),
            pooled: [0.0; TRUNK_INPUTS],
            trunk: [0.0; TRUNK],
            policy_weights: [0.0; CHANNELS],
            value: 0.0,
            policy: Vec::new(),
        }
    }

    pub fn forward(&mut self, Model { rows, head }: &Model, sample: &Sample) {
        self.blocks.clear();
        self.blocks.resize(sample.blocks.0 * sample.blocks.1, [0.0; CHANNELS]);
        self.cells.resize(sample.cells.len(), [0.0; CHANNELS]);
        for (output, cell) in self.cells.iter_mut().zip(&sample.cells) {
            let mut sum = [0.0; CHANNELS];
            cell.rows.iter().for_each(|&row| add(&mut sum, &rows[usize::from(row)], 1.0));
            *output = rectified(sum);
            add(&mut self.blocks[usize::from(cell.block)], output, POOLING);
        }

        let (mut total, mut sums, mut maxima) = ([0.0; CHANNELS], [0.0; REGION_OUTPUTS], [0.0f32; REGION_OUTPUTS]);
        self.blocks.iter().for_each(|block| add(&mut total, block, 1.0));
        self.regions.clear();
        for blocks in regions(sample.blocks) {
            let mut inputs = [0.0; CHANNELS];
            blocks.iter().for_each(|&block| add(&mut inputs, &self.blocks[block], 1.0));
            let outputs = rectified(layer(head, REGION, &inputs));
            add(&mut sums, &outputs, 1.0);
            maxima = std::array::from_fn(|index| maxima[index].max(outputs[index]));
            self.regions.push((inputs, outputs));
        }
        self.pooled[..CHANNELS].copy_from_slice(&total);
        self.pooled[CHANNELS..].copy_from_slice([sums, maxima].as_flattened());

        let mut trunk = layer(head, TRUNK_LAYER, &self.pooled);
        for state in [sample.states[0], THREAT_STATES + sample.states[1]] {
            add(&mut trunk, &part(head, layout::STATE_BIASES)[state], 1.0);
        }
        self.trunk = rectified(trunk);
        self.value = head[layout::VALUE_BIAS.start] + dot(&part(head, layout::VALUE_WEIGHTS)[0], &self.trunk);

        self.policy_weights = layer(head, POLICY, &self.trunk);
        self.policy.clear();
        self.policy.extend(sample.candidates.iter().map(|candidate| {
            let cell = self.cells.get(usize::from(candidate.cell));
            cell.map_or(0.0, |cell| dot(cell, &self.policy_weights))
                + bonuses(candidate).iter().map(|&at| head[at]).sum::<f32>()
        }));
    }

    /// The loss, after which `policy` holds probabilities.
    pub fn score(&mut self, sample: &Sample) -> Loss {
        let top = self.policy.iter().copied().fold(f32::MIN, f32::max);
        self.policy.iter_mut().for_each(|policy| *policy = (*policy - top).max(-30.0).exp());
        let total: f32 = self.policy.iter().sum();
        self.policy.iter_mut().for_each(|policy| *policy /= total);
        Loss {
            value: self.value.max(0.0) - self.value * sample.value + (-self.value.abs()).exp().ln_1p(),
            policy: sample.best.map_or(0.0, |best| -self.policy[best].ln()),
        }
    }

    /// Adds the gradient of the loss to `sums`. It follows [`Pass::score`], and spoils the pass.
    pub fn backward(&mut self, head: &[f32], sample: &Sample, sums: &mut Model, cell_errors: &mut Vec<f32>) {
        let value_error = sigmoid(self.value) - sample.value;
        sums.head[layout::VALUE_BIAS.start] += value_error;
        add(&mut part_mut(&mut sums.head, layout::VALUE_WEIGHTS)[0], &self.trunk, value_error);

        cell_errors.clear();
        cell_errors.resize(self.cells.len(), 0.0);
        let mut weight_errors = [0.0; CHANNELS];
        if let Some(best) = sample.best {
            self.policy[best] -= 1.0;
            for (candidate, error) in sample.candidates.iter().zip(self.policy.iter().map(|error| error * POLICY_SHARE))
            {
                bonuses(candidate).iter().for_each(|&at| sums.head[at] += error);
                if let Some(cell) = self.cells.get(usize::from(candidate.cell)) {
                    add(&mut weight_errors, cell, error);
                    cell_errors[usize::from(candidate.cell)] = error;
                }
            }
        }
        let mut trunk = layer_back(head, &mut sums.head, POLICY, &self.trunk, &weight_errors);
        add(&mut trunk, &part(head, layout::VALUE_WEIGHTS)[0], value_error);
        let trunk = gated(trunk, &self.trunk);
        for state in [sample.states[0], THREAT_STATES + sample.states[1]] {
            add(&mut part_mut(&mut sums.head, layout::STATE_BIASES)[state], &trunk, 1.0);
        }
        let pooled = layer_back(head, &mut sums.head, TRUNK_LAYER, &self.pooled, &trunk);

        // From here on, `blocks` holds gradients.
        self.blocks.fill(pooled.as_chunks().0[0]);
        let (sum_errors, maximum_errors) = pooled[CHANNELS..].split_at(REGION_OUTPUTS);
        let maxima = &self.pooled[CHANNELS + REGION_OUTPUTS..];
        for (blocks, (inputs, outputs)) in regions(sample.blocks).zip(&self.regions) {
            let error = |index: usize| {
                sum_errors[index] + if outputs[index] == maxima[index] { maximum_errors[index] } else { 0.0 }
            };
            let errors = layer_back(head, &mut sums.head, REGION, inputs, &gated(std::array::from_fn(error), outputs));
            blocks.iter().for_each(|&block| add(&mut self.blocks[block], &errors, 1.0));
        }
        for ((cell, output), &error) in sample.cells.iter().zip(&self.cells).zip(&*cell_errors) {
            let mut errors = self.blocks[usize::from(cell.block)].map(|error| error * POOLING);
            add(&mut errors, &self.policy_weights, error);
            let errors = gated(errors, output);
            cell.rows.iter().for_each(|&row| add(&mut sums.rows[usize::from(row)], &errors, 1.0));
        }
    }
}
