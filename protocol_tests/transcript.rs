//! Plays every file under `transcripts/`.
//!
//! - `> a / b` sends two lines, and `# text` is a comment.
//! - `< pattern` expects a reply. `*` is any text, `MOVE` any `x,y`, and ` | ` separates alternatives.
//!   `<! a | b` expects any move but these. `MESSAGE` lines are skipped unless the pattern asks for one.
//! - `<< pattern` skips all lines up to such a reply.
//!
//! After the last line the input is closed, and nothing more may come.

use std::{fs, path::Path};

use crate::brain::{self, Brain, is_move};

fn matches(pattern: &str, line: &str) -> bool {
    if let Some(rest) = pattern.strip_prefix('*') {
        (0..=line.len()).any(|skipped| matches(rest, &line[skipped..]))
    } else if let Some(rest) = pattern.strip_prefix("MOVE").filter(|rest| !rest.starts_with(char::is_numeric)) {
        (3..=line.len()).any(|length| is_move(&line[..length]) && matches(rest, &line[length..]))
    } else if pattern.is_empty() || line.is_empty() {
        pattern == line
    } else {
        pattern[..1] == line[..1] && matches(&pattern[1..], &line[1..])
    }
}

/// `retype` turns a line of the transcript into the text to send.
fn play(path: &Path, retype: fn(&str) -> String) {
    let mut brain = Brain::start(&mut brain::command());
    for (text, number) in fs::read_to_string(path).unwrap().lines().zip(1..) {
        let (sign, rest) = text.split_once(' ').unwrap_or((text, ""));
        let fits = |line: &str| rest.split(" | ").any(|pattern| matches(pattern, line));
        let mut lines = std::iter::from_fn(|| brain.line());
        let line = match sign {
            "" | "#" => continue,
            ">" => {
                brain.send(&rest.split(" / ").map(retype).collect::<String>());
                continue;
            }
            "<<" => lines.find(|line| fits(line)),
            "<" | "<!" => lines.find(|line| !line.starts_with("MESSAGE ") || rest.starts_with("MESSAGE")),
            _ => panic!("{}:{number}: unknown sign", path.display()),
        };
        let is_right =
            line.as_deref().is_some_and(|line| if sign == "<!" { is_move(line) && !fits(line) } else { fits(line) });
        assert!(is_right, "{}:{number}: `{text}`, but got {line:?}", path.display());
    }
    brain.child.stdin = None;
    assert_eq!(brain.line(), None, "{}: a line too many", path.display());
    assert!(brain.child.wait().unwrap().success(), "{}", path.display());
}

fn play_all(retype: fn(&str) -> String) {
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("protocol_tests/transcripts");
    let played = entries(&root).flat_map(|folder| entries(&folder)).inspect(|path| play(path, retype)).count();
    assert!(played > 20);
}

#[test]
fn as_written() {
    play_all(|line| format!("{line}\n"));
}

#[test]
fn in_capitals_with_crlf_and_byte_order_marks() {
    play_all(|line| format!("\u{feff}{}\r\n", line.to_uppercase()));
}

#[test]
fn in_small_letters_with_cr_and_odd_spacing() {
    play_all(|line| format!("\r \t{} \r", line.to_lowercase().replace(' ', " \t ").replace(',', " , ")));
}

#[test]
fn a_pattern_can_fail() {
    assert!(matches("MOVE MOVE", "1,2 13,4") && matches("ERROR * is *", "ERROR 7,7 is occupied"));
    assert!(!matches("MOVE", "1,2 ") && !matches("OK", "OK.") && !matches("ERROR *x", "ERROR y"));
}
