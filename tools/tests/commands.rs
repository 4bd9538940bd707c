//! `guzhi analyse`, `solve` and `convert`, run as a user runs them.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

fn guzhi(arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_guzhi")).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn json(arguments: &[&str]) -> Value {
    serde_json::from_str(&guzhi(&[arguments, &["--json"]].concat()).unwrap()).unwrap()
}

/// The path of a new file in `folder`.
fn file(folder: &TempDir, name: &str, contents: impl AsRef<[u8]>) -> String {
    let path = folder.path().join(name);
    fs::write(&path, contents).unwrap();
    path.display().to_string()
}

/// `guzhi analyse - --all --json`, with pipes at both ends.
fn pipe(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_guzhi"));
    command.args(["analyse", "-", "--all", "--json", "--nodes", "300"]).args(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn solve_gives_a_line_or_says_why_not() {
    assert_eq!(guzhi(&["solve", "a1a9b1b9c1c9d1d9"]).unwrap(), "black wins by VCF: e1\n");
    let crossing_twos = ["solve", "--black", "g4 g5 e6 f6", "--to-move", "black"];
    assert!(guzhi(&crossing_twos).unwrap().starts_with("black wins by VCT: "));
    assert_eq!(guzhi(&[&crossing_twos[..], &["--kind", "vcf"]].concat()).unwrap(), "black has no VCF\n");
    assert_eq!(json(&[&crossing_twos[..], &["--kind", "vct", "--time", "0"]].concat())["result"], "unknown");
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
    assert!(text.contains("no cut: the best so far") && text.contains("second cut at "), "{text}");
    let lesson = json(&["analyse", "c3 a1 d3 o15 e3 o1", "--explain"]);
    let candidates = lesson["candidates"].as_array().unwrap();
    let last_uncut = candidates.iter().rfind(|candidate| candidate["cut"].is_null()).unwrap();
    assert_eq!(
        (candidates.len(), &last_uncut["cell"], &candidates[218]["cut"]),
        (219, &lesson["stone"]["cell"], &json!(1))
    );
    // From a1 to b2 is up and to the right.
    let rising = &json(&["analyse", "a1 o1", "--explain=b2"])["stone"]["lines"][2];
    assert_eq!((&rising["direction"], &rising["stones"]), (&json!("diagonal /"), &json!(2)));
}

#[test]
fn a_review_finds_the_missed_win_and_keeps_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let [game, page] = ["game.sgf", "page.html"].map(|name| folder.path().join(name).display().to_string());
    let moves = ";B[hh];W[aa];B[ih];W[ba];B[jh];W[ca];B[kh];W[da];B[oo]C[</script>\x1b[2J];W[ea]";
    fs::write(&game, format!("(;SZ[15]PB[<img src=x>\x1b\\]0;x]PW[估值]{moves})")).unwrap();
    let text = guzhi(&["analyse", &game, "--nodes", "2000", "--html", &page]).unwrap();
    assert!(text.contains("missed wins: 9 (o1)") && text.contains("rule is assumed to be freestyle"), "{text}");
    assert!(text.contains("估值") && !text.contains('\x1b'));
    let page = fs::read_to_string(page).unwrap();
    assert!(!page.contains("<img") && page.matches("</script>").count() == page.matches("<script").count());
    assert!(guzhi(&["analyse", &game, "--html", &game]).unwrap_err().contains("never overwritten"));
}

#[test]
fn an_argument_is_moves_a_link_or_a_file() {
    let solve = |argument| guzhi(&["solve", argument, "--kind", "vcf"]);
    for argument in ["1. a1 a9 2. b1 b9 3. c1 c9 4. d1 d9.", "gomocalc.com/#/a1a9b1b9c1c9d1d9"] {
        assert_eq!(solve(argument).unwrap(), "black wins by VCF: e1\n");
    }
    for (argument, message) in
        [("1. h8 i", "move 2 is not"), ("https://example.org/a.b", "only the links"), ("g1.sgf", "os error 2")]
    {
        assert!(solve(argument).unwrap_err().contains(message), "{argument}");
    }
}

#[test]
fn a_puzzle_is_solved_and_analysed_for_the_side_that_its_file_names() {
    let folder = tempfile::tempdir().unwrap();
    let puzzle = file(&folder, "puzzle.sgf", "(;SZ[15]PL[W]AB[aa:ad]AW[lo:oo])");
    assert_eq!(guzhi(&["solve", &puzzle]).unwrap(), "white wins by VCF: k1\n");
    let analysis = json(&["analyse", &puzzle, "--nodes", "100", "--lines", "1"]);
    let best = json!({ "score": "+M1", "value": 29_999, "mate": 1, "win_rate": 1.0, "line": ["k1"] });
    assert_eq!((&analysis["candidates"][0], &analysis["threat"]["line"]), (&best, &json!(["a11"])));
}

#[test]
fn a_composed_position_is_analysed_and_its_page_is_no_review() {
    let folder = tempfile::tempdir().unwrap();
    let page = file(&folder, "page.html", "");
    let stones = ["--black", "a1b1c1d1", "--white", "a9b9c9d9"];
    let text =
        guzhi(&[&["analyse", "--to-move", "white", "--nodes", "100", "--html", &page], &stones[..]].concat()).unwrap();
    assert!(text.ends_with("white wins by VCF: e9\nblack threatens to win by VCF: e1\n"), "{text}");
    let page = fs::read_to_string(page).unwrap();
    assert!(page.contains("\"candidates\":[") && !page.contains("\"moves\":"));
}

#[test]
fn a_review_spares_a_dealt_opening_and_can_start_later() {
    let folder = tempfile::tempdir().unwrap();
    let moves = "8,8,0\n1,1,0\n9,8,0\n2,1,0\n10,8,0\n3,1,0\n11,8,0\n4,1,0\n15,15,0\n5,1,7\n";
    let game = file(&folder, "game.psq", format!("Piskvorky 15x15, 11:11, 0\n{moves}"));
    let text = guzhi(&["analyse", &game, "--nodes", "300"]).unwrap();
    assert!(text.contains("turning points: none\nmissed wins: none") && text.contains("dealt up to move 9"), "{text}");
    let annotated = file(&folder, "review.sgf", "");
    let review = json(&["analyse", &game, "--nodes", "300", "--from", "9", "--sgf", &annotated]);
    assert_eq!((&review["moves"][0]["number"], &review["moves"][0]["mark"]), (&json!(9), &json!("missed win")));
    assert_eq!(review["stones"].as_array().unwrap().len(), 8);
    let better = json(&["analyse", &annotated, "--nodes", "100", "--variation", "2"]);
    assert_eq!(better["result"], "black wins with five in a row");
}

#[test]
fn a_pipe_answers_each_line_before_the_next_and_outlives_a_bad_one() {
    let mut child = pipe(&["--policy", "--lines", "2"]);
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |line: &str| -> Value {
        writeln!(input, "{line}").unwrap();
        serde_json::from_str(&output.next().unwrap().unwrap()).unwrap()
    };
    let [mut first, bad, again] = ["h8i9", "h8h8", "0,0, 1,1"].map(&mut ask);
    assert!(first["candidates"][1]["value"].is_i64() && first["policy"].as_array().unwrap().len() == 223);
    let error = "list of positions, line 2: move 2 is on h8, which is occupied";
    assert_eq!(bad, json!({ "version": 1, "index": 2, "error": error }));
    first["index"] = json!(3);
    assert_eq!(again, first);
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_collection_on_stdin_gives_a_review_for_each_game_with_its_text_escaped() {
    let mut child = pipe(&[]);
    let games = "(;SZ[15]PB[\u{9b}\u{202e}]\n;B[hh])\n(;SZ[15];B[zz])\n(;SZ[15];B[aa];W[])\n";
    child.stdin.take().unwrap().write_all(games.as_bytes()).unwrap();
    let lines = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let [first, bad, last] = &objects(&lines)[..] else { panic!("{lines}") };
    assert!(lines.is_ascii() && first["black"] == "\u{9b}\u{202e}");
    assert_eq!(bad["error"], "SGF, game 2, line 3: move 1 is off the 15x15 board");
    assert_eq!(
        (&last["index"], &last["moves"][0]["played"], &last["moves"][1]["played"]),
        (&json!(3), &json!("a15"), &json!("pass"))
    );
}

#[test]
fn convert_keeps_what_it_can_and_says_what_it_cannot() {
    let folder = tempfile::tempdir().unwrap();
    let games = b"(;SZ[15]PB[\xba\xc3];B[hh](;W[hg]C[good])(;W[];B[aa]))(;SZ[15];B[zz])(;SZ[15]AB[aa:ac]PL[W])";
    let [source, sgf, psq] =
        [("in.sgf", &games[..]), ("out.sgf", b""), ("out.psq", b"old")].map(|(name, text)| file(&folder, name, text));
    let convert =
        |arguments: &[&str]| guzhi(&[&["convert", "--force", "--encoding", "gbk", &source], arguments].concat());
    let error = convert(&[&sgf]).unwrap_err();
    assert!(error.contains("SGF, game 2, line 1") && error.contains("lacks 1 of the 3 games"), "{error}");
    let text = fs::read_to_string(&sgf).unwrap();
    assert!(
        text.contains("PB[好]PW[]\n;B[hh]\n(;W[hg]C[good])\n(;W[tt]\n;B[aa]))\n")
            && text.ends_with("AB[ac][ab][aa]PL[W])\n"),
        "{text}"
    );

    for (arguments, message) in [
        (&[&*psq][..], "--pick"),
        (&[&psq, "--pick", "1", "--variation", "2"], "passes or set-up stones"),
        (&[&psq, "--pick", "1", "--variation", "3"], "--variation is from 1 to 2"),
        (&[&source], "is an input"),
        (&["out.txt"], ".sgf, .lib or .psq"),
    ] {
        assert!(convert(arguments).unwrap_err().contains(message), "{message}");
    }
    assert_eq!(fs::read_to_string(&psq).unwrap(), "old");
    convert(&[&psq, "--pick", "1"]).unwrap();
    assert!(fs::read_to_string(&psq).unwrap().contains("\r\n8,8,0\r\n8,9,0\r\n"));
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(129 << 20).unwrap();
    assert!(guzhi(&["solve", file.path().to_str().unwrap()]).unwrap_err().contains("limit of 128 MB"));
}

#[test]
fn analyse_names_the_opening_and_counts_the_fifth_moves_that_hold() {
    let analyse =
        |moves, flags: &[&str]| json(&[&["analyse", moves, "--rule", "renju", "--nodes", "20000"], flags].concat());
    // White has wasted a stone in the first, and black has wasted two in the second.
    let (won, lost) = (analyse("h8g8g7a1", &[]), analyse("a1h8o1i8", &[]));
    assert_eq!((&won["opening"], &lost["opening"]), (&json!("D4 Kagetsu"), &Value::Null));
    assert!(won["fifth_moves"]["holding"].as_u64() > Some(4) && lost["fifth_moves"]["holding"] == 0, "{won} {lost}");
    assert_eq!(analyse("h8g8g7", &[])["fifth_moves"], Value::Null);

    // Around the centre of a 5x5 board, a cell is one of five kinds.
    let count = |flags: &[&str]| {
        analyse("c3", &[&["--size", "5", "--lines", "30"], flags].concat())["candidates"].as_array().unwrap().len()
    };
    assert_eq!([count(&[]), count(&["--distinct"])], [24, 5]);
}
