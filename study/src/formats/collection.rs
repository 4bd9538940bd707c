//! Opens a file of any format.

use std::fmt;

use guzhi::{game::Size, message::Message};

use super::{
    c5, columns,
    games::Games,
    gzip, list, playok, recognise, renjunet, renlib, rules, sgf,
    text::{self, Decoded},
};
use crate::{
    error::{Error, Result},
    format::{Format, Hints},
    record::Record,
    says,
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
    decoding_note: Option<Message>,
}

impl Collection {
    /// Recognises the format of `bytes`, which may be packed with gzip, and finds the games in them.
    pub fn open(bytes: &[u8], hints: &Hints) -> Result<Self> {
        let extension = hints.extension.to_ascii_lowercase();
        // A .pos of 31 moves may start as gzip does.
        if gzip::has_header(bytes) && !(extension == "pos" && renlib::is_pos(bytes)) {
            let unpacked = gzip::unpack(bytes)?;
            return Self::open_unpacked(&unpacked.bytes, &unpacked.extension, hints);
        }
        Self::open_unpacked(bytes, &extension, hints)
    }

    fn open_unpacked(bytes: &[u8], extension: &str, hints: &Hints) -> Result<Self> {
        let encoding = hints.encoding.or_else(|| renjunet::declared_encoding(bytes));
        let (format, mut decoding_note) = (recognise::format(bytes, extension, encoding)?, None);
        let mut text = || {
            let Decoded { text, note } = text::decode(bytes, encoding);
            decoding_note = note;
            text
        };
        let games = match format {
            Format::RenLib => Ok(renlib::library(bytes, encoding)),
            Format::Pos => renlib::read_pos(bytes).map(Games::one),
            Format::Sgf => sgf::games(bytes, encoding, hints.size),
            Format::PlayOk => Ok(playok::games(text())),
            Format::RenjuNet => renjunet::games(&text()),
            Format::Psq => columns::read_psq(&text()).map(Games::one),
            Format::Rec => columns::read_rec(&text(), hints.size).map(Games::one),
            Format::Sav => columns::read_sav(&text()).map(Games::one),
            Format::C5 => Ok(c5::games(text())),
            Format::Bdt | Format::List => Ok(list::games(text(), hints.size)),
        };
        let games = games.map_err(|error| error.with_note(decoding_note.as_ref()).within(format, None))?;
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
            return Err(Error::new(says::too_few_games(self.count())));
        }
        let record = (self.games.read)(index).and_then(|record| match self.size {
            Some(size) if size != record.size => Err(Error::new(says::other_size(record.size, size))),
            _ => Ok(record),
        });
        let game = (self.count() > 1).then_some(index + 1);
        let mut record =
            record.map_err(|error| error.with_note(self.decoding_note.as_ref()).within(self.format, game))?;
        record.add_notes(self.decoding_note.clone());
        rules::recognise_renju(&mut record);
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
