//! Reading and replacing whole files.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use guzhi::eval::Weights;

/// The bytes of a weights file, checked, or of the embedded weights.
pub fn weights(path: Option<&Path>) -> Result<Vec<u8>> {
    let Some(path) = path else { return Ok(Weights::file(|side| Weights::embedded().side(side))) };
    let bytes = fs::read(path).with_context(|| path.display().to_string())?;
    Weights::new(&bytes).with_context(|| path.display().to_string())?;
    Ok(bytes)
}

/// A kill leaves either the old file or the new one.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut temporary = path.as_os_str().to_owned();
    temporary.push(".tmp");
    fs::write(&temporary, bytes).and_then(|()| fs::rename(&temporary, path)).with_context(|| path.display().to_string())
}
