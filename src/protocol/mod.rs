//! The Gomocup protocol, with Yixin-Board's extensions.
//!
//! Text in and out: lines become commands, a session drives the engine, and replies become lines.

mod clock;
#[allow(missing_docs, reason = "only the fuzzer sees it")]
mod command;
mod database;
mod database_replies;
#[allow(missing_docs, reason = "only the fuzzer sees it")]
mod database_request;
mod function;
mod gui;
mod inbox;
mod info;
mod lines;
mod openings;
mod output;
#[allow(missing_docs, reason = "only the fuzzer sees it")]
mod parser;
mod seat;
mod session;
mod stops;
mod unoffered;
mod words;
mod yixin;

use std::{
    io::{self, Read, Write},
    path::Path,
};

#[cfg(feature = "internals")]
#[doc(hidden)]
pub use self::{command::Command, parser::Parser};

pub use self::function::serve_function;
use self::{database::Database, inbox::Inbox, session::Session};
use crate::{book::BookFile, engine::Engine};

/// Serves one manager until `END` or the end of its input. It fails if the output is closed.
///
/// ```
/// use guzhi::{engine::Engine, protocol};
///
/// let mut replies = Vec::new();
/// protocol::serve("START 15\nINFO max_node 100\nBEGIN\nEND\n".as_bytes(), &mut replies, Engine::new())?;
/// assert!(replies.starts_with(b"OK\n") && replies.ends_with(b"\n7,7\n"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn serve(input: impl Read + Send + 'static, output: impl Write, engine: Engine) -> io::Result<()> {
    Session::new(output, engine, Database::new(None)).run(Inbox::open(input)?)
}

/// [`serve`], with the book at `path` open from the start. It also fails if that cannot be opened, or saved at the end.
pub fn serve_with_book(
    input: impl Read + Send + 'static,
    output: impl Write,
    engine: Engine,
    path: &Path,
) -> io::Result<()> {
    let refusal = |cause| io::Error::other(format!("cannot open {}: {cause}", path.display()));
    let database = Database::new(Some((path.into(), BookFile::open(path).map_err(refusal)?)));
    Session::new(output, engine, database).run(Inbox::open(input)?)
}
