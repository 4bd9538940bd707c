//! `guzhi analyse --player`.

use std::{fs, process::Command};

use serde_json::{Value, json};

/// Ann overlooks her five twice, the second time on a board that is upside down. The third game is broken.
const GAMES: &str = "(;SZ[15]PB[Ann]PW[Bo]DEALT[8];B[hh];W[ao];B[ih];W[bo];B[jh];W[co];B[kh];W[do];B[oa];W[eo])
(;SZ[15]PB[ann]PW[Cy]DEALT[8];B[hh];W[aa];B[ih];W[ba];B[jh];W[ca];B[kh];W[da];B[oo];W[ea])
(;SZ[15];B[hh];W[hh])
(;SZ[15]RU[renju]PB[Bo]PW[Ann]RE[W+R]DEALT[3];B[hh];W[hg];B[ig])
(;SZ[15]PB[Bo]PW[Cy];B[hh])";

fn report(arguments: &[&str]) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.sgf"), GAMES).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_guzhi"));
    command.current_dir(folder.path()).args(["analyse", "games.sgf", "--nodes", "300"]).args(arguments);
    let output = command.output().unwrap();
    assert!(!output.status.success(), "a broken game fails the command");
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_report_has_results_by_opening_and_errors_under_any_symmetry() {
    let json: Value = serde_json::from_str(&report(&["--player", "Ann", "--json"]).0).unwrap();
    assert_eq!(json["games"], json!([{ "index": 1 }, { "index": 2 }, { "index": 4 }]));
    let [first, second] = [&json["openings"][0], &json["openings"][1]];
    assert_eq!((&first["colour"], &first["losses"], &first["wins"]), (&json!("black"), &json!(2), &json!(0)));
    assert_eq!((&second["opening"], &second["wins"]), (&json!("D4 Kagetsu"), &json!(1)));
    let played: Vec<_> = json["repeated_errors"][0].as_array().unwrap().iter().map(|error| &error["played"]).collect();
    assert_eq!(played, ["o15", "o1"]);
    assert_eq!(json["missed_wins"].as_array().unwrap().len(), 1);
    assert!(json["failures"][0].as_str().unwrap().starts_with("#3: error"));

    let text = report(&["--player", "Ann"]).0;
    assert!(text.contains("2 times, in #1 #2: move 9, o15, loses 100.0 points"), "{text}");
    assert!(text.contains("after \"h8 a1 i8 b1 j8 c1 k8 d1\""), "{text}");
}

#[test]
fn a_name_that_is_in_no_game_is_refused_and_an_empty_one_takes_both_sides() {
    assert!(report(&["--player", "Di"]).1.contains("no game has a player named \"Di\""));
    assert!(report(&["--player", ""]).0.contains("4 of 4 games reviewed"));
}
