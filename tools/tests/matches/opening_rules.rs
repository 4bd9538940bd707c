//! Games that start with an opening rule.

use guzhi::game::OpeningRule;
use guzhi_study::{Collection, Hints, Record};
use serde_json::{Value, json};

use crate::{Arena, column, real_brain::brain};

/// A brain that gives these replies to `SWAP2BOARD` with 0, 3 and 5 stones, and then fills `row` from the left.
fn swap2_brain(arena: &Arena, name: &str, row: u8, [none, three, five]: [&str; 3]) -> String {
    let script = format!(
        "x=0; while read word rest; do case $word in\n\
         START) echo OK;;\n\
         SWAP2BOARD) n=0; while read line && [ $line != DONE ]; do n=$((n + 1)); done\n\
         case $n in 0) echo '{none}';; 3) echo '{three}';; 5) echo '{five}';; esac;;\n\
         TURN|DONE) echo $x,{row}; x=$((x + 1));;\n\
         esac; done"
    );
    arena.write(name, &script);
    format!("sh,name={name},arg={name}")
}

fn saved(arena: &Arena, folder: &str) -> Record {
    let text = arena.read(&format!("{folder}/game-0000.sgf"));
    Collection::open(text.as_bytes(), &Hints::default()).unwrap().record(0).unwrap()
}

fn play(arena: &Arena, arguments: &str) -> Value {
    arena.run(&format!("guzhi match --timeout 20000 --json {arguments}")).json()
}

#[test]
fn points_and_names_follow_each_road_of_swap2() {
    // Whoever first moves on their row wins the race to five.
    for (three, five, acts, names, opener_wins) in [
        ("SWAP", "", "swap", ["b", "a"], 1),
        ("9,9", "", "stay", ["a", "b"], 1),
        ("9, 9  9,11", "swap", "extend j10 j12 stay", ["a", "b"], 0),
        ("9,9 9,11", "11,11", "extend j10 j12 swap", ["b", "a"], 0),
    ] {
        let (arena, replies) = (Arena::new(), ["7,7 7,9 9,7", three, five]);
        let brains = [swap2_brain(&arena, "a", 0, replies), swap2_brain(&arena, "b", 2, replies)].join(" ");
        let summary = play(&arena, &format!("{brains} --opening-rule swap2 --games 1 --nodes 1 --results out"));
        assert_eq!(
            (&summary["forfeits"], &summary["pairings"][0]["wins"]),
            (&json!([]), &json!(opener_wins)),
            "{acts}"
        );
        assert_eq!(arena.merge("out --save games").json()["pairings"], summary["pairings"]);
        let record = saved(&arena, "games");
        assert_eq!(record.opening().unwrap().unwrap().to_string(), format!("swap2 h8 h10 j8 {acts}"));
        assert_eq!(record.names, names);
        arena
            .run(&format!("guzhi match {brains} --rule standard --nodes 1 --results out"))
            .assert_fails_with("opening_rule");
    }
}

#[test]
fn a_brain_may_ask_for_swap2_s_stones_with_their_owners() {
    let (arena, replies) = (Arena::new(), ["7,7 7,9 9,7", "9,9 9,11", "SWAP"]);
    let [a, b] = [swap2_brain(&arena, "a", 0, replies), swap2_brain(&arena, "b", 2, replies)];
    play(&arena, &format!("{a},swap2board=xyf {b} --opening-rule swap2 --games 2 --nodes 1 --log logs"));
    for (file, stones) in [
        ("0000-black", "7,7,2 7,9,1 9,7,2 9,9,1 9,11,2"),
        ("0000-white", "7,7 7,9 9,7"),
        ("0001-white", "7,7,2 7,9,1 9,7,2"),
    ] {
        let sent = arena.read(&format!("logs/game-{file}.in")).replace('\n', " ");
        assert!(sent.contains(&format!("SWAP2BOARD {stones} DONE")), "{sent}");
    }
}

#[test]
fn a_wrong_answer_loses_with_its_reason() {
    for (replies, loser, reason) in [
        (["7,7 7,7 9,7", "", ""], "a", "7,7 is occupied"),
        (["7,7", "", ""], "a", "no answer of 1 stone"),
        (["SWAP", "", ""], "a", "the next step is to set a stone"),
        (["UNKNOWN", "", ""], "a", "does not know the command for swap2"),
        (["7,7 7,9 9,7", "7,7", ""], "b", "occupied"),
        (["7,7 7,9 9,7", "1,1 1,15", ""], "b", "off the 15x15 board"),
        (["7,7 7,9 9,7", "1,1 1,5", "2,2 3,3"], "a", "no answer of 2 stones"),
        (["7,7 7,9 9,7", "1,1 1,5", "1,1"], "a", "occupied"),
    ] {
        let arena = Arena::new();
        let brains = [swap2_brain(&arena, "a", 0, replies), swap2_brain(&arena, "b", 2, replies)].join(" ");
        let summary = play(&arena, &format!("{brains} --opening-rule swap2 --games 1 --nodes 1 --save games"));
        let forfeits = &summary["forfeits"];
        assert_eq!((column(forfeits, "name"), column(forfeits, "cause")), (json!([loser]), json!(["illegal"])));
        assert!(forfeits[0]["reason"].as_str().unwrap().contains(reason), "{forfeits}");
        assert_eq!(summary["pairings"][0]["wins"], json!(u8::from(loser == "b")));
    }
}

#[test]
fn guzhi_plays_every_rule_to_the_end_of_its_opening() {
    let (arena, brain) = (Arena::new(), brain());
    for rule in OpeningRule::ALL {
        let brains = format!("'{0},info.seed=1' '{0},info.seed=2'", brain.display());
        let summary =
            play(&arena, &format!("{brains} --opening-rule {rule} --nodes 500 --games 1 --draw-after 8 --save {rule}"));
        let record = saved(&arena, &rule.to_string());
        let opening = record.opening().unwrap().unwrap();
        assert_eq!((opening.rule(), opening.step(), record.rule), (rule, None, Some(rule.usual_rule())));
        assert_eq!((&summary["forfeits"], record.nodes().count()), (&json!([]), 9));
    }
    arena.run("guzhi match sh sh --opening-rule rif --size 7").assert_fails_with("at least 9x9");
    arena.play("sh sh --opening-rule rif").assert_fails_with("cannot be used with");
}
