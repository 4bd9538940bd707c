//! The folders of `--save` and `--log`, with files named by the game's number. None is ever overwritten.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use guzhi_study::{Branch, Hints};
use guzhi_support::output::Output;

use super::{played::Played, terms::Terms};
use crate::files::{self, Target};

/// The ends of the names of a game's records.
pub const RECORDS: [&str; 2] = [".psq", ".sgf"];

pub struct Folder(PathBuf);

impl Folder {
    /// Refuses a folder with a file that a game still to be played would need. `suffixes` end such files' names.
    pub fn open(path: &Path, suffixes: &[&str], is_to_come: impl Fn(usize) -> bool) -> Result<Self> {
        let folder = Self(path.into());
        let entries = fs::create_dir_all(path).and_then(|()| fs::read_dir(path));
        for entry in entries.with_context(|| path.display().to_string())? {
            let name = entry?.file_name();
            let name = name.to_string_lossy();
            let number = |suffix| name.strip_prefix("game-")?.strip_suffix(suffix)?.parse().ok();
            ensure!(!suffixes.iter().filter_map(number).any(&is_to_come), taken(&path.join(&*name)));
        }
        // A folder that takes no files should fail now, and not after the first game.
        Output::create(&folder.path(usize::MAX, ""))
            .map_err(|error| anyhow!("{}: {}", path.display(), error.root_cause()))?;
        Ok(folder)
    }

    fn path(&self, number: usize, suffix: &str) -> PathBuf {
        self.0.join(format!("game-{number:04}{suffix}"))
    }

    /// The file appears whole or not at all.
    pub fn write(&self, number: usize, suffix: &str, text: &str) -> Result<()> {
        Output::create(&self.path(number, suffix))?.write(text)
    }

    /// Writes those records of these games that are missing, once it is sure that the others are of the same games.
    pub fn save<'a>(&self, games: impl Iterator<Item = &'a Played>, terms: &Terms) -> Result<()> {
        let mut missing = Vec::new();
        for played in games {
            let record = played.record(terms)?;
            let branch = Branch::main(&record);
            for suffix in RECORDS {
                let path = self.path(played.number, suffix);
                if path.exists() {
                    let found = files::open(&path, Hints::default()).and_then(|games| Ok(games.record(0)?));
                    let found = found.with_context(|| taken(&path))?;
                    ensure!(Branch::main(&found).cells() == branch.cells(), taken(&path));
                } else {
                    missing.push((played.number, suffix, Target::of(&path)?.text(&branch)?));
                }
            }
        }
        missing.iter().try_for_each(|(number, suffix, text)| self.write(*number, suffix, text))
    }
}

fn taken(path: &Path) -> String {
    format!("{} is from another match, and would be overwritten; name another folder", path.display())
}
