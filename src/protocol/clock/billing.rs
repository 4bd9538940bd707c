//! What the manager bills for a move beyond the time that we measured: its pipes, its polling or a network.

use std::{collections::VecDeque, time::Duration};

/// Enough moves to average a manager's polling, and few enough to follow a change of load.
const MOVES_REMEMBERED: usize = 16;

#[derive(Default)]
pub struct Billing {
    latest: VecDeque<Duration>,
}

impl Billing {
    pub fn record(&mut self, surcharge: Duration) {
        self.latest.push_front(surcharge);
        self.latest.truncate(MOVES_REMEMBERED);
    }

    /// The mean without the largest, which may be the start of the process, a stall or a clock that was set anew.
    pub fn surcharge(&self) -> Duration {
        let largest = self.latest.iter().max().copied().unwrap_or_default();
        let others = self.latest.len().saturating_sub(1) as u32;
        let sum = self.latest.iter().copied().fold(Duration::ZERO, Duration::saturating_add);
        (sum - largest).checked_div(others).unwrap_or_default()
    }
}
