//! Each operation's backward pass against finite differences.

use bumpalo::Bump;
use guzhi::{nnue::spec::Tensor, random::Random};

use super::*;

const WIDTH: usize = 16;
const INPUTS: Tensor<7, WIDTH> = Tensor(0);
const WEIGHTS: Tensor<WIDTH, WIDTH> = Tensor(1);

/// Checks the gradient of a random sum of the outputs with respect to every parameter.
fn check<const W: usize>(operation: impl for<'t> Fn(Matrix<'t, WIDTH>, Matrix<'t, WIDTH>) -> Matrix<'t, W>) {
    const STEP: f32 = 1.0 / 1024.0;
    let (sizes, mut random) = ([7 * WIDTH, 2 * WIDTH * WIDTH], Random::new(1));
    let mut parameters = sizes.map(Parameter::zeros);
    // No two inputs, and no sum of two and zero, are within a step, so no step crosses the corner of a ReLU or a
    // maximum.
    for parameter in &mut parameters {
        let values = parameter.values_mut();
        (0..).zip(&mut *values).for_each(|(index, value)| *value = (4 * index - 199) as f32 * 2.0 * STEP);
        random.shuffle(values);
    }
    let pass = |parameters: &[Parameter]| {
        let (mut arena, mut gradients, mut random) = (Bump::new(), sizes.map(zeros), Random::new(2));
        let tape = Tape::new(&mut arena, parameters, &mut gradients);
        let outputs = operation(tape.tensor(INPUTS), tape.tensor(WEIGHTS));
        outputs.gradients().as_flattened_mut().fill_with(|| random.unit() - 0.5);
        let products = |factors: &[f32]| -> f64 {
            factors.iter().zip(outputs.rows.as_flattened()).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
        };
        let loss = products(outputs.gradients().as_flattened());
        tape.backward();
        (loss, gradients)
    };
    let (_, gradients) = pass(&parameters);
    assert!(gradients[0].iter().any(|&gradient| gradient != 0.0));
    for (id, index) in (0..2).flat_map(|id| (0..sizes[id]).map(move |index| (id, index))) {
        let [above, below, _] = [STEP, -2.0 * STEP, STEP].map(|step| {
            parameters[id].values_mut()[index] += step;
            pass(&parameters).0
        });
        let (slope, gradient) = ((above - below) as f32 / (2.0 * STEP), gradients[id][index]);
        assert!((slope - gradient).abs() < 0.005, "parameter {id}, entry {index}: {slope} and {gradient}");
    }
}

#[test]
fn elementwise() {
    check(|inputs, _| inputs.relu() + inputs.scale(0.3).bias(Tensor(1)));
    check::<24>(|inputs, _| Matrix::concat(&[inputs.columns::<8>(3).into(), inputs.into()]));
}

#[test]
fn linear() {
    check(|inputs, _| inputs.linear_by_kind(WEIGHTS, &[[1], [1], [1], [1], [1], [0], [1]]));
    check(|inputs, _| inputs.linear(Tensor::<WIDTH, 32>(1)));
    check(|inputs, _| inputs.linear(Tensor::<WIDTH, 1>(1)));
}

#[test]
fn gather() {
    check(|inputs, _| inputs.gather(&[[0, 3], [3, 3]]) + inputs.gather_relu(&[[1, 2], [6, 0]]));
}

#[test]
fn pool() {
    check::<8>(|inputs, _| inputs.pool(&[[0, 1], [1, 1], [2, 0], [0, 1], [2, 1], [0, 0], [1, 2]], 4));
    check(|inputs, _| inputs.sum(&[0..3, 3..3, 2..7]) + inputs.max(&[0..4, 4..4, 3..7]));
    check(|inputs, _| inputs.gather(&[[2], [2], [5]]).max(&[0..2, 0..3]));
}

#[test]
fn message() {
    let edges = [Edge::new(0, 5, 1), Edge::new(6, 5, 1), Edge::new(0, 2, 0)];
    check(|inputs, weights| inputs.message(weights, &edges, 3));
    check(|inputs, weights| inputs.dot(weights, &edges, 3));
}
