//! Records on disk and on stdin.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, bail, ensure};
use guzhi_study::{Branch, Collection, Hints, write_psq, write_sgf};

/// A wrong path should not fill the memory.
pub const MOST_BYTES: u64 = 128 << 20;

/// The records of a file. Its extension is added to `hints`.
pub fn open(path: &Path, hints: Hints) -> Result<Collection> {
    let open = || -> Result<Collection> {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        check_length(file.metadata()?.len())?;
        read_rest(file, &mut bytes)?;
        Ok(Collection::open(&bytes, &Hints { extension: extension(path), ..hints })?)
    };
    open().with_context(|| path.display().to_string())
}

/// Appends all that is left of `input`, which as a pipe or a device states no length.
pub fn read_rest(input: impl Read, bytes: &mut Vec<u8>) -> Result<()> {
    input.take(MOST_BYTES + 1).read_to_end(bytes)?;
    check_length(bytes.len() as u64)
}

pub fn check_length(bytes: u64) -> Result<()> {
    ensure!(bytes <= MOST_BYTES, "it is over the limit of {} MB", MOST_BYTES >> 20);
    Ok(())
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The formats that are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Sgf,
    Psq,
}

impl Target {
    pub fn of(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "sgf" => Ok(Self::Sgf),
            "psq" => Ok(Self::Psq),
            _ => bail!("{}: a game is saved as .sgf or .psq", path.display()),
        }
    }

    /// SGF takes the whole record, and .psq only this line of it.
    pub fn text(self, branch: &Branch) -> Result<String> {
        Ok(if self == Self::Sgf { write_sgf(branch.record()) } else { write_psq(branch)? })
    }
}
