//! What `pbrain-guzhi` is asked to do, by its file name and its flags.

use std::{
    env,
    fmt::Display,
    num::NonZeroU32,
    path::{Path, PathBuf},
    thread,
};

use anyhow::{Context, Result, anyhow, bail};
use guzhi::engine::{Method, Options};
use lexopt::prelude::{Long, Short, Value, ValueExt};

const VERSION: &str = concat!("pbrain-guzhi ", env!("CARGO_PKG_VERSION"));
const HELP: &str = "\
Guzhi, a five-in-a-row engine. It speaks the Gomocup protocol on stdin and stdout.

Usage: pbrain-guzhi [OPTIONS] [bench]

  bench           search fixed positions; print the nodes, their speed and a signature
  --engine NAME   full (the default) or article; or put `article` in the file name
  --level N       1 (weakest) to 10 (the default); or put `level3` in the file name
  --threads N     1 (the default) to 256, or all; or put `threads4` or `threadsall` in the file name
  --ponder        think on the opponent's time; or put `ponder` in the file name
  --hash MB       the most for the transposition table; the default is 256, or what the manager allows
  --book FILE     play from this .db book, and store what is found in it
  --weights FILE  use these weights instead of the embedded ones
  --log FILE      append every line received and sent, and all warnings, to FILE
  --portable      use no AVX2 or NEON; the moves are the same, only slower
  -h, --help      print this help
  -V, --version   print the version

Rules, for `INFO rule N`:
  0  freestyle: five or more       8  caro: six or more, or five not closed at both ends
  1  standard: exactly five        9  caro: exactly five, not closed at both ends
  4  renju                         add 2 for a continuous game

Example: printf 'START 15\\nINFO rule 4\\nBEGIN\\nEND\\n' | pbrain-guzhi";

pub enum Job {
    Serve,
    Bench,
    Print(&'static str),
}

pub struct Arguments {
    pub job: Job,
    pub options: Options,
    pub book: Option<PathBuf>,
    pub weights: Option<PathBuf>,
    pub log: Option<PathBuf>,
}

impl Arguments {
    /// A flag overrides the file name.
    pub fn parse() -> Result<Self> {
        let options = env::current_exe().map_or_else(|_| Options::default(), |path| options_in_name(&path));
        let mut parsed = Self { job: Job::Serve, options, book: None, weights: None, log: None };
        let mut parser = lexopt::Parser::from_env();
        while let Some(argument) = parser.next()? {
            match argument {
                Value(word) if word == "bench" => parsed.job = Job::Bench,
                Long("engine") => parsed.options.method = value(&mut parser, "--engine", str::parse)?,
                Long("level") => parsed.options.level = value(&mut parser, "--level", str::parse)?,
                Long("threads") => parsed.options.threads = value(&mut parser, "--threads", threads)?,
                Long("hash") => parsed.options.max_table = Some(value(&mut parser, "--hash", table_bytes)?),
                Long("ponder") => parsed.options.pondering = true,
                Long("book") => parsed.book = Some(parser.value()?.into()),
                Long("weights") => parsed.weights = Some(parser.value()?.into()),
                Long("log") => parsed.log = Some(parser.value()?.into()),
                Long("portable") => parsed.options.portable = true,
                // Yixin-Board passes this on Windows.
                Long("force-utf8") => {}
                Short('h') | Long("help") => return Ok(Self::printing(HELP)),
                Short('V') | Long("version") => return Ok(Self::printing(VERSION)),
                _ => bail!("{}; try --help", argument.unexpected()),
            }
        }
        Ok(parsed)
    }

    fn printing(text: &'static str) -> Self {
        Self { job: Job::Print(text), options: Options::default(), book: None, weights: None, log: None }
    }
}

/// The value that follows `flag`.
fn value<T, E: Display>(parser: &mut lexopt::Parser, flag: &str, parse: fn(&str) -> Result<T, E>) -> Result<T> {
    let text = parser.value()?.string()?;
    parse(&text).map_err(|cause| anyhow!("{flag} {text:?}: {cause}"))
}

fn threads(text: &str) -> Result<usize> {
    const MOST: usize = Options::MOST_THREADS;
    if text.eq_ignore_ascii_case("all") {
        return Ok(thread::available_parallelism().map_or(1, usize::from).min(MOST));
    }
    let count = text.parse().ok().filter(|count| (1..=MOST).contains(count));
    count.with_context(|| format!("threads are from 1 to {MOST}, or all"))
}

fn table_bytes(megabytes: &str) -> Result<u64> {
    let megabytes = megabytes.parse::<NonZeroU32>().ok().context("the table's size is a whole number of MB, from 1")?;
    Ok(u64::from(megabytes.get()) << 20)
}

/// A manager may pass no arguments, so a copy's name can carry them. It would lose the game by an error message,
/// so a bad value leaves the default.
fn options_in_name(path: &Path) -> Options {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let after = |key| name.split_once(key).map(|(_, rest)| rest);
    let mut options = Options::default();
    if name.contains("article") {
        options.method = Method::Article;
    }
    if let Some(rest) = after("level") {
        options.level = leading_number(rest).parse().unwrap_or(options.level);
    }
    if let Some(rest) = after("threads") {
        let count = if rest.starts_with("all") { "all" } else { leading_number(rest) };
        options.threads = threads(count).unwrap_or(options.threads);
    }
    options.pondering = name.split(|sign: char| !sign.is_ascii_alphabetic()).any(|word| word.starts_with("ponder"));
    options
}

/// The digits that `text` starts with, less the `64` by which managers know a 64-bit program.
fn leading_number(text: &str) -> &str {
    let digits = text.split(|sign: char| !sign.is_ascii_digit()).next().unwrap_or_default();
    digits.strip_suffix("64").filter(|number| !number.is_empty()).unwrap_or(digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_carries_threads_and_pondering() {
        let cores = thread::available_parallelism().unwrap().get().min(256);
        for (name, threads, pondering) in [
            ("threads4-ponder/pbrain-guzhi64.exe", 1, false),
            ("pbrain-guzhi-threads4-ponder64.exe", 4, true),
            ("PBRAIN_Pondering_Threads164.EXE", 1, true),
            ("pbrain-threads1664.exe", 16, false),
            ("pbrain-threads64", 64, false),
            ("pbrain-threadsall64.exe", cores, false),
            ("pbrain-threads0-noponder", 1, false),
        ] {
            let options = options_in_name(Path::new(name));
            assert_eq!((options.threads, options.pondering), (threads, pondering), "{name}");
        }
    }
}
