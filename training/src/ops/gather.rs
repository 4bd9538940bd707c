//! Sums of rows that are picked by index: embeddings, biases by state, and the cells of nodes and moves.

use super::{
    rows::{add, max, relu_backward},
    tape::{Matrix, inlined},
};

/// The sum of some `rows`.
#[inline(always)]
pub(super) fn gather_row<const W: usize, const K: usize>(rows: &[[f32; W]], indices: &[u16; K]) -> [f32; W] {
    let mut sum = rows[usize::from(indices[0])];
    for &index in &indices[1..] {
        add(&mut sum, &rows[usize::from(index)], 1.0);
    }
    sum
}

/// Adds `row` to some `sums`. This is the backward pass of [`gather_row`], and that of this.
#[inline(always)]
pub(super) fn scatter_row<const W: usize, const K: usize>(sums: &mut [[f32; W]], indices: &[u16; K], row: [f32; W]) {
    for &index in indices {
        add(&mut sums[usize::from(index)], &row, 1.0);
    }
}

impl<'t, const W: usize> Matrix<'t, W> {
    /// A row for each entry of `indices`: the sum of the rows that it names.
    pub fn gather<const K: usize>(self, indices: &[[u16; K]]) -> Self {
        self.gather_then::<K, false>(indices)
    }

    /// The same with a ReLU, in one pass over what is by far the largest matrix.
    pub fn gather_relu<const K: usize>(self, indices: &[[u16; K]]) -> Self {
        self.gather_then::<K, true>(indices)
    }

    fn gather_then<const K: usize, const RELU: bool>(self, indices: &[[u16; K]]) -> Self {
        let indices = self.tape.keep(indices);
        let result = self.tape.rows(
            indices.len(),
            inlined!(|row| {
                let sum = gather_row(self.rows, &indices[row]);
                if RELU { max(&sum, &[0.0; W]) } else { sum }
            }),
        );
        result.with_backward(inlined!(move |gradients| {
            let sums = &mut *self.gradients();
            for ((indices, gradient), output) in indices.iter().zip(gradients).zip(result.rows) {
                scatter_row(sums, indices, if RELU { relu_backward(gradient, output) } else { *gradient });
            }
        }))
    }
}
