//! One rule's weights, arranged for speed, and the dense layers.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use super::{
    MAX_VALUE, Side, VALUE_SCALE, Weights,
    accumulator::Accumulator,
    kernels::{Kernels, Matrix, Vector},
    layout::{self, CHANNELS, LAYER_ONE, OFFSET_CLASSES, REGION_OUTPUTS, TRUNK, TRUNK_INPUTS, VIEW, WEIGHT_ONE},
    window::{self, ROWS},
};
use crate::{
    game::{Colour, Rule},
    threats::POINTS,
};

pub struct Network {
    /// Black's view of each window, then white's. The last row is the zeros of a wall.
    pub(super) rows: Box<[Vector; ROWS + 1]>,
    pub(super) heads: [Head; 2],
}

impl Network {
    pub fn embedded(rule: Rule) -> Arc<Self> {
        static NETWORKS: [OnceLock<Arc<Network>>; 5] = [const { OnceLock::new() }; 5];
        NETWORKS[Side::of(rule, Colour::Black) as usize].get_or_init(|| Self::new(Weights::embedded(), rule)).clone()
    }

    pub fn new(weights: Weights, rule: Rule) -> Arc<Self> {
        let [black, white] = Colour::BOTH.map(|colour| weights.side(Side::of(rule, colour)));
        let mut rows = vec![Vector::ZERO; ROWS + 1];
        for ((row, swapped), black_view) in rows.iter_mut().zip(window::swapped_rows()).zip(&black.rows) {
            row.0[..VIEW].copy_from_slice(&black_view.map(i16::from));
            row.0[VIEW..].copy_from_slice(&white.rows[swapped].map(i16::from));
        }
        Arc::new(Self {
            rows: rows.try_into().expect("the length was given above"),
            heads: [Head::new(&black.head, Colour::Black), Head::new(&white.head, Colour::White)],
        })
    }
}

struct Layer<const PAIRS: usize, const OUTPUTS: usize> {
    matrix: Matrix<PAIRS, OUTPUTS>,
    biases: [i32; OUTPUTS],
}

impl<const PAIRS: usize, const OUTPUTS: usize> Layer<PAIRS, OUTPUTS> {
    fn new(weight: impl Fn(usize, usize) -> i16, bias: impl Fn(usize) -> i16) -> Self {
        let pair = |pair| std::array::from_fn(|output| [weight(2 * pair, output), weight(2 * pair + 1, output)]);
        Self {
            matrix: Matrix(std::array::from_fn(pair)),
            biases: std::array::from_fn(|output| i32::from(bias(output)) * LAYER_ONE),
        }
    }

    /// The outputs, none below `floor`.
    #[inline(always)]
    fn apply(&self, kernels: impl Kernels, inputs: &[i16], biases: [i32; OUTPUTS], floor: i16) -> [i16; OUTPUTS] {
        let sums = kernels.multiply(&self.matrix, inputs, biases);
        let mut outputs = [0; OUTPUTS];
        for (output, sum) in outputs.iter_mut().zip(sums) {
            *output = ((sum >> WEIGHT_ONE.ilog2()).clamp(i16::MIN.into(), i16::MAX.into()) as i16).max(floor);
        }
        outputs
    }
}

/// The layers used on one colour's turn.
pub(super) struct Head {
    region: Layer<{ CHANNELS / 2 }, REGION_OUTPUTS>,
    trunk: Layer<{ TRUNK_INPUTS / 2 }, TRUNK>,
    state_biases: [Vec<[i16; TRUNK]>; 2],
    value_weights: [i16; TRUNK],
    value_bias: i32,
    policy: Layer<{ TRUNK / 2 }, CHANNELS>,
    pub threat_bonuses: [[i16; 256]; 2],
    /// By [`layout::offset`] from the last move, then from the one before.
    pub offset_bonuses: [[i16; 2 * POINTS]; 2],
}

