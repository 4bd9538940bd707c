//! SGF. Its cell `aa` is the top left one, which players call a15.

mod charset;
mod header;
mod reader;
mod split;
mod syntax;
mod writer;

pub use split::{first_game, games, starts_with_root};
pub use writer::write;
