//! Ctrl-C and termination signals, turned into a flag so that we can tidy up.

use std::{
    process,
    sync::{
        LazyLock,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use anyhow::{Context, Result, ensure};
use guzhi::engine::Stop;

static STOP: LazyLock<Stop> = LazyLock::new(Stop::default);
static IS_WAITING: AtomicBool = AtomicBool::new(false);

pub fn catch() -> Result<()> {
    ctrlc::set_handler(raise).context("the system refused a thread to watch for Ctrl-C; memory may have run out")
}

/// Stops all work as Ctrl-C does.
pub fn raise() {
    STOP.set();
    if IS_WAITING.load(SeqCst) {
        process::exit(1);
    }
}

pub fn has_come() -> bool {
    STOP.is_set()
}

/// The switch that ends a search when the signal comes.
pub fn stop() -> Stop {
    STOP.clone()
}

/// Fails a command whose answers were cut short.
pub fn ensure_none() -> Result<()> {
    ensure!(!has_come(), "interrupted before the work was finished");
    Ok(())
}

/// A blocking `read` would not notice the flag, so meanwhile a signal ends the program. Nothing may be left to save.
pub fn exit_during<T>(read: impl FnOnce() -> T) -> Result<T> {
    IS_WAITING.store(true, SeqCst);
    let result = ensure_none().map(|()| read());
    IS_WAITING.store(false, SeqCst);
    result
}
