//! The network's weights in floating point, and its dense layers. `guzhi::nnue::layout` describes it.

use guzhi::nnue::{
    layout::{
        self, CHANNELS, FINALIST_INPUTS, HEAD_LENGTH, HOT, HOT_KINDS, HOT_POOLED, REGION_OUTPUTS, ROW, SECOND,
        STONE_OUTPUTS, TRUNK, TRUNK_INPUTS,
    },
    window::ROWS,
};

use super::maths::{add, at, at_mut};

/// On cache lines of its own.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row(pub [f32; ROW]);

/// The weights used on one side's turn, or their gradients.
#[derive(Clone)]
pub struct Model {
    pub rows: Vec<Row>,
    pub head: Vec<f32>,
    /// The head's matrices, by output and then by input, which is how gradients pass through them.
    transposed: Vec<f32>,
}

impl Model {
    pub fn zeros() -> Self {
        Self { rows: vec![Row([0.0; ROW]); ROWS], head: vec![0.0; HEAD_LENGTH], transposed: vec![0.0; HEAD_LENGTH] }
    }

    pub fn set_head(&mut self, head: Vec<f32>) {
        self.head = head;
        REGION.transpose(self);
        TRUNK_LAYER.transpose(self);
        POLICY.transpose(self);
        SECOND_LAYER.transpose(self);
        HOT_LAYERS.iter().for_each(|layer| layer.transpose(self));
        HOT_TRUNK.transpose(self);
        HOT_POLICY.transpose(self);
        STONE_TRUNK.transpose(self);
        (0..HOT_KINDS).for_each(|kind| Layer::news(kind).transpose(self));
        FINALIST_LAYER.transpose(self);
        FINALIST_TRUNK.transpose(self);
    }
}

/// Where a layer with `I` inputs and `O` outputs starts in the head.
pub struct Layer<const I: usize, const O: usize> {
    weights: usize,
    biases: Option<usize>,
}

pub const REGION: Layer<CHANNELS, REGION_OUTPUTS> =
    Layer::new(layout::REGION_WEIGHTS.start, layout::REGION_BIASES.start);
pub const TRUNK_LAYER: Layer<TRUNK_INPUTS, TRUNK> = Layer::new(layout::TRUNK_WEIGHTS.start, layout::TRUNK_BIASES.start);
pub const POLICY: Layer<TRUNK, ROW> = Layer::new(layout::POLICY_WEIGHTS.start, layout::POLICY_BIASES.start);
pub const SECOND_LAYER: Layer<TRUNK, SECOND> = Layer::new(layout::SECOND_WEIGHTS.start, layout::SECOND_BIASES.start);
pub const HOT_LAYERS: [Layer<ROW, HOT>; HOT_KINDS] = [Layer::hot(0), Layer::hot(1), Layer::hot(2), Layer::hot(3)];
pub const HOT_TRUNK: Layer<HOT_POOLED, TRUNK> = Layer { weights: layout::HOT_TRUNK_WEIGHTS.start, biases: None };
pub const STONE_TRUNK: Layer<STONE_OUTPUTS, TRUNK> = Layer { weights: layout::STONE_TRUNK_WEIGHTS.start, biases: None };
pub const HOT_POLICY: Layer<TRUNK, { 2 * HOT }> =
    Layer::new(layout::HOT_POLICY_WEIGHTS.start, layout::HOT_POLICY_BIASES.start);
pub const FINALIST_LAYER: Layer<FINALIST_INPUTS, HOT> =
    Layer::new(layout::FINALIST_LAYER.weights.start, layout::FINALIST_LAYER.biases.start);
pub const FINALIST_TRUNK: Layer<TRUNK, { 2 * HOT }> =
    Layer::new(layout::FINALIST_TRUNK_WEIGHTS.start, layout::FINALIST_TRUNK_BIASES.start);

#[inline(always)]
fn multiply<const I: usize, const O: usize>(matrix: &[f32], inputs: &[f32; I]) -> [f32; O] {
    // Two sums, so that each addition need not wait for the last.
    let (mut even, mut odd) = ([0.0; O], [0.0; O]);
    for (weights, inputs) in matrix[..I * O].as_chunks::<O>().0.as_chunks::<2>().0.iter().zip(inputs.as_chunks::<2>().0)
    {
        add(&mut even, &weights[0], inputs[0]);
        add(&mut odd, &weights[1], inputs[1]);
    }
    add(&mut even, &odd, 1.0);
    even
}

impl Layer<ROW, HOT> {
    const fn hot(kind: usize) -> Self {
        Self::new(layout::HOT_LAYERS[kind].weights.start, layout::HOT_LAYERS[kind].biases.start)
    }
}

impl Layer<HOT, HOT> {
    #[inline(always)]
    pub const fn news(kind: usize) -> Self {
        Self { weights: layout::news_weights(kind).start, biases: None }
    }
}

impl<const I: usize, const O: usize> Layer<I, O> {
    const fn new(weights: usize, biases: usize) -> Self {
        Self { weights, biases: Some(biases) }
    }

    fn transpose(&self, model: &mut Model) {
        for index in 0..I * O {
            model.transposed[self.weights + index % O * I + index / O] = model.head[self.weights + index];
        }
    }

    #[inline(always)]
    pub fn forward(&self, model: &Model, inputs: &[f32; I]) -> [f32; O] {
        let mut outputs = multiply(&model.head[self.weights..], inputs);
        if let Some(biases) = self.biases {
            add(&mut outputs, at(&model.head, biases), 1.0);
        }
        outputs
    }

    /// Adds the layer's gradients to `sums`, and returns those of its inputs.
    #[inline(always)]
    pub fn backward(&self, model: &Model, sums: &mut Model, inputs: &[f32; I], errors: &[f32; O]) -> [f32; I] {
        if let Some(biases) = self.biases {
            add(at_mut(&mut sums.head, biases), errors, 1.0);
        }
        for (sum, &input) in sums.head[self.weights..].as_chunks_mut().0.iter_mut().zip(inputs) {
            add(sum, errors, input);
        }
        multiply(&model.transposed[self.weights..], errors)
    }
}
