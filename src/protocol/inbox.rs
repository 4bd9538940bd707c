//! The thread that owns the input, so that a stop is heard during a search.

use std::{
    collections::VecDeque,
    io::{self, Read},
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, SyncSender, TryRecvError},
    },
    thread,
};

use super::{Parser, command::Command, info::Info};
use crate::engine::Stop;

/// The commands that may wait. Beyond that the sender waits, so memory stays flat.
const QUEUE: usize = 64;
const READER_STACK_BYTES: usize = 256 << 10;

/// A command, and the switch that ends its search.
pub type Letter = (Command, Stop);

pub struct Inbox {
    letters: Receiver<Letter>,
    /// Set whenever a command comes.
    bell: Arc<Mutex<Stop>>,
}

impl Inbox {
    pub fn open(input: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, letters) = mpsc::sync_channel(QUEUE);
        let bell = Arc::default();
        let inbox = Self { letters, bell: Arc::clone(&bell) };
        let reader = thread::Builder::new().stack_size(READER_STACK_BYTES);
        (reader.spawn(move || deliver(Parser::new(input), &sender, &bell)))
            .map_err(|error| io::Error::new(error.kind(), format!("cannot start a thread: {error}")))?;
        Ok(inbox)
    }

    /// The next command. If none waits, `meanwhile` is run with a switch that is set when one comes.
    pub fn next(&self, meanwhile: impl FnOnce(Stop)) -> Option<Letter> {
        let bell = Stop::default();
        *self.bell.lock().unwrap_or_else(PoisonError::into_inner) = bell.clone();
        match self.letters.try_recv() {
            Err(TryRecvError::Empty) => {
                meanwhile(bell);
                self.letters.recv().ok()
            }
            letter => letter.ok(),
        }
    }
}

fn deliver(commands: impl Iterator<Item = Command>, sender: &SyncSender<Letter>, bell: &Mutex<Stop>) {
    // The switches of all move requests that may be unanswered, newest first.
    let mut requests = VecDeque::<Stop>::new();
    let (mut is_managed, mut follows_request) = (false, false);
    for command in commands {
        let stop = Stop::default();
        let stopped = match command {
            Command::Stop => 1,
            Command::Info(Info::TurnTime(time)) => usize::from(time.is_zero() && follows_request),
            // A script's searches run to their end, but a manager will not wait.
            Command::End if is_managed => requests.len(),
            _ => 0,
        };
        requests.iter().take(stopped).for_each(Stop::set);
        match command {
            Command::Move(_) => {
                requests.truncate(QUEUE + 1);
                requests.push_front(stop.clone());
                follows_request = true;
            }
            Command::Info(info) => is_managed |= matches!(info, Info::TimeLeft(_)),
            _ => follows_request = false,
        }
        if sender.send((command, stop)).is_err() {
            return;
        }
        bell.lock().unwrap_or_else(PoisonError::into_inner).set();
    }
}
