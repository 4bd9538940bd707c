//! Lazy SMP: helper threads search the same position, and share only the transposition table and the node limit.

use std::{panic, sync::atomic::Ordering::Relaxed, thread};

use super::{
    budget::{Budget, NodePool, Stop},
    history::Histories,
    root::Root,
    score::is_proven,
    system,
    task::{Goal, SearchResult, Task},
};

/// Room for the longest line, even in a build without optimisation.
const HELPER_STACK_BYTES: usize = 4 << 20;
/// The stack, and as much again for all that a helper allocates.
const HELPER_BYTES: usize = 2 * HELPER_STACK_BYTES;
/// Helpers start at this many different depths, so that their trees differ.
const FIRST_DEPTHS: u32 = 3;

/// Runs a task, updates the `histories`, and calls `report` after each iteration.
pub fn search(task: &Task, histories: &mut Histories, report: &mut dyn FnMut(&SearchResult)) -> SearchResult {
    let pool = &NodePool::default();
    let inherited = &if task.threads > 1 { histories.clone() } else { Histories::default() };
    let mut root = Root::new(task, histories, pool.clone());
    // An allocation that fails in a helper would abort the process, so there are only as many as fit.
    let fits = |&helpers: &usize| system::has_room(helpers.saturating_mul(HELPER_BYTES) + system::HEADROOM_BYTES);
    let Some(helper_count) = (1..task.threads).rev().find(fits) else { return root.iterative_deepening(1, report) };
    let budget = Budget { stop: Stop::default(), target: task.budget.deadline, ..task.budget.clone() };
    let helper_task = &Task { budget, goal: Goal::Score, ..task.clone() };
    let help = |index: u32| {
        let (mut histories, first_depth) = (inherited.clone(), 1 + index % FIRST_DEPTHS);
        Root::new(helper_task, &mut histories, pool.clone()).iterative_deepening(first_depth, &mut |_| ())
    };
    thread::scope(|scope| {
        let stop_helpers = StopOnDrop(&helper_task.budget.stop);
        // A thread that the system refuses only costs strength.
        let spawn =
            |index| thread::Builder::new().stack_size(HELPER_STACK_BYTES).spawn_scoped(scope, move || help(index));
        let helpers = Vec::from_iter((1..=helper_count as u32).flat_map(spawn));
        let mut report = |result: &SearchResult| report(&SearchResult { nodes: pool.load(Relaxed), ..result.clone() });
        let main = root.iterative_deepening(1, &mut report);
        drop(stop_helpers);
        let results = helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|why| panic::resume_unwind(why)));
        results.fold(main, best_of)
    })
}

/// Best-thread selection: the quicker proven win, or else the deeper search. The nodes of both count.
fn best_of(best: SearchResult, other: SearchResult) -> SearchResult {
    let merit = |result: &SearchResult| {
        let score = result.variations[0].score;
        (if is_proven(score) { score.max(0) } else { 0 }, result.depth)
    };
    let (nodes, elapsed) = (best.nodes + other.nodes, best.elapsed.max(other.elapsed));
    let is_better = merit(&other) > merit(&best) && !best.losing.contains(&other.variations[0].moves[0]);
    SearchResult { nodes, elapsed, ..if is_better { other } else { best } }
}

/// Stops the helpers even if the main thread panics, which would otherwise wait for them.
struct StopOnDrop<'a>(&'a Stop);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.set();
    }
}
