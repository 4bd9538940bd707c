//! The container of weights and checkpoints: a line that names the format and its version, then named tensors in the
//! safetensors format, then the little-endian CRC-32 of all before it.

use anyhow::{Context, Result, ensure};
pub use safetensors::{Dtype, SafeTensors, tensor::TensorView};

pub fn write<'a>(header: &[u8], tensors: impl IntoIterator<Item = (String, TensorView<'a>)>) -> Vec<u8> {
    let mut file = header.to_vec();
    file.extend(safetensors::serialize(tensors, None).expect("a view has a valid shape"));
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

pub fn view<'a>(dtype: Dtype, shape: &[usize], bytes: &'a [u8]) -> TensorView<'a> {
    TensorView::new(dtype, shape.to_vec(), bytes).expect("the bytes fill the shape")
}

pub fn is_intact(file: &[u8]) -> bool {
    file.split_last_chunk().is_some_and(|(content, checksum)| crc32fast::hash(content).to_le_bytes() == *checksum)
}

/// What lies between the first line and the checksum, which is not checked here.
pub fn body<'a>(header: &[u8], file: &'a [u8]) -> Option<&'a [u8]> {
    Some(file.strip_prefix(header)?.split_last_chunk::<4>()?.0)
}

pub fn read(body: &[u8]) -> Result<SafeTensors<'_>> {
    SafeTensors::deserialize(body).ok().context("its list of tensors is malformed")
}

/// The bytes of a tensor, if the file has one of that name.
pub fn find<'a>(tensors: &SafeTensors<'a>, name: &str, dtype: Dtype, shape: &[usize]) -> Result<Option<&'a [u8]>> {
    let Ok(tensor) = tensors.tensor(name) else { return Ok(None) };
    let (stored, wanted) = ((tensor.dtype(), tensor.shape()), (dtype, shape));
    ensure!(stored == wanted, "its tensor {name} is {stored:?}, where this build has {wanted:?}");
    Ok(Some(tensor.data()))
}
