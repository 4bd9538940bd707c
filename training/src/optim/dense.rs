//! The optimiser of every tensor but the embedding.

use guzhi::nnue::{
    Side, Simd,
    spec::{Optimiser, TENSORS, TensorSpec},
};

use super::{
    adam::{Deltas, ParameterGroup, within_bounds},
    soap::Soap,
};
use crate::{
    ops::{Floats, inlined},
    quantise::{FloatWeights, bounds},
};

// The fewer positions a number sees, the harder it is held back.
const OWN: ParameterGroup = ParameterGroup { rate: 0.16, decay: 0.045 };
const SHARED: ParameterGroup = ParameterGroup { rate: 1.0, decay: 0.003 };
/// Here the decay pulls on the whole weight, and not only on its delta.
const SHARED_BY_SOAP: ParameterGroup = ParameterGroup { rate: 2.0, decay: 0.01 };

/// One tensor that Adam trains, or the tensors of one SOAP group.
pub struct DenseGroup {
    members: Vec<(&'static TensorSpec, Deltas)>,
    /// One for each matrix of the members. They step the shared deltas, in place of Adam.
    soaps: Vec<Soap>,
}

impl DenseGroup {
    pub fn all() -> Vec<Self> {
        let mut groups: Vec<Vec<&TensorSpec>> = Vec::new();
        for tensor in TENSORS.iter().filter(|tensor| tensor.optimiser != Optimiser::Factorised) {
            match groups
                .iter_mut()
                .find(|group| tensor.optimiser != Optimiser::Adam && group[0].optimiser == tensor.optimiser)
            {
                Some(group) => group.push(tensor),
                None => groups.push(vec![tensor]),
            }
        }
        groups.into_iter().map(Self::new).collect()
    }

    fn new(tensors: Vec<&'static TensorSpec>) -> Self {
        let ([count, _, columns], rows) = (tensors[0].shape, tensors.iter().map(|tensor| tensor.shape[1]).sum());
        assert!(tensors.iter().all(|tensor| (tensor.shape[0], tensor.shape[2]) == (count, columns)), "{tensors:?}");
        let count = if tensors[0].optimiser == Optimiser::Adam { 0 } else { count };
        Self {
            members: tensors.into_iter().map(|tensor| (tensor, Deltas::new(tensor.size()))).collect(),
            soaps: (0..count).map(|_| Soap::new(rows, columns)).collect(),
        }
    }

    /// Adds a side's deltas to its starting `weights`, and clips them.
    pub fn add_to(&self, weights: &mut FloatWeights, side: Side) {
        for (tensor, deltas) in &self.members {
            let ([shared, own], [least, most]) = (deltas.of(side), bounds(tensor));
            for ((weight, shared), own) in weights[tensor.id].iter_mut().zip(shared).zip(own) {
                *weight = (*weight + shared + own).clamp(least, most);
            }
        }
    }

    pub fn step(&mut self, side: Side, weights: &FloatWeights, gradients: &[Floats], rate: f32) {
        let mut stacked = vec![Vec::new(); self.soaps.len()];
        for (tensor, deltas) in &mut self.members {
            let (pairs, bounds) = (gradients[tensor.id].iter().zip(&weights[tensor.id]), bounds(tensor));
            let gradients = Vec::from_iter(pairs.map(|(&gradient, &weight)| within_bounds(gradient, weight, bounds)));
            Simd::fastest().run(inlined!(|| {
                deltas.own[side as usize].step(0, &gradients, OWN.at(rate));
                if stacked.is_empty() {
                    deltas.shared.step(0, &gradients, SHARED.at(rate));
                }
            }));
            let matrices = gradients.chunks(tensor.size() / tensor.shape[0]);
            stacked.iter_mut().zip(matrices).for_each(|(stack, matrix)| stack.extend_from_slice(matrix));
        }
        let ParameterGroup { rate, decay } = SHARED_BY_SOAP.at(rate);
        for (index, (soap, gradients)) in self.soaps.iter_mut().zip(stacked).enumerate() {
            let mut direction = soap.direction(&gradients).iter();
            for (tensor, deltas) in &mut self.members {
                let length = tensor.size() / tensor.shape[0];
                for (at, slope) in (index * length..(index + 1) * length).zip(&mut direction) {
                    deltas.shared.values[at] -= rate * (slope + decay * weights[tensor.id][at]);
                }
            }
        }
    }

    /// All of its state, by name.
    pub fn state(&mut self) -> impl Iterator<Item = (String, &mut [f32])> {
        let group = if let Optimiser::Soap(group) = self.members[0].0.optimiser { group } else { "" };
        let soaps = self.soaps.iter_mut().enumerate().flat_map(move |(index, soap)| {
            Soap::FIELDS.map(|field| format!("soap.{group}.{index}.{field}")).into_iter().zip(soap.state())
        });
        self.members.iter_mut().flat_map(|(tensor, deltas)| deltas.state(tensor.name.into())).chain(soaps)
    }
}
