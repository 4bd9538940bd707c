//! The thread that owns the input, so that a stop is heard during a search.

use std::{
    io::{self, Read},
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, SyncSender, TryRecvError},
    },
    thread,
};

use super::{command::Command, parser::Parser, stops::Stops};
use crate::engine::Stop;

/// The commands that may wait. Beyond that the sender waits, so memory stays flat.
const QUEUE: usize = 256;
const READER_STACK_BYTES: usize = 256 << 10;

/// A command, and the switch that ends its search.
pub type Queued = (Command, Stop);

pub struct Inbox {
    queue: Receiver<Queued>,
    /// Set whenever a command comes.
    interrupt: Arc<Mutex<Stop>>,
}

impl Inbox {
    pub fn open(input: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, queue) = mpsc::sync_channel(QUEUE);
        let interrupt = Arc::default();
        let inbox = Self { queue, interrupt: Arc::clone(&interrupt) };
        let reader = thread::Builder::new().stack_size(READER_STACK_BYTES);
        (reader.spawn(move || deliver(Parser::new(input), &sender, &interrupt)))
            .map_err(|error| io::Error::new(error.kind(), format!("cannot start a thread: {error}")))?;
        Ok(inbox)
    }

    /// The next command. If none waits, `meanwhile` is run with a switch that is set when one comes.
    pub fn next(&self, meanwhile: impl FnOnce(Stop)) -> Option<Queued> {
        let interrupt = Stop::default();
        *self.interrupt.lock().unwrap_or_else(PoisonError::into_inner) = interrupt.clone();
        match self.queue.try_recv() {
            Err(TryRecvError::Empty) => {
                meanwhile(interrupt);
                self.queue.recv().ok()
            }
            queued => queued.ok(),
        }
    }
}

fn deliver(commands: impl Iterator<Item = Command>, sender: &SyncSender<Queued>, interrupt: &Mutex<Stop>) {
    // One more request is being searched, and one waits to join the queue.
    let mut stops = Stops::new(QUEUE + 2);
    for command in commands {
        let stop = stops.hear(&command);
        if sender.send((command, stop)).is_err() {
            return;
        }
        interrupt.lock().unwrap_or_else(PoisonError::into_inner).set();
    }
}
