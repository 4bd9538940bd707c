//! A closer look at the cells where a colour could make a threat. Sums over regions and lines blur these few.

use super::{
    Network,
    accumulator::Accumulator,
    kernels::{Kernels, Lanes, Matrix},
    layout::{self, CELL_ONE, HOT, HOT_GAIN, HOT_POOLED, ROW, THREAT_STATES, WEIGHT_ONE, threat_state},
};
use crate::{
    game::Colour,
    threats::{Board, Point},
};

pub struct HotLayer {
    matrix: Matrix<{ ROW / 2 }, HOT>,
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
        Self { matrix: Matrix::new(weight), biases }
    }

    #[inline(always)]
    fn apply(&self, kernels: impl Kernels, cell: &HotCell) -> Lanes<HOT> {
        let (mut biases, more) = (self.biases[0][cell.states[0]], &self.biases[1][cell.states[1]]);
        for output in 0..HOT {
            biases[output] += more[output];
        }
        Lanes(kernels.narrow(kernels.multiply(&self.matrix, &cell.inputs.0, biases), 0))
    }
}

pub struct HotCell {
    pub point: Point,
    states: [usize; 2],
    inputs: Lanes<ROW>,
    pub outputs: Lanes<HOT>,
}

/// The mover's hot cells, then the enemy's.
#[derive(Default)]
pub struct HotCells(pub [Vec<HotCell>; 2]);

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
            // A loop of its own, so that the layer finds its inputs in memory and need not pick them out of registers.
            for point in board.threatening(colour).iter() {
                let states = [threat_state(board.threats(us, point)), threat_state(board.threats(!us, point))];
                let inputs = kernels.inputs(accumulator.listener(network, point));
                cells.push(HotCell { point, states, inputs, outputs: Lanes::ZERO });
            }
            for cell in cells {
                // Or the compiler copies the whole matrix to the stack before the loop.
                cell.outputs = std::hint::black_box(&network.heads[us as usize].hot[whose]).apply(kernels, cell);
                (sums, maxima) = (sums.zip(&cell.outputs, i16::saturating_add), maxima.zip(&cell.outputs, i16::max));
            }
            pooled[whose] = [sums.0, maxima.0];
        }
        let mut pooled: [i16; HOT_POOLED] = bytemuck::cast(pooled);
        pooled.iter_mut().for_each(|input| *input = (*input).min(i16::MAX / HOT_GAIN) * HOT_GAIN);
        pooled
    }
}
