//! What a fit minimises, and how well weights do by it.

use std::fmt;

use guzhi::nnue::Uncertainty;

use crate::{data::Batch, model::Outputs};

/// The weight of the uncertainty's loss beside the policy's.
const UNCERTAINTY_SHARE: f32 = 0.5;
/// A search that moves the log-odds further than this has decided the game, and by how much does not matter.
const LARGEST_CHANGE: f32 = 4.0;
/// Most moves are less likely than this. Their gradients count as zero, which the backward pass skips.
const NEGLIGIBLE: f32 = 7e-5;
const BINS: usize = 10;

/// Cross-entropies for the value and the policy, and a quantile loss for the uncertainty.
#[derive(Clone, Copy)]
pub struct Loss {
    /// The weight of the policy's loss beside the value's.
    pub policy_share: f32,
    /// Longer searches choose less predictably and move the value further. These factors, on the network's logits and
    /// on the search's distance from the value, keep both in the units that the search's margins were tuned for.
    pub policy_scale: f32,
    pub uncertainty_scale: f32,
}

/// Sums over positions.
#[derive(Default)]
pub struct Metrics {
    /// Of the weighted losses.
    pub total: f64,
    values: f64,
    value_loss: f64,
    /// Those of the values whose positions were played.
    played: f64,
    uncertainty_loss: f64,
    policies: f64,
    policy_loss: f64,
    hits: f64,
    /// For each tenth of the predicted win rate: the predictions less the results.
    bins: [f64; BINS],
}

pub fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

impl Loss {
    /// Sets the gradients of the `outputs`, and adds the batch to `metrics`.
    pub fn apply(&self, outputs: &Outputs, batch: &Batch, metrics: &mut Metrics) {
        for (position, (targets, moves)) in batch.targets.iter().zip(&batch.runs.moves).enumerate() {
            if !targets.policy.is_empty() {
                let (logits, gradients) =
                    (&outputs.logits.rows[moves.clone()], &mut outputs.logits.gradients()[moves.clone()]);
                self.policy(logits.as_flattened(), &targets.policy, gradients.as_flattened_mut(), metrics);
            }
            let Some(target) = targets.value else { continue };
            let [value] = outputs.value.rows[position];
            let win_rate = logistic(value);
            outputs.value.gradients()[position] = [win_rate - target];
            let loss = f64::from(value.max(0.0) - value * target + (-value.abs()).exp().ln_1p());
            metrics.values += 1.0;
            metrics.value_loss += loss;
            metrics.total += loss;

            let Some(played) = &targets.played else { continue };
            metrics.played += 1.0;
            metrics.bins[((win_rate * BINS as f32) as usize).min(BINS - 1)] += f64::from(win_rate - played.result);
            // The value counts as given here, and learns nothing from this loss.
            let rise = ((played.score - value) * self.uncertainty_scale).clamp(-LARGEST_CHANGE, LARGEST_CHANGE);
            for (quantile, change) in outputs.uncertainty.into_iter().zip([-rise, rise]) {
                let (overshoot, share) = (quantile.rows[position][0] - change, self.policy_share * UNCERTAINTY_SHARE);
                let slope = (Uncertainty::ODDS as f32).recip() - f32::from(overshoot < 0.0);
                quantile.gradients()[position] = [share * slope];
                metrics.uncertainty_loss += f64::from(overshoot * slope);
                metrics.total += f64::from(share * overshoot * slope);
            }
        }
    }

    fn policy(&self, logits: &[f32], target: &[(usize, f32)], gradients: &mut [f32], metrics: &mut Metrics) {
        let top = logits.iter().copied().fold(f32::MIN, f32::max);
        let scaled = |logit: f32| (logit - top) * self.policy_scale;
        gradients.iter_mut().zip(logits).for_each(|(odds, &logit)| *odds = scaled(logit).exp());
        let (sum, weight) = (gradients.iter().sum::<f32>(), self.policy_share * self.policy_scale);
        gradients.iter_mut().for_each(|odds| *odds = if *odds > NEGLIGIBLE * sum { *odds * weight / sum } else { 0.0 });
        let mut loss = 0.0;
        for &(index, probability) in target {
            gradients[index] -= weight * probability;
            loss += f64::from(probability * (sum.ln() - scaled(logits[index])));
        }
        let best = target.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        metrics.hits += f64::from(best.is_some_and(|&(index, _)| logits[index] == top));
        metrics.policies += 1.0;
        metrics.policy_loss += loss;
        metrics.total += f64::from(self.policy_share) * loss;
    }
}

impl Metrics {
    pub fn merged(self, other: Self) -> Self {
        Self {
            total: self.total + other.total,
            values: self.values + other.values,
            value_loss: self.value_loss + other.value_loss,
            played: self.played + other.played,
            uncertainty_loss: self.uncertainty_loss + other.uncertainty_loss,
            policies: self.policies + other.policies,
            policy_loss: self.policy_loss + other.policy_loss,
            hits: self.hits + other.hits,
            bins: std::array::from_fn(|bin| self.bins[bin] + other.bins[bin]),
        }
    }
}

impl fmt::Display for Metrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "value loss {:.5}, policy loss {:.4}, best move first {:.1}%, \
             win rate off by {:.1} points, uncertainty loss {:.4}",
            self.value_loss / self.values,
            self.policy_loss / self.policies,
            100.0 * self.hits / self.policies,
            100.0 * self.bins.iter().map(|error| error.abs()).sum::<f64>() / self.played,
            self.uncertainty_loss / self.played,
        )
    }
}
