//! Reading and replacing whole files.

use std::{
    fs::{self, File},
    io::{ErrorKind, Read},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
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

/// Refuses a path that holds anything but weights, so that a slip of the hand cannot cost games.
pub fn ensure_room_for_weights(path: &Path) -> Result<()> {
    const START: &[u8] = b"guzhi-weights ";
    let check = || {
        let mut start = Vec::new();
        match File::open(path) {
            Ok(file) => drop(file.take(START.len() as u64).read_to_end(&mut start)?),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
        ensure!(START.starts_with(&start), "it is not a weights file, so it will not be replaced");
        Ok(AtomicWriteFile::open(path)?.discard()?)
    };
    check().with_context(|| path.display().to_string())
}
