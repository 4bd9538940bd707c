//! The root, where the work is shared out between a win of black's and one of white's.

use super::plan::{Branch, Step};
use crate::game::Colour;

/// The engine may misjudge who wins, so each side gets at least this share of the nodes.
const LEAST_SHARE: f64 = 1.0 / 32.0;

pub struct Root {
    /// The nodes spent on each side's win.
    pub work: [u64; 2],
    /// Whether nothing is left to try for it.
    pub is_ruled_out: [bool; 2],
    /// By the engine's latest search.
    pub black_win_rate: f64,
    /// The work at which the engine is next asked for that.
    pub next_advice: u64,
    pub won: Option<(Colour, Step, Vec<Branch>)>,
}

impl Root {
    pub fn new() -> Self {
        Self { work: [0; 2], is_ruled_out: [false; 2], black_win_rate: 0.5, next_advice: 0, won: None }
    }

    pub fn favourite(&self) -> Colour {
        let ahead = if self.black_win_rate >= 0.5 { Colour::Black } else { Colour::White };
        let favourite = if self.is_ruled_out[ahead as usize] { !ahead } else { ahead };
        self.won.as_ref().map_or(favourite, |&(winner, ..)| winner)
    }

    /// The side to work for next. The outsider's share is the cube of its odds, as even a small lead seldom turns.
    pub fn next_side(&self) -> Colour {
        let (favourite, outsider) = (self.favourite(), !self.favourite() as usize);
        let least_rate = self.black_win_rate.min(1.0 - self.black_win_rate);
        let share = (least_rate / (1.0 - least_rate)).powi(3).max(LEAST_SHARE);
        let is_due = (self.work[outsider] as f64) < share * self.work[favourite as usize] as f64;
        if is_due && !self.is_ruled_out[outsider] { !favourite } else { favourite }
    }

    pub fn nodes(&self) -> u64 {
        self.work.iter().sum()
    }

    pub fn is_finished(&self) -> bool {
        self.won.is_some() || self.is_ruled_out == [true; 2]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whites_nodes_of_330(mut root: Root) -> u64 {
        (0..330).for_each(|_| root.work[root.next_side() as usize] += 1);
        root.work[Colour::White as usize]
    }

    #[test]
    fn the_favourite_gets_most_nodes_and_all_only_when_the_other_cannot_win() {
        let root = |black_win_rate| Root { black_win_rate, ..Root::new() };
        assert_eq!([1.0, 0.5, 0.0].map(|rate| whites_nodes_of_330(root(rate))), [10, 165, 320]);
        assert_eq!(whites_nodes_of_330(Root { is_ruled_out: [true, false], ..root(1.0) }), 330);
    }
}
