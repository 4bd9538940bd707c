//! The desk and the thinker, driven by the JSON that the page sends.

use guzhi::{
    engine::Limits,
    game::{OpeningRule, Position, Rule, Size},
    prover::Prover,
};
use guzhi_study::{Branch, Collection, Hints};
use guzhi_wasm::{Desk, OpenProof, Opened, Report, Thinker};
use serde_json::{Value, json};

fn empty(side: i64, rule: &str) -> Desk {
    Desk::empty(Size::square(side).unwrap(), rule.parse().unwrap())
}

fn opened(text: &str) -> Desk {
    games(text).desk(0).unwrap()
}

fn games(text: &str) -> Opened {
    let reading = json!({ "title": "", "encoding": "", "size": "", "rule": "freestyle" });
    Opened::new(text.as_bytes(), &serde_json::from_value(reading).unwrap()).unwrap()
}

#[track_caller]
fn apply(desk: &mut Desk, command: Value) {
    assert_eq!(desk.apply(&command.to_string()), None, "{command}");
}

/// The news and the result.
fn think(job: Value) -> (Vec<Value>, Value) {
    let mut news = Vec::new();
    let result = Thinker::default().run(&job.to_string(), &[], &mut |item| news.push(item)).unwrap();
    (news, result)
}

/// The view, less what a reload may forget.
fn lasting_view(desk: &Desk) -> Value {
    let mut view = desk.view();
    view["revision"] = Value::Null;
    view
}

#[track_caller]
fn assert_survives_a_reload(desk: &Desk) {
    let restored = Desk::restore(&desk.stored_record(), &desk.stored_place()).unwrap();
    assert!(lasting_view(&restored) == lasting_view(desk), "{} {}", desk.stored_record(), desk.stored_place());
}

#[test]
fn any_commands_leave_a_desk_that_survives_a_reload_and_neither_a_refusal_nor_an_edit_changes_a_finished_game() {
    let (mut random, mut refusals, mut finished) = (fastrand::Rng::with_seed(1), 0, 0);
    for _ in 0..24 {
        let mut desk = empty(5, ["freestyle", "renju", "caro9"][random.usize(..3)]);
        for _ in 0..120 {
            let cell = format!("{}{}", random.char('a'..='e'), random.u8(1..=6));
            let (colour, before) = (["black", "white"][random.usize(..2)], lasting_view(&desk));
            let (count, game) = (random.usize(..4), finished_game(&desk));
            let command = match random.u8(..32) {
                0 => json!({ "do": "go", "depth": random.usize(..9) }),
                1 => json!({ "do": "follow", "route": (0..count).map(|_| random.usize(..2)).collect::<Vec<_>>() }),
                2 => json!({ "do": "set_up", "cell": cell, "colour": random.bool().then_some(colour) }),
                3 => json!({ "do": "give_turn", "colour": colour }),
                4 => json!({ "do": "comment", "text": (["", "a]\\\n<b>"][random.usize(..2)]) }),
                5 => json!({ "do": "set_rule", "rule": (["standard", "renju"][random.usize(..2)]) }),
                6..=12 => {
                    let plain = "play delete promote resume take_back resign keep keep_aside close_trial main_line";
                    json!({ "do": plain.split(' ').nth(random.usize(..10)) })
                }
                13 => start(colour, "1", random.bool().then_some("swap2")),
                14..=17 => json!({ "do": "act", "act": if random.u8(..5) == 0 { "swap" } else { &cell } }),
                18..=21 => json!({ "do": "reply", "acts": [if random.u8(..5) == 0 { "stay" } else { &cell }] }),
                22 => {
                    let from = random.bool().then_some(count);
                    json!({ "do": "show", "from": from, "colour": colour, "cells": [cell, "c3"], "count": count })
                }
                23 => json!({ "do": "try", "cell": cell }),
                24 => json!({ "do": "step", "count": count }),
                25 => json!({ "do": "sidestep", "by": -1 }),
                _ => json!({ "do": "play", "cell": cell }),
            };
            let stored = (desk.view()["revision"].take(), desk.sgf());
            if desk.apply(&command.to_string()).is_some() {
                refusals += 1;
                assert_eq!(lasting_view(&desk), before, "{command}");
            }
            assert!(desk.view()["revision"] != stored.0 || desk.sgf() == stored.1, "{command}");
            if game.is_some() && command["do"] != "start" && before["is_empty"] == false {
                finished += 1;
                assert_eq!(finished_game(&desk), game, "{command}");
            }
            assert_survives_a_reload(&desk);
        }
    }
    assert!((400..2000).contains(&refusals) && finished > 120, "{refusals} {finished}");
}

