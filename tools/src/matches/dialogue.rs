//! All that was said in one game, for `--log`.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use guzhi::game::Colour;
use guzhi_support::terminal::harmless;

use super::pace::NO_CLOCK;

/// The ends of the names of a game's files: the whole dialogue, and each brain's input.
pub const FILES: [&str; 3] = [".log", "-black.in", "-white.in"];

/// Of one brain's stdout, and of its stderr.
const MOST_BYTES: usize = 8 << 20;

#[derive(Clone, Copy)]
pub enum Stream {
    Stdin,
    Stdout,
    Stderr,
}

/// Its clones write to the same log. The default keeps nothing.
#[derive(Clone, Default)]
pub struct Dialogue(Option<Arc<Mutex<Log>>>);

struct Log {
    start: Instant,
    whole: String,
    inputs: [String; 2],
    /// By colour and stream.
    bytes: [[usize; 3]; 2],
}

impl Dialogue {
    pub fn kept() -> Self {
        let log = Log { start: Instant::now(), whole: String::new(), inputs: Default::default(), bytes: [[0; 3]; 2] };
        Self(Some(Arc::new(Mutex::new(log))))
    }

    fn log(&self) -> Option<MutexGuard<'_, Log>> {
        self.0.as_ref().map(|log| log.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn add(&self, colour: Colour, stream: Stream, line: &str) {
        let Some(log) = &mut self.log() else { return };
        let (time, sign) = (log.start.elapsed().as_millis(), ['>', '<', '!'][stream as usize]);
        let bytes = &mut log.bytes[colour as usize][stream as usize];
        if *bytes > MOST_BYTES {
            return;
        }
        let entry = format!("{time:7} {colour} {sign} {}\n", harmless(line));
        *bytes += entry.len();
        let is_cut = *bytes > MOST_BYTES;
        log.whole += &entry;
        if is_cut {
            log.whole += &format!("# the rest of `{colour} {sign}` is left out, after {} MB\n", MOST_BYTES >> 20);
        }
        // It says nothing, but makes Guzhi expect a manager, so that the `END` of a piped file would cut its searches.
        if matches!(stream, Stream::Stdin) && line != NO_CLOCK {
            log.inputs[colour as usize] += &format!("{line}\n");
        }
    }

    pub fn remark(&self, text: &str) {
        if let Some(log) = &mut self.log() {
            log.whole += &format!("# {}\n", harmless(text));
        }
    }

    /// The texts of `FILES`.
    pub fn texts(&self) -> [String; 3] {
        self.log().map(|log| [&log.whole, &log.inputs[0], &log.inputs[1]].map(String::clone)).unwrap_or_default()
    }
}
