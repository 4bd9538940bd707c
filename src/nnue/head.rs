//! The dense layers that are used on one colour's turn.

use std::ops::Range;

use super::{
    MAX_VALUE, Uncertainty, VALUE_SCALE,
    accumulator::Accumulator,
    finalists::FinalistWeights,
    hot::HotLayer,
    kernels::{Kernels, Lanes, Matrix, Signals, dot},
    layout::{
        self, CHANNELS, HOT, HOT_KINDS, HOT_POOLED, LAYER_ONE, OFFSET_CLASSES, REGION_OUTPUTS, ROW, SECOND, SHAPES,
        SIGNALS, STONE_OUTPUTS, TRUNK, TRUNK_INPUTS, WEIGHT_ONE,
    },
};
use crate::{game::Colour, threats::POINTS};

pub struct Layer<const PAIRS: usize, const OUTPUTS: usize> {
    matrix: Matrix<PAIRS, OUTPUTS>,
    biases: [i32; OUTPUTS],
}

impl<const PAIRS: usize, const OUTPUTS: usize> Layer<PAIRS, OUTPUTS> {
    pub fn new(weight: impl Fn(usize, usize) -> i16, bias: impl Fn(usize) -> i16) -> Self {
        Self { matrix: Matrix::new(weight), biases: std::array::from_fn(|output| i32::from(bias(output)) * LAYER_ONE) }
    }

    /// The outputs, none below `floor`.
    #[inline(always)]
    fn apply(&self, kernels: impl Kernels, inputs: &[i16], biases: [i32; OUTPUTS], floor: i16) -> [i16; OUTPUTS] {
        kernels.narrow(kernels.multiply(&self.matrix, inputs, biases), floor)
    }

    /// The outputs, negatives included.
    #[inline(always)]
    pub fn linear(&self, kernels: impl Kernels, inputs: &[i16]) -> [i16; OUTPUTS] {
        self.apply(kernels, inputs, self.biases, i16::MIN)
    }
}

/// One number, read from a layer's outputs.
struct Output<const INPUTS: usize> {
    weights: [i16; INPUTS],
    bias: i32,
}

impl<const INPUTS: usize> Output<INPUTS> {
    fn new(weights: &[i16], bias: i16) -> Self {
        Self { weights: std::array::from_fn(|input| weights[input]), bias: i32::from(bias) * LAYER_ONE }
    }

    #[inline(always)]
    fn sum(&self, inputs: &[i16; INPUTS]) -> i32 {
        self.bias.wrapping_add(dot(inputs, &self.weights))
    }
}

#[inline(always)]
fn in_value_units(sum: i32) -> i32 {
    sum / WEIGHT_ONE * VALUE_SCALE / LAYER_ONE
}

pub struct Head {
    region: Layer<{ CHANNELS / 2 }, REGION_OUTPUTS>,
    /// What a line's signals must pass to count.
    line_thresholds: Signals,
    trunk: Layer<{ TRUNK_INPUTS / 2 }, TRUNK>,
    state_biases: [Vec<[i16; TRUNK]>; 2],
    pub hot: [HotLayer<{ ROW / 2 }>; HOT_KINDS],
    pub news: [Matrix<{ HOT / 2 }, HOT>; HOT_KINDS],
    hot_trunk: Matrix<{ (HOT_POOLED + STONE_OUTPUTS) / 2 }, TRUNK>,
    second: Layer<{ TRUNK / 2 }, SECOND>,
    value: Output<TRUNK>,
    second_value: Output<SECOND>,
    fall: Output<TRUNK>,
    rise: Output<TRUNK>,
    hot_policy: Layer<{ TRUNK / 2 }, { 2 * HOT }>,
    policy: Layer<{ TRUNK / 2 }, ROW>,
    pub finalists: FinalistWeights,
    pub threat_bonuses: [[i16; 256]; 2],
    /// By [`layout::offset`] from the last move, then from the one before.
    pub offset_bonuses: [[i16; 2 * POINTS]; 2],
}

