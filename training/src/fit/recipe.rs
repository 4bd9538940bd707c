//! The settings of a fit, which `fit` and `learn` share.

use clap::Args;

use crate::{data::Blend, loss::Loss};

#[derive(Args)]
pub struct Recipe {
    /// The highest learning rate. It falls to zero over a fit
    #[arg(long, default_value_t = 0.002, value_parser = share)]
    pub rate: f32,
    /// How much of a value target comes from later in the game, rather than from the search
    #[arg(long, default_value_t = 0.8, value_parser = share)]
    lambda: f32,
    /// How much of a step's targets comes from a teacher's labels, where it has them
    #[arg(long, default_value_t = 0.75, value_name = "SHARE", value_parser = share)]
    soft_share: f32,
    /// The positions of one step, with the forced ones that are left out. Many threads need more to keep busy
    #[arg(long, default_value_t = 2500, value_name = "POSITIONS", value_parser = clap::value_parser!(u32).range(1..))]
    pub batch: u32,
    /// The weight of the policy's loss beside the value's. The uncertainty's is half of it. Converged weights do better
    /// with less
    #[arg(long, default_value_t = 0.3, value_name = "SHARE", value_parser = share)]
    policy_share: f32,
    /// Multiplies the network's policy before it is compared with the moves. Below 1, it is learned sharper
    #[arg(long, default_value_t = 1.0, value_name = "SCALE", value_parser = scale)]
    policy_scale: f32,
    /// Multiplies the distances of the search's scores from the value, before the uncertainty learns them
    #[arg(long, default_value_t = 1.0, value_name = "SCALE", value_parser = scale)]
    swing_scale: f32,
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

impl Recipe {
    #[cfg(test)]
    pub fn with_rate(rate: f32) -> Self {
        Self {
            rate,
            lambda: 0.5,
            soft_share: 1.0,
            batch: 2500,
            policy_share: 0.3,
            policy_scale: 1.0,
            swing_scale: 1.0,
            seed: 1,
        }
    }

    pub fn blend(&self) -> Blend {
        Blend { lambda: self.lambda, soft_share: self.soft_share }
    }

    pub fn loss(&self) -> Loss {
        Loss { policy_share: self.policy_share, policy_scale: self.policy_scale, uncertainty_scale: self.swing_scale }
    }
}

pub fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("it must be a number from 0 to 1")
}

fn scale(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|scale| (0.25..=4.0).contains(scale)).ok_or("it must be a number from 0.25 to 4")
}
