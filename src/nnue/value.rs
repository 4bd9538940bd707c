//! From the pooled cells and threat nodes to the trunk, and from the trunk to the value and its uncertainty.

use super::{
    accumulator::Accumulator,
    embedding::channel,
    estimate::{Estimate, MAX_VALUE, Uncertainty, VALUE_SCALE},
    features::moves::THREAT_STATES,
    layers::{Linear, Scalar, reordered},
    side::SideWeights,
    simd::{Kernels, Lanes, LineChannels, Matrix},
    spec::{
        self, CHANNELS, LAYER_ONE, LINE, LOCAL, POOLED, POOLED_THREATS, REGION, STONES, TRUNK, VALUE_HIDDEN, WEIGHT_ONE,
    },
};
use crate::game::Colour;

pub struct Trunk {
    region: Linear<{ CHANNELS / 2 }, REGION>,
    /// The lines' biases, negated.
    line_thresholds: LineChannels,
    layer: Linear<{ POOLED / 2 }, TRUNK>,
    from_nodes: Matrix<{ (POOLED_THREATS + STONES) / 2 }, TRUNK>,
    state_biases: Vec<[i16; TRUNK]>,
}

impl Trunk {
    pub fn new(weights: &SideWeights, mover: Colour) -> Self {
        let channel = |index: usize| channel(index, mover);
        let input =
            |index: usize| if (CHANNELS..CHANNELS + 2 * REGION).contains(&index) { index } else { channel(index) };
        let (region, trunk) = (weights.matrix(spec::REGION_WEIGHT, 0), weights.matrix(spec::TRUNK_WEIGHT, 0));
        let from_nodes = [weights.matrix(spec::TRUNK_THREAT_WEIGHT, 0), weights.matrix(spec::TRUNK_STONE_WEIGHT, 0)];
        let line_biases = weights.matrix(spec::LINE_BIAS, 0)[0];
        Self {
            region: Linear::new(&reordered(&region, channel), &weights.matrix(spec::REGION_BIAS, 0)),
            line_thresholds: Lanes(std::array::from_fn(|index| {
                -(line_biases[channel(2 * LOCAL + index) - 2 * LOCAL] / (WEIGHT_ONE / LAYER_ONE) as i16)
            })),
            layer: Linear::new(&reordered(&trunk, input), &weights.matrix(spec::TRUNK_BIAS, 0)),
            from_nodes: Matrix::new(&from_nodes.concat()),
            state_biases: weights.matrix(spec::TRUNK_STATE_BIAS, 0),
        }
    }

    #[inline(always)]
    pub fn apply(
        &self,
        kernels: impl Kernels,
        accumulator: &mut Accumulator,
        nodes: &[i16; POOLED_THREATS + STONES],
        states: [usize; 2],
    ) -> [i16; TRUNK] {
        let (inputs, mut sums) = (self.pool(kernels, accumulator), self.layer.biases);
        let (own, enemy) = (&self.state_biases[states[0]], &self.state_biases[THREAT_STATES + states[1]]);
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum += (i32::from(own[index]) + i32::from(enemy[index])) * LAYER_ONE;
        }
        let sums = kernels.multiply(&self.from_nodes, nodes, sums);
        kernels.narrow(kernels.multiply(&self.layer.matrix, &inputs, sums), 0)
    }

    #[inline(always)]
    fn pool(&self, kernels: impl Kernels, accumulator: &mut Accumulator) -> [i16; POOLED] {
        let (mut sums, mut maxima) = ([0i16; REGION], [0i16; REGION]);
        let (total, regions) = accumulator.pool();
        for region in regions {
            // Or the compiler copies the whole matrix to the stack before the loop.
            let outputs = std::hint::black_box(&self.region).apply_relu(kernels, &region.0);
            for (index, output) in outputs.into_iter().enumerate() {
                sums[index] = sums[index].saturating_add(output);
                maxima[index] = maxima[index].max(output);
            }
        }
        let mut pooled = [0; POOLED];
        pooled[..CHANNELS].copy_from_slice(&total.0);
        pooled[CHANNELS..][..REGION].copy_from_slice(&sums);
        pooled[CHANNELS + REGION..][..REGION].copy_from_slice(&maxima);
        let (mut sums, mut maxima) = (LineChannels::ZERO, LineChannels::ZERO);
        for line in accumulator.lines() {
            // No sum or threshold is negative, so this is the bias and the ReLU in one instruction.
            let excess = line.zip(&self.line_thresholds, |sum, bar| (sum as u16).saturating_sub(bar as u16) as i16);
            (sums, maxima) = (sums.zip(&excess, i16::saturating_add), maxima.zip(&excess, i16::max));
        }
        pooled[POOLED - 2 * LINE..][..LINE].copy_from_slice(&sums.0);
        pooled[POOLED - LINE..].copy_from_slice(&maxima.0);
        pooled
    }
}

/// The value head and the quantile head.
pub struct ValueHead {
    hidden: Linear<{ TRUNK / 2 }, VALUE_HIDDEN>,
    output: Scalar<VALUE_HIDDEN>,
    skip: Scalar<TRUNK>,
    fall: Scalar<TRUNK>,
    rise: Scalar<TRUNK>,
}

impl ValueHead {
    pub fn new(weights: &SideWeights) -> Self {
        Self {
            hidden: Linear::new(
                &weights.matrix(spec::VALUE_HIDDEN_WEIGHT, 0),
                &weights.matrix(spec::VALUE_HIDDEN_BIAS, 0),
            ),
            output: Scalar::new(&weights.matrix(spec::VALUE_WEIGHT, 0), &weights.matrix(spec::VALUE_BIAS, 0)),
            skip: Scalar::new(&weights.matrix(spec::VALUE_SKIP_WEIGHT, 0), &[[0]]),
            fall: Scalar::new(&weights.matrix(spec::FALL_WEIGHT, 0), &weights.matrix(spec::FALL_BIAS, 0)),
            rise: Scalar::new(&weights.matrix(spec::RISE_WEIGHT, 0), &weights.matrix(spec::RISE_BIAS, 0)),
        }
    }

    #[inline(always)]
    pub fn estimate(&self, kernels: impl Kernels, trunk: &[i16; TRUNK]) -> Estimate {
        let hidden = self.hidden.apply_relu(kernels, trunk);
        let value = in_value_units(self.skip.sum(kernels, trunk).wrapping_add(self.output.sum(kernels, &hidden)));
        let (fall, rise) =
            (in_value_units(self.fall.sum(kernels, trunk)), in_value_units(self.rise.sum(kernels, trunk)));
        Estimate {
            value: value.clamp(-MAX_VALUE, MAX_VALUE),
            uncertainty: Uncertainty { fall: fall.clamp(0, Uncertainty::MOST), rise: rise.clamp(0, Uncertainty::MOST) },
        }
    }
}

#[inline(always)]
fn in_value_units(sum: i32) -> i32 {
    sum / WEIGHT_ONE * VALUE_SCALE / LAYER_ONE
}
