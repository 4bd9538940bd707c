//! The program under test.

use std::{
    env, fs,
    io::{self, BufRead, BufReader, Write},
    path::Path,
    process::{Child, Command, Output, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

/// Only a hung brain takes this long. No test measures speed.
const PATIENCE: Duration = Duration::from_secs(60);

/// The brain that cargo built, or the one that `GUZHI_BRAIN` names.
pub fn command() -> Command {
    piped(Command::new(env::var_os("GUZHI_BRAIN").unwrap_or(env!("CARGO_BIN_EXE_pbrain-guzhi").into())))
}

/// The brain survives a panic, and only logs it. So errors are sent to stderr, which every test wants empty.
pub fn piped(mut command: Command) -> Command {
    command.env("RUST_LOG", "error").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs a whole script.
pub fn script(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_vec());
    thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output().unwrap()
}

/// The lines of a run that ended well and left stderr alone.
pub fn replies(output: Output) -> Vec<String> {
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.is_empty() || text.ends_with('\n'), "{text:?}");
    text.split_terminator('\n').map(Into::into).collect()
}

pub fn is_move(line: &str) -> bool {
    line.split_once(',').is_some_and(|(x, y)| [x, y].iter().all(|number| number.parse::<u8>().is_ok_and(|n| n < 26)))
}

/// Waits until the log shows an iteration of pondering after the last line that starts with `line`.
pub fn await_pondering(log: &Path, line: &str) {
    let (start, logged) = (Instant::now(), format!("DEBUG {line}"));
    loop {
        let text = fs::read_to_string(log).unwrap();
        assert!(!text.contains("panicked"), "{text}");
        if text.rsplit_once(&logged).is_some_and(|(_, rest)| rest.contains("pondered to depth")) {
            return;
        }
        assert!(start.elapsed() < PATIENCE, "no pondering follows {line:?} in {text}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// A brain to talk to.
pub struct Brain {
    pub child: Child,
    lines: Receiver<String>,
}

impl Brain {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        let (stdout, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || {
            stdout.split(b'\n').try_for_each(|line| sender.send(String::from_utf8(line.unwrap()).unwrap()))
        });
        Self { child, lines }
    }

    pub fn send(&mut self, text: &str) {
        // A brain that has gone shows in its replies.
        self.child.stdin.as_ref().unwrap().write_all(text.as_bytes()).ok();
    }

    /// The next line, or none if the brain has exited.
    pub fn line(&self) -> Option<String> {
        let line = self.lines.recv_timeout(PATIENCE);
        assert_ne!(line, Err(mpsc::RecvTimeoutError::Timeout), "the brain is silent");
        line.ok()
    }

    /// The next line that is not a `MESSAGE`.
    pub fn reply(&self) -> String {
        std::iter::from_fn(|| self.line()).find(|line| !line.starts_with("MESSAGE ")).expect("the brain has exited")
    }
}

impl Drop for Brain {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
        if !thread::panicking() {
            assert_eq!(io::read_to_string(self.child.stderr.take().unwrap()).unwrap(), "", "stderr was used");
        }
    }
}
