//! The thread that owns the input, so that a stop is heard during a search.

use std::{
    io::{self, Read},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc::{self, Receiver, Sender, SyncSender, TryRecvError},
    },
    thread,
    time::Duration,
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
    /// One for each command that waits and counts against [`QUEUE`].
    tickets: Receiver<()>,
    /// The next command, if it has left the queue already.
    held: Option<Queued>,
    /// Set whenever a command comes.
    interrupt: Arc<Mutex<Stop>>,
}

impl Inbox {
    pub fn open(input: impl Read + Send + 'static) -> io::Result<Self> {
        let ((sender, queue), (issuer, tickets)) = (mpsc::channel(), mpsc::sync_channel(QUEUE));
        let interrupt = Arc::default();
        let inbox = Self { queue, tickets, held: None, interrupt: Arc::clone(&interrupt) };
        let reader = thread::Builder::new().stack_size(READER_STACK_BYTES);
        (reader.spawn(move || deliver(Parser::new(input), &sender, &issuer, &interrupt)))
            .map_err(|error| io::Error::new(error.kind(), format!("cannot start a thread: {error}")))?;
        Ok(inbox)
    }

    /// The next command. If none waits, `meanwhile` is run with a switch that is set when one comes.
    pub fn next(&mut self, meanwhile: impl FnOnce(Stop)) -> Option<Queued> {
        let interrupt = Stop::default();
        *self.interrupt.lock().unwrap_or_else(PoisonError::into_inner) = interrupt.clone();
        let queued = match self.held.take().map_or_else(|| self.queue.try_recv(), Ok) {
            Err(TryRecvError::Empty) => {
                meanwhile(interrupt);
                self.queue.recv().ok()
            }
            queued => queued.ok(),
        };
        queued.inspect(|(command, _)| {
            if needs_ticket(command) {
                self.tickets.recv().ok();
            }
        })
    }

    /// Runs `work`, while another thread offers the next commands to `takes`, until it refuses one.
    pub fn offering<T>(&mut self, takes: impl Fn(&Command) -> bool + Send, work: impl FnOnce() -> T) -> T {
        const PAUSE: Duration = Duration::from_millis(500);
        /// Ends the thread even if `work` panics.
        struct Ending<'a>(&'a AtomicBool, Option<thread::Thread>);
        impl Drop for Ending<'_> {
            fn drop(&mut self) {
                self.0.store(true, SeqCst);
                self.1.iter().for_each(thread::Thread::unpark);
            }
        }
        let is_over = &AtomicBool::new(false);
        thread::scope(|scope| {
            let offerer = thread::Builder::new().stack_size(READER_STACK_BYTES).spawn_scoped(scope, move || {
                while self.held.is_none() && !is_over.load(SeqCst) {
                    thread::park_timeout(PAUSE);
                    self.held = self.queue.try_iter().find(|(command, _)| needs_ticket(command) || !takes(command));
                }
            });
            // Without the thread the commands just wait.
            let _ending = Ending(is_over, offerer.ok().map(|offerer| offerer.thread().clone()));
            work()
        })
    }
}

/// A command for each key that is typed would fill the queue during a search, and a stop would go unheard.
fn needs_ticket(command: &Command) -> bool {
    !matches!(command, Command::Database(request) if request.is_typing())
}

fn deliver(
    commands: impl Iterator<Item = Command>,
    sender: &Sender<Queued>,
    issuer: &SyncSender<()>,
    interrupt: &Mutex<Stop>,
) {
    // One more request is being searched, and one waits to join the queue.
    let mut stops = Stops::new(QUEUE + 2);
    for command in commands {
        let stop = stops.hear(&command);
        if needs_ticket(&command) && issuer.send(()).is_err() || sender.send((command, stop)).is_err() {
            return;
        }
        interrupt.lock().unwrap_or_else(PoisonError::into_inner).set();
    }
}
