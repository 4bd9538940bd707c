//! `guzhi prove` and `verify`, and `convert` of a proof, run as a user runs them.

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use guzhi::game::{Colour, Outcome, Rule};
use guzhi_study::{Branch, Collection, Hints, NodeId, Record};
use serde_json::Value;
use tempfile::TempDir;

/// White is to move, and loses.
const LOST: &str = "h8 a1 i9 o15 h10 a15 g9";
/// Black is to move, and wins.
const WON: &str = "h8 a1 i9 o15 h10 a15";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_guzhi"));
        command.current_dir(self.0.path()).args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Result<String, String> {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[arguments, &["--json"]].concat()).unwrap()).unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn record(&self, name: &str) -> Record {
        Collection::open(&self.read(name), &Hints::default()).unwrap().record(0).unwrap()
    }
}

#[test]
fn a_win_and_a_loss_are_proven_and_verified() {
    let folder = Folder::new();
    for (moves, result) in [(WON, "win"), (LOST, "loss")] {
        let proven = folder.json(&["prove", moves, "--rule", "renju", "--out", result, "--threads", "2"]);
        let verified = folder.json(&["verify", result]);
        assert_eq!((&proven["result"], &proven["winner"]), (&result.into(), &"black".into()));
        assert_eq!(
            (&verified["result"], &verified["valid"], &verified["plies"]),
            (&result.into(), &true.into(), &proven["plies"])
        );
        assert!(
            folder
                .run(&["verify", result])
                .unwrap()
                .starts_with(&format!("verified: black wins renju 15x15 after {moves}, within"))
        );
        // The same command finds its work done.
        assert_eq!(folder.json(&["prove", moves, "--rule", "renju", "--out", result])["nodes"], 0);
    }
}

#[test]
fn a_draw_is_unknown() {
    let drawn = [
        "prove",
        "--size",
        "5",
        "--black",
        "a1 b1 e1 c2 d2 a3 b3 e3 c4 d4 a5",
        "--white",
        "c1 d1 a2 b2 e2 c3 d3 a4 b4 e4 c5",
    ];
    let answer = Folder::new().json(&[&drawn[..], &["--out", "draw"]].concat());
    assert_eq!((&answer["result"], &answer["attempt"]["status"]), (&"unknown".into(), &"exhausted".into()));
}

#[test]
fn a_bad_certificate_is_refused_with_its_position_and_the_reply() {
    let folder = Folder::new();
    // Black has a1 b1 c1, plays d1, and claims a five after every reply.
    folder.write("false", b"guzhi-proof 1\n\x0f\x0f\x00\x00\x03\x00\x00\x01\x00\x02\x00\x01\x03\x00\x00\x00\x01\x00");
    let refusal = "error: false: it is no proof that black wins freestyle 15x15 with black a1 b1 c1, black to move: \
        after d1 and the reply e1, the strategy claims a five that is not there\n";
    assert_eq!(folder.run(&["verify", "false"]), Err(refusal.into()));
    assert_eq!(folder.run(&["convert", "false", "false.sgf"]), Err(refusal.into()));
    let output = folder.command(&["verify", "false", "--json"]).output().unwrap();
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), &answer["valid"], &answer["result"]),
        (Some(1), &false.into(), &"unknown".into())
    );
    assert_eq!(answer["flaw"]["moves"], serde_json::json!(["d1", "e1"]));

    for (bytes, cause) in
        [("(;SZ[15])", "not a file of `guzhi prove`"), ("guzhi-proof 2\n", "version"), ("guzhi-proof 1\n", "cut short")]
    {
        folder.write("other", bytes);
        assert!(folder.run(&["verify", "other"]).unwrap_err().contains(cause), "{bytes}");
    }
}

