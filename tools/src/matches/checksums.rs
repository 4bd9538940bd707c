//! The contents of a brain's files, so that the games of two builds are never pooled.

use std::{
    collections::BTreeMap,
    fs::File,
    io,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use guzhi_support::disk::Stamp;
use sha2::{Digest, Sha256};

use super::entrant::Entrant;

/// By the files' names. One that we may not read, as a program can be, has none.
pub fn of(brain: &Entrant) -> Result<BTreeMap<String, String>> {
    Ok(brain.files()?.into_iter().filter_map(|(name, path)| Some((name, checksum(&path)?))).collect())
}

/// A CRC would not do: it is the same for all weights files, which end in their own.
fn checksum(path: &Path) -> Option<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path).ok()?, &mut hasher).ok()?;
    Some(format!("{:x}", hasher.finalize()))
}

/// Notices a brain that is rebuilt or edited while its match runs.
pub struct Watch(Vec<WatchedFile>);

struct WatchedFile {
    brain: String,
    name: String,
    path: PathBuf,
    checksum: String,
    /// When it last had that checksum. While this holds, it need not be read again.
    stamp: Option<Stamp>,
}

impl Watch {
    pub fn new(brains: &[Entrant]) -> Result<Self> {
        let mut files = Vec::new();
        for brain in brains {
            for (name, path) in brain.files()? {
                let Some(checksum) = brain.checksums.get(&name).cloned() else { continue };
                files.push(WatchedFile { brain: brain.name.clone(), name, path, checksum, stamp: None });
            }
        }
        Ok(Self(files))
    }

    pub fn check(&mut self) -> Result<()> {
        for WatchedFile { brain, name, path, checksum: expected, stamp } in &mut self.0 {
            let now = Stamp::of(path);
            ensure!(
                stamp.is_some() && *stamp == now || checksum(path).as_ref() == Some(expected),
                "{brain}'s file {name} changed during the match; if it may, give the brain unchecked={name}"
            );
            *stamp = now;
        }
        Ok(())
    }
}
