//! SGF. Its cell `aa` is the top left one, which players call a15.

mod header;
mod reader;
mod split;
mod syntax;
mod writer;

pub use header::declared_encoding;
pub use split::{games, starts_game};
pub use writer::write;
