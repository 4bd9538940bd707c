//! One rule's weights, arranged for speed, and the dense layers.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use super::{
    MAX_VALUE, Side, Swing, VALUE_SCALE, Weights,
    accumulator::Accumulator,
    kernels::{Gates, Kernels, Lanes, Matrix, Signals},
    layout::{
        self, CHANNELS, LAYER_ONE, OFFSET_CLASSES, REGION_OUTPUTS, ROW, SHAPES, SIGNALS, TRUNK, TRUNK_INPUTS,
        WEIGHT_ONE,
    },
    window::{self, ROWS},
};
use crate::{
    game::{Colour, Rule},
    threats::POINTS,
};

/// One window's numbers, black's before white's, on a cache line of their own.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row([i8; ROW]);

impl Row {
    #[inline(always)]
    pub fn channels(&self) -> Lanes<CHANNELS> {
        let mut channels = Lanes::ZERO;
        for channel in 0..CHANNELS {
            channels.0[channel] = self.0[channel].into();
        }
        channels
    }

    #[inline(always)]
    pub fn gates(&self) -> &Gates {
        self.0.last_chunk().expect("the gates come last")
    }
}

pub struct Network {
    /// The last row is the zeros of a wall.
    pub(super) rows: Box<[Row; ROWS + 1]>,
    pub(super) heads: [Head; 2],
}

impl Network {
    pub fn embedded(rule: Rule) -> Arc<Self> {
        static NETWORKS: [OnceLock<Arc<Network>>; 5] = [const { OnceLock::new() }; 5];
        NETWORKS[Side::of(rule, Colour::Black) as usize].get_or_init(|| Self::new(Weights::embedded(), rule)).clone()
    }

    #[inline(always)]
    pub(super) fn row(&self, number: u16) -> &Row {
        &self.rows[usize::from(number)]
    }

    pub fn new(weights: Weights, rule: Rule) -> Arc<Self> {
        let [black, white] = Colour::BOTH.map(|colour| weights.side(Side::of(rule, colour)));
        let mut rows = vec![Row([0; ROW]); ROWS + 1];
        for ((row, swapped), black_view) in rows.iter_mut().zip(window::swapped_rows()).zip(&black.rows) {
            row.0 = layout::row_of_views([black_view, &white.rows[swapped]]);
        }
        Arc::new(Self {
            rows: rows.try_into().ok().expect("the length was given above"),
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
        kernels.narrow(kernels.multiply(&self.matrix, inputs, biases), floor)
    }
}

/// One number in value units, read from the trunk.
struct Output {
    weights: [i16; TRUNK],
    bias: i32,
}

impl Output {
    fn new(weights: &[i16], bias: i16) -> Self {
        Self { weights: std::array::from_fn(|input| weights[input]), bias: i32::from(bias) * LAYER_ONE }
    }

    #[inline(always)]
    fn read(&self, trunk: &[i16; TRUNK]) -> i32 {
        let mut sum = self.bias;
        for (&input, weight) in trunk.iter().zip(self.weights) {
            sum = sum.wrapping_add(i32::from(input) * i32::from(weight));
        }
        sum / WEIGHT_ONE * VALUE_SCALE / LAYER_ONE
    }
}

/// The layers used on one colour's turn.
pub(super) struct Head {
    region: Layer<{ CHANNELS / 2 }, REGION_OUTPUTS>,
    /// What a line's signals must pass to count.
    line_thresholds: Signals,
    trunk: Layer<{ TRUNK_INPUTS / 2 }, TRUNK>,
    state_biases: [Vec<[i16; TRUNK]>; 2],
    value: Output,
    fall: Output,
    rise: Output,
    policy: Layer<{ TRUNK / 2 }, ROW>,
    pub threat_bonuses: [[i16; 256]; 2],
    /// By [`layout::offset`] from the last move, then from the one before.
    pub offset_bonuses: [[i16; 2 * POINTS]; 2],
}

impl Head {
    fn new(head: &[i16], mover: Colour) -> Self {
        let at = |part: Range<usize>, index: usize| head[part][index];
        // The file puts the mover's view first, and the accumulator black's.
        let channel = |index: usize| index ^ (mover as usize * if index < 2 * SHAPES { SHAPES } else { SIGNALS / 2 });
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
            value: Output::new(&head[layout::VALUE_WEIGHTS], at(layout::VALUE_BIAS, 0)),
            fall: Output::new(&head[layout::SWING_WEIGHTS], at(layout::SWING_BIASES, 0)),
            rise: Output::new(&head[layout::SWING_WEIGHTS][TRUNK..], at(layout::SWING_BIASES, 1)),
            policy: Layer::new(
                |input, output| at(layout::POLICY_WEIGHTS, input * ROW + channel(output)),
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
        self.trunk.apply(kernels, &inputs, biases, 0)
    }

    #[inline(always)]
    pub fn value(&self, trunk: &[i16; TRUNK]) -> i32 {
        self.value.read(trunk).clamp(-MAX_VALUE, MAX_VALUE)
    }

    #[inline(always)]
    pub fn swing(&self, trunk: &[i16; TRUNK]) -> Swing {
        Swing { fall: self.fall.read(trunk).clamp(0, Swing::MOST), rise: self.rise.read(trunk).clamp(0, Swing::MOST) }
    }

    /// What each channel of a cell, and each signal that it hears, is worth to a move there.
    #[inline(always)]
    pub fn policy_weights(&self, kernels: impl Kernels, trunk: &[i16; TRUNK]) -> Lanes<ROW> {
        Lanes(self.policy.apply(kernels, trunk, self.policy.biases, i16::MIN))
    }
}
