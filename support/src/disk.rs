//! Writing files so that neither a kill nor a second process can spoil them.

use std::{
    fs::{File, TryLockError},
    io::Write,
    path::Path,
};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

/// A kill or a power cut leaves either the old file or the new one.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let write = || {
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(content.as_ref())?;
        file.commit()
    };
    write().with_context(|| path.display().to_string())
}

/// Locks `file` until it is closed. Returns false if another process has it.
pub fn claim(file: &File) -> bool {
    // Some network file systems have no locks, which is no reason to stop.
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}
