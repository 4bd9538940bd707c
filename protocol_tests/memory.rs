//! `max_memory`, held against what Linux reports, and limits that the brain is not told of.

use std::{
    fs,
    process::{Command, Output},
};

use crate::brain::{self, Brain, is_move, replies, script};

fn start(settings: &str) -> Brain {
    let mut brain = Brain::start(&mut brain::command());
    brain.send(&format!("START 15\n{settings}\n"));
    assert_eq!(brain.reply(), "OK");
    brain
}

fn search(brain: &mut Brain, settings: &str) {
    brain.send(&format!("{settings}\nBOARD\n2,2,2\n3,4,1\n5,3,2\nDONE\n"));
    assert!(is_move(&brain.reply()));
}

fn megabytes(brain: &Brain, key: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", brain.child.id())).unwrap();
    let kilobytes = status.lines().find_map(|line| line.strip_prefix(key)?.trim().strip_suffix(" kB"));
    kilobytes.unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6
}

#[test]
fn memory_stays_under_its_limit_and_falls_with_it() {
    let mut brain = start("INFO max_depth 12\nINFO thread_num 4");
    for rule in [0, 1, 4, 8, 9] {
        search(&mut brain, &format!("INFO max_memory 16000000\nINFO rule {rule}"));
    }
    assert!(megabytes(&brain, "VmHWM:") < 16.0);
    search(&mut brain, "INFO max_memory 100000000\nINFO max_depth 15");
    assert!(megabytes(&brain, "VmRSS:") > 30.0);
    search(&mut brain, "INFO max_memory 24000000\nINFO max_depth 3");
    assert!(megabytes(&brain, "VmRSS:") < 24.0);
}

#[test]
fn old_tables_do_not_count_against_a_new_one() {
    let mut brain = start("INFO max_memory 40000000\nINFO max_depth 15");
    for (rule, kilobytes) in [(0, 20_000), (1, 14_000), (4, 18_000), (8, 0)] {
        search(&mut brain, &format!("INFO rule {rule}\nINFO hash_size {kilobytes}"));
    }
    assert!((25.0..40.0).contains(&megabytes(&brain, "VmHWM:")));
}

#[test]
fn memory_stays_under_its_limit_through_changes_of_rule_and_threads() {
    let mut brain = start("INFO max_memory 32000000\nINFO thread_num 16");
    for rule in [0, 1, 8, 9] {
        search(&mut brain, &format!("INFO rule {rule}\nINFO max_node 2000"));
    }
    brain.send("INFO max_node 200000\n");
    for (rule, threads) in [(4, 16), (0, 1), (4, 256)] {
        search(&mut brain, &format!("INFO rule {rule}\nINFO thread_num {threads}"));
    }
    assert!((22.0..32.0).contains(&megabytes(&brain, "VmHWM:")), "{}", megabytes(&brain, "VmHWM:"));
}

#[test]
fn what_many_threads_used_is_given_back() {
    let mut brain = start("INFO thread_num 48\nINFO hash_size 1000");
    search(&mut brain, "INFO max_node 100000");
    assert!(megabytes(&brain, "VmHWM:") > 16.0);
    brain.send("INFO max_memory 16000000\nABOUT\n");
    brain.reply();
    assert!(megabytes(&brain, "VmRSS:") < 16.0, "{}", megabytes(&brain, "VmRSS:"));
}

/// Runs a script with this much address space.
fn confined(kilobytes: u32, input: &str) -> Output {
    let mut shell = brain::piped(Command::new("sh"));
    shell.arg("-c").arg(format!("ulimit -v {kilobytes} && exec \"$0\"")).arg(brain::command().get_program());
    script(&mut shell, input.as_bytes())
}

#[test]
fn threads_that_do_not_fit_are_left_out() {
    let input = "START 20\nINFO thread_num 64\nINFO timeout_turn 60\nTURN 3,3\nTURN 19,0\nTURN 0,19\n";
    for kilobytes in [70_000, 131_072, 200_000, 262_144, 400_000] {
        assert_eq!(replies(confined(kilobytes, input)).iter().filter(|line| is_move(line)).count(), 3);
    }
}

#[test]
fn with_too_little_memory_to_search_it_still_moves_or_says_why_it_cannot_start() {
    let (mut refusals, mut fallbacks, mut searches) = (0, 0, 0);
    for kilobytes in (8_000..70_000).step_by(1500) {
        let output = confined(kilobytes, "START 15\nINFO max_depth 4\nTURN 3,3\n");
        let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        if stdout.is_empty() {
            assert!(!output.status.success(), "{kilobytes}: {output:?}");
            refusals += usize::from(stderr.contains("cannot start a thread"));
            continue;
        }
        assert!(output.status.success() && stdout.lines().last().is_some_and(is_move), "{kilobytes}: {output:?}");
        // This also shows that a fallback reaches the stderr which the other tests want empty.
        fallbacks += usize::from(stderr.contains("the move is a fallback: NoMemory"));
        searches += usize::from(stderr.is_empty());
    }
    assert!(refusals > 0 && fallbacks > 0 && searches > 0, "{refusals}, {fallbacks} and {searches}");
}
