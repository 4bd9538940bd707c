//! The desk and the thinker, driven by the JSON that the page sends.

use guzhi::game::{OpeningRule, Size};
use guzhi_study::{Collection, Hints};
use guzhi_wasm::{Desk, Opened, Thinker};
use serde_json::{Value, json};

fn empty(side: i64, rule: &str) -> Desk {
    Desk::empty(Size::square(side).unwrap(), rule.parse().unwrap())
}

fn opened(text: &str) -> Desk {
    Opened::new(text.as_bytes(), "", "", "").unwrap().desk(0).unwrap()
}

#[track_caller]
fn apply(desk: &mut Desk, command: Value) {
    assert_eq!(desk.apply(&command.to_string()), None, "{command}");
}

/// The news and the result.
fn think(job: Value) -> (Vec<Value>, Value) {
    let mut news = Vec::new();
    let result = Thinker::default().run(&job.to_string(), &mut |item| news.push(item)).unwrap();
    (news, result)
}

/// The view, less what a reload may forget.
fn lasting_view(desk: &Desk) -> Value {
    let mut view = desk.view();
    ["revision", "notes", "is_rule_assumed"].into_iter().for_each(|field| view[field] = Value::Null);
    view
}

#[track_caller]
fn assert_survives_a_reload(desk: &Desk) {
    let restored = Desk::restore(&desk.stored_record(), &desk.stored_place()).unwrap();
    assert_eq!(lasting_view(&restored), lasting_view(desk), "{}", desk.stored_record());
}

#[test]
fn any_commands_leave_a_desk_that_survives_a_reload_and_a_refusal_changes_nothing() {
    let (mut random, mut refusals) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..60 {
        let mut desk = empty(5, ["freestyle", "renju", "caro9"][random.usize(..3)]);
        for _ in 0..120 {
            let cell = format!("{}{}", random.char('a'..='e'), random.u8(1..=6));
            let (colour, before) = (["black", "white"][random.usize(..2)], lasting_view(&desk));
            let command = match random.u8(..24) {
                0 => json!({ "do": "go", "depth": random.usize(..9) }),
                1 => json!({ "do": "branch", "depth": random.usize(..5), "index": random.usize(..3) }),
                2 => json!({ "do": "set_up", "cell": cell, "colour": random.bool().then_some(colour) }),
                3 => json!({ "do": "give_turn", "colour": colour }),
                4 => json!({ "do": "comment", "text": (["", "a]\\\n<b>"][random.usize(..2)]) }),
                5 => json!({ "do": "set_rule", "rule": (["standard", "renju"][random.usize(..2)]) }),
                6..=8 => {
                    json!({ "do": (["pass", "delete", "promote", "resume", "undo", "resign"][random.usize(..6)]) })
                }
                9 | 10 => {
                    json!({ "do": "start", "colour": colour, "opponent": "1", "opening": random.bool().then_some("swap2") })
                }
                11..=14 => json!({ "do": "act", "act": if random.u8(..5) == 0 { "swap" } else { &cell } }),
                15..=18 => json!({ "do": "reply", "acts": [if random.u8(..5) == 0 { "stay" } else { &cell }] }),
                _ => json!({ "do": "add", "colour": before["position"]["to_move"], "cells": [cell] }),
            };
            if desk.apply(&command.to_string()).is_some() {
                refusals += 1;
                assert_eq!(lasting_view(&desk), before, "{command}");
            }
            assert_survives_a_reload(&desk);
        }
    }
    assert!((1000..5000).contains(&refusals), "{refusals}");
}

#[test]
fn every_opening_rule_is_played_from_either_seat_saved_and_undone() {
    for (rule, colour) in OpeningRule::ALL.into_iter().flat_map(|rule| [(rule, "black"), (rule, "white")]) {
        let mut desk = empty(15, &rule.usual_rule().to_string());
        apply(&mut desk, json!({ "do": "start", "colour": colour, "opponent": "2", "opening": rule.to_string() }));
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
        while desk.view()["game"]["can_undo"] == true {
            apply(&mut desk, json!({ "do": "undo" }));
            assert_eq!(desk.view()["game"]["is_humans_turn"], true);
        }
        let log = desk.view()["game"]["opening"]["log"].take();
        assert!(log.as_array().unwrap().iter().all(|entry| entry["is_humans"] == false), "{rule}: {log}");
    }
}

#[test]
fn undoing_keeps_a_commented_move_and_a_game_leaves_a_library_in_order() {
    let play = |desk: &mut Desk| {
        apply(desk, json!({ "do": "start", "colour": "black", "opponent": "article", "opening": null }));
        apply(desk, json!({ "do": "act", "act": "a1" }));
        apply(desk, json!({ "do": "reply", "acts": ["b2"] }));
    };
    let mut desk = empty(15, "standard");
    play(&mut desk);
    apply(&mut desk, json!({ "do": "comment", "text": "why?" }));
    apply(&mut desk, json!({ "do": "undo" }));
    apply(&mut desk, json!({ "do": "act", "act": "h8" }));
    apply(&mut desk, json!({ "do": "resign" }));
    assert!(
        desk.sgf().ends_with("PB[Human]PW[Guzhi article]RE[W+R]\n(;B[hh])\n(;B[ao]\n;W[bn]C[why?]))\n"),
        "{}",
        desk.sgf()
    );

    let mut desk = opened("(;SZ[15]PB[One](;B[hh])(;B[ii]))");
    play(&mut desk);
    assert!(desk.sgf().ends_with("PB[One]PW[]\n(;B[hh])\n(;B[ii])\n(;B[ao]\n;W[bn]))\n"), "{}", desk.sgf());
}

#[test]
fn a_line_that_goes_on_after_a_five_is_shown_with_its_problem() {
    let mut desk = opened("a1 a3 b1 b3 c1 c3 d1 d3 e1 e3 h8");
    let view = desk.view();
    assert_eq!(view["position"]["stones"].as_array().unwrap().len(), 11);
    assert_eq!(view["problem"], "under freestyle the game ends at move 9, yet more moves follow");
    apply(&mut desk, json!({ "do": "go", "depth": 9 }));
    assert_eq!(desk.view()["five"], json!(["a1", "b1", "c1", "d1", "e1"]));
}

#[test]
fn a_review_numbers_the_moves_after_set_up_stones_from_one() {
    let mut desk = opened("(;SZ[15]AB[hh:kh]AW[aa:da];B[oo];W[ea])");
    let review =
        |sgf, only_last| think(json!({ "job": "review", "sgf": sgf, "only_last": only_last, "milliseconds": 20 })).0;
    let moves = review(desk.line_sgf(), false);
    assert_eq!((moves.len(), &moves[1]["number"], &moves[1]["mark"]), (2, &json!(1), &json!("missed win")));
    apply(&mut desk, json!({ "do": "go", "depth": 0 }));
    let tried = review(desk.trial_sgf("g8".parse().unwrap()), true);
    assert_eq!((tried.len(), &tried[0]["played"], &tried[0]["loss"]), (1, &json!("g8"), &json!(0.0)));
}

#[test]
fn work_of_a_later_version_is_refused_by_name() {
    let error = Desk::restore("(;SZ[15])", r#"{ "version": 2 }"#).err().unwrap();
    assert!(error.to_string().contains("version 2"), "{error}");
}
