//! Files that a program owns, such as checkpoints. A file that the user names is an [`Output`](crate::output::Output).

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind, Write},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

/// A kill, a power cut or a full disk leaves either the old file or the new one. The file keeps its mode, and a
/// symbolic link stays a link to it.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let write = || {
        let mut file = AtomicWriteFile::open(resolve(path)?)?;
        file.write_all(content.as_ref())?;
        file.commit()
    };
    write().with_context(|| path.display().to_string())
}

/// Fails as `replace` would for want of a folder or a permission, but changes nothing.
pub(crate) fn rehearse(path: &Path) -> io::Result<()> {
    AtomicWriteFile::open(resolve(path)?)?.discard()
}

/// The absolute path, free of symbolic links, of a file that need not exist yet.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let missing = match fs::canonicalize(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => error,
        found => return found,
    };
    let path = path::absolute(path)?;
    let is_folder = path.to_string_lossy().ends_with(path::is_separator);
    let (folder, name) = path.parent().zip(path.file_name()).filter(|_| !is_folder).ok_or(missing)?;
    match fs::read_link(&path) {
        Ok(target) => resolve(&folder.join(target)),
        Err(_) => Ok(fs::canonicalize(folder)?.join(name)),
    }
}

/// Locks `file` until it is closed. Returns false if another process has it.
pub fn claim(file: &File) -> bool {
    // Some network file systems have no locks, which is no reason to stop.
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}
