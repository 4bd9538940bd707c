//! The README's examples of pipes.

use crate::brain;

const README: &str = include_str!("../README.md");

/// The replies to the `printf` in a command line.
fn replies_to(command: &str) -> Vec<String> {
    let script = command.split('\'').nth(1).unwrap().replace("\\n", "\n");
    brain::replies(brain::script(&mut brain::command(), script.as_bytes()))
}

#[test]
fn the_first_command_plays_a_move() {
    let replies = replies_to(README.lines().find(|line| line.starts_with("printf")).unwrap());
    assert!(matches!(&replies[..], [ok, _, cell] if ok == "OK" && brain::is_move(cell)), "{replies:?}");
}

#[test]
fn the_script_prints_what_is_shown() {
    let mut lines = README.lines().skip_while(|line| !line.starts_with("$ printf"));
    let mut replies = replies_to(lines.next().unwrap());
    replies.retain(|line| !line.contains("MESSAGE"));
    assert_eq!(replies, lines.take_while(|line| !line.starts_with("```")).collect::<Vec<_>>());
}
