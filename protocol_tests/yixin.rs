//! What Yixin-Board needs, beyond its transcripts.

use std::collections::HashSet;

use crate::brain::{self, Brain, is_move, replies, script};

/// The messages that start with `start`.
fn messages(input: &str, start: &str) -> Vec<String> {
    let lines = replies(script(&mut brain::command(), input.as_bytes()));
    lines.iter().filter_map(|line| line.strip_prefix("MESSAGE ")?.strip_prefix(start).map(Into::into)).collect()
}

#[test]
fn the_table_outlasts_start_for_the_gui_alone() {
    let searches = |greeting: &str, between: &str| {
        let analysis = "start 15\nyxboard\n2,2,2\n3,4,1\n5,3,2\ndone\nyxnbest 1\n";
        let summaries = messages(&format!("{greeting}\nINFO max_depth 6\n{analysis}{between}\n{analysis}"), "depth");
        // The depth, the score and the nodes.
        summaries
            .iter()
            .map(|summary| summary.split(" n/ms").next().unwrap().replace(" multipv 1", ""))
            .collect::<HashSet<_>>()
    };
    assert_eq!(searches("yxshowinfo", "").len(), 2);
    assert_eq!(searches("yxshowinfo", "yxhashclear").len(), 1);
    assert_eq!(searches("", "").len(), 1);
}

#[test]
fn nbestsym_lists_one_of_each_set_of_mirror_images() {
    let moves = |settings: &str| {
        messages(&format!("START 5\nINFO max_depth 1\n{settings}\nYXBOARD\n2,2,2\nDONE\nYXNBEST 99"), "multipv").len()
    };
    // Around the centre of a 5x5 board, a cell is one of five kinds. A ban on one corner leaves the others.
    assert_eq!(["INFO nbestsym 0", "INFO nbestsym 1", "INFO nbestsym 1\nYXBLOCK\n0,0\nDONE"].map(moves), [24, 5, 5]);
}

#[test]
fn pondering_follows_a_stopped_search_and_outlasts_commands_that_leave_the_board_alone() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut brain = Brain::start(brain::command().arg("--log").arg(log.path()));
    brain.send("yxshowinfo\nINFO rule 2\nINFO pondering 1\nINFO timeout_turn 2000000\nstart 15\nturn 2,2\nyxstop\n");
    assert!(brain.reply() == "OK" && is_move(&brain.reply()));
    for (commands, reply) in [
        ("yxquerydatabaseallt\n2,2\ndone\nyxblockreset\nyxshowforbid\n", "FORBID ."),
        ("yxsavedatabase\nyxprintfeature\n", "UNKNOWN"),
        ("turn 2,2\n", "ERROR"),
    ] {
        brain.send(commands);
        assert!(brain.reply().starts_with(reply));
        brain::await_pondering(log.path(), &format!("< {reply}"));
    }
}

#[test]
fn a_stop_is_heard_after_any_amount_of_typing() {
    let mut brain = Brain::start(&mut brain::command());
    let typing = "yxedittextdatabase \"a\nb\"2,2\ndone\n".repeat(1000);
    brain.send(&format!("INFO timeout_turn 2000000\nstart 15\nturn 2,2\n{typing}yxstop\n"));
    assert!(brain.reply() == "OK" && is_move(&brain.reply()));
}
