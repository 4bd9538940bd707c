//! Results files and saved games: nothing is lost, mixed or counted twice.

use std::fs;

use serde_json::{Value, json};

use crate::{Arena, column};

#[test]
fn shards_and_a_resumed_match_count_each_game_once() {
    let arena = Arena::new();
    let brains = [("a", 0), ("b", 2), ("c", 4)].map(|(name, row)| arena.brain(name, row, ":")).join(" ");
    let play = |more: &str| arena.play(&format!("{brains} --nodes 1 {more}"));
    let whole = play("--concurrency 2 --save games").json();
    assert_eq!((&whole["games"], &whole["pairings"][2]["wins"]), (&json!(12), &json!(2)));
    assert_eq!(fs::read_dir(arena.path("games")).unwrap().count(), 24);
    assert_eq!(column(&whole["pairings"], "pairs"), json!([2, 2, 2]));

    play("--shard 1/2 --results one --save shared").json();
    play("--shard 2/2 --results two --save shared").json();
    let text = arena.read("two");
    arena.write("two", &text[..text.len() - 300]);
    assert_eq!(play("--shard 2/2 --results two").json()["games"], 6);
    assert_eq!(arena.read("two").lines().count(), 7);
    let merged = arena.merge("one two one --save shared").json();
    assert_eq!([&merged["pairings"], &merged["standings"]], [&whole["pairings"], &whole["standings"]]);

    play("--results one --rule renju --gauntlet").assert_fails_with("other settings (gauntlet, rule)");
    play("--results other --rule renju --games 1").json();
    arena.merge("one other").assert_fails_with("different matches (rule)");
}

#[test]
fn a_last_game_is_kept_without_its_line_end() {
    let arena = Arena::new();
    let brains = [arena.brain("a", 0, ":"), arena.brain("b", 2, ":")].join(" ");
    arena.play(&format!("{brains} --nodes 1 --games 2 --results out")).json();
    // A game that was played again would not have this time.
    let text = arena.read("out").replace("\"times\":[", "\"times\":[77777,");
    arena.write("out", text.trim_end());
    assert_eq!(arena.merge("out").json()["games"], 2);
    assert_eq!(arena.play(&format!("{brains} --nodes 1 --results out")).json()["games"], 4);
    assert!(arena.read("out").starts_with(&text));
}

#[test]
fn another_match_s_files_are_never_overwritten() {
    let arena = Arena::new();
    let [a, b, c] = [("a", 0), ("b", 2), ("c", 4)].map(|(name, row)| arena.brain(name, row, ":"));
    let first = format!("{a} {b} --nodes 1 --results first --save games --log logs");
    arena.play(&format!("{first} --games 2")).json();
    let files = || ["games/game-0000.sgf", "games/game-0001.psq", "logs/game-0000.log"].map(|name| arena.read(name));
    let before = files();
    arena.play(&format!("{a} {c} --nodes 1 --save games")).assert_fails_with("from another match");
    arena.play(&format!("{a} {c} --nodes 1 --log logs")).assert_fails_with("from another match");
    arena.play(&format!("{a} {c} --nodes 1 --results second")).json();
    arena.merge("second --save games").assert_fails_with("from another match");
    assert!(!arena.path("games/game-0002.sgf").exists());

    // The match itself goes on there, and writes what a kill has left out.
    fs::remove_file(arena.path("games/game-0001.psq")).unwrap();
    assert_eq!(arena.play(&first).json()["games"], 4);
    assert_eq!((files(), fs::read_dir(arena.path("games")).unwrap().count()), (before, 8));
}

#[test]
fn games_that_conflict_are_not_merged() {
    let arena = Arena::new();
    let [a, b] = [arena.brain("a", 0, ":"), arena.brain("b", 2, "x=$((x + $(cat step)))")];
    for (results, step) in [("one", "0"), ("two", "1")] {
        arena.write("step", step);
        arena.play(&format!("{a} {b} --nodes 1 --results {results}")).json();
    }
    let one = arena.read("one");
    arena.merge("one two --results whole").assert_fails_with("one and two conflict: game 0");
    arena.merge("two --results one").assert_fails_with("one and two conflict: game 0");
    assert!(!arena.path("whole").exists() && arena.read("one") == one);
    arena.write("joined", &one.repeat(2));
    arena.merge("joined").assert_fails_with("several files joined");
    arena.write("both", &(one + arena.read("two").lines().nth(1).unwrap() + "\n"));
    arena.merge("both").assert_fails_with("result 5: game 0 is there twice");
}

#[test]
fn a_results_file_of_each_version_opens_and_a_later_one_is_named() {
    let arena = Arena::new();
    arena.write("old", include_str!("match-1.results"));
    assert_eq!(arena.merge("old --save games").json()["pairings"][0]["wins"], 2);
    assert!(arena.read("games/game-0001.sgf").contains("RE[W+]"));

    arena.write("new", include_str!("match-2.results"));
    let summary = arena.merge("new").json();
    assert_eq!((&summary["games"], column(&summary["forfeits"], "cause")), (&json!(4), json!(["memory", "memory"])));

    arena.write("grown", include_str!("match-3.results"));
    assert_eq!(column(&arena.merge("grown").json()["pairings"], "second"), json!(["b", "c", "c"]));
    arena.write("later", &arena.read("new").replace("match 2", "match 4"));
    arena.merge("later").assert_fails_with("version 4");
}

#[test]
fn a_league_plays_the_listed_openings_and_another_size_gets_three_stones() {
    let arena = Arena::new();
    let brains = [arena.brain("one", 0, "echo ERROR"), arena.brain("other", 1, "echo ERROR")].join(" ");
    let second_opening = |size: u8| {
        arena.run(&format!("guzhi match {brains} --rule renju --size {size} --games 4 --shard 2/2 --results {size}"));
        let game: Value = serde_json::from_str(arena.read(&size.to_string()).lines().last().unwrap()).unwrap();
        game["opening"].as_str().unwrap().to_owned()
    };
    let listed = guzhi_support::openings::all().filter(|[rule, ..]| *rule == "renju").nth(1).unwrap()[2];
    assert_eq!(second_opening(15), listed);
    assert_eq!(second_opening(13).matches(char::is_alphabetic).count(), 3);
}

#[test]
fn a_version_1_match_resumes_with_its_own_openings_and_merges_with_a_new_one() {
    let arena = Arena::new();
    // Version 1 cut a name at its last dot.
    let old = include_str!("match-1.results").replace("\"program\":\"pbrain-guzhi", "\"program\":\"pbrain-guzhi.1");
    let half = &old[..old.find("{\"number\":1").unwrap()];
    arena.write("old", half);
    arena.brain("script", 0, "echo ERROR");
    let brains = "pbrain-guzhi.1 pbrain-guzhi.1,name=article,info.engine=article";
    let play = |more| arena.run(&format!("guzhi match {brains} --nodes 1000 --json {more}")).json();
    assert!(arena.run("(echo '#!/bin/sh'; cat script) > pbrain-guzhi.1; chmod +x pbrain-guzhi.1").succeeded);
    assert_eq!(play("--games 2 --results old")["games"], 2);
    let added: Value =
        serde_json::from_str(arena.read("old").strip_prefix(half).unwrap().lines().last().unwrap()).unwrap();
    assert_eq!(added["opening"], "i14j11j10");

    play("--games 4 --shard 2/2 --results new");
    assert_eq!(arena.merge("old new --results whole").json()["pairings"][0]["pairs"], 2);
    assert!(arena.read("whole").starts_with("guzhi-match 3 "));
}
