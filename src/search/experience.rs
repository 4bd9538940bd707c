//! What the searches of one game have learned, beside the table.

use super::{forecast::Forecaster, history::History, wins::Wins};
use crate::threats::{Board, PointSet};

/// A move changes little, so what held for the last position mostly holds for the next.
#[derive(Clone)]
pub struct Histories {
    pub(super) history: History,
    pub(super) forecaster: Forecaster,
    pub(super) wins: Wins,
    /// The empty cells of the last root, if there was one.
    empty: Option<PointSet>,
}

impl Default for Histories {
    fn default() -> Self {
        Self { history: History::new(), forecaster: Forecaster::new(), wins: Wins::new(), empty: None }
    }
}

impl Histories {
    /// Starts afresh if a stone of the last root is gone, as the lessons of another game would only mislead.
    pub(super) fn turn_to(&mut self, root: &Board) {
        if self.empty.is_some_and(|empty| !root.empty().without(&empty).is_empty()) {
            *self = Self::default();
        }
        self.empty = Some(*root.empty());
    }
}
