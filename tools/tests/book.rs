//! `guzhi book`, and `guzhi analyse --opening-rule`, run as a user runs them.

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use guzhi::{
    book::{Book, Tree},
    engine::Score,
    game::{Position, Rule, Size},
};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Black has an open three, and white is to move.
const THREE: &str = "h8 a1 i8 a15 j8";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// `_` stands for a space within an argument.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_guzhi"));
        command.current_dir(self.0.path()).args(line.split(' ').map(|word| word.replace('_', " ")));
        command
    }

    fn run(&self, line: &str) -> Result<String, String> {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).unwrap()).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap_or_default()
    }

    fn book(&self, name: &str) -> Book {
        Book::from_bytes(self.read(name)).unwrap()
    }
}

fn position(moves: &str) -> Position {
    Position::from_pos(Size::square(15).unwrap(), Rule::Renju, moves).unwrap()
}

fn sgf(moves: &str) -> String {
    format!("(;GM[4]CA[UTF-8]SZ[15]RU[renju]{moves})")
}

fn joined(moves: &Value) -> String {
    moves.as_array().unwrap().iter().map(|cell| cell.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_export_reads_back_as_the_same_book() {
    let folder = Folder::new();
    let lines = "C[花月\nis won\nin theory];B[hh];W[hg]LB[ig:A][jf:l*][aa:far](;B[ig];W[ah];B[bb]C[one])";
    let lines = lines.to_owned() + "(;B[bb];W[ah];B[ig]C[two];W[cc]C[on])(;B[jf];W[tt];B[dd]C[after a pass])";
    folder.write("in.sgf", sgf(&lines));
    assert!(folder.run("book import a.db in.sgf").unwrap().ends_with("a.db has 12 positions\n"));
    assert!(folder.run("book import a.db in.sgf").unwrap().starts_with("in.sgf: 0 of its 12"));
    assert_eq!(folder.json("book show a.db h8h9b14a8i9")["entry"]["comment"], "one\ntwo");
    for (name, options) in [("out.sgf", ""), ("out.lib", ""), ("gbk.lib", " --encoding gbk")] {
        folder.run(&format!("book export a.db {name}{options}")).unwrap();
        folder.run(&format!("book import {name}.db {name}{options}")).unwrap();
        assert_eq!(folder.read(&format!("{name}.db")), folder.read("a.db"), "{name}");
    }
    assert!(String::from_utf8(folder.read("out.sgf")).unwrap().contains("Transposes to h8 h9 "));
    assert!(folder.run("book import b.db gbk.lib").unwrap_err().contains("--encoding"));
    assert!(folder.run("book export a.db x.lib --encoding windows-1251").unwrap_err().contains("lacks a character"));
    assert_eq!(folder.run("book export a.db - h8 --plies 1").unwrap().matches(";W[").count(), 1);
}

#[test]
fn one_garbled_comment_does_not_keep_a_library_in_or_out() {
    let folder = Folder::new();
    let library =
        |comment: &[u8]| [b"\xffRenLib\xff\x03\x04", &[0xff; 10][..], b"\0\0\x78\x48", comment, b"\0"].concat();
    folder.write("in.lib", library(b"\xbb\xa8\xff"));
    folder.run("book import a.db in.lib --encoding gbk").unwrap();
    folder.run("book export a.db out.lib --encoding gbk").unwrap();
    assert_eq!(folder.read("out.lib"), library(b"\xbb\xa8?"));
}

#[test]
fn no_command_harms_a_file_that_is_no_book() {
    let folder = Folder::new();
    folder.write("game.sgf", sgf(";B[hh]"));
    folder.run("book import a.db game.sgf").unwrap();
    let book = folder.read("a.db");
    for (line, cause) in [
        ("book import game.sgf game.sgf", "game.sgf: it is damaged, or no .db file"),
        ("book import new.sgf game.sgf", "a new one ends in .db"),
        ("book import a.db game.sgf missing.sgf", "missing.sgf"),
        ("book merge a.db game.sgf", "game.sgf: it is damaged"),
        ("book grow game.sgf", "it is damaged"),
        ("book export a.db game.sgf", "it exists already"),
        ("book export a.db a.db --force", "is an input"),
        ("book show missing.db", "missing.db"),
    ] {
        assert!(folder.run(line).unwrap_err().contains(cause), "{line}");
    }
    assert_eq!((folder.read("game.sgf"), folder.read("a.db")), (sgf(";B[hh]").into(), book));
}

#[test]
fn the_analysis_finds_what_a_library_has_wrong() {
    let folder = Folder::new();
    // White does not stop the three, and its next move is said to win.
    folder.write("in.sgf", sgf(";B[hh];W[ao];B[ih];W[aa];B[jh];W[oa];B[gh]LB[oo:w*];W[oo]"));
    folder.run("book grow a.db --library in.sgf --nodes 3000 --threads 2").unwrap();
    let report = folder.json("book report a.db --library in.sgf");
    let disputed = position(&joined(&report["disputed"][0]["moves"]));
    assert_eq!(disputed.canonical_key(), position(&format!("{THREE} o15 g8 o1")).canonical_key());
    assert_eq!((&report["disputed"][0]["label"], &report["disputed"][0]["score"]), (&json!("w"), &json!("-M2")));
    let book = folder.book("a.db");
    assert_eq!(book.entry(&position(&format!("{THREE} o15"))).unwrap().score(), Some(Score::Win(3)));
    assert!(folder.run("book grow a.db --library in.sgf --nodes 3000").unwrap().starts_with("0 searches"));
}

#[test]
fn a_lost_move_is_refuted_or_shows_a_missing_defence() {
    let folder = Folder::new();
    let save = |name, entries: &[(&str, Score)]| {
        let mut book = Book::new();
        entries
            .iter()
            .for_each(|&(moves, score)| book.edit(&position(moves), |entry| entry.set_score(score, 9)).unwrap());
        folder.write(name, book.to_bytes());
    };
    let entries = [("h8", Score::Value(0)), ("h8 a1", Score::Win(9)), ("h8 i9", Score::Value(0))];
    save("a.db", &entries);
    save("old.db", &entries[..2]);
    let (own, old) = (folder.json("book report a.db h8"), folder.json("book report a.db h8 --library old.db"));
    assert_eq!((joined(&own["refuted"][0]["moves"]), &own["missing_defences"]), ("h8 o15".into(), &json!([])));
    assert_eq!((joined(&old["missing_defences"][0]["moves"]), &old["refuted"]), ("h8 i9".into(), &json!([])));
}

#[test]
fn a_proof_gives_the_winner_a_move_in_each_of_its_positions() {
    let folder = Folder::new();
    let moves = "h8a1i8a8j9a15j10o1";
    folder.run(&format!("prove {moves} --rule renju --out a.proof")).unwrap();
    assert!(folder.run("book import a.db a.proof --rule caro").unwrap_err().contains("the proof is for renju"));
    folder.run("book import a.db a.proof --positions 300").unwrap();
    let book = folder.book("a.db");
    let tree = Tree::new(&book, &position(moves)).unwrap();
    assert!((2..=301).contains(&tree.count()) && book.len() == tree.count() + 8);
    for position in (0..tree.count()).map(|node| tree.position(node)) {
        let score = book.entry(&position).unwrap().score();
        if position.filled().len() % 2 == 0 {
            let best = book.best_move(&position).and_then(|(_, entry)| entry.move_score());
            assert!(matches!((score, best), (Some(Score::Win(own)), Some(Score::Win(plies))) if plies <= own));
        } else {
            assert!(matches!(score, Some(Score::Loss(_))));
        }
    }
}

/// Each position has the value of its best move, unless its own is deeper.
fn assert_backed_up(book: &Book, start: &Position) {
    let tree = Tree::new(book, start).unwrap();
    for node in 0..tree.count() {
        let (own, best) = (book.get(tree.key(node)).unwrap(), book.best_move(&tree.position(node)));
        let is_open = |score| !matches!(score, Some(Score::Loss(_)));
        if let Some((_, best)) = best.filter(|(_, best)| own.depth <= best.depth + 5 && is_open(best.move_score())) {
            assert_eq!(own.score(), best.move_score(), "{:?}", tree.line(node));
        }
    }
}

/// The stones are far apart, so that many orders of moves meet.
const GROW: &str = "book grow a.db c3m12c12 --rule renju --nodes 300";

#[test]
fn one_analysis_backs_all_values_up_and_leaves_nothing_to_search() {
    let folder = Folder::new();
    for _ in 0..3 {
        folder.run(&format!("{GROW} --threads 1 --searches 60")).unwrap();
        folder.run(&format!("{GROW} --threads 1 --searches 0")).unwrap();
        assert_backed_up(&folder.book("a.db"), &position("c3 m12 c12"));
        assert!(folder.run(&format!("{GROW} --searches 0")).unwrap().starts_with("0 searches"));
    }
}

#[test]
fn growth_outlives_a_kill() {
    let folder = Folder::new();
    let mut child = folder.command(&format!("{GROW} --threads 1")).stdout(Stdio::null()).spawn().unwrap();
    let began = Instant::now();
    while folder.book("a.db").len() < 10 && began.elapsed() < Duration::from_secs(120) {
        thread::sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let kept = folder.book("a.db").len();
    assert!(kept >= 10);
    folder.run(&format!("{GROW} --threads 3 --searches 30")).unwrap();
    assert!(folder.book("a.db").len() > kept);
}

#[test]
fn growth_ends_with_a_proof_and_spares_a_deeper_value() {
    let folder = Folder::new();
    let lost = format!("{THREE} o15 g8");
    folder.run(&format!("book grow a.db {} --rule renju --nodes 1000", lost.replace(' ', "_"))).unwrap();
    let mut book = folder.book("a.db");
    assert_eq!(book.entry(&position(&lost)).unwrap().score(), Some(Score::Loss(2)));

    book.edit(&position("c3"), |entry| entry.set_score(Score::Value(777), 60)).unwrap();
    folder.write("a.db", book.to_bytes());
    folder.run("book grow a.db c3 --nodes 300 --searches 5").unwrap();
    assert_eq!(folder.book("a.db").entry(&position("c3")), book.entry(&position("c3")));
}

#[test]
fn an_opening_rule_gets_its_table() {
    let folder = Folder::new();
    let table = |line: &str| folder.json(&format!("analyse --nodes 200 --lines 2 --opening-rule {line}"));
    let rates = |row: &Value| -> Vec<f64> { serde_json::from_value(row["black_win_rates"].clone()).unwrap() };
    let edge = |rate: f64| (rate - 0.5).abs();

    // The 46 free cells of the central 7x7 are 25 shapes here.
    let fourth = table("soosorv8 h8h9h6");
    let rows = fourth["rows"].as_array().unwrap();
    assert!(rows.len() >= 25 && fourth["rule"] == "renju" && fourth["swaps"].as_array().unwrap().len() == 1);
    assert!(rows.iter().map(rates).all(|rates| rates.len() == 8 && rates.is_sorted_by(|one, next| one >= next)));
    let declared = rates(&rows[0])[fourth["declare"].as_u64().unwrap() as usize - 1];
    assert!(rows.iter().flat_map(rates).all(|rate| edge(rate) >= edge(declared) - 1e-3));

    // Two stones in the corners are no match for three in the centre.
    assert_eq!(table("swap2 h8a1i8o15h9")["swaps"], json!([{ "offers": null, "take": "black" }]));
    assert_eq!(table("swap a1h8o15")["swaps"][0]["take"], "white");
    assert_eq!(table("taraguchi10 h8h9h6i9")["rows"][0]["fifth_moves"].as_array().unwrap().len(), 10);
    assert_eq!(table("swap2")["rows"][1]["moves"].as_array().unwrap().len(), 3);
    assert_eq!(table("rif h8i9")["rows"].as_array().unwrap().len(), 13);
    assert_eq!(table("pro")["rows"].as_array().unwrap().len(), 1);
    for (line, cause) in [("rif h8a1", "3x3"), ("swap h8h9h6i9", "nothing left to decide")] {
        assert!(folder.run(&format!("analyse --opening-rule {line}")).unwrap_err().contains(cause), "{line}");
    }
}
