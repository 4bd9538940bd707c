//! Adam along the principal axes of a matrix's gradients: SOAP, by Vyas and others (2024).
//!
//! A layer's inputs are sums over much the same cells, so they rise and fall together. Plain Adam spends its steps on
//! what they share, and this also on what tells them apart.

use std::ops::Range;

use guzhi::nnue::layout::{self, HOT, HOT_KINDS, REGION_OUTPUTS, ROW, SECOND, TRUNK};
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
    /// Where its weights are in a head, input by input. Biases count as the weights of one more input.
    pub places: Vec<usize>,
    inputs: Axes,
    outputs: Axes,
    momentum: Matrix,
    /// Along the axes.
    second_moment: Matrix,
    /// A float, to be stored with the rest.
    steps: f32,
}

impl Soap {
    pub fn of_each_layer() -> Vec<Self> {
        let mut layers = vec![
            // Its biases are bounded, which a step along other axes would not heed.
            Self::new([layout::REGION_WEIGHTS], REGION_OUTPUTS),
            Self::new([layout::TRUNK_WEIGHTS, layout::TRUNK_BIASES, layout::HOT_TRUNK_WEIGHTS], TRUNK),
            Self::new([layout::POLICY_WEIGHTS, layout::POLICY_BIASES], ROW),
            Self::new([layout::SECOND_WEIGHTS, layout::SECOND_BIASES], SECOND),
            Self::new([layout::HOT_POLICY_WEIGHTS, layout::HOT_POLICY_BIASES], 2 * HOT),
        ];
        layers.extend(layout::HOT_LAYERS.map(|layer| Self::new([layer.weights, layer.biases], HOT)));
        layers.push(Self::new([layout::STONE_TRUNK_WEIGHTS], TRUNK));
        layers.extend((0..HOT_KINDS).map(|kind| Self::new([layout::news_weights(kind)], HOT)));
        layers.push(Self::new([layout::FINALIST_LAYER.weights, layout::FINALIST_LAYER.biases], HOT));
        layers.push(Self::new([layout::FINALIST_TRUNK_WEIGHTS, layout::FINALIST_TRUNK_BIASES], 2 * HOT));
        layers
    }

    fn new<const N: usize>(parts: [Range<usize>; N], outputs: usize) -> Self {
        let places: Vec<usize> = parts.into_iter().flatten().collect();
        let inputs = places.len() / outputs;
        Self {
            places,
            inputs: Axes::new(inputs),
            outputs: Axes::new(outputs),
            momentum: Matrix::zeros(outputs, inputs),
            second_moment: Matrix::zeros(outputs, inputs),
            steps: 0.0,
        }
    }

    /// All of its state, in a fixed order.
    pub fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        let axes =
            [&mut self.inputs, &mut self.outputs].into_iter().flat_map(|axes| [&mut axes.covariance, &mut axes.basis]);
        axes.chain([&mut self.momentum, &mut self.second_moment])
            .flat_map(Matrix::as_mut_slice)
            .chain([&mut self.steps])
    }

    /// Takes the layer's gradients out of a head's, and leaves zeros.
    pub fn take_in(&mut self, gradients: &mut [f32]) {
        /// Keeps an axis that has only noise from making full steps.
        const FLOOR: f32 = 0.002;
        let taken = self.places.iter().map(|&place| std::mem::take(&mut gradients[place]));
        let gradient = Matrix::from_iterator(self.momentum.nrows(), self.momentum.ncols(), taken);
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
    }

    /// The way up for each of `places`. Its entries are of the order of one.
    pub fn direction(&self) -> &[f32] {
        self.momentum.as_slice()
    }
}

#[cfg(test)]
mod tests {
    use guzhi::random::Random;

    use super::*;

    #[test]
    fn it_learns_what_tells_nearly_equal_inputs_apart() {
        const INPUTS: usize = 8;
        const OUTPUTS: usize = 6;
        let (mut soap, mut random) = (Soap::new([0..INPUTS * OUTPUTS; 1], OUTPUTS), Random::new(1));
        let goal = Matrix::from_fn(OUTPUTS, INPUTS, |_, _| random.unit() - 0.5);
        let mut weights = Matrix::zeros(OUTPUTS, INPUTS);
        for step in 0..600 {
            let shared = Vec::from_iter((0..64).map(|_| 10.0 * random.unit()));
            let inputs = Matrix::from_fn(INPUTS, 64, |_, sample| shared[sample] + random.unit() - 0.5);
            let mut gradients = (&weights - &goal) * &inputs * inputs.transpose();
            soap.take_in(gradients.as_mut_slice());
            assert_eq!(gradients.norm(), 0.0);
            weights -=
                Matrix::from_column_slice(OUTPUTS, INPUTS, soap.direction()) * 0.02 * (1.0 - step as f32 / 600.0);
        }
        assert!((&weights - &goal).norm() < goal.norm() / 20.0);
    }
}
