//! Lazy SMP: helpers search the same position, and speak only through the table.

use std::{panic, thread};

use super::{Budget, Findings, Goal, Stop, Task, root::Root, score::is_proven};

/// Room for the longest line, even in a build without optimisation.
const HELPER_STACK_BYTES: usize = 4 << 20;

/// Runs a task, and calls `report` after each iteration.
pub fn search(task: &Task, report: &mut dyn FnMut(&Findings)) -> Findings {
    let mut root = Root::new(task);
    if task.threads <= 1 {
        return root.deepen(1, report);
    }
    let dismissal = Dismissal(Stop::default());
    let budget = Budget { stop: dismissal.0.clone(), target: task.budget.deadline, ..task.budget.clone() };
    let helper_task = &Task { budget, goal: Goal::Score, ..task.clone() };
    thread::scope(|scope| {
        // A thread that the system refuses only costs strength.
        let spawn = |helper: usize| {
            let builder = thread::Builder::new().stack_size(HELPER_STACK_BYTES);
            builder.spawn_scoped(scope, move || Root::new(helper_task).deepen(1 + helper as u32 % 3, &mut |_| ())).ok()
        };
        let dismissal = dismissal;
        let helpers: Vec<_> = (1..task.threads).filter_map(spawn).collect();
        let mut best = root.deepen(1, report);
        drop(dismissal);
        let merit = |findings: &Findings| {
            let score = findings.variations[0].score;
            (if is_proven(score) { score.max(0) } else { 0 }, findings.depth)
        };
        for helper in helpers {
            let other = helper.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
            let nodes = best.nodes + other.nodes;
            if merit(&other) > merit(&best) && !best.losing.contains(&other.variations[0].moves[0]) {
                best = other;
            }
            best.nodes = nodes;
        }
        best
    })
}

/// Stops the helpers when dropped, so that a panic does not wait for them.
struct Dismissal(Stop);

impl Drop for Dismissal {
    fn drop(&mut self) {
        self.0.set();
    }
}
