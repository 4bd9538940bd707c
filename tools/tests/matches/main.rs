//! `guzhi match` and `guzhi merge`, mostly with brains that are shell scripts.
#![cfg(unix)]

mod brains;
mod forfeits;
mod full_disk;
mod leagues;
mod opening_rules;
mod real_brain;
mod roster;
mod storage;

use std::{fs, path::PathBuf, process::Command};

use serde_json::Value;
use tempfile::TempDir;

/// A folder to run in, with two openings in the file `openings`.
struct Arena(TempDir);

struct Run {
    succeeded: bool,
    stdout: String,
    stderr: String,
}

impl Arena {
    fn new() -> Self {
        let arena = Self(tempfile::tempdir().unwrap());
        arena.write("openings", "o15\n7,7, 6,7\n");
        arena
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A brain that fills `row` from the left, with `fault` run before each move.
    fn brain(&self, name: &str, row: u8, fault: &str) -> String {
        let script = format!(
            "x=0; echo 'a banner'; while read word rest; do case $word in\n\
             START) echo OK;;\n\
             BEGIN|TURN|DONE) {fault}\n echo $x,{row}; x=$((x + 1));;\n\
             esac; done"
        );
        self.write(name, &script);
        format!("sh,name={name},arg={name}")
    }

    /// A shell that runs `line`, in which `guzhi` is ours.
    fn shell(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("guzhi() {{ exec \"$0\" \"$@\"; }}; {line}"), env!("CARGO_BIN_EXE_guzhi")]);
        command.current_dir(self.0.path());
        command
    }

    fn run(&self, line: &str) -> Run {
        let output = self.shell(line).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { succeeded: output.status.success(), stdout, stderr }
    }

    fn play(&self, arguments: &str) -> Run {
        self.run(&format!("guzhi match --openings openings --timeout 20000 --json {arguments}"))
    }

    fn merge(&self, arguments: &str) -> Run {
        self.run(&format!("guzhi merge --json {arguments}"))
    }
}

impl Run {
    #[track_caller]
    fn json(&self) -> Value {
        assert!(self.succeeded, "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    fn assert_fails_with(&self, message: &str) {
        assert!(!self.succeeded && self.stderr.contains(message), "{}{}", self.stdout, self.stderr);
    }
}

/// One field of each object in a list.
fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|object| object[field].clone()).collect()
}
