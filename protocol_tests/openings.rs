//! When proposals vary, and when they repeat.

use std::collections::HashSet;

use crate::brain::{self, Brain};

/// How many different openings two processes propose in two games each.
fn variety(settings: &str) -> usize {
    let mut proposals = HashSet::new();
    for _ in 0..2 {
        let mut brain = Brain::start(&mut brain::command());
        for _ in 0..2 {
            brain.send(&format!("INFO max_node 300\n{settings}\nSTART 20\nSWAP2BOARD\nDONE\n"));
            assert_eq!(brain.reply(), "OK");
            proposals.insert(brain.reply());
        }
    }
    proposals.len()
}

#[test]
fn proposals_vary_under_a_manager_unless_it_gives_a_seed() {
    let managed = "INFO time_left 2147483647";
    assert!(variety(managed) >= 3);
    for settings in [String::new(), format!("{managed}\nINFO seed 0"), format!("{managed}\nINFO seed 7")] {
        assert_eq!(variety(&settings), 1, "{settings}");
    }
}
