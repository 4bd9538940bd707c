//! Learned shape scores: a small integer network that values a position and ranks its moves.
//!
//! As in the article, each of the four lines through a cell is scored by its shape, and the four
//! are added. Here a score is a vector, and a few dense layers turn the sums into a verdict.

mod accumulator;
mod evaluator;
mod finalists;
mod grid;
mod head;
mod hot;
mod kernels;
pub mod layout;
pub mod links;
mod network;
pub mod pairings;
mod policies;
#[cfg(test)]
mod tests;
mod weights;
pub mod window;

pub use evaluator::{Evaluator, Ranked};
pub use kernels::Simd;
pub use network::Network;
pub use weights::{Side, SideWeights, Weights};

/// A value is this many times the log-odds of winning, a draw counting as half a win.
pub const VALUE_SCALE: i32 = 200;
/// No value is further from zero.
pub const MAX_VALUE: i32 = 3000;
/// A move's policy is this many times its log-probability, up to a constant.
pub const POLICY_SCALE: i32 = 256;

/// What the network says of a position, for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Estimate {
    pub value: i32,
    pub uncertainty: Uncertainty,
}

/// How far a short search may move a value. Each way, it goes further one time in [`Uncertainty::ODDS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uncertainty {
    pub fall: i32,
    pub rise: i32,
}

impl Uncertainty {
    pub const ODDS: i32 = 8;
    /// No fall or rise is larger.
    pub const MOST: i32 = 1020;
    /// About the median of either.
    pub const USUAL: i32 = 100;

    /// `amount` in a position of usual uncertainty, and in proportion in others, up to three times as much.
    #[inline]
    pub fn scale(self, amount: i32) -> i32 {
        amount * (self.fall + self.rise).min(6 * Self::USUAL) / (2 * Self::USUAL)
    }

    /// How much more that is than `amount`: nothing at the usual uncertainty, and `amount` at twice the usual.
    #[inline]
    pub fn excess(self, amount: i32) -> i32 {
        self.scale(amount) - amount
    }
}

/// The expected result, from 0 to 1, of a position with this value.
pub fn win_rate(value: i32) -> f32 {
    scaled_win_rate(value, VALUE_SCALE)
}

/// The same for a value that is `scale` times the log-odds of winning.
pub fn scaled_win_rate(value: i32, scale: i32) -> f32 {
    1.0 / (1.0 + (-value as f32 / scale as f32).exp())
}