impl Head {
    pub fn new(head: &[i16], mover: Colour) -> Self {
        let at = |part: Range<usize>, index: usize| head[part][index];
        let channel = |index: usize| layout::channel(index, mover);
        let of_regions = CHANNELS..CHANNELS + 2 * REGION_OUTPUTS;
        let trunk_input = |index: usize| if of_regions.contains(&index) { index } else { channel(index) };
        let states: &[[i16; TRUNK]] = head[layout::STATE_BIASES].as_chunks().0;
        let (own_states, enemy_states) = states.split_at(layout::THREAT_STATES);
        Self {
            region: Layer::new(
                |input, output| at(layout::REGION_WEIGHTS, channel(input) * REGION_OUTPUTS + output),
                |output| at(layout::REGION_BIASES, output),
            ),
            line_thresholds: Lanes(std::array::from_fn(|signal| {
                let bias = at(layout::LINE_BIASES, channel(2 * SHAPES + signal) - 2 * SHAPES);
                -(bias / (WEIGHT_ONE / LAYER_ONE) as i16)
            })),
            trunk: Layer::new(
                |input, output| at(layout::TRUNK_WEIGHTS, trunk_input(input) * TRUNK + output),
                |output| at(layout::TRUNK_BIASES, output),
            ),
            state_biases: [own_states.to_vec(), enemy_states.to_vec()],
            hot: layout::HOT_LAYERS.map(|parts| HotLayer::new(head, parts, channel)),
            news: std::array::from_fn(|kind| {
                Matrix::new(|input, output| at(layout::news_weights(kind), input * HOT + output))
            }),
            hot_trunk: Matrix::new(|input, output| match input.checked_sub(HOT_POOLED) {
                None => at(layout::HOT_TRUNK_WEIGHTS, input * TRUNK + output),
                Some(input) => at(layout::STONE_TRUNK_WEIGHTS, input * TRUNK + output),
            }),
            second: Layer::new(
                |input, output| at(layout::SECOND_WEIGHTS, input * SECOND + output),
                |output| at(layout::SECOND_BIASES, output),
            ),
            second_value: Output::new(&head[layout::SECOND_VALUE_WEIGHTS], 0),
            value: Output::new(&head[layout::VALUE_WEIGHTS], at(layout::VALUE_BIAS, 0)),
            fall: Output::new(&head[layout::SWING_WEIGHTS], at(layout::SWING_BIASES, 0)),
            rise: Output::new(&head[layout::SWING_WEIGHTS][TRUNK..], at(layout::SWING_BIASES, 1)),
            policy: Layer::new(
                |input, output| at(layout::POLICY_WEIGHTS, input * ROW + channel(output)),
                |output| at(layout::POLICY_BIASES, channel(output)),
            ),
            hot_policy: Layer::new(
                |input, output| at(layout::HOT_POLICY_WEIGHTS, input * 2 * HOT + output),
                |output| at(layout::HOT_POLICY_BIASES, output),
            ),
            finalists: FinalistWeights::new(head, mover),
            threat_bonuses: std::array::from_fn(|whose| head[layout::THREAT_BONUSES].as_chunks().0[whose]),
            offset_bonuses: [0, OFFSET_CLASSES]
                .map(|start| layout::OFFSET_CLASS.map(|class| at(layout::OFFSET_BONUSES, start + usize::from(class)))),
        }
    }

    #[inline(always)]
    pub fn trunk(
        &self,
        kernels: impl Kernels,
        accumulator: &mut Accumulator,
        hot: &[i16; HOT_POOLED + STONE_OUTPUTS],
        states: [usize; 2],
    ) -> [i16; TRUNK] {
        let (mut sums, mut maxima) = ([0i16; REGION_OUTPUTS], [0i16; REGION_OUTPUTS]);
        let (total, regions) = accumulator.pool();
        for region in regions {
            // Or the compiler copies the whole matrix to the stack before the loop.
            let layer = std::hint::black_box(&self.region);
            let outputs = layer.apply(kernels, &region.0, layer.biases, 0);
            for (index, output) in outputs.into_iter().enumerate() {
                sums[index] = sums[index].saturating_add(output);
                maxima[index] = maxima[index].max(output);
            }
        }
        let mut inputs = [0; TRUNK_INPUTS];
        inputs[..CHANNELS].copy_from_slice(&total.0);
        inputs[CHANNELS..][..REGION_OUTPUTS].copy_from_slice(&sums);
        inputs[CHANNELS + REGION_OUTPUTS..][..REGION_OUTPUTS].copy_from_slice(&maxima);
        let (mut sums, mut maxima) = (Signals::ZERO, Signals::ZERO);
        for line in accumulator.lines() {
            // No signal or threshold is negative.
            let excess = line.zip(&self.line_thresholds, |sum, bar| (sum as u16).saturating_sub(bar as u16) as i16);
            (sums, maxima) = (sums.zip(&excess, i16::saturating_add), maxima.zip(&excess, i16::max));
        }
        inputs[TRUNK_INPUTS - 2 * SIGNALS..][..SIGNALS].copy_from_slice(&sums.0);
        inputs[TRUNK_INPUTS - SIGNALS..].copy_from_slice(&maxima.0);
        let mut biases = self.trunk.biases;
        let (own, enemy) = (&self.state_biases[0][states[0]], &self.state_biases[1][states[1]]);
        for (index, bias) in biases.iter_mut().enumerate() {
            *bias += (i32::from(own[index]) + i32::from(enemy[index])) * LAYER_ONE;
        }
        self.trunk.apply(kernels, &inputs, kernels.multiply(&self.hot_trunk, hot, biases), 0)
    }

    #[inline(always)]
    pub fn value(&self, kernels: impl Kernels, trunk: &[i16; TRUNK]) -> i32 {
        let second = self.second.apply(kernels, trunk, self.second.biases, 0);
        in_value_units(self.value.sum(trunk).wrapping_add(self.second_value.sum(&second))).clamp(-MAX_VALUE, MAX_VALUE)
    }

    #[inline(always)]
    pub fn uncertainty(&self, trunk: &[i16; TRUNK]) -> Uncertainty {
        let (fall, rise) = (in_value_units(self.fall.sum(trunk)), in_value_units(self.rise.sum(trunk)));
        Uncertainty { fall: fall.clamp(0, Uncertainty::MOST), rise: rise.clamp(0, Uncertainty::MOST) }
    }

    /// What each channel of a cell, and each signal that it hears, is worth to a move there.
    #[inline(always)]
    pub fn policy_weights(&self, kernels: impl Kernels, trunk: &[i16; TRUNK]) -> Lanes<ROW> {
        Lanes(self.policy.linear(kernels, trunk))
    }

    /// The same for the outputs of the two hot layers.
    #[inline(always)]
    pub fn hot_policy_weights(&self, kernels: impl Kernels, trunk: &[i16; TRUNK]) -> [[i16; HOT]; 2] {
        bytemuck::cast(self.hot_policy.linear(kernels, trunk))
    }
}
