//! Lazy SMP: helpers search the same position, and speak only through the table.

use std::{panic, thread};

use super::{
    Budget, Goal, Histories, SearchResult, Stop, Task, budget::NodePool, root::Root, score::is_proven, system,
};

/// Room for the longest line, even in a build without optimisation.
const HELPER_STACK_BYTES: usize = 4 << 20;
/// The stack, and as much again for all that a helper allocates.
const HELPER_BYTES: usize = 2 * HELPER_STACK_BYTES;

/// Runs a task, adds to the `histories`, and calls `report` after each iteration.
pub fn search(task: &Task, histories: &mut Histories, report: &mut dyn FnMut(&SearchResult)) -> SearchResult {
    let params = &task.params.for_nodes(task.budget.expected_nodes());
    let (task, pool) = (&Task { params, ..task.clone() }, &NodePool::default());
    histories.turn_to(task.board);
    let inherited = (task.threads > 1).then(|| histories.clone());
    let mut root = Root::new(task, histories, pool.clone());
    // An allocation that fails in a helper would abort the process, so there are only as many as fit.
    let fits = |&helpers: &usize| system::has_room(helpers.saturating_mul(HELPER_BYTES) + system::HEADROOM_BYTES);
    let Some((helper_count, inherited)) = (1..task.threads).rev().find(fits).zip(inherited.as_ref()) else {
        return root.deepen(1, report);
    };
    let dismissal = Dismissal(Stop::default());
    let budget = Budget { stop: dismissal.0.clone(), target: task.budget.deadline, ..task.budget.clone() };
    let helper_task = &Task { budget, goal: Goal::Score, ..task.clone() };
    thread::scope(|scope| {
        // A thread that the system refuses only costs strength.
        let spawn = |helper: usize| {
            let builder = thread::Builder::new().stack_size(HELPER_STACK_BYTES);
            builder
                .spawn_scoped(scope, move || {
                    Root::new(helper_task, &mut inherited.clone(), pool.clone())
                        .deepen(1 + helper as u32 % 3, &mut |_| ())
                })
                .ok()
        };
        let dismissal = dismissal;
        let helpers: Vec<_> = (1..=helper_count).filter_map(spawn).collect();
        let mut best =
            root.deepen(1, &mut |findings| report(&SearchResult { nodes: pool.drawn(), ..findings.clone() }));
        drop(dismissal);
        let merit = |findings: &SearchResult| {
            let score = findings.variations[0].score;
            (if is_proven(score) { score.max(0) } else { 0 }, findings.depth)
        };
        for helper in helpers {
            let other = helper.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
            let (nodes, elapsed) = (best.nodes + other.nodes, best.elapsed.max(other.elapsed));
            if merit(&other) > merit(&best) && !best.losing.contains(&other.variations[0].moves[0]) {
                best = other;
            }
            (best.nodes, best.elapsed) = (nodes, elapsed);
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