/// The names, result, rule and moves that its SGF gives, if it has a result.
fn finished_game(desk: &Desk) -> Option<String> {
    let record = Collection::open(desk.sgf().as_bytes(), &Hints::default()).unwrap().record(0).unwrap();
    let moves: Vec<_> = Branch::main(&record).plies().iter().map(|ply| ply.played).collect();
    record.result.map(|result| format!("{:?} {result:?} {:?} {moves:?}", record.names, record.rule))
}

fn start(colour: &str, opponent: &str, opening: Option<&str>) -> Value {
    json!({ "do": "start", "colour": colour, "opponent": opponent, "opening": opening, "date": "2027-01-02" })
}

#[test]
fn every_opening_rule_is_played_from_either_seat_saved_and_undone() {
    for (rule, colour) in OpeningRule::ALL.into_iter().flat_map(|rule| [(rule, "black"), (rule, "white")]) {
        let mut desk = empty(15, &rule.usual_rule().to_string());
        apply(&mut desk, start(colour, "2", Some(&rule.to_string())));
        while desk.view()["depth"] != 7 {
            let game = &desk.view()["game"];
            let opening = Some(&game["opening"]["text"]).filter(|_| !game["opening"]["step"].is_null());
            let job = json!({ "job": "turn", "position": game["position"], "opening": opening, "opponent": "2", "seed": 1, "milliseconds": 10 });
            let acts = think(job).1["acts"].take();
            if game["is_humans_turn"] == true {
                apply(&mut desk, json!({ "do": "act", "act": acts[0] }));
            } else {
                apply(&mut desk, json!({ "do": "reply", "acts": acts }));
            }
            assert_survives_a_reload(&desk);
        }
        let saved = Collection::open(desk.sgf().as_bytes(), &Hints::default()).unwrap().record(0).unwrap();
        assert_eq!(desk.view()["game"]["opening"]["text"], saved.opening().unwrap().unwrap().to_string());
        while desk.view()["game"]["can_take_back"] == true {
            apply(&mut desk, json!({ "do": "take_back" }));
            assert_eq!(desk.view()["game"]["is_humans_turn"], true);
        }
        let log = desk.view()["game"]["opening"]["log"].take();
        assert!(log.as_array().unwrap().iter().all(|entry| entry["is_humans"] == false), "{rule}: {log}");
    }
}

#[test]
fn taking_back_keeps_a_commented_move_and_a_game_from_a_library_has_its_own_record() {
    let play = |desk: &mut Desk| {
        apply(desk, start("black", "article", None));
        apply(desk, json!({ "do": "act", "act": "a1" }));
        apply(desk, json!({ "do": "reply", "acts": ["b2"] }));
    };
    let mut desk = empty(15, "standard");
    play(&mut desk);
    apply(&mut desk, json!({ "do": "comment", "text": "why?" }));
    apply(&mut desk, json!({ "do": "take_back" }));
    apply(&mut desk, json!({ "do": "act", "act": "h8" }));
    apply(&mut desk, json!({ "do": "resign" }));
    let end = "PB[Human]PW[Guzhi article]RE[W+R]DT[2027-01-02]\n(;B[hh])\n(;B[ao]\n;W[bn]C[why?]))\n";
    assert!(desk.sgf().ends_with(end), "{}", desk.sgf());

    let mut desk = opened("(;SZ[15]PB[One];B[gg];W[ff](;B[hh])(;B[ii]))");
    play(&mut desk);
    let end = "DEALT[2]PB[Human]PW[Guzhi article]DT[2027-01-02]\n;B[gg]\n;W[ff]\n;B[ao]\n;W[bn])\n";
    assert!(desk.sgf().ends_with(end), "{}", desk.sgf());
}

