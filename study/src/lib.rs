//! Game records of five in a row.
#![warn(missing_docs)]

mod branch;
mod error;
mod format;
mod formats;
mod record;

pub use branch::{Branch, Ply};
pub use encoding_rs::Encoding;
pub use error::{Error, Place};
pub use format::{Format, Hints};
pub use formats::{Collection, LineReader, looks_like_position, read_position, write_psq, write_sgf};
pub use record::{Details, GameResult, Move, NodeId, Record};
