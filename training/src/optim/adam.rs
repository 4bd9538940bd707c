//! AdamW, on numbers that are kept apart for each side and for what all share.

use guzhi::nnue::Side;

#[derive(Clone, Copy)]
pub struct ParameterGroup {
    pub rate: f32,
    /// The pull towards zero, as a share of the rate.
    pub decay: f32,
}

impl ParameterGroup {
    pub fn at(self, learning_rate: f32) -> Self {
        Self { rate: self.rate * learning_rate, ..self }
    }
}

pub struct Adam {
    pub values: Vec<f32>,
    momentum: Vec<f32>,
    second_moment: Vec<f32>,
}

impl Adam {
    pub const FIELDS: [&str; 3] = ["delta", "momentum", "second_moment"];

    pub fn new(length: usize) -> Self {
        Self { values: vec![0.0; length], momentum: vec![0.0; length], second_moment: vec![0.0; length] }
    }

    /// Steps the values from `start` on, as far as there are `gradients`.
    #[inline(always)]
    pub fn step(&mut self, start: usize, gradients: &[f32], ParameterGroup { rate, decay }: ParameterGroup) {
        // Gradients are sums over a step's positions. This epsilon keeps one stray position from making a full step.
        const EPSILON: f32 = 0.02;
        const BETAS: [f32; 2] = [0.8, 0.99];
        // The tiny term keeps idle averages from sinking into slow subnormal numbers.
        let average = |old: f32, new: f32, beta: f32| beta * old + (1.0 - beta) * new + 1e-20;
        let range = start..start + gradients.len();
        let moments = self.momentum[range.clone()].iter_mut().zip(&mut self.second_moment[range.clone()]);
        for ((value, &gradient), (momentum, second_moment)) in self.values[range].iter_mut().zip(gradients).zip(moments)
        {
            *momentum = average(*momentum, gradient, BETAS[0]);
            *second_moment = average(*second_moment, gradient * gradient, BETAS[1]);
            *value -= rate * (*momentum / (second_moment.sqrt() + EPSILON) + decay * *value);
        }
    }
}

/// The name of what all sides share, beside their own names.
const SHARED: &str = "shared";

/// A weight is its starting value, plus a delta that all sides share, plus its own side's delta. So a rule with few
/// games learns from the others.
pub struct Deltas {
    pub own: [Adam; Side::ALL.len()],
    pub shared: Adam,
}

impl Deltas {
    pub fn new(length: usize) -> Self {
        Self { own: Side::ALL.map(|_| Adam::new(length)), shared: Adam::new(length) }
    }

    pub fn owners() -> impl Iterator<Item = &'static str> {
        Side::ALL.map(Side::name).into_iter().chain([SHARED])
    }

    /// The two that apply to a side.
    #[inline(always)]
    pub fn of(&self, side: Side) -> [&[f32]; 2] {
        [&self.shared.values, &self.own[side as usize].values]
    }

    /// All of its state, by names such as `caro.NAME.momentum`.
    pub fn state(&mut self, name: String) -> impl Iterator<Item = (String, &mut [f32])> {
        Self::owners().zip(self.own.iter_mut().chain([&mut self.shared])).flat_map(move |(owner, adam)| {
            let names = Adam::FIELDS.map(|field| format!("{owner}.{name}.{field}"));
            names.into_iter().zip([&mut adam.values[..], &mut adam.momentum, &mut adam.second_moment])
        })
    }
}

/// The part of a `gradient` that does not push a clipped `weight` further against its bounds.
#[inline(always)]
pub fn within_bounds(gradient: f32, weight: f32, [least, most]: [f32; 2]) -> f32 {
    if (weight >= most) & (gradient < 0.0) | (weight <= least) & (gradient > 0.0) { 0.0 } else { gradient }
}
