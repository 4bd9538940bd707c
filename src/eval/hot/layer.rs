//! The weights of one kind of hot cell.

use crate::{
    eval::{
        kernels::{Kernels, Lanes, Matrix},
        layout::{self, CELL_ONE, HOT, ROW, THREAT_STATES, WEIGHT_ONE},
    },
    game::Colour,
};

pub struct HotLayer {
    matrix: Matrix<{ ROW / 2 }, HOT>,
    /// By the mover's threats, then by the enemy's.
    biases: Box<[[[i32; HOT]; THREAT_STATES]; 2]>,
    news: Matrix<{ HOT / 2 }, HOT>,
}

impl HotLayer {
    pub fn new(head: &[i16], kind: usize, mover: Colour) -> Self {
        let (parts, news) = (layout::HOT_LAYERS[kind].clone(), &head[layout::news_weights(kind)]);
        let (weights, mut biases) = (&head[parts.weights], Box::new([[[0; HOT]; THREAT_STATES]; 2]));
        let weight = |input: usize, output: usize| weights[layout::channel(input, mover) * HOT + output];
        for (bias, &weight) in biases.as_flattened_mut().as_flattened_mut().iter_mut().zip(&head[parts.state_biases]) {
            *bias = i32::from(weight) * CELL_ONE;
        }
        for (bias, &common) in biases[0].as_flattened_mut().iter_mut().zip(head[parts.biases].iter().cycle()) {
            // A cell's units are coarse, so the outputs are rounded and not cut.
            *bias += i32::from(common) * CELL_ONE + WEIGHT_ONE / 2;
        }
        Self { matrix: Matrix::new(weight), biases, news: Matrix::new(|input, output| news[input * HOT + output]) }
    }

    #[inline(always)]
    pub(super) fn sums(&self, kernels: impl Kernels, inputs: &Lanes<ROW>, [own, enemy]: [usize; 2]) -> [i32; HOT] {
        let (mut biases, more) = (self.biases[0][own % THREAT_STATES], &self.biases[1][enemy % THREAT_STATES]);
        for output in 0..HOT {
            biases[output] += more[output];
        }
        kernels.multiply(&self.matrix, &inputs.0, biases)
    }

    #[inline(always)]
    pub(super) fn outputs(&self, kernels: impl Kernels, sums: [i32; HOT], news: &Lanes<HOT>) -> Lanes<HOT> {
        Lanes(kernels.narrow(kernels.multiply(&self.news, &news.0, sums), 0))
    }
}
