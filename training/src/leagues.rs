//! The rules and sizes that the trainer plays.

use clap::Args;
use guzhi::game::{
    Position,
    Rule::{self, Caro8, Caro9, Freestyle, Renju, Standard},
    Size,
};
use guzhi_support::openings;

/// Each is played as often as it appears here.
const USUAL: [(Rule, i64); 12] = [
    (Freestyle, 15),
    (Renju, 15),
    (Standard, 15),
    (Caro9, 15),
    (Freestyle, 20),
    (Renju, 15),
    (Caro8, 15),
    (Freestyle, 15),
    (Standard, 15),
    (Renju, 15),
    (Caro9, 15),
    (Freestyle, 20),
];

#[derive(Args, Clone, Copy)]
pub struct Leagues {
    /// Play one rule only
    #[arg(long)]
    pub rule: Option<Rule>,
    /// Play on one size of board only
    #[arg(long)]
    pub size: Option<Size>,
}

impl Leagues {
    pub const ALL: Self = Self { rule: None, size: None };

    /// Those of Guzhi's own openings that are in these leagues.
    pub fn listed_openings(self) -> Vec<Position> {
        let read = |[rule, size, moves]: [&str; 3]| Position::from_pos(size.parse()?, rule.parse()?, moves);
        let is_in = |opening: &Position| {
            self.rule.is_none_or(|rule| rule == opening.rule()) && self.size.is_none_or(|size| size == opening.size())
        };
        openings::all().map(|fields| read(fields).expect("a test reads the list")).filter(is_in).collect()
    }

    /// The board that the game with this number starts from.
    pub fn empty(self, number: u64) -> Position {
        let (rule, side) = USUAL[number as usize % USUAL.len()];
        let size = Size::square(side).expect("a supported side");
        Position::new(self.size.unwrap_or(size), self.rule.unwrap_or(rule))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_listed_openings_all_differ_and_most_are_of_renju_or_the_large_board() {
        let all = Leagues::ALL.listed_openings();
        let distinct = HashSet::<_>::from_iter(all.iter().map(|opening| (opening.rule(), opening.canonical_key())));
        let count = |rule, size: &str| Leagues { rule, size: size.parse().ok() }.listed_openings().len();
        assert_eq!(distinct.len(), all.len());
        assert!(2 * (count(Some(Renju), "") + count(None, "20")) > all.len() && count(Some(Renju), "20") == 0);
    }
}
