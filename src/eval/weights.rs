//! The weights file.
//!
//! After the line `guzhi-weights 1`, each [`Side`] in turn has its rows as signed bytes and then
//! its head as little-endian 16-bit numbers.

use anyhow::{Context, Result, ensure};

use super::{
    layout::{HEAD_LENGTH, VIEW},
    window::ROWS,
};
use crate::game::{Colour, Rule};

const HEADER: &[u8] = b"guzhi-weights 1\n";
const SIDE_BYTES: usize = ROWS * VIEW + 2 * HEAD_LENGTH;
static EMBEDDED: &[u8] = include_bytes!("weights.bin");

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

    pub fn enemy(self) -> Self {
        match self {
            Self::RenjuBlack => Self::RenjuWhite,
            Self::RenjuWhite => Self::RenjuBlack,
            other => other,
        }
    }
}

/// One side's view of each window, with its own stones as black's, and the head used on its turn.
pub struct SideWeights {
    pub rows: Vec<[i8; VIEW]>,
    pub head: Vec<i16>,
}

/// The bytes of a weights file, known to be whole.
#[derive(Clone, Copy)]
pub struct Weights<'a>(&'a [u8]);

impl<'a> Weights<'a> {
    pub fn embedded() -> Self {
        Self::new(EMBEDDED).expect("the embedded weights are whole")
    }

    pub fn new(file: &'a [u8]) -> Result<Self> {
        let body = file.strip_prefix(HEADER).context("not a Guzhi weights file of version 1")?;
        let expected = Side::ALL.len() * SIDE_BYTES;
        ensure!(body.len() == expected, "the weights take {} bytes instead of {expected}", body.len());
        Ok(Self(body))
    }

    pub fn side(self, side: Side) -> SideWeights {
        let (rows, head) = self.0[side as usize * SIDE_BYTES..][..SIDE_BYTES].split_at(ROWS * VIEW);
        SideWeights {
            rows: bytemuck::cast_slice(rows).to_vec(),
            head: head.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes)).collect(),
        }
    }

    /// The bytes of a file with these weights.
    pub fn file(mut weights: impl FnMut(Side) -> SideWeights) -> Vec<u8> {
        let mut file = HEADER.to_vec();
        for side in Side::ALL.map(&mut weights) {
            file.extend_from_slice(bytemuck::cast_slice(&side.rows));
            file.extend(side.head.iter().flat_map(|weight| weight.to_le_bytes()));
        }
        file
    }
}
