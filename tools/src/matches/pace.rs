//! The limits of a brain's moves, and the clock that holds it to them.

use std::{str::FromStr, time::Duration};

use serde::{Deserialize, Serialize};

/// What managers send before a move when there is no match clock.
pub const NO_CLOCK: &str = "INFO time_left 2147483647";

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
pub struct Pace {
    /// Time for a move [default: 1000 if there is no other limit]
    #[arg(long, value_name = "MS")]
    pub turn: Option<u32>,
    /// Time for all moves of a game
    #[arg(long = "match", value_name = "MS")]
    #[serde(rename = "match")]
    pub whole_match: Option<u32>,
    /// Time added after each move
    #[arg(long, value_name = "MS")]
    pub increment: Option<u32>,
    /// Nodes for a move
    #[arg(long)]
    pub nodes: Option<u64>,
    /// Depth for a move
    #[arg(long)]
    pub depth: Option<u32>,
}

impl Pace {
    /// These limits, and `others` where these are silent.
    pub fn or(self, others: Self) -> Self {
        Self {
            turn: self.turn.or(others.turn),
            whole_match: self.whole_match.or(others.whole_match),
            increment: self.increment.or(others.increment),
            nodes: self.nodes.or(others.nodes),
            depth: self.depth.or(others.depth),
        }
    }

    /// The limits as they are played. There is at least one.
    pub fn settled(self, factor: ClockFactor) -> Self {
        let whole_match = self.whole_match.filter(|&time| time > 0);
        let is_limited = whole_match.is_some() || self.nodes.is_some() || self.depth.is_some();
        let turn = self.turn.or((!is_limited).then_some(1000));
        // A time of 0 has its own meaning, so rounding must not make one.
        let scale = |time: u32| ((f64::from(time) * factor.0).round() as u32).max(time.min(1));
        let [turn, whole_match, increment] = [turn, whole_match, self.increment].map(|time| time.map(scale));
        Self { turn, whole_match, increment, ..self }
    }
}

#[derive(Clone, Copy)]
pub struct ClockFactor(f64);

impl FromStr for ClockFactor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        let factor = above.trim().parse::<f64>().and_then(|above| Ok(above / below.trim().parse::<f64>()?));
        let factor = factor.ok().filter(|&factor| factor > 0.0 && factor.is_finite());
        factor.map(Self).ok_or("a factor is a number above 0, such as 0.1 or 1/30")
    }
}

pub fn milliseconds(count: impl Into<u64>) -> Duration {
    Duration::from_millis(count.into())
}

/// One brain's time in one game.
pub struct Clock {
    pace: Pace,
    /// The match time and the increments so far.
    granted: Option<Duration>,
    used: Duration,
}

impl Clock {
    pub fn new(pace: Pace) -> Self {
        Self { pace, granted: pace.whole_match.map(milliseconds), used: Duration::ZERO }
    }

    pub fn left(&self) -> Option<Duration> {
        self.granted.map(|granted| granted.saturating_sub(self.used))
    }

    /// The longest that the next move may take, and the name of the limit that says so. An overrun of the match
    /// clock stays on it, so its tolerance is granted once in a game.
    pub fn allowance(&self, tolerance: Duration) -> Option<(Duration, &'static str)> {
        let turn = self.pace.turn.map(|turn| (milliseconds(turn) + tolerance, "the turn limit"));
        let left = self.granted.map(|granted| ((granted + tolerance).saturating_sub(self.used), "the match clock"));
        turn.into_iter().chain(left).min()
    }

    pub fn charge(&mut self, time: Duration) {
        self.used += time;
        self.granted = self.granted.map(|granted| granted + milliseconds(self.pace.increment.unwrap_or(0)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overrun_of_the_match_clock_is_not_forgiven_twice() {
        let mut clock =
            Clock::new(Pace { turn: Some(80), whole_match: Some(100), increment: Some(10), ..Pace::default() });
        let mut after = |time: u32| {
            clock.charge(milliseconds(time));
            let (allowance, limit) = clock.allowance(milliseconds(1000u32)).unwrap();
            (clock.left().unwrap().as_millis(), allowance.as_millis(), limit)
        };
        assert_eq!(after(0), (110, 1080, "the turn limit"));
        assert_eq!(after(600), (0, 520, "the match clock"));
        assert_eq!(after(500), (0, 30, "the match clock"));
    }

    #[test]
    fn a_factor_scales_only_clocks_and_ends_none() {
        let pace = Pace { turn: Some(30_000), whole_match: Some(9), increment: Some(0), nodes: Some(90), depth: None };
        assert_eq!(pace.settled(" 1 / 30".parse().unwrap()), Pace { turn: Some(1000), whole_match: Some(1), ..pace });
        assert!(["0", "-1", "nan", "1/0", "0,5", ""].iter().all(|text| text.parse::<ClockFactor>().is_err()));
    }
}
