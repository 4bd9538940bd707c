//! Gomocup's leagues, as its 2024 announcement and its judge have them.

use guzhi::game::Rule;

use super::pace::Pace;

/// The memory limit of every league.
pub const MEMORY_MB: u32 = 350;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum League {
    #[value(name = "freestyle-20")]
    Freestyle20,
    #[value(name = "freestyle-20-group2")]
    Freestyle20Group2,
    #[value(name = "freestyle-15")]
    Freestyle15,
    #[value(name = "freestyle-15-group2")]
    Freestyle15Group2,
    Fastgame,
    Standard,
    StandardGroup2,
    Renju,
    Caro,
}

impl League {
    pub fn side(self) -> i64 {
        if matches!(self, Self::Freestyle20 | Self::Freestyle20Group2 | Self::Fastgame) { 20 } else { 15 }
    }

    pub fn rule(self) -> Rule {
        match self {
            Self::Standard | Self::StandardGroup2 => Rule::Standard,
            Self::Renju => Rule::Renju,
            Self::Caro => Rule::Caro9,
            _ => Rule::Freestyle,
        }
    }

    pub fn pace(self) -> Pace {
        let (turn, whole_match) = match self {
            Self::Fastgame => (5_000, 120_000),
            Self::Freestyle20Group2 | Self::Freestyle15Group2 | Self::StandardGroup2 => (30_000, 180_000),
            _ => (300_000, 1_000_000),
        };
        Pace { turn: Some(turn), whole_match: Some(whole_match), ..Pace::default() }
    }

    /// The other leagues play on to a full board.
    pub fn draw_after(self) -> Option<usize> {
        (self == Self::Renju).then_some(200)
    }
}
