//! Terms by name, standings, and what counts as evidence.

use serde_json::{Value, json};

use crate::{Arena, column};

/// Three brains, of which each beats those after it, with the weakest named first.
fn ladder(arena: &Arena) -> String {
    let resign_at = |stone| format!("[ $x = {stone} ] && echo ERROR");
    [arena.brain("weak", 0, &resign_at(0)), arena.brain("估值", 2, ":"), arena.brain("fair", 4, &resign_at(2))]
        .join(" ")
}

#[test]
fn standings_rank_a_round_robin() {
    let arena = Arena::new();
    let summary = arena.play(&format!("{} --nodes 1 --results out", ladder(&arena))).json();
    let field = |name| column(&summary["standings"], name);
    assert_eq!([field("name"), field("points")], [json!(["估值", "fair", "weak"]), json!([8.0, 4.0, 0.0])]);
    assert_eq!(field("against"), json!([[null, 4.0, 4.0], [0.0, null, 4.0], [0.0, 0.0, null]]));
    let elo = field("elo")[0].as_f64().unwrap();
    assert!((300.0..500.0).contains(&elo) && field("elo") == json!([elo, 0.0, -elo]), "{summary}");

    let pinned = &arena.merge("out --pin fair=1500").json()["standings"];
    assert_eq!(pinned[1]["interval"], json!([1500.0, 1500.0]));
    assert!((pinned[0]["elo"].as_f64().unwrap() - 1500.0 - elo).abs() < 0.02);
    arena.merge("out --pin nobody=1").assert_fails_with("the names are weak, 估值, fair");

    let text = arena.run("guzhi merge out --pin fair=1500").stdout;
    assert!(text.starts_with("weak against 估值: +0 -4 =0, 0.0%, Elo -inf"), "{text}");
    assert!(
        text.contains("\n   1  估值  1") && text.contains("\n   2  fair  1500  1500 to 1500       4      8  0  -  4\n"),
        "{text}"
    );
}

#[test]
fn a_gauntlet_is_the_first_brain_against_the_rest() {
    let arena = Arena::new();
    let summary = arena.play(&format!("{} --nodes 1 --gauntlet --results out", ladder(&arena))).json();
    assert_eq!((column(&summary["pairings"], "first"), &summary["games"]), (json!(["weak", "weak"]), &json!(8)));
    assert_eq!(column(&summary["standings"], "rank"), json!([1, 1, 3]));
    assert_eq!(summary["standings"][0]["against"], json!([null, null, 4.0]));
    assert_eq!(arena.merge("out").json(), summary);
}

#[test]
fn a_league_sets_the_terms_that_are_not_given() {
    let arena = Arena::new();
    arena.write("openings", "a9");
    let brains = [arena.brain("a", 0, ":"), arena.brain("b", 2, ":")].join(" ");
    for (index, (options, [side, rule, turn, whole, megabytes], draw_after)) in [
        ("--league renju", [15, 4, 300_000, 1_000_000, 350], json!(200)),
        ("--league Fastgame", [20, 0, 5000, 120_000, 350], json!(null)),
        ("--league caro --turn 9000 --memory 4096 --draw-after 3", [15, 9, 9000, 1_000_000, 4096], json!(3)),
        ("--league standard-group2 --clock-factor 1/30 --size 16", [16, 1, 1000, 6000, 350u64], json!(null)),
    ]
    .into_iter()
    .enumerate()
    {
        arena.play(&format!("{brains} --games 1 {options} --log {index} --results {index}.results")).json();
        let expected = format!(
            "START {side}\nINFO rule {rule}\nINFO timeout_turn {turn}\nINFO timeout_match {whole}\nINFO max_memory {}\n",
            megabytes << 20
        );
        assert!(arena.read(&format!("{index}/game-0000-black.in")).starts_with(&expected), "{options}");
        let results = arena.read(&format!("{index}.results"));
        let terms: Value = serde_json::from_str(&results.lines().next().unwrap()["guzhi-match 2".len()..]).unwrap();
        assert_eq!((&terms["draw_after"], &terms["memory"]), (&draw_after, &json!(megabytes)));
    }
}

#[test]
fn repeated_games_are_no_evidence() {
    let arena = Arena::new();
    let brains = [arena.brain("a", 0, ":"), arena.brain("b", 2, "echo ERROR")].join(" ");
    let [short, long] =
        [4, 12].map(|games| arena.play(&format!("{brains} --nodes 1 --games {games} --sprt 0,20")).json());
    let [short_pairing, long_pairing] = [&short, &long].map(|summary| &summary["pairings"][0]);
    assert_eq!(["wins", "pairs", "repeats"].map(|field| long_pairing[field].as_u64().unwrap()), [12, 2, 8]);
    assert!(["elo", "sprt"].iter().all(|&field| long_pairing[field] == short_pairing[field]));
    assert_eq!(column(&long["standings"], "interval"), column(&short["standings"], "interval"));

    // A list of this many games would not fit in memory, and the test could never be settled.
    let endless = arena.play(&format!("{brains} --nodes 1 --games 4000000000 --sprt 0,20"));
    assert_eq!(endless.json()["games"], 24);
    assert!(endless.stderr.contains("it needs more openings"));
}

#[test]
fn a_settled_test_ends_the_match() {
    let arena = Arena::new();
    arena.write("openings", &(1..=15).map(|row| format!("o{row}\n")).collect::<String>());
    let brains = [arena.brain("a", 0, ":"), arena.brain("b", 2, "echo ERROR")].join(" ");
    // Each won pair adds ln(0.76 / 0.5) = 0.418, so the eighth passes 2.944.
    let summary = arena.play(&format!("{brains} --nodes 1 --sprt 0,200")).json();
    assert_eq!((&summary["games"], &summary["pairings"][0]["sprt"]["passed"]), (&json!(16), &json!(true)));
}
