//! The clocks as the manager last gave them, less what we have used since.

mod billing;
#[cfg(test)]
mod tests;

use std::time::Duration;

use self::billing::Billing;
use crate::engine::Clock;

#[derive(Default)]
pub struct Clocks {
    pub turn: Option<Duration>,
    pub increment: Duration,
    whole_match: Option<Duration>,
    /// The last `time_left`.
    reported: Option<Duration>,
    /// The largest `time_left`, which stands in for a match time that was never given.
    most_reported: Duration,
    /// Our moves since the last `time_left` or the start of the game. Not every manager reports before each one.
    unreported: Moves,
    billing: Billing,
    has_moved: bool,
}

#[derive(Default)]
struct Moves {
    count: u32,
    used: Duration,
    earned: Duration,
}

impl Clocks {
    pub fn set_match(&mut self, time: Option<Duration>) {
        // Turning a match clock off or changing it voids the old report, but the first may follow one.
        if self.whole_match.is_some() && self.whole_match != time {
            self.set_left(None);
        }
        self.whole_match = time;
    }

    pub fn set_left(&mut self, time: Option<Duration>) {
        if let (Some(expected), Some(left), 1..) = (self.left(), time, self.unreported.count) {
            self.billing.record(expected.saturating_sub(left) / self.unreported.count);
        }
        self.reported = time;
        self.most_reported = time.map_or(Duration::ZERO, |left| left.max(self.most_reported));
        self.unreported = Moves::default();
    }

    pub fn start_game(&mut self) {
        self.unreported = Moves::default();
    }

    pub fn charge(&mut self, time: Duration) {
        let Moves { count, used, earned } = self.unreported;
        self.unreported =
            Moves { count: count.saturating_add(1), used: used + time, earned: earned.saturating_add(self.increment) };
        self.has_moved = true;
    }

    pub fn now(&self) -> Clock {
        let surcharge = self.billing.surcharge();
        Clock {
            turn: self.turn,
            left: self.left().map(|left| left.saturating_sub(surcharge.saturating_mul(self.unreported.count))),
            whole_match: self.whole_match.unwrap_or(self.most_reported),
            increment: self.increment,
            surcharge,
            is_first_move: !self.has_moved,
        }
    }

    /// What would be left if the manager billed only what we measured.
    fn left(&self) -> Option<Duration> {
        let left = self.reported.or(self.whole_match)?;
        Some(left.saturating_add(self.unreported.earned).saturating_sub(self.unreported.used))
    }
}
