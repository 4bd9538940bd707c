//! The five sets of weights, and the quantised tensors of one.

use std::borrow::Cow;

use super::spec::{EMBEDDING, Init, PERSPECTIVE, TENSORS, Tensor, TensorSpec};
use crate::game::{Colour, Rule};

/// A player that has weights of its own. Only renju treats its colours differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Freestyle,
    Standard,
    Caro,
    RenjuBlack,
    RenjuWhite,
}

impl Side {
    pub const ALL: [Self; 5] = [Self::Freestyle, Self::Standard, Self::Caro, Self::RenjuBlack, Self::RenjuWhite];

    pub fn of(rule: Rule, colour: Colour) -> Self {
        match (rule, colour) {
            (Rule::Freestyle, _) => Self::Freestyle,
            (Rule::Standard, _) => Self::Standard,
            (Rule::Caro8 | Rule::Caro9, _) => Self::Caro,
            (Rule::Renju, Colour::Black) => Self::RenjuBlack,
            (Rule::Renju, Colour::White) => Self::RenjuWhite,
        }
    }

    /// Black's and white's. The two kinds of caro have the same.
    pub fn both(rule: Rule) -> [Self; 2] {
        Colour::BOTH.map(|colour| Self::of(rule, colour))
    }

    /// As files have it.
    pub fn name(self) -> &'static str {
        ["freestyle", "standard", "caro", "renju_black", "renju_white"][self as usize]
    }

    pub fn enemy(self) -> Self {
        match self {
            Self::RenjuBlack => Self::RenjuWhite,
            Self::RenjuWhite => Self::RenjuBlack,
            other => other,
        }
    }
}

/// The little-endian bytes of each of a side's [`TENSORS`]. They are borrowed from a file where they can be, as a copy
/// would count against a small `max_memory`.
#[derive(Clone, PartialEq, Eq)]
pub struct SideWeights<'a>(pub(super) Vec<Cow<'a, [u8]>>);

impl<'a> SideWeights<'a> {
    /// A tensor that is not `stored` takes its default.
    pub(super) fn new(mut stored: impl FnMut(&TensorSpec) -> Option<Cow<'a, [u8]>>) -> Self {
        let default = |tensor: &TensorSpec| {
            let constant = if let Init::Constant(constant) = tensor.init { constant } else { 0.0 };
            encode(tensor, &vec![(constant * tensor.format.one as f32) as i16; tensor.size()])
        };
        Self(TENSORS.iter().map(|tensor| stored(tensor).unwrap_or_else(|| default(tensor))).collect())
    }

    pub fn from_fn(mut numbers: impl FnMut(&TensorSpec) -> Vec<i16>) -> Self {
        Self::new(|tensor| Some(encode(tensor, &numbers(tensor))))
    }

    pub fn set(&mut self, tensor: &TensorSpec, numbers: &[i16]) {
        self.0[tensor.id] = encode(tensor, numbers);
    }

    pub fn numbers(&self, tensor: &TensorSpec) -> Vec<i16> {
        decode(tensor, &self.0[tensor.id])
    }

    /// One of a tensor's matrices, row by row.
    pub(super) fn matrix<const R: usize, const C: usize>(&self, tensor: Tensor<R, C>, index: usize) -> Vec<[i16; C]> {
        let length = R * C * tensor.spec().format.bytes;
        decode(tensor.spec(), &self.0[tensor.0][index * length..][..length]).as_chunks().0.to_vec()
    }

    pub(super) fn embedding(&self) -> &[[i8; PERSPECTIVE]] {
        bytemuck::cast_slice(&self.0[EMBEDDING.0])
    }
}

fn decode(tensor: &TensorSpec, bytes: &[u8]) -> Vec<i16> {
    match tensor.format.bytes {
        1 => bytes.iter().map(|&byte| byte.cast_signed().into()).collect(),
        _ => bytes.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes)).collect(),
    }
}

fn encode(tensor: &TensorSpec, numbers: &[i16]) -> Cow<'static, [u8]> {
    assert_eq!(numbers.len(), tensor.size(), "{}", tensor.name);
    match tensor.format.bytes {
        1 => numbers.iter().map(|&number| number as u8).collect(),
        _ => Vec::from_iter(numbers.iter().map(|number| number.to_le_bytes())).into_flattened().into(),
    }
}
