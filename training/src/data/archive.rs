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
use rayon::prelude::*;

use super::record::{FORMAT, FORMAT_WITH_SOFT_TARGETS, Game};

/// One game in this many is held out from fitting.
pub const HELD_OUT: u64 = 40;

/// Where a game is.
#[derive(Clone, Copy)]
pub struct Place {
    file: u32,
    length: u32,
    offset: u64,
    /// See [`Game::positions`].
    pub positions: u16,
    pub rule: Rule,
    pub is_held_out: bool,
}

/// The first of `games`, until they have so many positions.
pub fn first_positions(games: impl Iterator<Item = Place>, count: usize) -> impl Iterator<Item = Place> {
    let mut taken = 0;
    games.take_while(move |place| {
        taken += usize::from(place.positions);
        taken < count + usize::from(place.positions)
    })
}

struct Source {
    path: PathBuf,
    /// The bytes of the whole lines read so far.
    scanned: u64,
    has_header: bool,
    games: u64,
}

impl Source {
    /// The places of its new games, and whether it ends in an unfinished line.
    fn read_on(&mut self, file: usize) -> Result<(Vec<Place>, bool)> {
        let mut read = || {
            let (mut reader, mut bytes, mut places) = (BufReader::new(File::open(&self.path)?), Vec::new(), Vec::new());
            reader.seek(SeekFrom::Start(self.scanned))?;
            while reader.read_until(b'\n', &mut bytes)? > 0 && bytes.ends_with(b"\n") {
                places.extend(self.take_line(file, &bytes)?);
                self.scanned += bytes.len() as u64;
                bytes.clear();
            }
            anyhow::Ok((places, !bytes.trim_ascii().is_empty()))
        };
        read().with_context(|| self.path.display().to_string())
    }

    fn take_line(&mut self, file: usize, bytes: &[u8]) -> Result<Option<Place>> {
        let line = str::from_utf8(bytes).context("it is not UTF-8 text")?.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            return Ok(None);
        }
        if !self.has_header {
            let is_of = |format: &str| line.split_whitespace().take(2).eq(format.split(' '));
            self.has_header = is_of(FORMAT) || is_of(FORMAT_WITH_SOFT_TARGETS);
            ensure!(self.has_header, "the first line does not start with `{FORMAT}` or `{FORMAT_WITH_SOFT_TARGETS}`");
            return Ok(None);
        }
        self.games += 1;
        let game: Game = line.parse().with_context(|| format!("game {}", self.games))?;
        Ok(Some(Place {
            file: file as u32,
            length: bytes.len().try_into()?,
            offset: self.scanned,
            positions: game.positions().try_into().with_context(|| format!("game {} is too long", self.games))?,
            rule: game.opening.rule(),
            is_held_out: game.number.is_multiple_of(HELD_OUT),
        }))
    }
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
            archive.number(path);
        }
        let are_unfinished = archive.scan_again()?;
        for (Source { path, has_header, .. }, is_unfinished) in archive.sources.iter().zip(are_unfinished) {
            ensure!(has_header, "{}: it has no header line that ends in LF or CRLF", path.display());
            if is_unfinished {
                journal::note_unfinished_line(path);
            }
        }
        Ok(archive)
    }

    /// [`Archive::scan`] for all of its files, on all threads.
    pub fn scan_again(&mut self) -> Result<Vec<bool>> {
        let read: Vec<_> = self.sources.par_iter_mut().enumerate().map(|(file, source)| source.read_on(file)).collect();
        let (places, are_unfinished): (Vec<_>, _) = read.into_iter().collect::<Result<_>>()?;
        self.places.extend(places.into_iter().flatten());
        Ok(are_unfinished)
    }

    /// Checks and takes in the games that the file has gained. Returns whether it ends in an unfinished line.
    pub fn scan(&mut self, path: &Path) -> Result<bool> {
        let file = self.number(path);
        let (places, is_unfinished) = self.sources[file].read_on(file)?;
        self.places.extend(places);
        Ok(is_unfinished)
    }

    fn number(&mut self, path: &Path) -> usize {
        *self.numbers.entry(path.into()).or_insert_with(|| {
            self.sources.push(Source { path: path.into(), scanned: 0, has_header: false, games: 0 });
            self.sources.len() - 1
        })
    }

    /// In the order in which they were taken in.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    pub fn latest(&self, count: usize) -> &[Place] {
        &self.places[self.places.len().saturating_sub(count)..]
    }

    /// With the soft targets of the steps that are `wanted`.
    pub fn game(&self, place: Place, wanted: impl Fn(usize) -> bool) -> Result<Game> {
        let path = &self.sources[place.file as usize].path;
        let read = || {
            // A window may span more files than a process may hold open.
            let (mut file, mut bytes) = (File::open(path)?, vec![0; place.length as usize]);
            file.seek(SeekFrom::Start(place.offset))?;
            file.read_exact(&mut bytes)?;
            Game::read(str::from_utf8(&bytes)?.trim_start_matches('\u{feff}').trim(), wanted)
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
        let read = |&place: &Place| (archive.game(place, |_| true).unwrap().to_string(), place.is_held_out);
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
