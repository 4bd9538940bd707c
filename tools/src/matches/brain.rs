//! A running brain. Whatever it does, it costs bounded time and memory.

use std::{
    collections::VecDeque,
    io::{self, PipeWriter, Write},
    process::ExitStatus,
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use guzhi::game::Colour;

use super::{
    dialogue::{Dialogue, Stream},
    entrant::Entrant,
    lines,
    played::Ending,
    process::ProcessTree,
};
use crate::interrupt;

const MOST_BYTES_IN_REPLY: usize = 4 << 20;
const STDERR_LINES: usize = 20;
const POLL: Duration = Duration::from_millis(100);
/// The time that a brain has to exit.
const GRACE: Duration = Duration::from_millis(500);

/// Why a game cannot go on.
pub enum Stop {
    Forfeit(Offence),
    /// We were interrupted or suspended, so the game has no fair result.
    Void,
}

pub struct Offence {
    pub ending: Ending,
    pub reason: String,
    pub line: Option<String>,
}

impl Stop {
    pub fn forfeit(ending: Ending, reason: impl Into<String>, line: Option<&str>) -> Self {
        Self::Forfeit(Offence { ending, reason: reason.into(), line: line.map(lines::excerpt) })
    }
}

/// What is awaited from a brain, and for how long.
pub struct Wait {
    pub what: &'static str,
    pub start: Instant,
    pub allowance: Duration,
    /// The limit that the allowance comes from.
    pub limit: &'static str,
}

pub struct Reply<T> {
    pub value: T,
    pub line: String,
    pub time: Instant,
    /// The last score among the remarks before it.
    pub score: Option<String>,
}

pub struct Brain {
    process: ProcessTree,
    input: Option<PipeWriter>,
    /// Each with the time when it came.
    lines: Receiver<(String, Instant)>,
    stderr_tail: Arc<Mutex<VecDeque<String>>>,
    /// It carries nothing, and disconnects at the end of stderr.
    stderr_end: Receiver<()>,
    most_megabytes: Option<u32>,
    colour: Colour,
    dialogue: Dialogue,
}

impl Brain {
    /// An error is ours or the system's, and not the brain's.
    pub fn spawn(entrant: &Entrant, most_megabytes: Option<u32>, colour: Colour, dialogue: &Dialogue) -> Result<Self> {
        let mut command = entrant.command()?;
        let ((stdin, input), (output, stdout), (errors, stderr)) = (io::pipe()?, io::pipe()?, io::pipe()?);
        command.stdin(stdin).stdout(stdout).stderr(stderr);
        let process = ProcessTree::spawn(command)?;

        let ((sender, lines), log) = (mpsc::sync_channel(256), dialogue.clone());
        lines::read_in_background(output, move |line| {
            let time = Instant::now();
            log.add(colour, Stream::Stdout, &line);
            sender.send((line, time)).is_ok()
        })?;
        let stderr_tail = Arc::new(Mutex::new(VecDeque::new()));
        let ((open, stderr_end), tail, log) = (mpsc::channel(), stderr_tail.clone(), dialogue.clone());
        lines::read_in_background(errors, move |line| {
            let _held_until_the_end = &open;
            log.add(colour, Stream::Stderr, &line);
            let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
            tail.push_back(lines::excerpt(&line));
            if tail.len() > STDERR_LINES {
                tail.pop_front();
            }
            true
        })?;
        let (input, dialogue) = (Some(input), dialogue.clone());
        Ok(Self { process, input, lines, stderr_tail, stderr_end, most_megabytes, colour, dialogue })
    }

    /// All that one game sends fits in a pipe, so this cannot block. A brain that has gone fails to reply.
    pub fn send(&mut self, lines: &[String]) {
        lines.iter().for_each(|line| self.dialogue.add(self.colour, Stream::Stdin, line));
        if let Some(input) = &mut self.input {
            input.write_all((lines.join("\n") + "\n").as_bytes()).ok();
        }
    }

    /// The lines that came unasked.
    pub fn unasked(&self) -> impl Iterator<Item = String> {
        self.lines.try_iter().take(1000).map(|(line, _)| line)
    }

    /// The first line that `accept` takes. Others are skipped, as Gomocup's judge skips them.
    pub fn receive<T>(&mut self, wait: &Wait, accept: impl Fn(&str) -> Option<T>) -> Result<Reply<T>, Stop> {
        let (mut bytes, mut score, mut junk) = (0, None, None::<String>);
        let (deadline, mut weighed) = (wait.start + wait.allowance, Instant::now());
        loop {
            if weighed.elapsed() > Duration::from_secs(1) {
                self.check_memory()?;
                weighed = Instant::now();
            }
            let (line, time) = match self.poll(deadline)? {
                Ok((line, time)) if time <= deadline => (line, time),
                Err(RecvTimeoutError::Timeout) if Instant::now() < deadline => continue,
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash(wait, junk.as_deref())),
                _ => return Err(wait.overrun(junk.as_deref())),
            };
            bytes += line.len() + 1;
            let line = line.trim();
            if let Some(value) = accept(line) {
                return Ok(Reply { value, line: line.into(), time, score });
            } else if lines::after("ERROR", line).is_some() {
                return Err(Stop::forfeit(
                    Ending::Error,
                    format!("an error came instead of {}", wait.what),
                    Some(line),
                ));
            } else if bytes > MOST_BYTES_IN_REPLY {
                let reason = format!("it printed {} MB without {}", MOST_BYTES_IN_REPLY >> 20, wait.what);
                return Err(Stop::forfeit(Ending::Flood, reason, Some(line)));
            } else if lines::is_remark(line) {
                score = lines::score(line).or(score);
            } else {
                junk = Some(line.into());
            }
        }
    }

    /// Waits a moment for a line. A moment that takes long shows that we were suspended, while the clock ran on.
    fn poll(&self, deadline: Instant) -> Result<Result<(String, Instant), RecvTimeoutError>, Stop> {
        const SUSPENDED: Duration = Duration::from_secs(2);
        let start = Instant::now();
        let received = self.lines.recv_timeout(deadline.saturating_duration_since(start).min(POLL));
        if interrupt::has_come() || start.elapsed() > SUSPENDED { Err(Stop::Void) } else { Ok(received) }
    }

    pub fn check_memory(&self) -> Result<(), Stop> {
        let Some(limit) = self.most_megabytes else { return Ok(()) };
        match self.process.resident_bytes().div_ceil(1 << 20) {
            held if held <= limit.into() => Ok(()),
            held => Err(Stop::forfeit(Ending::Memory, format!("it held {held} MB, and the limit is {limit}"), None)),
        }
    }

    fn crash(&mut self, wait: &Wait, junk: Option<&str>) -> Stop {
        // The pause also lets a signal that was sent to our whole job reach us, which voids the game.
        thread::sleep(POLL);
        let deadline = Instant::now() + GRACE;
        while self.exit_status().is_none() && Instant::now() < deadline {
            thread::sleep(POLL);
        }
        let how = self.exit_status().map_or("it closed its output".into(), |status| format!("it ended ({status})"));
        Stop::forfeit(Ending::Crash, format!("{how} before {}", wait.what), junk)
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.process.exit_status()
    }

    /// Asks the brain to exit, kills what is left of it, and returns the last lines of its stderr.
    pub fn end(mut self) -> Vec<String> {
        self.send(&["END".into()]);
        self.input = None;
        // Its output closes when it exits.
        let deadline = Instant::now() + GRACE;
        while deadline.checked_duration_since(Instant::now()).is_some_and(|left| self.lines.recv_timeout(left).is_ok())
        {
        }
        drop(self.process);
        self.stderr_end.recv_timeout(GRACE).ok();
        self.stderr_tail.lock().unwrap_or_else(PoisonError::into_inner).drain(..).collect()
    }
}

impl Wait {
    /// `junk` is the last line that was neither the reply nor a remark. The brain most likely meant it as the reply.
    fn overrun(&self, junk: Option<&str>) -> Stop {
        let Self { what, allowance, limit, .. } = self;
        let late = format!("within the {} ms that {limit} allowed", allowance.as_millis());
        match junk {
            Some(_) => Stop::forfeit(Ending::Illegal, format!("{what} did not come {late}, only this line"), junk),
            None => Stop::forfeit(Ending::Time, format!("{what} did not come {late}"), None),
        }
    }
}
