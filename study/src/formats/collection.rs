//! Opens a file of any format.

use std::fmt;

use guzhi::game::Size;

use super::{
    columns,
    games::Games,
    list, playok, recognise, renjunet, renlib, sgf,
    text::{self, Decoded},
};
use crate::{
    error::{Error, Result},
    format::{Format, Hints},
    record::Record,
};

/// The records of one file: at least one, and perhaps millions.
///
/// A record is parsed when it is asked for, so one that is broken does not hide the others.
///
/// ```
/// use guzhi_study::{Collection, Format, Hints};
///
/// let openings = Collection::open(b"Our openings\nh8i9g7\nh8h8\n0,0, 1,1\n", &Hints::default())?;
/// assert_eq!(openings.format(), Format::List);
/// assert_eq!(openings.records().map(|record| record.is_ok()).collect::<Vec<_>>(), [true, false, true]);
/// # Ok::<(), guzhi_study::Error>(())
/// ```
pub struct Collection {
    format: Format,
    games: Games,
    size: Option<Size>,
    decoding_note: Option<String>,
}

impl Collection {
    /// Recognises the format of `bytes`, and finds the games in them.
    pub fn open(bytes: &[u8], hints: &Hints) -> Result<Self> {
        let extension = hints.extension.to_ascii_lowercase();
        let library = || Self::new(Format::RenLib, Ok(renlib::library(bytes, hints.encoding)), hints, None);
        if renlib::has_header(bytes) {
            return library();
        }
        let as_text = Self::open_text(bytes, &extension, hints);
        // People also keep typed positions in files with these extensions.
        let is_text = || as_text.as_ref().is_ok_and(|games| games.record(0).is_ok());
        match extension.as_str() {
            "lib" if !is_text() => library(),
            "pos" if !is_text() => Self::new(Format::Pos, renlib::read_pos(bytes).map(Games::one), hints, None),
            _ => as_text,
        }
    }

    fn open_text(bytes: &[u8], extension: &str, hints: &Hints) -> Result<Self> {
        let label = renjunet::declared_encoding(bytes).or_else(|| sgf::declared_encoding(bytes));
        let Decoded { text, note } = text::decode(bytes, label.or(hints.encoding));
        let note = note.map(|note| if label.is_some() { note + ", but the name in the file goes first" } else { note });
        if text.trim().is_empty() {
            return Err(Error::new("it is empty"));
        }
        let format = recognise::text_format(&text, extension);
        let games = match format {
            Format::Sgf => sgf::games(text, hints.size),
            Format::PlayOk => Ok(playok::games(text)),
            Format::RenjuNet => renjunet::games(&text),
            Format::Psq => columns::read_psq(&text).map(Games::one),
            Format::Rec => columns::read_rec(&text, hints.size).map(Games::one),
            Format::Sav => columns::read_sav(&text).map(Games::one),
            _ => list::games(text, hints.size),
        };
        Self::new(format, games, hints, note)
    }

    fn new(format: Format, games: Result<Games>, hints: &Hints, decoding_note: Option<String>) -> Result<Self> {
        let games = games.map_err(|error| explained(error, format, decoding_note.as_deref()))?;
        Ok(Self { format, games, size: hints.size, decoding_note })
    }

    /// The format that was recognised.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The number of records, broken ones included.
    pub fn count(&self) -> usize {
        self.games.count
    }

    /// The record at `index`, counted from 0.
    pub fn record(&self, index: usize) -> Result<Record> {
        if index >= self.count() {
            return Err(Error::new(format!("there are only {} games", self.count())));
        }
        let record = (self.games.read)(index).and_then(|record| match self.size {
            Some(size) if size != record.size => Err(Error::new(format!("its board is {}, not {size}", record.size))),
            _ => Ok(record),
        });
        let game = (self.count() > 1).then_some(index + 1);
        let mut record =
            record.map_err(|error| Error { game, ..explained(error, self.format, self.decoding_note.as_deref()) })?;
        record.notes.extend(self.decoding_note.clone());
        Ok(record)
    }

    /// Every record, in order.
    pub fn records(&self) -> impl Iterator<Item = Result<Record>> + '_ {
        (0..self.count()).map(|index| self.record(index))
    }
}

impl fmt::Debug for Collection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Collection").field("format", &self.format).field("count", &self.count()).finish()
    }
}

/// A wrong encoding may be the real cause of an error, so the error carries the note.
fn explained(mut error: Error, format: Format, decoding_note: Option<&str>) -> Error {
    error.cause.extend(decoding_note.map(|note| format!(" ({note})")));
    Error { format: Some(format), ..error }
}
