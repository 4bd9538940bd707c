//! Whether another iteration is worth its time. The shares are percentages of the budget's target.

use super::Budget;

/// An iteration that starts later than this would mostly end past the target.
const STABLE_SHARE: u32 = 70;
/// A proof needs only a short look for a quicker one.
const PROVEN_SHARE: u32 = 10;
/// Earned by each change of the best move, and halved after each iteration.
const CHANGE_SHARE: u32 = 60;
/// A falling score earns a point for each unit, up to this.
const MOST_FALLING_SHARE: i32 = 80;

#[derive(Default)]
pub struct Timekeeper {
    best_move_instability: u32,
}

impl Timekeeper {
    pub fn note_new_best_move(&mut self) {
        self.best_move_instability += CHANGE_SHARE;
    }

    /// Asked once after each iteration, with how far the score fell in it.
    pub fn is_time_up(&mut self, budget: &Budget, fall: i32, is_proven: bool) -> bool {
        let unsettled = STABLE_SHARE + self.best_move_instability + fall.clamp(0, MOST_FALLING_SHARE) as u32;
        self.best_move_instability /= 2;
        budget.start.elapsed() >= (budget.target / 100).saturating_mul(if is_proven { PROVEN_SHARE } else { unsettled })
    }
}
