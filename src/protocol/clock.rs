//! The clocks as the manager last gave them, less what we have used since.

use std::time::Duration;

use crate::engine::Clock;

#[derive(Default)]
pub struct Clocks {
    pub turn: Option<Duration>,
    pub increment: Duration,
    whole_match: Option<Duration>,
    /// The last `time_left`.
    reported: Option<Duration>,
    /// Since the last `time_left` or the start of the game. Not every manager reports before each move.
    used: Duration,
    earned: Duration,
    has_moved: bool,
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
        self.reported = time;
        self.start_game();
    }

    pub fn start_game(&mut self) {
        (self.used, self.earned) = (Duration::ZERO, Duration::ZERO);
    }

    pub fn charge(&mut self, time: Duration) {
        self.used += time;
        self.earned = self.earned.saturating_add(self.increment);
        self.has_moved = true;
    }

    pub fn now(&self) -> Clock {
        let left = self.reported.or(self.whole_match);
        let left = left.map(|left| left.saturating_add(self.earned).saturating_sub(self.used));
        Clock { turn: self.turn, left, increment: self.increment, is_first_move: !self.has_moved }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_own_count_stands_in_until_the_manager_reports() {
        let seconds = Duration::from_secs;
        let mut clocks = Clocks { increment: seconds(1), ..Clocks::default() };
        clocks.set_match(Some(seconds(60)));
        clocks.charge(seconds(11));
        assert_eq!(clocks.now().left, Some(seconds(50)));
        clocks.set_left(Some(seconds(5)));
        clocks.start_game();
        assert_eq!(clocks.now().left, Some(seconds(5)));
        clocks.charge(seconds(9));
        assert_eq!(clocks.now().left, Some(Duration::ZERO));
        clocks.set_match(None);
        assert_eq!(clocks.now().left, None);
    }
}
