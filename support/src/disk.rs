//! Files that a program owns, such as checkpoints. A file that the user names is an [`Output`](crate::output::Output).

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{self, Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

use crate::signals;

/// A kill, a power cut or a full disk leaves either the old file or the new one. The file keeps its mode, and a
/// symbolic link stays a link to it.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    signals::survive_size_limit();
    let _deferred = signals::defer();
    let write = || {
        let mut file = AtomicWriteFile::open(resolve(path)?)?;
        file.write_all(content.as_ref())?;
        file.commit()
    };
    write().with_context(|| path.display().to_string())
}

/// Fails as `replace` would for want of a folder or a permission, but changes nothing.
pub(crate) fn rehearse(path: &Path) -> io::Result<()> {
    let _deferred = signals::defer();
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

/// Opens or creates a file to read and write it. Until it is closed others can read it, but get `None` here.
pub fn claim(path: &Path) -> io::Result<Option<File>> {
    signals::survive_size_limit();
    open_as_only_writer(File::options().read(true).write(true).create(true), path)
}

#[cfg(not(windows))]
fn open_as_only_writer(options: &mut fs::OpenOptions, path: &Path) -> io::Result<Option<File>> {
    let file = options.open(path)?;
    // Some network file systems have no locks, which is no reason to stop.
    Ok((!matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock))).then_some(file))
}

/// A lock would keep readers out too, even those of this process. A sharing mode keeps out only writers.
#[cfg(windows)]
fn open_as_only_writer(options: &mut fs::OpenOptions, path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    match options.share_mode(FILE_SHARE_READ).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Enough to tell that a file has been written to.
#[derive(PartialEq)]
pub struct Stamp(u64, Option<SystemTime>);

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(|metadata| Self(metadata.len(), metadata.modified().ok()))
    }
}
