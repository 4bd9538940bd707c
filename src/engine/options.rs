//! The settings that outlast a search.

use std::str::FromStr;

use crate::{eval::Simd, game::Position, search::Noise};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub method: Method,
    pub level: Level,
    /// Other than 0, it varies the choice among near-equal early moves.
    pub seed: u64,
    pub threads: usize,
    /// Whether to think on the opponent's time.
    pub pondering: bool,
    /// The most bytes for the whole process.
    pub max_memory: Option<u64>,
    /// The most bytes for the table.
    pub max_table: Option<u64>,
    pub simd: Simd,
}

impl Default for Options {
    fn default() -> Self {
        let (method, level, simd) = (Method::Full, Level::FULL, Simd::fastest());
        Self { method, level, seed: 0, threads: 1, pondering: false, max_memory: None, max_table: None, simd }
    }
}

impl Options {
    pub const MOST_THREADS: usize = 256;

    pub(super) fn noise(&self, position: &Position) -> Noise {
        const EARLY_STONES: usize = 12;
        /// A little over one point of win rate.
        const NEAR_EQUAL: i32 = 16;
        let variety = if self.seed != 0 && position.filled().len() < EARLY_STONES { NEAR_EQUAL } else { 0 };
        Noise { seed: self.seed, amplitude: self.level.noise.max(variety) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Article,
    Full,
}

impl FromStr for Method {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "article" => Ok(Self::Article),
            "full" => Ok(Self::Full),
            _ => Err("the engine is article or full"),
        }
    }
}

/// A weaker level sees less, and likes some moves for no reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    pub(super) nodes: u64,
    noise: i32,
}

impl Level {
    pub const FULL: Self = Self { nodes: u64::MAX, noise: 0 };
    const NODES_AND_NOISE: [(u64, i32); 10] = [
        (0, 6000),
        (0, 1200),
        (0, 500),
        (40, 250),
        (200, 150),
        (800, 90),
        (3000, 50),
        (10_000, 25),
        (40_000, 0),
        (u64::MAX, 0),
    ];
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let level = text.parse::<usize>().ok().and_then(|number| Self::NODES_AND_NOISE.get(number.checked_sub(1)?));
        level.map(|&(nodes, noise)| Self { nodes, noise }).ok_or("a level is from 1 to 10")
    }
}
