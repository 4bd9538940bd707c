//! Adam along the principal axes of a matrix's gradients: SOAP, by Vyas and others (2024).
//!
//! A layer's inputs are sums over much the same cells, so they rise and fall together. Plain Adam spends its steps on
//! what they share, and this also on what tells them apart.

use nalgebra::DMatrix;

type Matrix = DMatrix<f32>;

/// The newest gradient's least part in each average.
const MOMENTUM_SHARE: f32 = 0.2;
const SECOND_MOMENT_SHARE: f32 = 0.01;
const COVARIANCE_SHARE: f32 = 0.02;
/// For so many steps the axes are far from settled, and all is brought up to date at every step.
const EARLY_STEPS: u32 = 24;
const STEPS_PER_COVARIANCE: u32 = 4;
const STEPS_PER_TURN: u32 = 32;

fn blend(average: &mut Matrix, new: &Matrix, share: f32) {
    // The tiny term keeps idle averages from sinking into slow subnormal numbers.
    average.as_mut_slice().iter_mut().zip(new.as_slice()).for_each(|(old, new)| *old += share * (new - *old) + 1e-20);
}

/// How the gradients of a layer's inputs, or of its outputs, vary together.
struct Axes {
    covariance: Matrix,
    /// Its columns approach the covariance's eigenvectors.
    basis: Matrix,
}

impl Axes {
    fn new(size: usize) -> Self {
        Self { covariance: Matrix::zeros(size, size), basis: Matrix::identity(size, size) }
    }

    /// One step of orthogonal iteration.
    fn turn(&mut self) {
        // The small multiple of the basis keeps those axes in place that have seen no gradient.
        let turned = &self.covariance * &self.basis + &self.basis * (self.covariance.trace() * 1e-6 + 1e-12);
        self.basis = turned.cast::<f64>().qr().q().cast();
    }
}

/// The optimiser of one layer.
pub struct Soap {
    inputs: Axes,
    outputs: Axes,
    momentum: Matrix,
    /// Along the axes.
    second_moment: Matrix,
    /// A float, to be stored with the rest.
    steps: f32,
}

impl Soap {
    pub const FIELDS: [&str; 7] =
        ["input_covariance", "input_basis", "output_covariance", "output_basis", "momentum", "second_moment", "steps"];

    pub fn new(inputs: usize, outputs: usize) -> Self {
        Self {
            inputs: Axes::new(inputs),
            outputs: Axes::new(outputs),
            momentum: Matrix::zeros(outputs, inputs),
            second_moment: Matrix::zeros(outputs, inputs),
            steps: 0.0,
        }
    }

    /// All of its state, in the order of [`Soap::FIELDS`].
    pub fn state(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let axes =
            [&mut self.inputs, &mut self.outputs].into_iter().flat_map(|axes| [&mut axes.covariance, &mut axes.basis]);
        let matrices = axes.chain([&mut self.momentum, &mut self.second_moment]).map(Matrix::as_mut_slice);
        matrices.chain([std::slice::from_mut(&mut self.steps)])
    }

    /// Takes in the layer's gradients, input by input, and returns the way up. Its entries are of the order of one.
    pub fn direction(&mut self, gradients: &[f32]) -> &[f32] {
        /// Keeps an axis that has only noise from making full steps.
        const FLOOR: f32 = 0.002;
        let gradient = Matrix::from_column_slice(self.momentum.nrows(), self.momentum.ncols(), gradients);
        // Past this count a float could not add one.
        self.steps = if self.steps < 1e7 { self.steps + 1.0 } else { 1e6 };
        let (steps, even_share) = (self.steps as u32, self.steps.recip());
        let is_early = steps <= EARLY_STEPS;
        if is_early || steps.is_multiple_of(STEPS_PER_COVARIANCE) {
            let (transposed, share) = (gradient.transpose(), even_share.max(COVARIANCE_SHARE));
            blend(&mut self.inputs.covariance, &(&transposed * &gradient), share);
            blend(&mut self.outputs.covariance, &(&gradient * &transposed), share);
        }
        if is_early || steps.is_multiple_of(STEPS_PER_TURN) {
            self.inputs.turn();
            self.outputs.turn();
        }
        let turned = self.outputs.basis.transpose() * gradient * &self.inputs.basis;
        let share = if is_early { 0.5 } else { even_share.max(SECOND_MOMENT_SHARE) };
        blend(&mut self.second_moment, &turned.component_mul(&turned), share);
        let scaled = turned.zip_map(&self.second_moment, |gradient, square| gradient / (square.sqrt() + FLOOR));
        blend(&mut self.momentum, &(&self.outputs.basis * scaled * self.inputs.basis.transpose()), MOMENTUM_SHARE);
        self.momentum.as_slice()
    }
}

#[cfg(test)]
mod tests {
    use guzhi::random::Random;

    use super::*;
    use crate::optim::adam::{Adam, ParameterGroup};

    const INPUTS: usize = 8;
    const OUTPUTS: usize = 6;

    /// The relative error that is left of a regression on nearly equal inputs. `step` takes the weights, their
    /// gradients and the rate.
    fn error_after_fitting(mut step: impl FnMut(&mut [f32], &[f32], f32)) -> f32 {
        let mut random = Random::new(1);
        let goal = Matrix::from_fn(OUTPUTS, INPUTS, |_, _| random.unit() - 0.5);
        let mut weights = Matrix::zeros(OUTPUTS, INPUTS);
        for done in 0..600 {
            let shared = Vec::from_iter((0..64).map(|_| 10.0 * random.unit()));
            let inputs = Matrix::from_fn(INPUTS, 64, |_, sample| shared[sample] + random.unit() - 0.5);
            let gradients = (&weights - &goal) * &inputs * inputs.transpose();
            step(weights.as_mut_slice(), gradients.as_slice(), 0.02 * (1.0 - done as f32 / 600.0));
        }
        (&weights - &goal).norm() / goal.norm()
    }

    #[test]
    fn it_learns_what_tells_nearly_equal_inputs_apart_where_adam_does_not() {
        let (mut soap, mut adam) = (Soap::new(INPUTS, OUTPUTS), Adam::new(INPUTS * OUTPUTS));
        let by_soap = error_after_fitting(|weights, gradients, rate| {
            weights.iter_mut().zip(soap.direction(gradients)).for_each(|(weight, slope)| *weight -= rate * slope);
        });
        let by_adam = error_after_fitting(|weights, gradients, rate| {
            adam.step(0, gradients, ParameterGroup { rate, decay: 0.0 });
            weights.copy_from_slice(&adam.values);
        });
        assert!(by_soap < 0.05 && by_adam > 4.0 * by_soap, "{by_soap} and {by_adam}");
    }
}