impl Head {
    fn new(head: &[i16], mover: Colour) -> Self {
        let at = |part: Range<usize>, index: usize| head[part][index];
        // The file puts the mover's view first, and the accumulator black's.
        let channel = |index: usize| if index < CHANNELS { (index + VIEW * mover as usize) % CHANNELS } else { index };
        let states: &[[i16; TRUNK]] = head[layout::STATE_BIASES].as_chunks().0;
        let (own_states, enemy_states) = states.split_at(layout::THREAT_STATES);
        Self {
            region: Layer::new(
                |input, output| at(layout::REGION_WEIGHTS, channel(input) * REGION_OUTPUTS + output),
                |output| at(layout::REGION_BIASES, output),
            ),
            trunk: Layer::new(
                |input, output| at(layout::TRUNK_WEIGHTS, channel(input) * TRUNK + output),
                |output| at(layout::TRUNK_BIASES, output),
            ),
            state_biases: [own_states.to_vec(), enemy_states.to_vec()],
            value_weights: std::array::from_fn(|input| at(layout::VALUE_WEIGHTS, input)),
            value_bias: i32::from(at(layout::VALUE_BIAS, 0)) * LAYER_ONE,
            policy: Layer::new(
                |input, output| at(layout::POLICY_WEIGHTS, input * CHANNELS + channel(output)),
                |output| at(layout::POLICY_BIASES, channel(output)),
            ),
            threat_bonuses: std::array::from_fn(|whose| head[layout::THREAT_BONUSES].as_chunks().0[whose]),
            offset_bonuses: [0, OFFSET_CLASSES]
                .map(|start| layout::OFFSET_CLASS.map(|class| at(layout::OFFSET_BONUSES, start + usize::from(class)))),
        }
    }

    #[inline(always)]
    pub fn trunk(&self, kernels: impl Kernels, accumulator: &mut Accumulator, states: [usize; 2]) -> [i16; TRUNK] {
        let (mut sums, mut maxima) = ([0i16; REGION_OUTPUTS], [0i16; REGION_OUTPUTS]);
        let (total, regions) = accumulator.pool();
        for region in regions {
            let outputs = self.region.apply(kernels, &region.0, self.region.biases, 0);
            for (index, output) in outputs.into_iter().enumerate() {
                sums[index] = sums[index].saturating_add(output);
                maxima[index] = maxima[index].max(output);
            }
        }
        let mut inputs = [0; TRUNK_INPUTS];
        inputs[..CHANNELS].copy_from_slice(&total.0);
        inputs[CHANNELS..][..REGION_OUTPUTS].copy_from_slice(&sums);
        inputs[CHANNELS + REGION_OUTPUTS..].copy_from_slice(&maxima);
        let mut biases = self.trunk.biases;
        let (own, enemy) = (&self.state_biases[0][states[0]], &self.state_biases[1][states[1]]);
        for (index, bias) in biases.iter_mut().enumerate() {
            *bias += (i32::from(own[index]) + i32::from(enemy[index])) * LAYER_ONE;
        }
        self.trunk.apply(kernels, &inputs, biases, 0)
    }

    #[inline(always)]
    pub fn value(&self, trunk: &[i16; TRUNK]) -> i32 {
        let mut sum = self.value_bias;
        for (&input, weight) in trunk.iter().zip(self.value_weights) {
            sum = sum.wrapping_add(i32::from(input) * i32::from(weight));
        }
        (sum / WEIGHT_ONE * VALUE_SCALE / LAYER_ONE).clamp(-MAX_VALUE, MAX_VALUE)
    }

    /// What each channel of a cell is worth to a move there.
    #[inline(always)]
    pub fn policy_weights(&self, kernels: impl Kernels, trunk: &[i16; TRUNK]) -> Vector {
        Vector(self.policy.apply(kernels, trunk, self.policy.biases, i16::MIN))
    }
}
