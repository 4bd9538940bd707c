//! The weights of one kind of hot cell, or of the finalists.

use crate::nnue::{
    kernels::{Kernels, Matrix},
    layout::{self, CELL_ONE, HOT, THREAT_STATES, WEIGHT_ONE},
};

/// By the mover's threats, then by the enemy's. Each set fills one cache line.
#[repr(align(64))]
struct Biases([[[i32; HOT]; THREAT_STATES]; 2]);

pub struct HotLayer<const PAIRS: usize> {
    matrix: Matrix<PAIRS, HOT>,
    biases: Box<Biases>,
}

impl<const PAIRS: usize> HotLayer<PAIRS> {
    /// `input` turns the evaluator's order of the inputs into the head's.
    pub fn new(head: &[i16], parts: layout::HotLayer, input: impl Fn(usize) -> usize) -> Self {
        let (weights, mut biases) = (&head[parts.weights], Box::new(Biases([[[0; HOT]; THREAT_STATES]; 2])));
        for (bias, &weight) in biases.0.as_flattened_mut().as_flattened_mut().iter_mut().zip(&head[parts.state_biases])
        {
            *bias = i32::from(weight) * CELL_ONE;
        }
        for (bias, &common) in biases.0[0].as_flattened_mut().iter_mut().zip(head[parts.biases].iter().cycle()) {
            // A cell's units are coarse, so the outputs are rounded and not cut.
            *bias += i32::from(common) * CELL_ONE + WEIGHT_ONE / 2;
        }
        Self { matrix: Matrix::new(|index, output| weights[input(index) * HOT + output]), biases }
    }

    #[inline(always)]
    pub fn sums(&self, kernels: impl Kernels, inputs: &[i16], [own, enemy]: [usize; 2]) -> [i32; HOT] {
        let (mut biases, more) = (self.biases.0[0][own % THREAT_STATES], &self.biases.0[1][enemy % THREAT_STATES]);
        for output in 0..HOT {
            biases[output] += more[output];
        }
        kernels.multiply(&self.matrix, inputs, biases)
    }
}
