//! Dense layers in integers.

use std::array::from_fn;

use super::{
    features::moves::THREAT_STATES,
    simd::{Kernels, Matrix},
    spec::{CELL_ONE, LAYER_ONE, NODE, WEIGHT_ONE},
};

/// The rows of a matrix in the order of its inputs. `stored` gives an input's row in the tensor.
pub fn reordered<T: Copy>(rows: &[T], stored: impl Fn(usize) -> usize) -> Vec<T> {
    (0..rows.len()).map(|input| rows[stored(input)]).collect()
}

/// It has twice `PAIRS` inputs.
pub struct Linear<const PAIRS: usize, const OUTPUTS: usize> {
    pub matrix: Matrix<PAIRS, OUTPUTS>,
    pub biases: [i32; OUTPUTS],
}

impl<const PAIRS: usize, const OUTPUTS: usize> Linear<PAIRS, OUTPUTS> {
    pub fn new(weights: &[[i16; OUTPUTS]], biases: &[[i16; OUTPUTS]]) -> Self {
        Self { matrix: Matrix::new(weights), biases: biases[0].map(|bias| i32::from(bias) * LAYER_ONE) }
    }

    #[inline(always)]
    pub fn apply(&self, kernels: impl Kernels, inputs: &[i16]) -> [i16; OUTPUTS] {
        kernels.narrow(kernels.multiply(&self.matrix, inputs, self.biases), i16::MIN)
    }

    #[inline(always)]
    pub fn apply_relu(&self, kernels: impl Kernels, inputs: &[i16]) -> [i16; OUTPUTS] {
        kernels.narrow(kernels.multiply(&self.matrix, inputs, self.biases), 0)
    }
}

/// A layer with one output.
pub struct Scalar<const INPUTS: usize> {
    weights: [i16; INPUTS],
    bias: i32,
}

impl<const INPUTS: usize> Scalar<INPUTS> {
    pub fn new(weights: &[[i16; 1]], bias: &[[i16; 1]]) -> Self {
        Self { weights: from_fn(|input| weights[input][0]), bias: i32::from(bias[0][0]) * LAYER_ONE }
    }

    /// The output, times [`LAYER_ONE`] and [`WEIGHT_ONE`].
    #[inline(always)]
    pub fn sum(&self, kernels: impl Kernels, inputs: &[i16; INPUTS]) -> i32 {
        self.bias.wrapping_add(kernels.dot(inputs, &self.weights))
    }
}

/// By the mover's threat state, then by the enemy's. Each set fills one cache line.
#[repr(align(64))]
struct StateBiases([[[i32; NODE]; THREAT_STATES]; 2]);

/// A layer in a cell's units, whose bias depends on two threat states.
pub struct CellLayer<const PAIRS: usize> {
    matrix: Matrix<PAIRS, NODE>,
    biases: Box<StateBiases>,
}

impl<const PAIRS: usize> CellLayer<PAIRS> {
    pub fn new(weights: &[[i16; NODE]], common: &[[i16; NODE]], by_state: &[[i16; NODE]]) -> Self {
        let biases = |whose: usize, state: usize| {
            from_fn(|output| {
                // A cell's units are coarse, so the outputs are rounded and not cut.
                let common = if whose == 0 { i32::from(common[0][output]) * CELL_ONE + WEIGHT_ONE / 2 } else { 0 };
                i32::from(by_state[whose * THREAT_STATES + state][output]) * CELL_ONE + common
            })
        };
        let biases = Box::new(StateBiases(from_fn(|whose| from_fn(|state| biases(whose, state)))));
        Self { matrix: Matrix::new(weights), biases }
    }

    #[inline(always)]
    pub fn sums(&self, kernels: impl Kernels, inputs: &[i16], [own, enemy]: [usize; 2]) -> [i32; NODE] {
        let (mut biases, more) = (self.biases.0[0][own % THREAT_STATES], &self.biases.0[1][enemy % THREAT_STATES]);
        for output in 0..NODE {
            biases[output] += more[output];
        }
        kernels.multiply(&self.matrix, inputs, biases)
    }
}
