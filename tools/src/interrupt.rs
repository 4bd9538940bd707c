//! Ctrl-C and termination signals, turned into a flag so that we can tidy up.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

static HAS_COME: AtomicBool = AtomicBool::new(false);

pub fn catch() -> Result<()> {
    Ok(ctrlc::set_handler(raise)?)
}

/// Stops all work as Ctrl-C does.
pub fn raise() {
    HAS_COME.store(true, Relaxed);
}

pub fn has_come() -> bool {
    HAS_COME.load(Relaxed)
}
