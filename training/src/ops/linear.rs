//! Dense layers.

use guzhi::nnue::spec::Tensor;

use super::{
    rows::{add, at, at_mut},
    tape::{Matrix, inlined},
};

impl<'t, const I: usize> Matrix<'t, I> {
    pub fn linear<const O: usize>(self, weights: Tensor<I, O>) -> Matrix<'t, O> {
        self.linear_by_kind(weights, &vec![[0]; self.rows.len()])
    }

    /// Each row takes the matrix of `tensor` that its entry of `kinds` names.
    pub fn linear_by_kind<const O: usize>(self, tensor: Tensor<I, O>, kinds: &[[u16; 1]]) -> Matrix<'t, O> {
        let (kinds, weights) = (self.tape.keep(kinds), self.tape.tensor(tensor));
        let runs = move || {
            let runs = kinds.chunk_by(|kind, next| kind == next);
            runs.scan(0, |end, run| Some((usize::from(run[0][0]), std::mem::replace(end, *end + run.len())..*end)))
        };
        let result = self.tape.sums(
            self.rows.len(),
            inlined!(|outputs| {
                for (kind, run) in runs() {
                    let inputs = &self.rows[run.clone()];
                    multiply(&mut outputs[run], |row, input| inputs[row][input], &weights.rows[kind * I..][..I]);
                }
            }),
        );
        result.with_backward(inlined!(move |gradients| {
            let (own_sums, weight_sums) = (&mut *self.gradients(), &mut *weights.gradients());
            for (kind, run) in runs() {
                let (inputs, gradients) = (&self.rows[run.clone()], &gradients[run.clone()]);
                multiply(&mut weight_sums[kind * I..][..I], |input, row| inputs[row][input], gradients);
                let transposed = &self.tape.transposed(tensor)[kind * O..][..O];
                multiply(&mut own_sums[run], |row, output| gradients[row][output], transposed);
            }
        }))
    }
}

/// Adds to `sums` the matrix product of `left`, which takes a row and a column, and `right`.
#[inline(always)]
fn multiply<const W: usize>(sums: &mut [[f32; W]], left: impl Fn(usize, usize) -> f32, right: &[[f32; W]]) {
    let (blocks, rest) = sums.as_chunks_mut::<4>();
    for (number, block) in blocks.iter_mut().enumerate() {
        multiply_block(block, |row, column| left(4 * number + row, column), right);
    }
    for (number, row) in rest.iter_mut().enumerate() {
        multiply_block(std::array::from_mut(row), |_, column| left(4 * blocks.len() + number, column), right);
    }
}

#[inline(always)]
fn multiply_block<const R: usize, const W: usize>(
    sums: &mut [[f32; W]; R],
    left: impl Fn(usize, usize) -> f32,
    right: &[[f32; W]],
) {
    for tile in 0..W / 16 {
        multiply_tile::<R, 16, W>(sums, 16 * tile, &left, right);
    }
    for column in W / 16 * 16..W {
        multiply_tile::<R, 1, W>(sums, column, &left, right);
    }
}

/// The `C` columns from `start` on, few enough for their sums to stay in registers.
#[inline(always)]
fn multiply_tile<const R: usize, const C: usize, const W: usize>(
    sums: &mut [[f32; W]; R],
    start: usize,
    left: impl Fn(usize, usize) -> f32,
    right: &[[f32; W]],
) {
    let mut tile = [[0.0; C]; R];
    for (inner, right) in right.iter().enumerate() {
        for (row, sum) in tile.iter_mut().enumerate() {
            add(sum, at(right, start), left(row, inner));
        }
    }
    for (sum, terms) in sums.iter_mut().zip(&tile) {
        add(at_mut(sum, start), terms, 1.0);
    }
}