#[test]
fn a_stopped_run_names_its_open_defences_and_goes_on() {
    let folder = Folder::new();
    let stopped = folder.json(&["prove", LOST, "--out", "work", "--nodes", "30"]);
    assert_eq!((&stopped["result"], &stopped["unfinished"]), (&"unknown".into(), &true.into()));
    assert!(!stopped["attempt"]["open"].as_array().unwrap().is_empty());
    assert!(folder.run(&["verify", "work"]).unwrap_err().contains("unfinished"));
    assert!(folder.run(&["prove", LOST, "--out", "work", "--time", "0"]).unwrap().starts_with("unknown: "));
    assert_eq!(folder.json(&["prove", LOST, "--out", "work"])["result"], "loss");
}

#[test]
fn a_killed_run_leaves_its_work() {
    let (folder, command) = (Folder::new(), ["prove", "h8 h9 j6", "--rule", "renju", "--out", "work"]);
    let mut child = folder.command(&command).stderr(Stdio::null()).spawn().unwrap();
    while !folder.0.path().join("work").exists() {
        assert!(child.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let saved = folder.read("work");
    assert_eq!(folder.json(&[&command[..], &["--time", "0"]].concat())["result"], "unknown");
    assert_eq!(folder.read("work"), saved);
}

#[test]
fn other_work_is_replaced_only_by_force() {
    let folder = Folder::new();
    folder.write("notes", "mine");
    folder.run(&["prove", LOST, "--out", "unfinished", "--nodes", "30"]).unwrap();
    folder.run(&["prove", LOST, "--out", "finished"]).unwrap();
    folder.write("damaged", &folder.read("unfinished")[..40]);
    for name in ["notes", "unfinished", "finished", "damaged"] {
        let before = folder.read(name);
        assert!(folder.run(&["prove", WON, "--out", name]).unwrap_err().contains("--force replaces it"), "{name}");
        assert_eq!(folder.read(name), before);
        assert_eq!(folder.json(&["prove", WON, "--out", name, "--force"])["result"], "win");
    }
}

#[test]
fn shards_are_merged() {
    let folder = Folder::new();
    for (shard, name) in [("1/2", "one"), ("2/2", "two")] {
        assert_eq!(folder.json(&["prove", LOST, "--shard", shard, "--out", name])["attempt"]["status"], "shard-proven");
    }
    assert!(folder.run(&["prove", WON, "--out", "all", "--merge", "one"]).unwrap_err().contains("one: it is about"));
    assert_eq!(folder.json(&["prove", LOST, "--out", "all", "--merge", "one", "two"])["result"], "loss");
    assert_eq!(folder.json(&["verify", "all"])["valid"], true);
}

#[test]
fn a_proof_becomes_a_tree_whose_lines_end_in_five() {
    let folder = Folder::new();
    folder.run(&["prove", WON, "--rule", "renju", "--out", "proof"]).unwrap();
    let lengths = |record: &Record| Vec::from_iter(record.leaves().map(|leaf| Branch::new(record, leaf).plies().len()));
    for name in ["whole.sgf", "whole.lib"] {
        folder.run(&["convert", "proof", name]).unwrap();
        let record = folder.record(name);
        for leaf in record.leaves() {
            assert_eq!(Branch::new(&record, leaf).end(Rule::Renju).unwrap().1, Some(Outcome::Five(Colour::Black)));
        }
        assert!(record.nodes().any(|node| node != NodeId::ROOT && record.details(node).comment.contains("also meets")));
    }
    assert_eq!(lengths(&folder.record("whole.sgf")), lengths(&folder.record("whole.lib")));

    folder.run(&["convert", "proof", "short.sgf", "--depth", "3"]).unwrap();
    assert!(lengths(&folder.record("short.sgf")).iter().all(|&length| length == 6 + 3));
    assert!(folder.run(&["convert", "proof", "-", "--after", "o1"]).unwrap_err().contains("the proof plays"));
    assert!(folder.run(&["convert", "proof", "-", "--rule", "standard"]).unwrap_err().contains("is for renju"));
}
