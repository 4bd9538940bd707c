//! The rules and sizes that the trainer plays.

use clap::Args;
use guzhi::game::{
    Position,
    Rule::{self, Caro8, Caro9, Freestyle, Renju, Standard},
    Size,
};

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

    /// The board that the game with this number starts from.
    pub fn empty(self, number: u64) -> Position {
        let (rule, side) = USUAL[number as usize % USUAL.len()];
        let size = Size::square(side).expect("a supported side");
        Position::new(self.size.unwrap_or(size), self.rule.unwrap_or(rule))
    }
}
