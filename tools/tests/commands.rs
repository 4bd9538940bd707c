//! `guzhi analyse` and `guzhi solve`, run as a user runs them.

use std::{fs, process::Command};

use serde_json::Value;

fn guzhi(arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_guzhi")).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn json(arguments: &[&str]) -> Value {
    serde_json::from_str(&guzhi(&[arguments, &["--json"]].concat()).unwrap()).unwrap()
}

#[test]
fn solve_gives_a_line_or_says_why_not() {
    assert_eq!(guzhi(&["solve", "a1a9b1b9c1c9d1d9"]).unwrap(), "black wins by VCF: e1\n");
    let crossing_twos = ["solve", "--black", "g4 g5 e6 f6", "--to-move", "black"];
    assert!(guzhi(&crossing_twos).unwrap().starts_with("black wins by VCT: "));
    assert_eq!(guzhi(&[&crossing_twos[..], &["--kind", "vcf"]].concat()).unwrap(), "black has no VCF\n");
    assert_eq!(json(&[&crossing_twos[..], &["--time", "0"]].concat())["result"], "unknown");
    assert!(guzhi(&["solve", "h8h8"]).unwrap_err().contains("move 2 is on h8, which is occupied"));
}

#[test]
fn a_position_gets_its_best_moves_and_its_forced_win() {
    let analysis = json(&["analyse", "h8h9i8a1j8a2", "--nodes", "2000", "--lines", "2", "--rule", "renju"]);
    let mut moves = [0, 1].map(|rank| analysis["candidates"][rank]["line"][0].as_str().unwrap());
    moves.sort_unstable();
    assert_eq!((moves, &analysis["forced_win"]["result"]), (["g8", "k8"], &"win".into()));
}

#[test]
fn explain_subtracts_the_best_reply() {
    // 125 + 25 + 25 + 5, as white closes one diagonal, against an open two and three open ones.
    let text = guzhi(&["analyse", "h8h9", "--explain=i8"]).unwrap();
    assert!(
        text.contains("row         2 in a row, both ends open    125") && text.contains("value: 180 - 200 = -20"),
        "{text}"
    );
}

#[test]
fn a_review_finds_the_missed_win_and_keeps_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let [game, page] = ["game.sgf", "page.html"].map(|name| folder.path().join(name).display().to_string());
    let moves = ";B[hh];W[aa];B[ih];W[ba];B[jh];W[ca];B[kh];W[da];B[oo]C[</script>\x1b[2J];W[ea]";
    fs::write(&game, format!("(;SZ[15]PB[<img src=x>\x1b\\]0;x]PW[估值]{moves})")).unwrap();
    let text = guzhi(&["analyse", &game, "--nodes", "2000", "--html", &page]).unwrap();
    assert!(text.contains("missed wins: 9 (o15)") && text.contains("rule is assumed to be freestyle"), "{text}");
    assert!(text.contains("估值") && !text.contains('\x1b'));
    let page = fs::read_to_string(page).unwrap();
    assert!(!page.contains("<img") && page.matches("</script>").count() == 1);
    assert!(guzhi(&["analyse", &game, "--html", &game]).unwrap_err().contains("overwrite"));
}
