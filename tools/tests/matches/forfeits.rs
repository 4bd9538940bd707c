//! How a brain loses off the board, and what its author is told.

use serde_json::json;

use crate::{Arena, column};

#[test]
fn a_brain_that_misbehaves_loses_and_the_match_goes_on() {
    let arena = Arena::new();
    let good = arena.brain("good", 0, ":");
    for (fault, clock, cause, reason, line) in [
        ("sleep 60", ",turn=0", "time", "the 500 ms that the turn limit allowed", None),
        ("echo 'I play (7, 7)'; continue", ",turn=0", "illegal", "only this line", Some("I play (7, 7)")),
        ("exit 3", "", "crash", "exit status: 3", None),
        ("kill -s KILL $$", "", "crash", "SIGKILL", None),
        ("yes 'MESSAGE a pointless line'", "", "flood", "4 MB", Some("MESSAGE a pointless line")),
        ("yes | tr -d '\\n'", "", "flood", "4 MB", Some(&("y".repeat(300) + "..."))),
        ("echo 14,14; continue", "", "illegal", "occupied", Some("14,14")),
        ("echo 15,0; continue", "", "illegal", "off the board", Some("15,0")),
        ("echo 9,9", ",rest=500", "illegal", "out of turn", Some("0,2")),
        ("echo ERROR no; continue", "", "error", "instead of its move", Some("ERROR no")),
    ] {
        let bad = arena.brain("bad", 2, fault) + clock;
        let summary =
            arena.play(&format!("{good} {bad} --games 2 --turn 60000 --tolerance 500 --concurrency 2")).json();
        assert_eq!(summary["pairings"][0]["wins"], 2, "{fault}");
        assert_eq!(column(&summary["brains"], "forfeits"), json!([{}, {cause: 2}]), "{fault}");
        let forfeit = &summary["forfeits"][0];
        assert!(forfeit["reason"].as_str().unwrap().contains(reason) && forfeit["line"] == json!(line), "{forfeit}");
    }
}

#[test]
fn the_match_clock_runs_out_over_several_moves() {
    let arena = Arena::new();
    let (good, slow) = (arena.brain("good", 0, ":"), arena.brain("slow", 2, "sleep 0.4"));
    let summary = arena.play(&format!("{good} {slow},match=100 --games 1 --nodes 1 --save games")).json();
    assert_eq!(column(&summary["forfeits"], "cause"), json!(["time"]));
    let sgf = arena.read("games/game-0000.sgf");
    assert!(sgf.contains("RE[B+T]GC[white forfeits (time)") && sgf.contains("the match clock"), "{sgf}");
    assert!(arena.read("games/game-0000.psq").contains("\r\nslow\r\n15\r\nguzhi-psq 2 "));
}

#[test]
fn a_brain_and_its_children_are_held_to_the_memory_limit() {
    let arena = Arena::new();
    let hoard = "(hoard=$(yes | head -c 50000000); echo $x,2; sleep 30; echo $hoard) & continue";
    let brains = [arena.brain("good", 0, ":"), arena.brain("greedy", 2, hoard)].join(" ");
    let forfeits = |limit| {
        let summary = arena.play(&format!("{brains} --games 1 --nodes 1 --draw-after 3 --memory {limit}")).json();
        column(&summary["brains"], "forfeits")
    };
    assert_eq!([30, 1000, 0].map(forfeits), [json!([{}, {"memory": 1}]), json!([{}, {}]), json!([{}, {}])]);
}

#[test]
#[cfg(target_os = "linux")]
fn memory_that_forked_children_share_is_not_counted_for_each() {
    let arena = Arena::new();
    let fork = "weights=$(yes | head -c 20000000); for child in 1 2 3 4 5 6 7 8 9; do (sleep 30; :) > /dev/null & done";
    let brains = [arena.brain("good", 0, ":"), arena.brain("forking", 2, fork)].join(" ");
    let summary = arena.play(&format!("{brains} --games 1 --nodes 1 --draw-after 3 --memory 100")).json();
    assert_eq!((&summary["games"], &summary["forfeits"]), (&json!(1), &json!([])));
}

#[test]
fn a_forfeit_is_shown_once_and_its_text_stays_text() {
    let arena = Arena::new();
    let fault = r"seq 100 >&2; printf 'Traceback \033[2J\302\233\n' >&2; printf 'oops]\342\200\256\n'; exit 1";
    let brains = [arena.brain("good", 0, ":"), arena.brain("bad", 2, fault)].join(" ");
    let line = format!("{brains} --games 2 --nodes 1 --results out --save games --log logs");
    let (first, resumed, merged) = (arena.play(&line), arena.play(&line), arena.merge("out"));
    for run in [&first, &merged] {
        let count = |text| run.stderr.matches(text).count();
        assert_eq!(
            ["forfeits (crash)", "`oops]", "Traceback", "as in game 0", "stderr: "].map(count),
            [2, 2, 1, 1, 20]
        );
        assert_eq!(run.json()["forfeits"][1]["stderr"][19], "Traceback \x1b[2J\u{9b}");
    }
    assert_eq!((resumed.stderr.as_str(), resumed.json()), ("", first.json()));
    let files = ["out", "games/game-0000.sgf", "logs/game-0000.log"].map(|name| arena.read(name));
    assert!(files[1].contains("RE[B+F]") && files[1].contains("`oops\\]"), "{}", files[1]);
    assert!(
        files.iter().chain([&first.stdout, &first.stderr]).all(|text| !text.contains(['\x1b', '\u{9b}', '\u{202e}']))
    );
}

#[test]
fn a_log_can_be_piped_into_the_brain_again_and_a_record_keeps_scores() {
    let arena = Arena::new();
    let brains = [arena.brain("a", 0, ":"), arena.brain("b", 2, "echo MESSAGE depth 2 ev -M$x; echo hm >&2")].join(" ");
    arena.play(&format!("{brains},match=90000 --games 1 --nodes 1 --log logs --save games --results out")).json();
    let log = arena.read("logs/game-0000.log");
    let lines =
        |mark| -> String { log.lines().filter_map(|line| Some(format!("{}\n", line.split_once(mark)?.1))).collect() };
    assert_eq!(arena.run("sh b < logs/game-0000-white.in").stdout, lines(" white < "));
    assert_eq!(arena.read("logs/game-0000-white.in"), lines(" white > "));
    let (unclocked, no_clock) = (lines(" black > "), "INFO time_left 2147483647\n");
    assert!(unclocked.contains(no_clock));
    assert_eq!(arena.read("logs/game-0000-black.in"), unclocked.replace(no_clock, ""));
    assert!(log.contains("white < 4,2") && log.contains("white ! hm") && log.ends_with("five in a row\n"), "{log}");

    let game: serde_json::Value = serde_json::from_str(arena.read("out").lines().nth(1).unwrap()).unwrap();
    let (sgf, times) = (arena.read("games/game-0000.sgf"), &game["times"]);
    let start = format!("RE[W+]GC[white wins with five in a row]\n;B[oa]\n;W[am]C[{} ms, score -M0]", times[0]);
    assert!(sgf.contains(&start) && sgf.contains(&format!("\n;B[ao]C[{} ms]", times[1])), "{sgf}");
    assert!(arena.read("games/game-0000.psq").contains(&format!("\r\n1,3,{}\r\n", times[0])));
}
