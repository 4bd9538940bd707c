//! What the network says of a position, and in which units.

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

/// The quantile head: how far a short search may move a value. Each way, it goes further one time in
/// [`Uncertainty::ODDS`].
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
