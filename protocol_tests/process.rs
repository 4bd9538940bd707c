//! What a transcript cannot say: arguments, file names, logs and closed pipes.

use std::{fs, io::Write, process::Command};

use guzhi::engine::Engine;

use crate::brain::{self, Brain, is_move, replies, script};

const GAME: &[u8] = b"START 19\nINFO max_node 3000\nBEGIN\nTURN 3,3\nTURN 3,4\nTURN 15,4\n";

fn moves(command: &mut Command, input: &[u8]) -> Vec<String> {
    replies(script(command, input)).into_iter().filter(|line| is_move(line)).collect()
}

#[test]
fn help_lists_the_rules_and_a_bad_argument_is_named() {
    let help = replies(script(brain::command().arg("--help"), b"")).join("\n");
    assert!(["0  freestyle", "1  standard", "4  renju", "8  caro", "9  caro"].iter().all(|rule| help.contains(rule)));
    assert_eq!(
        replies(script(brain::command().arg("--version"), b"")),
        [concat!("pbrain-guzhi ", env!("CARGO_PKG_VERSION"))]
    );
    assert_eq!(replies(script(brain::command().arg("--force-utf8"), b"START 15")), ["OK"]);
    for (arguments, cause) in [
        (&["--fast"][..], "--fast"),
        (&["--level", "11"], "1 to 10"),
        (&["--log"], "missing argument for option '--log'"),
        (&["--threads", "0"], "1 to 256"),
        (&["--threads=257"], "1 to 256"),
        (&["--ponder=0"], "unexpected argument for option '--ponder'"),
        (&["--portable=no"], "unexpected argument for option '--portable'"),
        (&["--hash", "0"], "number of MB"),
        (&["--hash=4G"], "--hash \"4G\""),
        (&["play"], "\"play\"; try --help"),
        (&["--weights", "missing.bin"], "weights in missing.bin"),
        (&["--weights", concat!(env!("CARGO_MANIFEST_DIR"), "/LICENSE")], "LICENSE: "),
    ] {
        let output = script(brain::command().args(arguments), b"START 15");
        assert!(output.status.code() == Some(2) && output.stdout.is_empty());
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause));
    }
}

#[test]
fn a_lone_copy_works_and_its_name_chooses_the_engine_or_level() {
    let folder = tempfile::Builder::new().prefix("Gomoku AI's 估值").tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let full = moves(&mut brain::command(), GAME);
    for (name, arguments) in
        [("pbrain-Article64.exe", ["--engine", "article"]), ("pbrain-level164.exe", ["--level", "1"])]
    {
        let copy = folder.path().join(name);
        fs::hard_link(env!("CARGO_BIN_EXE_pbrain-guzhi"), &copy).unwrap();
        let by_name = moves(&mut brain::piped(Command::new(copy)), GAME);
        assert!(by_name == moves(brain::command().args(arguments), GAME) && by_name != full, "{name}");
    }
}

#[test]
fn a_flag_or_a_name_turns_on_pondering_and_threads() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let copy = folder.path().join("pbrain-guzhi-threads3-ponder64.exe");
    fs::hard_link(env!("CARGO_BIN_EXE_pbrain-guzhi"), &copy).unwrap();
    let mut flagged = brain::command();
    flagged.args(["--threads", "3", "--ponder"]);
    for mut command in [flagged, brain::piped(Command::new(copy))] {
        let log = tempfile::NamedTempFile::new().unwrap();
        let mut brain = Brain::start(command.arg("--log").arg(log.path()));
        brain.send("START 15\nINFO max_node 500\nTURN 0,0\n");
        assert!(brain.reply() == "OK" && is_move(&brain.reply()));
        brain::await_pondering(log.path(), "> TURN");
        assert!(fs::read_to_string(log.path()).unwrap().contains("a search on up to 3 threads"));
    }
}

#[test]
fn a_weights_file_replaces_the_embedded_weights() {
    let positions = [0, 1, 4, 8].map(|rule| format!("INFO rule {rule}\nBOARD\n2,2,2\n3,4,1\n5,3,2\nDONE\n"));
    let input = format!("START 15\nINFO max_depth 4\n{}", positions.concat());
    let play_with = |weights: &[u8]| {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, weights).unwrap();
        script(brain::command().arg("--weights").arg(file.path()), input.as_bytes())
    };
    let untimed = |output| -> Vec<String> {
        replies(output).iter().map(|line| line.split(" n/ms").next().unwrap().into()).collect()
    };
    let usual = untimed(script(&mut brain::command(), input.as_bytes()));
    let mut weights = include_bytes!("../src/nnue/weights.bin").to_vec();
    assert_eq!(untimed(play_with(&weights)), usual);
    // A changed file either plays otherwise or is refused as damaged. It is never passed over.
    let length = weights.len();
    weights[length / 4..length / 2].fill(0);
    match Engine::new().set_weights(weights.as_slice().into()) {
        Ok(()) => assert_ne!(untimed(play_with(&weights)), usual),
        Err(_) => assert_eq!(play_with(&weights).status.code(), Some(2)),
    }
}

#[test]
fn the_same_commands_since_start_give_the_same_moves() {
    let twice = moves(&mut brain::command(), &[GAME, GAME].concat());
    assert_eq!(twice[..4], twice[4..]);
    assert_eq!(moves(brain::command().arg("--portable"), GAME), twice[..4]);
}

#[test]
fn a_script_is_searched_to_its_end() {
    let lines = replies(script(&mut brain::command(), b"START 15\nINFO max_node 30000\nBEGIN\nTURN 0,0\nEND\nABOUT\n"));
    assert_eq!(lines.len(), 5);
    assert!([&lines[1], &lines[3]].iter().all(|line| line.contains(" n 30K ") || line.contains("+M")), "{lines:?}");
}

#[test]
fn logs_go_only_where_they_are_asked_for() {
    let input = b"INFO rule x\nSTART 15\n";
    let logged = String::from_utf8(script(brain::command().env("RUST_LOG", "debug"), input).stderr).unwrap();
    assert!(logged.lines().all(|line| line.starts_with("DEBUG ")) && logged.contains("INFO RULE keeps its value"));
    assert_eq!(replies(script(brain::command().env_remove("RUST_LOG"), input)), ["OK"]);
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(replies(script(brain::command().arg("--log").arg(file.path()), input)), ["OK"]);
    let logged = fs::read_to_string(file.path()).unwrap();
    assert!(logged.contains("> START 15") && logged.contains("< OK"));
}

#[test]
fn a_closed_stdout_ends_the_process_quietly() {
    let mut child = brain::command().spawn().unwrap();
    child.stdout = None;
    let mut stdin = child.stdin.take().unwrap();
    // Another test's child may hold a copy of the pipe for a moment, so one write is not enough.
    while stdin.write_all(b"ABOUT\n").is_ok() {}
    assert!(replies(child.wait_with_output().unwrap()).is_empty());
}

#[test]
fn pondering_gives_way_to_any_command() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut brain = Brain::start(brain::command().arg("--log").arg(log.path()));
    brain.send("START 15\nINFO pondering 1\nINFO max_node 500\n");
    assert_eq!(brain.reply(), "OK");
    for request in ["TURN 0,0\n", "INFO max_memory 20000000\nTURN 14,0\n", "STOP\nTURN 0,14\n"] {
        brain.send(request);
        let reply = brain.reply();
        assert!(is_move(&reply));
        brain::await_pondering(log.path(), &format!("< {reply}"));
    }
    brain.send("END\n");
    assert_eq!(brain.line(), None);
}
