//! Reads weights of versions 1 and 6, whose tensors have no names.
//!
//! After the first line, each [`Side`] in turn has its embedding as signed bytes, and then its other tensors as
//! little-endian 16-bit numbers. Version 6 ends with a checksum, as a [`super::tensor_file`] does.

use std::{borrow::Cow, collections::HashMap};

use anyhow::{Result, ensure};

use super::{
    features::patterns::{self, PATTERNS},
    side::{Side, SideWeights},
    spec::{CHANNELS, REGION_BIAS, TensorSpec},
};

pub(super) const HEADER_1: &[u8] = b"guzhi-weights 1\n";
pub(super) const HEADER_6: &[u8] = b"guzhi-weights 6\n";

/// The matrices of version 6 in their order. A tensor is named once for each matrix that it has.
const ORDER_6: &str = "
    embedding region.weight region.bias line.bias trunk.weight trunk.bias trunk.state_bias value.skip_weight value.bias
    query.weight query.bias policy.threat_bias policy.offset_bias fall.weight rise.weight fall.bias rise.bias
    value.hidden_weight value.hidden_bias value.weight
    node.weight node.bias node.state_bias node.weight node.bias node.state_bias
    trunk.threat_weight node_query.weight node_query.bias
    node.weight node.bias node.state_bias node.weight node.bias node.state_bias trunk.stone_weight
    edge.weight edge.weight edge.weight edge.weight update.weight update.weight update.weight update.weight
    rerank.weight rerank.bias rerank.state_bias rerank.query_weight rerank.query_bias
    rerank.edge_weight rerank.edge_weight rerank.pair_weight";

/// The matrices of version 1 in their order, which are smaller than today's: each one's tensor, its first row there,
/// and its rows and columns. With zeros around them, they give the same numbers to the bit.
const ORDER_1: [(&str, usize, usize, usize); 13] = [
    ("embedding", 0, PATTERNS, 16),
    ("region.weight", 0, 32, 16),
    ("region.bias", 0, 1, 16),
    ("trunk.weight", 0, 32, 32),
    ("trunk.weight", CHANNELS, 32, 32),
    ("trunk.bias", 0, 1, 32),
    ("trunk.state_bias", 0, 256, 32),
    ("value.skip_weight", 0, 32, 1),
    ("value.bias", 0, 1, 1),
    ("query.weight", 0, 32, 32),
    ("query.bias", 0, 1, 32),
    ("policy.threat_bias", 0, 512, 1),
    ("policy.offset_bias", 0, 42, 1),
];

fn tensor(name: &str) -> &'static TensorSpec {
    TensorSpec::named(name).expect("every stored tensor still exists")
}

/// The matrices of version 6 in their order: each one's tensor, and its count of numbers.
pub fn matrices_6() -> impl Iterator<Item = (&'static TensorSpec, usize)> {
    ORDER_6.split_whitespace().map(tensor).map(|tensor| (tensor, tensor.size() / tensor.shape[0]))
}

pub(super) fn read_side(file: &[u8], side: Side) -> Result<SideWeights<'_>> {
    let mut tensors = HashMap::<usize, Cow<[u8]>>::new();
    if let Some(body) = file.strip_prefix(HEADER_1) {
        let length = |(name, _, rows, columns): (&str, usize, usize, usize)| rows * columns * tensor(name).format.bytes;
        let mut rest = part_of(side, body, ORDER_1.map(length).iter().sum(), 0)?;
        for (name, first_row, rows, columns) in ORDER_1 {
            let (tensor, bytes) = (tensor(name), tensor(name).format.bytes);
            let padded = tensors.entry(tensor.id).or_insert_with(|| vec![0; tensor.size() * bytes].into()).to_mut();
            for row in padded.chunks_mut(tensor.shape[2] * bytes).skip(first_row).take(rows) {
                row[..columns * bytes].copy_from_slice(take(&mut rest, columns * bytes));
            }
        }
    } else {
        let length = matrices_6().map(|(tensor, count)| count * tensor.format.bytes).sum();
        let mut rest = part_of(side, &file[HEADER_6.len()..], length, size_of::<u32>())?;
        for (tensor, count) in matrices_6() {
            let matrix = take(&mut rest, count * tensor.format.bytes);
            tensors.entry(tensor.id).and_modify(|bytes| bytes.to_mut().extend(matrix)).or_insert(matrix.into());
        }
    }
    Ok(SideWeights::new(|tensor| tensors.remove(&tensor.id)))
}

fn part_of(side: Side, body: &[u8], side_length: usize, checksum_length: usize) -> Result<&[u8]> {
    let (length, expected) = (body.len(), Side::ALL.len() * side_length + checksum_length);
    ensure!(length == expected, "the weights take {length} bytes instead of {expected}");
    Ok(&body[side as usize * side_length..][..side_length])
}

fn take<'a>(rest: &mut &'a [u8], length: usize) -> &'a [u8] {
    rest.split_off(..length).expect("the length was checked")
}

/// Version 1 has no checksum. But in all weights that were ever fitted, empty space adds nothing and some pattern does.
pub(super) fn is_plausible_version_1(file: &[u8]) -> bool {
    let is_plausible = |weights: SideWeights| {
        let adds = |row: &[i8; _]| row.iter().any(|&number| number > 0);
        let rows = weights.embedding();
        weights.numbers(REGION_BIAS.spec()).iter().all(|&bias| bias <= 0)
            && rows.iter().any(adds)
            && patterns::all().zip(rows).all(|(cells, row)| patterns::has_stones(cells) || !adds(row))
    };
    Side::ALL.into_iter().all(|side| read_side(file, side).is_ok_and(is_plausible))
}
