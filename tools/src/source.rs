//! Where a command's records come from: its argument itself, a file, or stdin.

use std::{io, path::Path};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use guzhi::game::{Rule, Size};
use guzhi_study::{Collection, Encoding, Format, Hints, NodeId, Record, looks_like_position, read_position};
use guzhi_view::says;

use crate::files;

pub const STDIN: &str = "-";

/// The options that say how to read a record, and which to take.
#[derive(Args)]
pub struct Reading {
    /// freestyle, standard, renju, caro8 or caro9 [default: what a file suggests, else freestyle]
    #[arg(long)]
    pub rule: Option<Rule>,
    /// 15 or 20x15, say [default: what a file states, else 15]
    #[arg(long)]
    size: Option<Size>,
    /// gbk, big5, shift_jis or windows-1251, say [default: what a file names, else utf-8]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// Take the Nth game of a file that holds several
    #[arg(long, value_name = "N")]
    pub pick: Option<usize>,
    /// Take the Nth variation of a game or a library [default: 1, the main line]
    #[arg(long, value_name = "N")]
    pub variation: Option<usize>,
}

pub fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("try utf-8, gbk, big5, shift_jis, windows-1251 or utf-16le")
}

/// A record, with the format of its file if it came from one.
pub struct Found {
    pub record: Record,
    pub format: Option<Format>,
}

pub enum Source {
    Typed(Box<Record>),
    File(Collection),
}

pub type Records = Box<dyn Iterator<Item = Result<Found>>>;

impl Source {
    pub fn count(&self) -> usize {
        match self {
            Self::Typed(_) => 1,
            Self::File(collection) => collection.count(),
        }
    }

    pub fn get(&self, index: usize) -> Result<Found> {
        Ok(match self {
            Self::Typed(record) => Found { record: Record::clone(record), format: None },
            Self::File(collection) => Found { record: collection.record(index)?, format: Some(collection.format()) },
        })
    }

    pub fn into_records(self) -> Records {
        Box::new((0..self.count()).map(move |index| self.get(index)))
    }
}

impl Reading {
    pub fn hints(&self) -> Hints {
        Hints { size: self.size, encoding: self.encoding, ..Hints::default() }
    }

    pub fn open(&self, argument: &str) -> Result<Source> {
        if argument == STDIN {
            return self.open_rest_of_stdin(Vec::new());
        }
        if let Some(collection) = self.typed_record(argument) {
            return Ok(Source::File(collection));
        }
        Ok(if names_file(argument) {
            Source::File(files::open(argument.as_ref(), self.hints())?)
        } else {
            Source::Typed(read_position(argument, self.size)?.into())
        })
    }

    /// The argument itself, if it is the text of a record such as SGF.
    fn typed_record(&self, argument: &str) -> Option<Collection> {
        // The shell has decoded it already, whatever its `CA` says.
        let hints = Hints { encoding: Encoding::for_label(b"utf-8"), ..self.hints() };
        let collection = Collection::open(argument.as_bytes(), &hints).ok()?;
        (collection.format() != Format::List && !Path::new(argument).exists()).then_some(collection)
    }

    /// The only record of `source`, or the one that `--pick` names.
    pub fn one(&self, source: &Source, argument: &str) -> Result<Found> {
        let count = source.count();
        let is_list = matches!(source, Source::File(collection) if collection.format() == Format::List);
        let layout = if is_list { ", as each line is read as one" } else { "" };
        match self.pick {
            None if count > 1 => bail!("{argument}: it holds {count} games{layout}; choose one with --pick"),
            Some(number) if !(1..=count).contains(&number) => bail!("{argument}: --pick is from 1 to {count}"),
            number => source.get(number.unwrap_or(1) - 1).context(argument.to_owned()),
        }
    }

    pub fn open_rest_of_stdin(&self, mut bytes: Vec<u8>) -> Result<Source> {
        files::read_rest(io::stdin(), &mut bytes).context("stdin")?;
        Ok(Source::File(Collection::open(&bytes, &self.hints()).context("stdin")?))
    }

    /// The end of the chosen variation. If there are others and none was chosen, `record` gets a note.
    pub fn leaf(&self, record: &mut Record) -> Result<NodeId> {
        let (count, number) = (record.leaves().count(), self.variation.unwrap_or(1));
        ensure!((1..=count).contains(&number), "--variation is from 1 to {count}");
        if self.variation.is_none() && count > 1 {
            record.add_notes([says::first_variation(count)]);
        }
        Ok(record.leaves().nth(number - 1).unwrap_or(NodeId::ROOT))
    }
}

/// A file that is missing should be reported as that, and mistyped moves as that.
fn names_file(argument: &str) -> bool {
    let path = Path::new(argument);
    let is_word = |end: &str| !end.is_empty() && end.chars().all(char::is_alphabetic) && !looks_like_position(end);
    let is_link = argument.contains("://") || argument.contains(['?', '#']);
    let has_extension = path.extension().is_some_and(|end| is_word(&end.to_string_lossy()));
    let is_typed = looks_like_position(argument) && (is_link || !has_extension);
    path.exists() && !path.is_dir() || !is_typed && argument.contains(['.', '/', '\\'])
}
