//! A book of positions, in the .db format that users of Yixin and Rapfi share.
//!
//! A [`Book`] has an [`Entry`] for each position, whatever the order of its moves and however it is turned. It is read
//! from bytes and written to bytes. A [`BookFile`] keeps one on disk, safe from kills and from other processes.
//!
//! ```
//! use guzhi::book::Book;
//! use guzhi::engine::Score;
//! use guzhi::game::{Position, Rule, Size};
//!
//! let position = |moves| Position::from_pos(Size::square(15)?, Rule::Renju, moves);
//! let mut book = Book::new();
//! book.edit(&position("h8 h9 i9")?, |entry| entry.set_score(Score::Loss(40), 30))?;
//!
//! // Two moves lead there, as they mirror each other.
//! let moves = Book::from_bytes(book.to_bytes())?.moves(&position("h8 g8")?);
//! let shown: Vec<_> = moves.iter().map(|(cell, entry)| format!("{} {}", cell.pos(), entry.tag())).collect();
//! assert_eq!(shown, ["g7 w41", "g9 w41"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod branches;
mod csv;
mod entry;
mod error;
mod file;
mod format;
mod key;
mod library;
mod merge;
mod store;
mod text;
mod tree;

pub use advice::Advice;
pub(crate) use csv::CSV_HEADING;
pub use entry::{Bound, Entry, Label};
pub use error::Error;
pub use file::BookFile;
pub use key::Key;
pub use library::{Notation, TRANSPOSITION_NOTE};
pub use store::Book;
pub use tree::{Edge, Tree};
