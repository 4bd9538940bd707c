//! The size of the table for a game of hours.

use std::{fs, thread};

use crate::brain::{self, is_move, replies, script};

/// The table that the log names, after the settings of the unlimited league's client and then these.
fn megabytes(flags: &[&str], settings: &str) -> u64 {
    let log = tempfile::NamedTempFile::new().unwrap();
    let clocks = "INFO timeout_turn 5400000\nINFO timeout_match 5400000\nINFO time_left 5400000";
    let input = format!("START 15\n{clocks}\n{settings}\nTURN 7,7\nSTOP\n");
    let replies = replies(script(brain::command().args(flags).arg("--log").arg(log.path()), input.as_bytes()));
    assert!(is_move(replies.last().unwrap()));
    let text = fs::read_to_string(log.path()).unwrap();
    let kilobytes = text.lines().find_map(|line| line.strip_prefix("DEBUG a table of ")?.strip_suffix(" KB"));
    kilobytes.unwrap().parse::<u64>().unwrap() >> 10
}

#[test]
fn a_manager_that_sets_no_limit_gets_a_table_to_suit_the_machine() {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let machine = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory) >> 20;
    // No table is larger than the clock can fill, which is more than this.
    let fillable = 16_000 * thread::available_parallelism().unwrap().get().min(256) as u64;
    let table = megabytes(&["--threads", "all"], "INFO max_memory 0");
    assert!(((machine / 5).min(fillable)..=(machine / 4).max(256)).contains(&table), "{table} of {machine} MB");
    assert_eq!(megabytes(&["--threads", "all"], ""), 256);
}

#[test]
fn a_flag_sets_the_table_within_the_managers_limits() {
    let with_flag = |settings| megabytes(&["--hash", "600"], settings);
    assert_eq!(["", "INFO max_memory 0", "INFO hash_size 8192"].map(with_flag), [600, 600, 8]);
    assert!((64..100).contains(&with_flag("INFO max_memory 104857600")));
}
