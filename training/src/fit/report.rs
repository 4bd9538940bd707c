//! How well weights do on games that they were not fitted to.

use std::fmt;

use guzhi::nnue::{Side, Weights, window::ROWS};

use super::{learner::Learner, maths::sigmoid, model::Model, pass::Pass, sample::Sample};

const BINS: usize = 10;

#[derive(Default)]
pub struct Report {
    samples: f64,
    value_loss: f64,
    swing_loss: f64,
    moves: f64,
    policy_loss: f64,
    hits: f64,
    /// For each tenth of the predicted win rate: the samples, their predictions and their results.
    bins: [[f64; 3]; BINS],
}

impl Report {
    /// Measures the rounded weights, which are the ones that will play.
    pub fn new(weights: Weights, samples: &[Sample]) -> Self {
        let (learner, all_rows) = (Learner::new(weights), Vec::from_iter(0..ROWS));
        let (mut report, mut model, mut pass) = (Self::default(), Model::zeros(), Pass::new());
        for side in Side::ALL {
            learner.compose(side, &all_rows, &mut model);
            for sample in samples.iter().filter(|sample| sample.side == side) {
                pass.forward(&model, sample);
                report.add(&mut pass, sample);
            }
        }
        report
    }

    fn add(&mut self, pass: &mut Pass, sample: &Sample) {
        let loss = pass.score(sample);
        if let Some(best) = sample.best {
            self.moves += 1.0;
            self.policy_loss += f64::from(loss.policy);
            self.hits += f64::from(pass.policy.iter().all(|&other| other <= pass.policy[best]));
        }
        if sample.value.is_none() {
            return;
        }
        self.samples += 1.0;
        self.value_loss += f64::from(loss.value);
        self.swing_loss += f64::from(loss.uncertainty);
        let predicted = sigmoid(pass.value);
        let bin = &mut self.bins[((predicted * BINS as f32) as usize).min(BINS - 1)];
        bin.iter_mut().zip([1.0, predicted, sample.result]).for_each(|(sum, term)| *sum += f64::from(term));
    }

    pub fn value_loss(&self) -> f64 {
        self.value_loss / self.samples
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let miscalibration: f64 = self.bins.iter().map(|[_, predicted, real]| (predicted - real).abs()).sum();
        write!(
            f,
            "value loss {:.4}, policy loss {:.3}, best move first {:.1}%, win rate off by {:.1} points, uncertainty loss {:.4}",
            self.value_loss(),
            self.policy_loss / self.moves,
            100.0 * self.hits / self.moves,
            100.0 * miscalibration / self.samples,
            self.swing_loss / self.samples,
        )
    }
}
