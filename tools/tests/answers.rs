//! What `guzhi analyse` and `solve` claim, and what they do with many inputs, few resources or an interrupt.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Command, Output, Stdio},
};

use serde_json::{Value, json};

/// Black, to move, may not play h8, a double three.
const WITH_FOUL: &str = "f8a1g8a3h9a5h10o7";

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_guzhi"));
    command.current_dir(folder).args(arguments.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run(folder: &Path, arguments: &str) -> Output {
    command(folder, arguments).output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

fn objects(output: &Output) -> Vec<Value> {
    text(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn answer(arguments: &str) -> Value {
    let output = run(Path::new("."), &format!("{arguments} --json"));
    assert!(output.status.success(), "{}", text(&output.stderr));
    objects(&output).remove(0)
}

#[test]
fn the_forced_win_is_the_best_candidate_even_without_a_vct() {
    let analysis = answer("analyse h10j7h7i8g7i6f8g9h9 --nodes 100000 --lines 1 --all");
    let (win, best) = (&analysis["forced_win"], &analysis["candidates"][0]);
    assert_eq!((&win["result"], &win["kind"]), (&json!("win"), &json!("search")));
    assert_eq!((&win["mate"], &win["line"]), (&best["mate"], &best["line"]));
    let words = run(Path::new("."), "solve h8h9j10g8 --kind vct --time 600000").stdout;
    assert_eq!(text(&words), "black has no VCT; a win by quieter moves was neither found nor ruled out\n");
}

#[test]
fn solve_gives_the_shortest_win_that_it_knows_or_the_loss() {
    let win = answer("solve --rule renju --black h10e9g8h8e7h7k6 --white f11h11e6f6i5j5j4 --time 600000");
    assert_eq!((&win["kind"], &win["mate"]), (&json!("vct"), &json!(7)));
    assert!(win["line"].as_array().unwrap().len() <= 7, "{win}");
    let words = run(Path::new("."), "solve h8a1i8a3j8a5k8").stdout;
    assert_eq!(text(&words), "white loses within 2 plies, whatever it plays\n");
}

#[test]
fn a_fifth_move_has_the_win_rate_of_its_candidate() {
    // The second has a symmetry of the board, and the third only one of its shape.
    for arguments in ["h8h9h6i9 --distinct", "h8h9h6h10", "h8h9i8i9"] {
        let analysis = answer(&format!("analyse {arguments} --rule renju --nodes 10000 --all"));
        let [candidates, fifths] =
            [&analysis, &analysis["fifth_moves"]].map(|part| part["candidates"].as_array().unwrap().clone());
        assert_eq!((candidates.len(), fifths.len(), &fifths[0]), (5, 10, &candidates[0]), "{arguments}");
        for candidate in &candidates {
            let same = fifths.iter().find(|fifth| fifth["line"][0] == candidate["line"][0]);
            assert!(same.is_none_or(|fifth| fifth == candidate), "{analysis}");
        }
    }
}

#[test]
fn json_names_the_fouls_and_the_outcome() {
    let analyse = |moves: &str| answer(&format!("analyse {moves} --rule renju --nodes 100 --all"));
    assert_eq!(analyse(WITH_FOUL)["fouls"], json!(["h8"]));
    assert_eq!(analyse(&format!("{WITH_FOUL}h8"))["outcome"], json!({ "winner": "white", "way": "foul" }));
    assert_eq!(analyse("a1a9b1b9c1c9d1d9e1")["outcome"], json!({ "winner": "black", "way": "five" }));
}

#[test]
fn every_line_of_a_pipe_is_answered_from_the_first_on() {
    for first in ["", "# a remark", "nonsense"] {
        let mut child = command(Path::new("."), "analyse - --all --json --nodes 100").spawn().unwrap();
        let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let mut answers = BufReader::new(output).lines();
        for line in [first, "h8i9", "", " \r", "# a remark", "nonsense"] {
            input.write_all(format!("{line}\n").as_bytes()).unwrap();
            let answer: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
            match line {
                "# a remark" => assert_eq!(answer, json!({ "version": 1, "remark": line })),
                "nonsense" => assert!(answer["error"].is_string(), "{answer}"),
                _ => assert_eq!(answer["stones"].as_array().unwrap().len(), line.trim().len() / 2),
            }
        }
        drop(input);
        assert!(answers.next().is_none() && !child.wait().unwrap().success());
    }
}

#[test]
fn a_collection_on_a_pipe_may_start_with_a_blank_line() {
    let mut child = command(Path::new("."), "analyse - --all --json --nodes 100").spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"\n(;SZ[15]\n;B[hh])\n").unwrap();
    let [review] = &objects(&child.wait_with_output().unwrap())[..] else { panic!("one answer is due") };
    assert_eq!(review["moves"][0]["played"], "h8");
}

#[test]
fn several_files_and_a_match_s_folder_give_each_game_once() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    fs::create_dir(here.join("saved")).unwrap();
    for (name, contents) in [
        ("saved/game-0002.psq", "Piskvorky 15x15, 11:11, 0\n8,8,5\n"),
        ("saved/game-0001.psq", "Piskvorky 15x15, 11:11, 0\n8,8,5\n"),
        ("saved/game-0001.sgf", "(;SZ[15]RE[B+T];B[hh])"),
        ("saved/game-0001.log", "START 15"),
        ("bad.sgf", "(;SZ[15];B[zz])"),
        ("list.txt", "h8i9\nh8h9\n"),
    ] {
        fs::write(here.join(name), contents).unwrap();
    }
    let output = run(here, "analyse saved bad.sgf list.txt --json --nodes 100");
    let answers = objects(&output);
    let files: Vec<String> = answers.iter().map(|answer| answer["file"].as_str().unwrap().replace('\\', "/")).collect();
    assert_eq!(files, ["saved/game-0001.sgf", "saved/game-0002.psq", "bad.sgf", "list.txt", "list.txt"]);
    assert_eq!(answers[0]["recorded_result"], json!({ "winner": "black", "way": "time" }));
    assert!(answers[2]["error"].is_string() && answers[4]["index"] == 5 && answers[4]["candidates"].is_array());
    assert_eq!(text(&output.stderr), "error: 1 of 5 could not be analysed\n");
    assert_eq!(objects(&run(here, "analyse saved --json --nodes 100")), answers[..2]);
    for (arguments, refusal) in [("h8 i9", "moves go in one argument"), ("saved --html page.html", "take one file")] {
        assert!(text(&run(here, &format!("analyse {arguments}")).stderr).contains(refusal), "{arguments}");
    }
}

#[test]
fn a_report_replaces_only_a_report_and_never_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let (here, game) = (folder.path(), "(;SZ[15];B[hh])");
    fs::write(here.join("game.sgf"), game).unwrap();
    fs::write(here.join("notes.html"), "mine").unwrap();
    fs::hard_link(here.join("game.sgf"), here.join("link.html")).unwrap();
    let analyse = |outputs: &str| run(here, &format!("analyse game.sgf --nodes 100 {outputs}"));
    for (outputs, refusal) in [
        ("--html link.html --force", "is an input"),
        ("--html both --sgf both", "are one file"),
        ("--html notes.html", "--force"),
        ("--sgf notes.html", "--force"),
    ] {
        assert!(text(&analyse(outputs).stderr).contains(refusal), "{outputs}");
    }
    assert_eq!(["game.sgf", "notes.html"].map(|name| fs::read_to_string(here.join(name)).unwrap()), [game, "mine"]);
    for outputs in ["--html notes.html --force", "--html notes.html"] {
        assert!(analyse(outputs).status.success(), "{outputs}");
    }
    assert!(text(&analyse("--sgf -").stdout).starts_with("(;"));
}

/// Other systems do not hold a process to `ulimit -v`.
#[cfg(target_os = "linux")]
#[test]
fn too_little_memory_is_an_error_and_never_an_answer() {
    let limited = |megabytes: u32, arguments: &str| {
        let script = format!("ulimit -v {} && exec \"$0\" {arguments} --rule freestyle", megabytes << 10);
        Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_guzhi")]).output().unwrap()
    };
    // The least in which the program gets as far as a search.
    let least = (16..200).step_by(2).find(|&megabytes| limited(megabytes, "analyse h8 --explain").status.success());
    let least = least.unwrap() + 4;
    for (megabytes, arguments) in [
        (least, "analyse h8h9j10g8i10 --game --nodes 1000"),
        (least, "analyse h8h9j10g8i10 --nodes 1000"),
        (least, "solve h8h9j10g8i10"),
        // There is room to start, but not for the tree.
        (least + 30, "solve c3d5f4f6e6e4d7e8f8h5g5h6g6g7h8h3h4i6j7j5g2k6 --size 20 --kind vct --time 600000"),
    ] {
        let output = limited(megabytes, arguments);
        let ending = (output.status.code(), text(&output.stdout), text(&output.stderr));
        assert_eq!(ending, (Some(1), "", "error: memory ran out\n"), "{arguments}");
    }
}

#[cfg(unix)]
mod interrupted {
    use std::{process::Child, thread, time::Duration};

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;

    fn interrupt(child: Child) -> Output {
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        child.wait_with_output().unwrap()
    }

    /// Nothing shows how far a search has come, so it is given longer and longer until `is_far_enough`.
    fn run_until(folder: &Path, arguments: &str, is_far_enough: fn(&Value) -> bool) -> Value {
        let attempt = |doublings: u32| {
            let child = command(folder, &format!("{arguments} --time 28800000 --json")).spawn().unwrap();
            thread::sleep(Duration::from_millis(200 << doublings));
            let output = interrupt(child);
            assert!(!output.status.success());
            objects(&output).pop().filter(is_far_enough)
        };
        let answer = (0..9).find_map(attempt).expect("an interrupt prints what is known");
        assert_eq!(answer["unfinished"], true);
        answer
    }

    #[test]
    fn an_analysis_and_a_solution_are_printed() {
        let analysis = run_until(Path::new("."), "analyse h8i9", |analysis| analysis["depth"].as_u64() > Some(2));
        assert_eq!(analysis["candidates"].as_array().unwrap().len(), 5);
        assert_eq!(run_until(Path::new("."), "solve h8i9", |_| true)["result"], "unknown");
    }

    #[test]
    fn a_review_saves_the_moves_that_it_has_judged() {
        // The last moves are proven at once, and the first never are.
        let (folder, arguments) =
            (tempfile::tempdir().unwrap(), "h8a1i8a3j8a5k8a7l8 --sgf r.sgf --html r.html --force");
        let has_moves = |review: &Value| review["moves"][1].is_object();
        let review = run_until(folder.path(), &format!("analyse {arguments}"), has_moves);
        let [sgf, page] = ["r.sgf", "r.html"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
        let warning = format!("unfinished: no move before move {} was judged", review["moves"][0]["number"]);
        assert!(sgf.contains(&warning) && sgf.contains("C[Win rate 100.0%.]"), "{sgf}");
        assert!(page.contains("\"unfinished\":true"));
    }

    #[test]
    fn a_pipe_that_waits_for_a_line_ends() {
        let mut child = command(Path::new("."), "analyse - --all --json --nodes 100").spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        input.write_all(b"h8\n").unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        assert_eq!(interrupt(child).status.code(), Some(1));
    }
}
