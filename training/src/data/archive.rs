//! The games of many self-play files. Only their places are kept in memory, so any number can be learned from.

use std::{
    collections::HashMap,
    fs::File,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use guzhi::game::Rule;
use guzhi_support::journal;

use super::record::{FORMAT, FORMAT_WITH_SOFT_TARGETS, Game};

/// One game in this many is held out from fitting.
pub const HELD_OUT: u64 = 40;

/// Where a game is.
#[derive(Clone, Copy)]
pub struct Place {
    file: u32,
    length: u32,
    offset: u64,
    /// The moves after the opening.
    pub steps: u16,
    pub rule: Rule,
    pub is_held_out: bool,
}

struct Source {
    path: PathBuf,
    /// The bytes of the whole lines read so far.
    scanned: u64,
    has_header: bool,
    games: u64,
}

#[derive(Default)]
pub struct Archive {
    sources: Vec<Source>,
    numbers: HashMap<PathBuf, usize>,
    places: Vec<Place>,
}

impl Archive {
    /// The games of files that a user has named.
    pub fn of_files(paths: &[PathBuf]) -> Result<Self> {
        let mut archive = Self::default();
        for path in paths {
            let is_unfinished = archive.scan(path)?;
            let has_header = archive.sources[archive.numbers[path]].has_header;
            ensure!(has_header, "{}: it has no header line that ends in LF or CRLF", path.display());
            if is_unfinished {
                journal::note_unfinished_line(path);
            }
        }
        Ok(archive)
    }

    /// Checks and takes in the games that the file has gained. Returns whether it ends in an unfinished line.
    pub fn scan(&mut self, path: &Path) -> Result<bool> {
        let file = *self.numbers.entry(path.into()).or_insert_with(|| {
            self.sources.push(Source { path: path.into(), scanned: 0, has_header: false, games: 0 });
            self.sources.len() - 1
        });
        self.read_on(file).with_context(|| path.display().to_string())
    }

    fn read_on(&mut self, file: usize) -> Result<bool> {
        let source = &mut self.sources[file];
        let (mut reader, mut bytes) = (BufReader::new(File::open(&source.path)?), Vec::new());
        reader.seek(SeekFrom::Start(source.scanned))?;
        while reader.read_until(b'\n', &mut bytes)? > 0 && bytes.ends_with(b"\n") {
            let line = str::from_utf8(&bytes).context("it is not UTF-8 text")?.trim_start_matches('\u{feff}').trim();
            if !line.is_empty() && source.has_header {
                let game: Game = line.parse().with_context(|| format!("game {}", source.games + 1))?;
                let (length, is_held_out) = (bytes.len().try_into()?, game.number.is_multiple_of(HELD_OUT));
                let (steps, rule) = (game.steps.len().try_into()?, game.opening.rule());
                self.places.push(Place { file: file as u32, length, offset: source.scanned, steps, rule, is_held_out });
                source.games += 1;
            } else if !line.is_empty() {
                let known = [FORMAT, FORMAT_WITH_SOFT_TARGETS]
                    .iter()
                    .any(|format| line.split_whitespace().take(2).eq(format.split(' ')));
                ensure!(known, "the first line does not start with `{FORMAT}` or `{FORMAT_WITH_SOFT_TARGETS}`");
                source.has_header = true;
            }
            source.scanned += bytes.len() as u64;
            bytes.clear();
        }
        Ok(!bytes.trim_ascii().is_empty())
    }

    /// In the order in which they were taken in.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    pub fn game(&self, place: Place) -> Result<Game> {
        let path = &self.sources[place.file as usize].path;
        let read = || {
            // A window may span more files than a process may hold open.
            let (mut file, mut bytes) = (File::open(path)?, vec![0; place.length as usize]);
            file.seek(SeekFrom::Start(place.offset))?;
            file.read_exact(&mut bytes)?;
            str::from_utf8(&bytes)?.trim_start_matches('\u{feff}').parse()
        };
        read().with_context(|| format!("{}: it has changed since it was read", path.display()))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const GAMES: [&str; 2] = ["40 renju 15x15 white h8h9 i9:35 g7:-20>j7", "41 caro9 15x15 draw a1 b2:0"];

    #[test]
    fn a_growing_file_is_read_once_and_its_unfinished_line_waits() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut archive) = (folder.path().join("1.games"), Archive::default());
        let text = format!("\u{feff}{FORMAT} seed=1\r\n\r\n{}\r\n {} \r\n", GAMES[0], GAMES[1]);
        for (end, games, is_unfinished) in [(5, 0, true), (text.len() - 9, 1, true), (text.len(), 2, false)] {
            fs::write(&path, &text[..end]).unwrap();
            assert_eq!((archive.scan(&path).unwrap(), archive.places().len()), (is_unfinished, games));
        }
        let read = |&place: &Place| (archive.game(place).unwrap().to_string(), place.is_held_out);
        assert_eq!(
            Vec::from_iter(archive.places().iter().map(read)),
            [(GAMES[0].into(), true), (GAMES[1].into(), false)]
        );
    }

    #[test]
    fn a_fault_is_named_with_its_file_and_game() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("bad.games");
        for (text, cause) in
            [("notes\n".into(), "first line"), (format!("{FORMAT}\n{}\n7 renju\n", GAMES[0]), "game 2")]
        {
            fs::write(&path, text).unwrap();
            let error = format!("{:#}", Archive::default().scan(&path).unwrap_err());
            assert!(error.contains("bad.games") && error.contains(cause), "{error}");
        }
    }
}
