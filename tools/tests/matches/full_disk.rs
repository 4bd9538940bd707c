//! A match that runs out of room, which `ulimit -f` stands for, stops with whole files and can be resumed.

use std::fs;

use crate::Arena;

#[test]
fn a_full_disk_leaves_whole_lines_and_whole_files() {
    let arena = Arena::new();
    let brains = [arena.brain("a", 0, ":"), arena.brain("b", 2, ":")].join(" ");
    let line = format!("guzhi match {brains} --openings openings --nodes 1 --games 16 --json --results out");
    arena.run(&format!("ulimit -f 2; {line}")).assert_fails_with("out: File too large");
    assert!(arena.read("out").ends_with("}\n"));
    let half = arena.read("out");
    arena.write("half", &half);
    assert_eq!(arena.run(&line).json()["games"], 16);

    for target in ["half", "new"] {
        arena.run(&format!("ulimit -f 3; guzhi merge out --results {target}")).assert_fails_with("File too large");
    }
    assert!(arena.read("half") == half && !arena.path("new").exists());
    arena.run("ulimit -f 0; guzhi merge out --save games").assert_fails_with("File too large");
    assert_eq!(fs::read_dir(arena.path("games")).unwrap().count(), 0);
}

#[test]
fn results_go_neither_into_an_input_nor_under_the_summary() {
    let arena = Arena::new();
    let brains = [arena.brain("a", 0, ":"), arena.brain("b", 2, ":")].join(" ");
    arena.play(&format!("{brains} --results openings")).assert_fails_with("is an input");
    arena.play(&format!("{brains} --results out > out")).assert_fails_with("it is stdout");
    arena.play(&format!("{brains} --results /dev/zero")).assert_fails_with("not a regular file");
}
