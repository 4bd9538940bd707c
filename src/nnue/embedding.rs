//! The table of pattern embeddings, with both colours' perspectives side by side in each row.

use std::ops::Range;

use super::{
    features::patterns::{self, PATTERNS},
    side::SideWeights,
    simd::{Channels, Gates, Lanes},
    spec::{CHANNELS, FEATURES, LINE, LOCAL, PERSPECTIVE},
};
use crate::game::Colour;

/// The local channels, line channels and gates of a perspective. A row holds each part twice.
pub const PARTS: [Range<usize>; 3] = [0..LOCAL, LOCAL..LOCAL + LINE / 2, LOCAL + LINE / 2..PERSPECTIVE];

/// The row that two perspectives of a pattern make.
#[inline(always)]
pub fn join<T: Copy>(perspectives: [&[T; PERSPECTIVE]; 2]) -> [T; FEATURES] {
    let mut row = [perspectives[0][0]; FEATURES];
    for part in PARTS {
        row[2 * part.start..][..part.len()].copy_from_slice(&perspectives[0][part.clone()]);
        row[part.start + part.end..][..part.len()].copy_from_slice(&perspectives[1][part]);
    }
    row
}

#[inline(always)]
pub fn split<T: Copy>(row: &[T; FEATURES]) -> [[T; PERSPECTIVE]; 2] {
    let mut perspectives = [[row[0]; PERSPECTIVE]; 2];
    for part in PARTS {
        perspectives[0][part.clone()].copy_from_slice(&row[2 * part.start..][..part.len()]);
        perspectives[1][part.clone()].copy_from_slice(&row[part.start + part.end..][..part.len()]);
    }
    perspectives
}

/// Tensors put the mover's perspective first, and the accumulator black's. This turns an index into a row or a cell
/// from either order to the other, so white's weights can be reordered once and its cells never.
pub fn channel(index: usize, mover: Colour) -> usize {
    index ^ (mover as usize * if index < 2 * LOCAL { LOCAL } else { LINE / 2 })
}

/// One pattern's numbers, black's before white's, on a cache line of their own.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row([i8; FEATURES]);

impl Row {
    #[inline(always)]
    pub fn channels(&self) -> Channels {
        let mut channels = Lanes::ZERO;
        for channel in 0..CHANNELS {
            channels.0[channel] = self.0[channel].into();
        }
        channels
    }

    #[inline(always)]
    pub fn gates(&self) -> &Gates {
        self.0.last_chunk().expect("the gates come last")
    }
}

/// The last row is the zeros of a wall.
pub(super) type Embedding = [Row; PATTERNS + 1];

pub(super) fn table(black: &SideWeights, white: &SideWeights) -> Box<Embedding> {
    let mut rows = vec![Row([0; FEATURES]); PATTERNS + 1];
    for ((row, swapped), black) in rows.iter_mut().zip(patterns::with_colours_swapped()).zip(black.embedding()) {
        row.0 = join([black, &white.embedding()[swapped]]);
    }
    rows.try_into().ok().expect("the length was given above")
}
