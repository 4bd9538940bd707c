//! Elo and the sequential test, both over pairs of games with the same opening.

use std::{fmt, str::FromStr};

/// How many pairs gave the first player 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pairs(pub [u32; 5]);

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

impl Pairs {
    pub fn add(&mut self, half_points: usize) {
        self.0[half_points] += 1;
    }

    pub fn count(self) -> u32 {
        self.0.iter().sum()
    }

    /// The mean score, and the variance of that mean.
    fn moments(self) -> (f64, f64) {
        let count = f64::from(self.count());
        let sum = |term: &dyn Fn(f64) -> f64| {
            (0..5).map(|half| f64::from(self.0[half]) * term(half as f64 / 4.0)).sum::<f64>()
        };
        let mean = sum(&|score| score) / count;
        // One imagined pair of each extreme keeps a short or one-sided run from claiming certainty.
        let squares = sum(&|score| (score - mean).powi(2)) + (mean.powi(2) + (1.0 - mean).powi(2)) / 2.0;
        (mean, squares / count / count)
    }

    /// The Elo difference and its 95% interval. Any of them may be infinite.
    pub fn elo(self) -> Option<[f64; 3]> {
        let (mean, variance) = self.moments();
        let margin = 1.96 * variance.sqrt();
        (self.count() > 0).then(|| [mean, mean - margin, mean + margin].map(|score| elo_of(score.clamp(0.0, 1.0))))
    }
}

impl fmt::Display for Pairs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.elo() {
            Some([elo, low, high]) => write!(f, "Elo {elo:+.0} (95%: {low:+.0} to {high:+.0}, {} pairs)", self.count()),
            None => write!(f, "no whole pair"),
        }
    }
}

/// A test of "the gain is `low` Elo" against "it is `high`", wrong 5% of the time either way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub low: f64,
    pub high: f64,
}

impl Sprt {
    /// ln(0.95 / 0.05).
    pub const BOUND: f64 = 2.944;

    /// The log-likelihood ratio, in the normal approximation.
    pub fn ratio(self, pairs: Pairs) -> f64 {
        let ((mean, variance), low, high) = (pairs.moments(), score_of(self.low), score_of(self.high));
        if pairs.count() == 0 { 0.0 } else { (high - low) * (2.0 * mean - low - high) / (2.0 * variance) }
    }

    /// Whether the gain is the higher one, once that is settled.
    pub fn verdict(self, pairs: Pairs) -> Option<bool> {
        let ratio = self.ratio(pairs);
        (ratio.abs() >= Self::BOUND).then_some(ratio > 0.0)
    }

    pub fn describe(self, pairs: Pairs) -> String {
        let verdict = self.verdict(pairs).map_or("undecided", |passed| if passed { "passed" } else { "failed" });
        format!("SPRT [{}, {}] {verdict}: LLR {:.2} of ±{:.2}", self.low, self.high, self.ratio(pairs), Self::BOUND)
    }
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let elo = |text: &str| text.trim().parse::<f64>().ok().filter(|elo| elo.is_finite());
        match text.split_once(',').and_then(|(low, high)| elo(low).zip(elo(high))) {
            Some((low, high)) if low < high => Ok(Self { low, high }),
            _ => Err("an SPRT is two rising Elo bounds, such as 0,10"),
        }
    }
}

#[cfg(test)]
mod tests {
    use guzhi::random::Random;

    use super::*;

    #[test]
    fn three_quarters_is_191_elo() {
        let [elo, low, high] = Pairs([0, 0, 50, 0, 50]).elo().unwrap();
        assert_eq!([elo, low, high].map(f64::round), [191.0, 147.0, 241.0]);
        assert_eq!(Pairs::default().elo(), None);
    }

    #[test]
    fn the_test_errs_about_one_time_in_twenty() {
        let (sprt, mut random) = (Sprt { low: 0.0, high: 40.0 }, Random::new(1));
        for (elo, right) in [(0.0, false), (40.0, true)] {
            let mut run = || {
                let mut pairs = Pairs::default();
                while sprt.verdict(pairs).is_none() {
                    pairs.add((0..2).map(|_| 2 * usize::from(f64::from(random.unit()) < score_of(elo))).sum());
                }
                sprt.verdict(pairs)
            };
            let wrong = (0..400).filter(|_| run() != Some(right)).count();
            assert!((5..=36).contains(&wrong), "{wrong} of 400 at {elo} Elo");
        }
    }
}
