//! `guzhi match` and `guzhi merge`, with brains that are shell scripts.
#![cfg(unix)]

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};

/// A brain that fills the row given as its argument, with `fault` run before each move.
fn brain(folder: &Path, name: &str, row: u8, fault: &str) -> String {
    let script = format!(
        "x=0; echo 'a banner'; while read word rest; do case $word in\n\
         START) echo OK;;\n\
         BEGIN|TURN|DONE) {fault}\n echo $x,$1; x=$((x + 1));;\n\
         esac; done"
    );
    let path = folder.join(name);
    fs::write(&path, script).unwrap();
    format!("sh,name={name},arg={},arg={row}", path.display())
}

fn guzhi(folder: &Path, arguments: &[&str]) -> Result<Value, String> {
    fs::write(folder.join("openings"), "o15\n7,7, 6,7\n").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_guzhi"));
    command.current_dir(folder).args(arguments).arg("--json");
    let output = command.args(["--openings", "openings"].iter().filter(|_| arguments[0] == "match")).output().unwrap();
    serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_brain_that_misbehaves_loses_and_the_match_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, good) = (folder.path(), brain(folder.path(), "good", 0, ":"));
    let heartbeat = format!("while :; do echo >> '{}'; sleep 0.05; done & wait", folder.join("beats").display());
    for (fault, cause, clock) in [
        (heartbeat.as_str(), "time", ",turn=0"),
        ("exit 1", "crash", ""),
        ("yes 'MESSAGE a long and pointless line of text'", "flood", ""),
        ("yes | tr -d '\\n'", "flood", ""),
        ("echo 14,14; continue", "illegal", ""),
        ("echo 15,0; continue", "illegal", ""),
        ("echo ERROR no; continue", "error", ""),
    ] {
        let bad = brain(folder, "bad", 2, fault) + clock;
        let summary =
            guzhi(folder, &["match", &good, &bad, "--games", "2", "--turn", "60000", "--tolerance", "200"]).unwrap();
        assert_eq!(summary["pairings"][0]["wins"], 2, "{fault}");
        assert_eq!(
            [&summary["brains"][0]["forfeits"], &summary["brains"][1]["forfeits"]],
            [&json!({}), &json!({cause: 2})]
        );
    }
    // The hung brain's child was ended with it.
    let beats = || fs::read(folder.join("beats")).unwrap().len();
    let before = beats();
    std::thread::sleep(std::time::Duration::from_millis(200));
    assert_eq!(beats(), before);
}

#[test]
fn shards_and_a_resumed_match_count_each_game_once() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let brains = [("a", 0), ("b", 2), ("c", 4)].map(|(name, row)| brain(folder, name, row, ":"));
    let play =
        |more: &[&str]| guzhi(folder, &[&["match", &brains[0], &brains[1], &brains[2], "--nodes", "1"], more].concat());
    let whole = play(&["--concurrency", "2", "--save", "games"]).unwrap();
    assert_eq!((&whole["games"], &whole["pairings"][2]["wins"]), (&json!(12), &json!(2)));
    assert_eq!(fs::read_dir(folder.join("games")).unwrap().count(), 24);
    assert!(whole["pairings"].as_array().unwrap().iter().all(|pairing| pairing["pairs"] == 2), "{whole}");

    play(&["--shard", "1/2", "--results", "one"]).unwrap();
    play(&["--shard", "2/2", "--results", "two"]).unwrap();
    let text = fs::read_to_string(folder.join("two")).unwrap();
    fs::write(folder.join("two"), &text[..text.len() - 200]).unwrap();
    assert_eq!(play(&["--shard", "2/2", "--results", "two"]).unwrap()["games"], 6);
    assert_eq!(fs::read_to_string(folder.join("two")).unwrap().lines().count(), 7);
    assert_eq!(guzhi(folder, &["merge", "one", "two", "one"]).unwrap()["pairings"], whole["pairings"]);

    assert!(play(&["--results", "one", "--rule", "renju"]).unwrap_err().contains("other settings"));
    play(&["--results", "other", "--rule", "renju", "--games", "1"]).unwrap();
    assert!(guzhi(folder, &["merge", "one", "other"]).unwrap_err().contains("different matches"));
}

#[test]
fn a_version_1_results_file_opens() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old"), include_str!("match-1.results")).unwrap();
    let summary = guzhi(folder.path(), &["merge", "old", "--save", "games"]).unwrap();
    assert_eq!(summary["pairings"][0]["wins"], 2);
    assert!(fs::read_to_string(folder.path().join("games/game-0001.sgf")).unwrap().contains("RE[W+]"));
}
