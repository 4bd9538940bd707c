//! Version 1 had no signals and no checksum. With zeros for what it lacks, it gives the same numbers to the bit.

use std::ops::Range;

use super::words;
use crate::nnue::{
    layout::{self, HEAD_LENGTH, REGION_OUTPUTS, ROW, TRUNK, VIEW},
    window::ROWS,
};

pub const HEADER: &[u8] = b"guzhi-weights 1\n";
const OLD_VIEW: usize = 16;
const OLD_HEAD_LENGTH: usize = 12_443;
pub const SIDE_BYTES: usize = ROWS * OLD_VIEW + 2 * OLD_HEAD_LENGTH;

/// The old head as matrices: where each starts now, its old height and width, and its present width.
const MATRICES: [(usize, usize, usize, usize); 11] = [
    (layout::REGION_WEIGHTS.start, 32, 16, REGION_OUTPUTS),
    (layout::REGION_BIASES.start, 1, 16, REGION_OUTPUTS),
    (layout::TRUNK_WEIGHTS.start, 32, 32, TRUNK),
    (layout::TRUNK_WEIGHTS.start + layout::CHANNELS * TRUNK, 32, 32, TRUNK),
    (layout::TRUNK_BIASES.start, 1, 32, TRUNK),
    (layout::STATE_BIASES.start, 256, 32, TRUNK),
    (layout::VALUE_WEIGHTS.start, 1, 32, TRUNK),
    (layout::VALUE_BIAS.start, 1, 1, 1),
    (layout::POLICY_WEIGHTS.start, 32, 32, ROW),
    (layout::POLICY_BIASES.start, 1, 32, ROW),
    (layout::THREAT_BONUSES.start, 1, 554, 554),
];

fn places() -> impl Iterator<Item = Range<usize>> {
    let rows = |(start, height, width, stride): (usize, usize, usize, usize)| {
        (0..height).map(move |row| start + row * stride..start + row * stride + width)
    };
    MATRICES.into_iter().flat_map(rows)
}

pub fn rows(side: &[u8]) -> Vec<[i8; VIEW]> {
    let mut rows = vec![[0; VIEW]; ROWS];
    for (row, old_row) in rows.iter_mut().zip(side.chunks(OLD_VIEW)) {
        row[..OLD_VIEW].copy_from_slice(bytemuck::cast_slice(old_row));
    }
    rows
}

pub fn head(side: &[u8]) -> Vec<i16> {
    let mut head = vec![0; HEAD_LENGTH];
    places().flatten().zip(words(&side[ROWS * OLD_VIEW..])).for_each(|(place, weight)| head[place] = weight);
    head
}
