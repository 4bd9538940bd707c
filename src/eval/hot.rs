//! A closer look at the cells where a colour could make a threat. Sums over regions and lines blur these few.

use super::{
    Network,
    accumulator::Accumulator,
    kernels::{Kernels, Lanes, Listener, Matrix, Vector},
    layout::{self, CELL_ONE, CHANNELS, HOT, HOT_GAIN, HOT_POOLED, SIGNALS, THREAT_STATES, WEIGHT_ONE, threat_state},
};
use crate::{
    game::Colour,
    threats::{Board, Point},
};

pub struct HotLayer {
    of_cell: Matrix<{ CHANNELS / 2 }, HOT>,
    of_heard: Matrix<{ SIGNALS / 2 }, HOT>,
    /// By the mover's threats on the cell, then by the enemy's.
    biases: Box<[[[i32; HOT]; THREAT_STATES]; 2]>,
}

impl HotLayer {
    pub fn new(head: &[i16], parts: layout::HotLayer, mover: Colour) -> Self {
        let (weights, mut biases) = (&head[parts.weights], Box::new([[[0; HOT]; THREAT_STATES]; 2]));
        let weight = |input: usize, output: usize| weights[layout::channel(input, mover) * HOT + output];
        for (bias, &weight) in biases.as_flattened_mut().as_flattened_mut().iter_mut().zip(&head[parts.state_biases]) {
            *bias = i32::from(weight) * CELL_ONE;
        }
        for (bias, &common) in biases[0].as_flattened_mut().iter_mut().zip(head[parts.biases].iter().cycle()) {
            // A cell's units are coarse, so the outputs are rounded and not cut.
            *bias += i32::from(common) * CELL_ONE + WEIGHT_ONE / 2;
        }
        Self {
            of_cell: Matrix::new(weight),
            of_heard: Matrix::new(|input, output| weight(CHANNELS + input, output)),
            biases,
        }
    }

    #[inline(always)]
    fn apply(&self, kernels: impl Kernels, listener: Listener, states: [usize; 2]) -> Lanes<HOT> {
        let cell = listener.cell.zip(&Vector::ZERO, i16::max);
        let mut sums = kernels.multiply(&self.of_cell, &cell.0, self.biases[0][states[0]]);
        let heard = kernels.multiply(&self.of_heard, &kernels.hear(listener).0, self.biases[1][states[1]]);
        for output in 0..HOT {
            sums[output] = sums[output].wrapping_add(heard[output]);
        }
        Lanes(kernels.narrow(sums, 0))
    }
}

/// The mover's hot cells and their outputs, then the enemy's.
#[derive(Default)]
pub struct HotCells(pub [Vec<(Point, Lanes<HOT>)>; 2]);

impl HotCells {
    /// Finds those of `board`, and returns what the trunk takes from them.
    #[inline(always)]
    pub fn refresh(
        &mut self,
        kernels: impl Kernels,
        network: &Network,
        accumulator: &Accumulator,
        board: &Board,
    ) -> [i16; HOT_POOLED] {
        let (us, mut pooled) = (board.to_move(), [[Lanes::<HOT>::ZERO.0; 2]; 2]);
        for (whose, colour) in [us, !us].into_iter().enumerate() {
            let (cells, mut sums, mut maxima) = (&mut self.0[whose], Lanes::ZERO, Lanes::ZERO);
            cells.clear();
            for point in board.threatening(colour).iter() {
                // Or the compiler copies the whole matrix to the stack before the loop.
                let layer = std::hint::black_box(&network.heads[us as usize].hot[whose]);
                let states = [threat_state(board.threats(us, point)), threat_state(board.threats(!us, point))];
                let outputs = layer.apply(kernels, accumulator.listener(network, point), states);
                (sums, maxima) = (sums.zip(&outputs, i16::saturating_add), maxima.zip(&outputs, i16::max));
                cells.push((point, outputs));
            }
            pooled[whose] = [sums.0, maxima.0];
        }
        let mut pooled: [i16; HOT_POOLED] = bytemuck::cast(pooled);
        pooled.iter_mut().for_each(|input| *input = (*input).min(i16::MAX / HOT_GAIN) * HOT_GAIN);
        pooled
    }
}
