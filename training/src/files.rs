//! Reading and replacing whole files.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use guzhi::nnue::Weights;
pub use guzhi_support::disk::replace;

/// The bytes of a weights file, checked, or of the embedded weights.
pub fn weights(path: Option<&Path>) -> Result<Vec<u8>> {
    let Some(path) = path else { return Ok(Weights::embedded().bytes().to_vec()) };
    let bytes = fs::read(path).with_context(|| path.display().to_string())?;
    Weights::new(&bytes).with_context(|| path.display().to_string())?;
    Ok(bytes)
}

/// A short name for a weights file. It must not change with the format, or stored games could not be resumed.
pub fn fingerprint(weights: Weights) -> u32 {
    // A file that ends in its checksum would give the same number as every other.
    let file = weights.bytes();
    crc32fast::hash(&file[..file.len() - size_of::<u32>()])
}
