//! The files of a learning loop.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use guzhi_support::{disk, shard::Shard};

pub struct Folder(PathBuf);

impl Folder {
    pub fn create(path: &Path) -> Result<Self> {
        fs::create_dir_all(path).with_context(|| path.display().to_string())?;
        Ok(Self(path.into()))
    }

    /// Keeps a second trainer out for as long as the result lives.
    pub fn lock(&self) -> Result<File> {
        let path = self.0.join("lock");
        let file = disk::claim(&path).with_context(|| path.display().to_string())?;
        file.with_context(|| {
            format!("{}: another process trains in this folder; give this one a later --shard", self.0.display())
        })
    }

    /// The weights that play the games.
    pub fn best(&self) -> PathBuf {
        self.0.join("best.bin")
    }

    pub fn checkpoint(&self) -> PathBuf {
        self.0.join("checkpoint")
    }

    /// Written last, so a generation that has one is complete.
    pub fn verdict(&self, generation: u64) -> PathBuf {
        self.0.join(format!("{generation}.verdict"))
    }

    /// The files of games, oldest first, each with the number that its name starts with, or 0.
    pub fn games(&self) -> Result<Vec<(u64, PathBuf)>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.0).with_context(|| self.0.display().to_string())? {
            let entry = entry?;
            if let Some(name) = entry.file_name().to_string_lossy().strip_suffix(".games") {
                let number = name.split_once('-').and_then(|(number, _)| number.parse::<u32>().ok());
                files.push((number.unwrap_or(0).into(), entry.path()));
            }
        }
        files.sort();
        Ok(files)
    }

    /// The number and path of a file of games that is newer than all others.
    pub fn next_games(&self, shard: Shard) -> Result<(u64, PathBuf)> {
        let number = self.games()?.last().map_or(1, |(last, _)| last + 1);
        Ok((number, self.0.join(format!("{number}-{}.games", shard.number()))))
    }
}
