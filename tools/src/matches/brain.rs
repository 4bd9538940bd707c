//! A brain's process. Whatever it does, it costs bounded time and memory, and is reaped.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use super::{entrant::Entrant, results::Ending};
use crate::interrupt;

const LONGEST_LINE: u64 = 64 << 10;
const MOST_BYTES_IN_REPLY: usize = 4 << 20;

pub struct Brain {
    child: Child,
    /// Each with the time when it came.
    lines: Receiver<(String, Instant)>,
}

impl Brain {
    pub fn spawn(entrant: &Entrant) -> Result<Self, Ending> {
        let program = entrant.executable().map_err(|_| Ending::Crash)?;
        let mut command = Command::new(&program);
        // Brains look for their settings and weights in the working directory.
        command.current_dir(program.parent().unwrap_or(&program)).args(&entrant.arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(|_| Ending::Crash)?;
        let mut output = BufReader::new(child.stdout.take().ok_or(Ending::Crash)?);
        let (sender, lines) = mpsc::sync_channel(256);
        thread::spawn(move || {
            let mut bytes = Vec::new();
            while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0)
                && sender.send((String::from_utf8_lossy(&bytes).into_owned(), Instant::now())).is_ok()
            {
                bytes.clear();
            }
        });
        Ok(Self { child, lines })
    }

    /// All that one game sends fits in a pipe, so this cannot block. A brain that has gone fails to reply.
    pub fn send(&mut self, lines: &[String]) {
        if let Some(input) = &mut self.child.stdin {
            input.write_all((lines.join("\n") + "\n").as_bytes()).ok();
        }
    }

    /// The lines that came unasked.
    pub fn unasked(&self) -> impl Iterator<Item = String> {
        self.lines.try_iter().take(1000).map(|(line, _)| line)
    }

    /// The first line that `accept` takes, and when it came. Banners and messages are skipped.
    pub fn receive<T>(&self, deadline: Instant, accept: impl Fn(&str) -> Option<T>) -> Result<(T, Instant), Ending> {
        const POLL: Duration = Duration::from_millis(100);
        let mut bytes = 0;
        while !interrupt::has_come() {
            let (line, time) =
                match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()).min(POLL)) {
                    Ok((_, time)) if time > deadline => break,
                    Ok(received) => received,
                    Err(RecvTimeoutError::Timeout) if Instant::now() < deadline => continue,
                    Err(RecvTimeoutError::Timeout) => break,
                    Err(RecvTimeoutError::Disconnected) => return Err(Ending::Crash),
                };
            if let Some(reply) = accept(line.trim()) {
                return Ok((reply, time));
            }
            if line.trim_start().to_ascii_uppercase().starts_with("ERROR") {
                return Err(Ending::Error);
            }
            bytes += line.len();
            if bytes > MOST_BYTES_IN_REPLY {
                return Err(Ending::Flood);
            }
        }
        Err(Ending::Time)
    }
}

impl Drop for Brain {
    fn drop(&mut self) {
        const GRACE: Duration = Duration::from_millis(500);
        self.send(&["END".into()]);
        self.child.stdin = None;
        // Its output closes when it exits. Reaping it before the kill would free its number for another process.
        let deadline = Instant::now() + GRACE;
        while deadline.checked_duration_since(Instant::now()).is_some_and(|left| self.lines.recv_timeout(left).is_ok())
        {
        }
        #[cfg(unix)]
        rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        )
        .ok();
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
