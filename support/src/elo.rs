//! Elo and the sequential test, both over pairs of games with the same opening.

use std::{fmt, str::FromStr};

/// How many pairs gave the first player 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pairs(pub [u32; 5]);

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

pub fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// The standard errors in half of a 95% interval, when the error is itself estimated: Student's t to first order.
pub(crate) fn quantile_95(samples: f64) -> f64 {
    1.96 + 2.4 / samples.max(1.0)
}

impl Pairs {
    pub fn add(&mut self, half_points: usize) {
        self.0[half_points] += 1;
    }

    pub fn remove(&mut self, half_points: usize) {
        self.0[half_points] -= 1;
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
        let margin = quantile_95(self.count().into()) * variance.sqrt();
        (self.count() > 0).then(|| [mean, mean - margin, mean + margin].map(|score| elo_of(score.clamp(0.0, 1.0))))
    }

    /// The log-likelihood, up to a constant, of the likeliest distribution of pairs whose mean is `score`.
    fn log_likelihood(self, score: f64) -> f64 {
        /// The weight of an outcome that has not been seen, which lets any mean be reached.
        const UNSEEN: f64 = 1e-3;
        let score = score.clamp(1e-9, 1.0 - 1e-9);
        let outcomes = || (0..5).map(|half| (f64::from(self.0[half]).max(UNSEEN), half as f64 / 4.0 - score));
        // That distribution divides each count by 1 + tilt * excess. Bisection finds the tilt that gives the mean.
        let (mut low, mut high) = (-1.0 / (1.0 - score), 1.0 / score);
        for _ in 0..64 {
            let tilt = f64::midpoint(low, high);
            let surplus: f64 = outcomes().map(|(count, excess)| count * excess / (1.0 + tilt * excess)).sum();
            if surplus > 0.0 { low = tilt } else { high = tilt }
        }
        -outcomes().map(|(count, excess)| count * (f64::midpoint(low, high) * excess).ln_1p()).sum::<f64>()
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

    /// The generalised log-likelihood ratio over the five outcomes of a pair.
    pub fn ratio(self, pairs: Pairs) -> f64 {
        let [low, high] = [self.low, self.high].map(|elo| pairs.log_likelihood(score_of(elo)));
        if pairs.count() == 0 { 0.0 } else { high - low }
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
    use super::*;

    #[test]
    fn three_quarters_is_191_elo() {
        let [elo, low, high] = Pairs([0, 0, 50, 0, 50]).elo().unwrap();
        assert_eq!([elo, low, high].map(f64::round), [191.0, 147.0, 242.0]);
        assert_eq!(Pairs::default().elo(), None);
    }

    /// With only two outcomes the ratio is Wald's own, for a coin.
    #[test]
    fn the_ratio_is_exact_on_short_lopsided_runs() {
        let (sprt, gain) = (Sprt { low: 0.0, high: 20.0 }, score_of(20.0));
        for (lost, won) in [(0, 40), (4, 36), (40, 0), (0, 1), (0, 0)] {
            let exact = f64::from(won) * (gain / 0.5).ln() + f64::from(lost) * ((1.0 - gain) / 0.5).ln();
            let ratio = sprt.ratio(Pairs([lost, 0, 0, 0, won]));
            assert!((ratio - exact).abs() < 0.005, "{ratio} is not {exact}");
        }
        assert!(Sprt { low: -1e6, high: 1e6 }.ratio(Pairs([1, 2, 3, 4, 5])).is_finite());
    }
}
