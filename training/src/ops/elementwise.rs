//! Operations that keep each row apart from the others.

use std::{cell::RefCell, ops::Add};

use guzhi::nnue::spec::Tensor;

use super::{
    rows::{add, at, at_mut, max, relu_backward, zip},
    tape::{Matrix, Tape, inlined},
};

impl<'t, const W: usize> Matrix<'t, W> {
    pub fn relu(self) -> Self {
        let result = self.tape.rows(self.rows.len(), inlined!(|row| max(&self.rows[row], &[0.0; W])));
        result.with_backward(inlined!(move |gradients| {
            for ((sum, gradient), input) in self.gradients().iter_mut().zip(gradients).zip(self.rows) {
                add(sum, &relu_backward(gradient, input), 1.0);
            }
        }))
    }

    pub fn scale(self, factor: f32) -> Self {
        let result = self.tape.rows(self.rows.len(), inlined!(|row| zip(&self.rows[row], &[factor; W], |a, b| a * b)));
        result.with_backward(inlined!(move |gradients| self.add_gradients(gradients, factor)))
    }

    /// Adds the one row of `bias` to every row.
    pub fn bias(self, bias: Tensor<1, W>) -> Self {
        let bias = self.tape.tensor(bias);
        let result = self.tape.rows(self.rows.len(), inlined!(|row| zip(&self.rows[row], &bias.rows[0], f32::add)));
        result.with_backward(inlined!(move |gradients| {
            self.add_gradients(gradients, 1.0);
            let mut sum = [0.0; W];
            for gradient in gradients {
                add(&mut sum, gradient, 1.0);
            }
            add(&mut bias.gradients()[0], &sum, 1.0);
        }))
    }

    /// The `C` columns from `start` on.
    pub fn columns<const C: usize>(self, start: usize) -> Matrix<'t, C> {
        let result = self.tape.rows(self.rows.len(), inlined!(|row| *at(&self.rows[row], start)));
        result.with_backward(inlined!(move |gradients| {
            for (sum, gradient) in self.gradients().iter_mut().zip(gradients) {
                add(at_mut(sum, start), gradient, 1.0);
            }
        }))
    }

    /// Matrices with equally many rows, side by side.
    pub fn concat(parts: &[Part<'t>]) -> Self {
        assert_eq!(parts.iter().map(|part| part.width).sum::<usize>(), W);
        let (tape, count) = (parts[0].tape, parts[0].values.len() / parts[0].width);
        let parts = tape.keep(parts);
        let starts = move || parts.iter().scan(0, |end, part| Some((std::mem::replace(end, *end + part.width), part)));
        let result = tape.sums(count, |rows: &mut [[f32; W]]| {
            for (start, part) in starts() {
                for (row, values) in rows.iter_mut().zip(part.values.chunks_exact(part.width)) {
                    row[start..][..part.width].copy_from_slice(values);
                }
            }
        });
        result.with_backward(inlined!(move |gradients| {
            for (start, part) in starts() {
                for (sums, gradient) in part.gradients.borrow_mut().chunks_exact_mut(part.width).zip(gradients) {
                    sums.iter_mut().zip(&gradient[start..]).for_each(|(sum, gradient)| *sum += gradient);
                }
            }
        }))
    }

    #[inline(always)]
    fn add_gradients(self, gradients: &[[f32; W]], factor: f32) {
        for (sum, gradient) in self.gradients().as_flattened_mut().iter_mut().zip(gradients.as_flattened()) {
            *sum += factor * gradient;
        }
    }
}

impl<const W: usize> Add for Matrix<'_, W> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        assert_eq!(self.rows.len(), other.rows.len());
        let result = self.tape.rows(self.rows.len(), inlined!(|row| zip(&self.rows[row], &other.rows[row], f32::add)));
        result.with_backward(inlined!(move |gradients| {
            self.add_gradients(gradients, 1.0);
            other.add_gradients(gradients, 1.0);
        }))
    }
}

/// A matrix of any width, for [`Matrix::concat`].
#[derive(Clone, Copy)]
pub struct Part<'t> {
    tape: &'t Tape<'t>,
    width: usize,
    values: &'t [f32],
    gradients: &'t RefCell<&'t mut [f32]>,
}

impl<'t, const W: usize> From<Matrix<'t, W>> for Part<'t> {
    fn from(Matrix { tape, rows, gradients }: Matrix<'t, W>) -> Self {
        Self { tape, width: W, values: rows.as_flattened(), gradients }
    }
}
