//! `max_memory`, held against what Linux reports.

use std::fs;

use crate::brain::{self, Brain, is_move};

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