#[test]
fn a_game_of_version_1_ends_at_its_last_move_and_one_in_a_variation_goes_on_there() {
    let place = |owns_record: bool, tip: usize| {
        let game = json!({
            "start": [], "tip": [tip], "colour": "white", "opponent": "2", "has_resigned": owns_record, "owns_record": owns_record,
        });
        json!({ "version": 1, "line": [tip], "depth": 1, "game": game }).to_string()
    };
    let desk = Desk::restore("(;SZ[15];B[hh];W[aa])", &place(true, 0)).unwrap();
    assert!(desk.sgf().ends_with("RE[B+R]\n;B[hh]\n(;N[end])\n(;W[aa]))\n"), "{}", desk.sgf());
    let mut desk = Desk::restore("(;SZ[15](;B[hh])(;B[ii]))", &place(false, 1)).unwrap();
    apply(&mut desk, json!({ "do": "act", "act": "a15" }));
    assert!(desk.sgf().ends_with("(;B[hh])\n(;B[ii]\n;W[aa]))\n"), "{}", desk.sgf());
}

#[test]
fn the_tree_has_each_variation_after_the_move_that_it_replaces() {
    let desk = opened("(;SZ[15];B[hh](;W[hg];B[aa])(;W[ig](;B[ba])(;B[ca])))");
    let row = |row: &Value| {
        let moves = row["nodes"].as_array().unwrap().iter().map(|node| node["played"].as_str().unwrap_or("start"));
        format!("{} {} {}", row["indent"], row["route"], moves.collect::<Vec<_>>().join(" "))
    };
    let rows: Vec<String> = desk.view()["tree"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(rows, ["0 [] start h8 h9", "1 [0,1] i9 b15", "2 [0,1,1] c15", "0 [0,0,0] a15"]);
}

#[test]
fn each_kind_of_foul_is_named() {
    let fouls = |black: &str| opened(&format!("(;SZ[15]RU[renju]AB{black}PL[B])")).view()["fouls"].take();
    assert_eq!(fouls("[fh][gh][hf][hg]"), json!([["h8", "double_three"]]));
    assert_eq!(fouls("[ao][bo][co][el][em][en]"), json!([["e1", "double_four"]]));
    assert_eq!(fouls("[ao][bo][co][eo][fo]"), json!([["d1", "overline"]]));
}

#[test]
fn a_line_that_goes_on_after_a_five_is_shown_with_its_problem() {
    let mut desk = opened("a1 a3 b1 b3 c1 c3 d1 d3 e1 e3 h8");
    let view = desk.view();
    assert_eq!(view["position"]["stones"].as_array().unwrap().len(), 11);
    assert_eq!(view["problem"][0], "under freestyle the game ends at move 9, yet more moves follow");
    apply(&mut desk, json!({ "do": "go", "depth": 9 }));
    assert_eq!(desk.view()["five"], json!(["a1", "b1", "c1", "d1", "e1"]));
}

#[test]
fn a_review_numbers_the_moves_after_set_up_stones_from_one() {
    let desk = opened("(;SZ[15]AB[hh:kh]AW[aa:da];B[oo];W[ea])");
    let review =
        |skipped| think(json!({ "job": "review", "sgf": desk.line_sgf(), "skipped": skipped, "milliseconds": 20 }));
    let (news, moves) = review(0);
    assert_eq!((news.len(), &moves[0]["number"], &moves[0]["mark"]), (2, &json!(1), &json!("missed win")));
    assert_eq!((&moves[0]["grade"], &moves[0]["accuracy"]), (&json!("blunder"), &json!(0.01)));
    assert_eq!(desk.verdicts(&moves.to_string()).unwrap(), moves);
    assert_eq!(review(1).1, json!([moves[1]]));
}

#[test]
fn work_of_a_later_version_is_refused_by_name() {
    let error = Desk::restore("(;SZ[15])", r#"{ "version": 3 }"#).err().unwrap();
    assert!(error.to_string().contains("version 3"), "{error}");
}

#[test]
fn a_report_covers_every_game_of_a_large_file_and_finds_any_player() {
    let game = |index: usize| format!("(;SZ[15]PB[{}]PW[P{index}]RE[B+R];B[hh])", ["Ann", "ANN"][index % 2]);
    let mut report = Report::new(&games(&((0..2500).map(game).collect::<String>() + "(;SZ[15];B[hh];W[hh])")), None);
    let read_all = |report: &mut Report| {
        while !report.progress()["reading"].is_null() {
            report.read_on();
        }
        report.progress()
    };
    assert_eq!(
        read_all(&mut report),
        json!({ "player": "Ann", "reading": null, "reviewed": 0, "games": 2500, "unsound": 0 })
    );
    assert_eq!(report.summary()["openings"][0]["wins"], 2500);
    assert_eq!(report.players("p2499").as_array().unwrap()[..2], [json!(["Ann", 2500]), json!(["P2499", 1])]);
    report.choose("P2499".into());
    assert_eq!((&read_all(&mut report)["games"], &report.summary()["openings"][0]["losses"]), (&json!(1), &json!(1)));
    report.choose(String::new());
    assert_eq!(read_all(&mut report)["unsound"], 1);
}

#[test]
fn a_proof_is_checked_and_followed_to_its_five_against_any_defence() {
    let position = Position::from_pos(Size::square(15).unwrap(), Rule::Standard, "h8 a1 i8 a8 j9 a15 j10 o1").unwrap();
    let prover = Prover::new(&position, 1).unwrap();
    prover.run(&Limits::nodes(100_000));
    let certificate = prover.certificate().unwrap();
    let (bytes, mut counts) = (certificate.to_bytes(), Vec::new());
    certificate.verify_with_progress(&mut |count| counts.push(count)).unwrap();
    assert!(counts[0] == 1 && counts.is_sorted() && (2..=certificate.node_count()).contains(counts.last().unwrap()));
    assert_eq!(Thinker::default().run(r#"{"job":"verify"}"#, &bytes, &mut |_| ()), Ok(json!({ "flaw": null })));

    let (proof, mut random) = (OpenProof::new(&bytes).unwrap(), fastrand::Rng::with_seed(1));
    for _ in 0..20 {
        let (mut desk, mut most_plies) = (proof.desk(), u64::MAX);
        while desk.view()["outcome"].is_null() {
            let strategy = proof.look_up(&desk, false)["strategy"].take();
            assert!(strategy["plies"].as_u64().unwrap() < most_plies);
            most_plies = strategy["plies"].as_u64().unwrap();
            let defences =
                strategy["defences"].as_array().unwrap().iter().flat_map(|group| group["cells"].as_array().unwrap());
            // With neither an attack nor a listed defence, this passes.
            let cell = random.choice(defences.collect::<Vec<_>>()).unwrap_or(&strategy["attack"]);
            apply(&mut desk, json!({ "do": "play", "cell": cell }));
        }
        assert_eq!(desk.view()["outcome"]["winner"], "black");
    }
    let mut desk = proof.desk();
    apply(&mut desk, json!({ "do": "play", "cell": "o15" }));
    assert_eq!(proof.look_up(&desk, false), json!({ "strategy": null, "last_depth": 8 }));
}
