//! The settings that outlast a search.

use std::str::FromStr;

use crate::{game::Position, nnue::Simd, search::Noise};

/// The settings that outlast a search. Fields may be added, so end a literal with `..Options::default()`.
///
/// ```
/// use guzhi::engine::{Engine, Level, Options};
/// let level = Level::new(3).expect("levels run from 1 to 10");
/// let engine = Engine::with_options(Options { level, seed: 7, ..Options::default() });
/// assert_eq!(engine.options().level.number(), 3);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Which engine plays.
    pub method: Method,
    /// How well it plays.
    pub level: Level,
    /// Other than 0, it varies the choice among near-equal early moves.
    pub seed: u64,
    /// The threads that search, the caller's included. A level below the full one uses only one.
    pub threads: usize,
    /// Whether [`serve`](crate::protocol::serve) thinks on the opponent's time.
    pub pondering: bool,
    /// The most bytes for the whole process, or [`Options::UNLIMITED_MEMORY`].
    pub max_memory: Option<u64>,
    /// The most bytes for the transposition table. With neither limit, it takes up to 256 MB.
    pub max_table: Option<u64>,
    /// Whether to do without the CPU's vector instructions. The moves are the same, only slower.
    pub portable: bool,
}

impl Default for Options {
    fn default() -> Self {
        let (method, level) = (Method::Full, Level::FULL);
        Self {
            method,
            level,
            seed: 0,
            threads: 1,
            pondering: false,
            max_memory: None,
            max_table: None,
            portable: false,
        }
    }
}

impl Options {
    /// The most threads that the protocol accepts.
    pub const MOST_THREADS: usize = 256;
    /// As `max_memory`, it lets a long search's table grow past 256 MB, to a quarter of the machine's memory if all
    /// cores search.
    pub const UNLIMITED_MEMORY: u64 = u64::MAX;

    pub(super) fn simd(&self) -> Simd {
        if self.portable { Simd::Portable } else { Simd::fastest() }
    }

    pub(super) fn noise(&self, position: &Position) -> Noise {
        const EARLY_STONES: usize = 12;
        /// Under two points of win rate.
        const NEAR_EQUAL: i32 = 16;
        let variety = if self.seed != 0 && position.filled().len() < EARLY_STONES { NEAR_EQUAL } else { 0 };
        Noise { seed: self.seed, amplitude: self.level.noise.max(variety) }
    }
}

/// How a move is chosen. It parses from `article` or `full`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The two plies of [`article`](crate::article). A request for lines still gets the full search.
    Article,
    /// A deep search, guided by the network.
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

/// A strength from 1 to 10. A weaker level sees less, and likes some moves for no reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    number: u8,
    pub(super) nodes: u64,
    noise: i32,
}

impl Level {
    /// Level 10, which holds nothing back.
    pub const FULL: Self = Self { number: 10, nodes: u64::MAX, noise: 0 };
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

    /// The level with this number, if it is from 1 to 10.
    pub fn new(number: u8) -> Option<Self> {
        let &(nodes, noise) = Self::NODES_AND_NOISE.get(usize::from(number).checked_sub(1)?)?;
        Some(Self { number, nodes, noise })
    }

    /// Its number, from 1 to 10.
    pub fn number(self) -> u8 {
        self.number
    }
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().ok().and_then(Self::new).ok_or("a level is from 1 to 10")
    }
}
