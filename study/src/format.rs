//! The formats that are read, and what a caller may know about a file.

use std::fmt;

use encoding_rs::Encoding;
use guzhi::{game::Size, message::Message};

use crate::says;

/// A format of game records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The Smart Game Format, in the dialects of five-in-a-row programs.
    Sgf,
    /// RenLib's library of variations, .lib.
    RenLib,
    /// RenLib's binary position, .pos.
    Pos,
    /// The text of the PlayOK site, which looks like chess's PGN.
    PlayOk,
    /// RenjuNet's XML database, .rif.
    RenjuNet,
    /// The .psq of Piskvork and the Gomocup judge.
    Psq,
    /// Piskvork's .rec.
    Rec,
    /// Yixin-Board's .sav.
    Sav,
    /// The .bdt database, with one game a line.
    Bdt,
    /// The `{[C5]…}` text of China's computer games contest.
    C5,
    /// One position a line: typed moves, a link, or offsets from the centre.
    List,
}

impl From<Format> for Message {
    fn from(format: Format) -> Self {
        match format {
            Format::Sgf => Self::verbatim("SGF"),
            Format::RenLib => says::format_renlib(),
            Format::Pos => says::format_pos(),
            Format::PlayOk => says::format_text("PlayOK"),
            Format::RenjuNet => Self::verbatim("RenjuNet XML"),
            Format::Psq => Self::verbatim("Piskvork .psq"),
            Format::Rec => Self::verbatim("Piskvork .rec"),
            Format::Sav => Self::verbatim("Yixin .sav"),
            Format::Bdt => says::format_bdt(),
            Format::C5 => says::format_text("C5"),
            Format::List => says::format_list(),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Message::from(*self).fmt(f)
    }
}

/// What is known about a file beside its bytes. The default is nothing.
///
/// ```
/// use guzhi_study::{Encoding, Hints};
/// let hints = Hints { extension: "lib".into(), encoding: Encoding::for_label(b"gbk"), ..Hints::default() };
/// assert!(hints.encoding.is_some());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// The file's extension, without the dot. Only .pos, .rec and the oldest .lib cannot be known without it.
    pub extension: String,
    /// The size for a file that stores none. A file that stores another is refused.
    pub size: Option<Size>,
    /// The encoding, whatever the file names. Only a byte-order mark outranks it.
    pub encoding: Option<&'static Encoding>,
}

/// 15x15, the only board of most formats.
pub fn usual_size() -> Size {
    Size::square(15).expect("15 is a supported side")
}
