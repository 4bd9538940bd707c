//! A results file pools the games of the same brains only, and takes new opponents.

use std::fs;

use serde_json::{Value, json};

use crate::{Arena, column};

fn three_brains(arena: &Arena) -> [String; 3] {
    [("a", 0), ("b", 2), ("c", 4)].map(|(name, row)| arena.brain(name, row, ":"))
}

#[test]
fn a_changed_program_script_or_data_file_is_refused_on_resume_and_on_merge() {
    for changed in ["./program", "b", "weights", "book"] {
        let arena = Arena::new();
        let [a, ..] = three_brains(&arena);
        arena.write("program", "#!/bin/sh\nexec sh \"$1\"\n");
        ["weights", "book"].iter().for_each(|name| arena.write(name, ""));
        assert!(arena.run("chmod +x program").succeeded);
        let brains = format!("{a} ./program,name=b,arg=b,arg=--weights=weights,info.book=book");
        let play = |more: &str| arena.play(&format!("--nodes 1 {brains}{more}"));
        play(" --shard 1/2 --results one").json();
        let before = arena.read("one");

        arena.write(changed, &(arena.read(changed) + "\n# tuned\n"));
        let cause = format!("b's file {changed} has changed");
        play(" --results one").assert_fails_with(&cause);
        play(" --shard 2/2 --results two").json();
        arena.merge("one two").assert_fails_with(&cause);
        arena.merge("two --results one").assert_fails_with(&cause);
        assert_eq!(arena.read("one"), before);
        assert_eq!(play(&format!(",unchecked={changed} --results one")).json()["games"], 4);
    }
}

#[test]
fn a_brain_that_changes_during_its_match_stops_it() {
    let arena = Arena::new();
    let [a, b] = [arena.brain("a", 0, ":"), arena.brain("b", 2, "echo move >> log")];
    // The log is not there at the start, so it is no part of the brain, now or on resuming.
    for games in [2, 4] {
        arena.play(&format!("{a} {b},arg=log --nodes 1 --games {games} --results out")).json();
    }
    arena.play(&format!("{a} {b},arg=log --nodes 1 --results new")).assert_fails_with("log changed during the match");
    assert_eq!(arena.read("new").lines().count(), 1);
    // No game of that build was stored, so there is nothing to pool with.
    assert_eq!(arena.play(&format!("{a} {b},arg=log,unchecked=log --nodes 1 --results new")).json()["games"], 4);
}

#[test]
fn an_added_opponent_plays_only_the_new_games_and_shares_the_folders() {
    for (mode, games) in [("", 12), ("--gauntlet", 8)] {
        let arena = Arena::new();
        let [a, b, c] = three_brains(&arena);
        let play = |more: String| arena.play(&format!("{mode} --nodes 1 {more}"));
        let stored = "--results out --save games --log logs";
        play(format!("{a} {b} --games 2 {stored}")).json();
        let before = arena.read("out");

        // One that cannot start leaves no trace.
        play(format!("{a} {b} sh,name=d,arg=missing.sh --games 2 {stored}")).assert_fails_with("could not be loaded");
        assert_eq!(arena.read("out"), before);

        let grown = play(format!("{a} {c} {b} {stored}")).json();
        assert_eq!(grown["pairings"], play(format!("{a} {b} {c}")).json()["pairings"]);
        assert!(arena.read("out").starts_with(&before) && arena.path("games/game-1000000.sgf").exists());
        assert_eq!(arena.read("out").matches("{\"number\":").count(), games);
        assert_eq!(fs::read_dir(arena.path("games")).unwrap().count(), 2 * games);
        assert_eq!(arena.merge("out").json()["standings"], grown["standings"]);

        play(format!("{a} {b} {stored}")).assert_fails_with("the brain c is missing");
        play(format!("{b} {a} {c} {stored}")).assert_fails_with("a is no longer the first brain");
        play(format!("{a} {b},depth=2 {c} {stored}")).assert_fails_with("b has other settings: limits");
    }
}

#[test]
fn shards_keep_their_games_when_an_opponent_joins_and_merge_with_any_other_file() {
    let arena = Arena::new();
    let [a, b, c] = three_brains(&arena);
    let play = |more: String| arena.play(&format!("--nodes 1 {more}")).json();
    play(format!("{a} {b} --results small"));
    for brains in [format!("{a} {b}"), format!("{a} {b} {c}")] {
        let shards = [1, 2].map(|shard| play(format!("{brains} --shard {shard}/2 --results {shard}")));
        assert_eq!(shards[0]["games"], shards[1]["games"]);
    }
    let whole = play(format!("{a} {b} {c} --results fresh"));
    for files in ["1 2", "small 1 2", "fresh 1 2", "1 fresh", "fresh --results small", "small"] {
        assert_eq!(arena.merge(files).json()["pairings"], whole["pairings"], "{files}");
    }
    assert_eq!(column(&whole["pairings"], "pairs"), json!([2, 2, 2]));
}

#[test]
fn a_version_2_match_resumes_and_gains_checksums() {
    let arena = Arena::new();
    let [a, b, _] = three_brains(&arena);
    let play = |games| arena.play(&format!("{a} {b} --nodes 1 --games {games} --results out"));
    play(2).json();
    let text = arena.read("out");
    let (header, games) = text.split_once('\n').unwrap();
    let mut terms: Value = serde_json::from_str(header.strip_prefix("guzhi-match 3 ").unwrap()).unwrap();
    terms.as_object_mut().unwrap().remove("added");
    for brain in terms["brains"].as_array_mut().unwrap() {
        brain.as_object_mut().unwrap().retain(|key, _| key != "checksums" && key != "swap2board");
    }
    arena.write("out", &format!("guzhi-match 2 {terms}\n{games}"));

    let resumed = play(4);
    assert!(resumed.json()["games"] == 4 && resumed.stderr.contains("taken to be unchanged"));
    arena.brain("b", 6, ":");
    play(6).assert_fails_with("b's file b has changed");
}
