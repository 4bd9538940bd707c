//! An append-only text file that survives a kill: a header line, then one line for each result.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use crate::{disk, terminal};

const FOREIGN: &str = "it was started with other settings, or by another program; name a new file";

pub struct Journal {
    file: File,
    path: PathBuf,
    /// The bytes of its whole lines.
    length: u64,
}

impl Journal {
    /// Opens or starts the file, and returns the results that it holds already.
    pub fn resume(path: &Path, header: &str) -> Result<(Self, Vec<String>)> {
        Self::resume_if(path, header, |stored| if stored == header { Ok(()) } else { bail!(FOREIGN) })
    }

    /// As `resume`, but `check` judges the header of a file that has one.
    pub fn resume_if(path: &Path, header: &str, check: impl FnOnce(&str) -> Result<()>) -> Result<(Self, Vec<String>)> {
        let (mut journal, mut lines) = Self::open(path, header, check).with_context(|| path.display().to_string())?;
        if lines.is_empty() {
            journal.append(header)?;
        } else {
            lines.remove(0);
        }
        Ok((journal, lines))
    }

    /// Returns all its whole lines, and leaves it ready for the next.
    fn open(path: &Path, header: &str, check: impl FnOnce(&str) -> Result<()>) -> Result<(Self, Vec<String>)> {
        ensure!(path.is_file() || !path.exists(), "it is not a regular file, so it could not be resumed");
        let mut file = disk::claim(path)?.context("another process is writing to it")?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let lines = whole_lines(&bytes)?;
        match lines.first() {
            Some(stored) => check(stored)?,
            None => ensure!(header.as_bytes().starts_with(&bytes), FOREIGN),
        }
        let whole = whole_length(&bytes);
        if whole < bytes.len() {
            file.set_len(whole as u64)?;
        }
        let mut journal = Self { file, path: path.into(), length: whole as u64 };
        if bytes[..whole].last().is_some_and(|&byte| byte != b'\n') {
            journal.append("")?;
        }
        Ok((journal, lines))
    }

    /// Adds a line, or several with `\n` between. If the disk is full, none of it stays.
    pub fn append(&mut self, lines: &str) -> Result<()> {
        let text = format!("{lines}\n");
        // Windows cannot shorten a file that is open for appending, so we keep the place ourselves.
        let written = self.file.seek(SeekFrom::Start(self.length)).and_then(|_| self.file.write_all(text.as_bytes()));
        if written.is_ok() {
            self.length += text.len() as u64;
        } else {
            self.file.set_len(self.length).ok();
        }
        written.with_context(|| self.path.display().to_string())
    }

    /// The header and the results of a file, which may still be growing.
    pub fn read(path: &Path) -> Result<(String, Vec<String>)> {
        let read = || -> Result<_> {
            let bytes = fs::read(path)?;
            let mut lines = whole_lines(&bytes)?;
            ensure!(!lines.is_empty(), "it has no header line that ends in LF or CRLF");
            if !bytes[whole_length(&bytes)..].trim_ascii().is_empty() {
                note_unfinished_line(path);
            }
            Ok((lines.remove(0), lines))
        };
        read().with_context(|| path.display().to_string())
    }
}

pub fn note_unfinished_line(path: &Path) {
    terminal::note(&format!("{}: the last line has no line end, so it is left out as unfinished", path.display()));
}

/// A last line with no end was cut short by a kill, unless it is a whole JSON object, whose end an editor dropped.
fn whole_length(bytes: &[u8]) -> usize {
    let ended = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let is_object = serde_json::from_slice(&bytes[ended..]).is_ok_and(|value: serde_json::Value| value.is_object());
    if ended > 0 && is_object { bytes.len() } else { ended }
}

fn whole_lines(bytes: &[u8]) -> Result<Vec<String>> {
    let text = str::from_utf8(&bytes[..whole_length(bytes)]).context("it is not UTF-8 text")?;
    Ok(text
        .trim_start_matches('\u{feff}')
        .lines()
        .map(|line| line.trim().to_owned())
        .filter(|line| !line.is_empty())
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_torn_line_is_dropped_and_the_rest_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results");
        fs::write(&path, "head\none\ntw").unwrap();
        let (mut journal, lines) = Journal::resume(&path, "head").unwrap();
        assert_eq!(lines, ["one"]);
        assert!(format!("{:#}", Journal::resume(&path, "head").err().unwrap()).contains("another process"));
        journal.append("two").unwrap();
        drop(journal);
        assert_eq!(fs::read_to_string(&path).unwrap(), "head\none\ntwo\n");
    }

    #[test]
    fn a_journal_can_be_read_while_it_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results");
        let mut journal = Journal::resume(&path, "head").unwrap().0;
        journal.append("one\ntwo").unwrap();
        assert_eq!(Journal::read(&path).unwrap(), ("head".into(), vec!["one".into(), "two".into()]));
    }

    #[test]
    fn a_foreign_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("notes");
        for text in ["other\none\ntw", "no line end"] {
            fs::write(&path, text).unwrap();
            assert!(Journal::resume(&path, "head").is_err());
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }
}
