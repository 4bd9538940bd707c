//! Text in and out: lines become commands, a session drives the engine, and replies become lines.

mod clock;
mod command;
mod game;
mod gui;
mod inbox;
mod info;
mod lines;
mod output;
mod parser;
mod session;
mod stops;
mod unoffered;
mod words;
mod yixin;

use std::io::{self, Read, Write};

pub use command::Command;
pub use parser::Parser;

use self::{inbox::Inbox, session::Session};
use crate::engine::Engine;

/// Serves one manager until `END` or the end of its input. It fails if the output is closed.
pub fn serve(input: impl Read + Send + 'static, output: impl Write, engine: Engine) -> io::Result<()> {
    Session::new(output, engine).run(&Inbox::open(input)?)
}
