//! Seeded streams of commands and noise.

use fastrand::Rng;

use crate::brain::{self, is_move, replies, script};

/// No `INFO` in the streams can lift the level's limit on nodes.
fn run(input: &[u8]) -> Vec<String> {
    replies(script(brain::command().args(["--level", "4"]), input))
}

fn is_well_formed(line: &str) -> bool {
    let starts = ["ERROR ", "UNKNOWN ", "MESSAGE ", "FORBID ", "name=\"Guzhi\""];
    let is_known =
        ["OK", "SWAP"].contains(&line) || line.split(' ').all(is_move) || starts.iter().any(|s| line.starts_with(s));
    is_known && line.len() < 4000 && line.bytes().all(|byte| (b' '..=b'~').contains(&byte))
}

fn number(random: &mut Rng) -> String {
    match random.usize(..30) {
        0 => random.choice(["", "-1", "26", "x", "1.5", "99999999999999999999", "\u{663}", "1,", "\0"]).unwrap().into(),
        _ => random.usize(..7).to_string(),
    }
}

/// A command, and whether it asks for one move.
fn command(random: &mut Rng) -> (String, bool) {
    let cell = |random: &mut Rng| format!("{},{}", number(random), number(random));
    let stone = |random: &mut Rng| format!("{},{}\n", cell(random), random.choice([1, 1, 1, 2, 2, 2, 3]).unwrap());
    match random.usize(..24) {
        0 => (format!("RECTSTART {},{}", random.u8(4..=9), random.u8(5..=9)), false),
        1 => (format!("INFO rule {}", random.usize(..16)), false),
        2 => (format!("INFO engine {}", random.choice(["full", "full", "article", "?"]).unwrap()), false),
        3 => (
            format!(
                "INFO {} {}",
                random.choice(["max_memory", "time_left", "max_depth", "seed", "thread_num"]).unwrap(),
                number(random)
            ),
            false,
        ),
        4 => (format!("TAKEBACK {}", cell(random)), false),
        5 => (format!("YXBLOCK\n{}\nDONE", cell(random)), false),
        6 => (random.choice(["RESTART", "STOP", "YXSHOWFORBID", "YXBLOCKRESET", "DONE"]).unwrap().into(), false),
        7 => ("BEGIN".into(), true),
        8 => (format!("PLAY {}", cell(random)), true),
        9 => (format!("YXNBEST {}", number(random)), true),
        10 => (format!("BOARD\n{}DONE", (0..random.usize(..8)).map(|_| stone(random)).collect::<String>()), true),
        _ => (format!("TURN {}", cell(random)), true),
    }
}

#[test]
fn each_move_request_gets_exactly_one_move_or_error() {
    let mut random = Rng::with_seed(1);
    let commands: Vec<(String, bool)> = (0..4000).map(|_| command(&mut random)).collect();
    // The reply to `ABOUT` marks where those to each command end.
    let lines = run(commands.iter().flat_map(|(text, _)| [text, "\nABOUT\n"]).collect::<String>().as_bytes());
    assert!(lines.iter().filter(|line| is_move(line)).count() > 500);
    assert_eq!(lines.iter().filter(|line| line.starts_with("name=")).count(), commands.len());
    for ((text, wants_move), lines) in commands.iter().zip(lines.split(|line| line.starts_with("name="))) {
        let answers: Vec<&String> = lines.iter().filter(|line| !line.starts_with("MESSAGE ")).collect();
        let is_right = match answers[..] {
            [answer] => is_move(answer) == *wants_move || answer.starts_with("ERROR "),
            _ => answers.is_empty() && !wants_move,
        };
        assert!(is_right && lines.iter().all(|line| is_well_formed(line)), "{text:?} got {lines:?}");
    }
}

#[test]
fn any_bytes_get_only_well_formed_replies() {
    let mut random = Rng::with_seed(2);
    for _ in 0..20 {
        let mut bytes: Vec<u8> = (0..300).flat_map(|_| (command(&mut random).0 + "\n").into_bytes()).collect();
        for _ in 0..random.choice([10, 100, 3000]).unwrap() {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
        }
        for line in run(&bytes) {
            assert!(is_well_formed(&line), "{line:?}");
        }
    }
}

#[test]
fn a_line_or_a_board_that_is_too_long_gets_one_error() {
    let long = "7".repeat(70_000);
    let input = format!("START 9\nTURN {long}\nBOARD\n{long}\nDONE\nBOARD\n{}DONE\nPLAY 1,1", "1,1,1\n".repeat(700));
    let (over, many) = ("ERROR a line is over 64 KiB", "ERROR there are more lines than cells");
    assert_eq!(run(input.as_bytes()), ["OK", over, over, many, "1,1"]);
}

#[test]
fn a_folder_name_need_not_be_utf8() {
    assert_eq!(run(b"INFO folder C:\\\xb9\xc0\xd6\xb5 \xff\nSTART 5"), ["OK"]);
}
