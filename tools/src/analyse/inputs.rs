//! The inputs of a batch: one source under `--all`, or several files and folders.

use std::{
    fs, iter,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use guzhi_study::looks_like_position;

use super::pipe::{self, Entries, Entry};
use crate::{
    files,
    source::{Reading, STDIN, Source},
};

/// The files that are taken from a folder, which may also hold a match's logs and results.
const RECORD_EXTENSIONS: [&str; 8] = ["sgf", "psq", "rec", "sav", "pos", "lib", "rif", "bdt"];

/// Each entry, with the name of its file if there may be several.
pub type Batch<'a> = Box<dyn Iterator<Item = (Option<String>, Entry)> + 'a>;

/// Whether the arguments stand for a set of files. Moves stay moves, even if a folder has their name.
pub fn are_files(arguments: &[&str]) -> bool {
    let is_moves = |argument: &str| looks_like_position(argument) && !argument.contains(['/', '\\']);
    !matches!(arguments, [argument] if is_moves(argument) || !Path::new(argument).is_dir())
}

pub fn open<'a>(arguments: &[&str], reading: &'a Reading) -> Result<Batch<'a>> {
    if !are_files(arguments) {
        let entries = if arguments[0] == STDIN { pipe::entries(reading) } else { entries(reading.open(arguments[0])?) };
        return Ok(Box::new(entries.map(|entry| (None, entry))));
    }
    let mut paths = Vec::new();
    for path in arguments.iter().map(Path::new) {
        let name = path.display();
        ensure!(path.exists(), "{name} is no file or folder; moves go in one argument, such as \"h8 i9\"");
        paths.extend(if path.is_dir() {
            records_in(path).with_context(|| name.to_string())?
        } else {
            vec![path.into()]
        });
    }
    Ok(Box::new(paths.into_iter().flat_map(|path| {
        let entries = match files::open(&path, reading.hints()) {
            Ok(collection) => entries(Source::File(collection)),
            Err(error) => Box::new(iter::once(Err(error).into())),
        };
        entries.map(move |entry| (Some(path.display().to_string()), entry))
    })))
}

fn entries(source: Source) -> Entries<'static> {
    Box::new(source.into_records().map(Entry::from))
}

/// In the order of their names. A match saves each game twice, and its SGF holds more than its .psq.
fn records_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        let extension = files::extension(path);
        let is_twin = extension == "psq" && path.with_extension("sgf").is_file();
        path.is_file() && RECORD_EXTENSIONS.contains(&extension.as_str()) && !is_twin
    });
    ensure!(!paths.is_empty(), "the folder has no file that ends in .{}", RECORD_EXTENSIONS.join(", ."));
    paths.sort();
    Ok(paths)
}
