//! The `INFO` keys.

use std::{num::IntErrorKind, time::Duration};

use super::words::split;
use crate::engine::{DrawRule, Level, Method, Options};

#[derive(Clone, Copy, Debug)]
pub enum Info {
    TurnTime(Duration),
    MatchTime(Option<Duration>),
    TimeLeft(Option<Duration>),
    Increment(Duration),
    MaxMemory(u64),
    MaxTable(Option<u64>),
    Rule(u64),
    DrawRule(DrawRule),
    Method(Method),
    Depth(Option<u32>),
    Nodes(Option<u64>),
    Seed(u64),
    Level(Level),
    Threads(usize),
    Pondering(bool),
    Detail(u64),
    SkipMirrorImages(bool),
    UseDatabase(bool),
    LockDatabase(bool),
}

impl Info {
    /// Nothing for a key that we have no use for, or a value that does not parse.
    pub fn parse(text: &str) -> Option<Self> {
        const MOST_THREADS: u64 = Options::MOST_THREADS as u64;
        /// Managers send the largest 32-bit number for a game with no clock.
        const NO_CLOCK: Duration = Duration::from_millis(i32::MAX as u64);
        let (key, value) = split(text);
        let number = integer(value);
        let amount = number.map(|number| number.clamp(0, u64::MAX.into()) as u64);
        let (time, limit) = (amount.map(Duration::from_millis), amount.map(|amount| (amount > 0).then_some(amount)));
        let info = match key.as_str() {
            "TIMEOUT_TURN" => time.map(Self::TurnTime),
            "TIMEOUT_MATCH" => time.map(|time| Self::MatchTime((!time.is_zero() && time < NO_CLOCK).then_some(time))),
            "TIME_LEFT" => time.map(|time| Self::TimeLeft((time < NO_CLOCK).then_some(time))),
            "TIME_INCREMENT" => time.map(Self::Increment),
            "MAX_MEMORY" => limit.map(|limit| Self::MaxMemory(limit.unwrap_or(Options::UNLIMITED_MEMORY))),
            "HASH_SIZE" => limit.map(|limit| Self::MaxTable(limit.map(|kilobytes| kilobytes.saturating_mul(1024)))),
            "RULE" => value.parse().ok().map(Self::Rule),
            "DRAW_AFTER" => amount.map(|stones| match stones.try_into() {
                Ok(0) | Err(_) => Self::DrawRule(DrawRule::FullBoard),
                Ok(stones) => Self::DrawRule(DrawRule::Stones(stones)),
            }),
            "ENGINE" => value.parse().ok().map(Self::Method),
            "MAX_DEPTH" => limit.map(|limit| Self::Depth(limit.map(|depth| depth.try_into().unwrap_or(u32::MAX)))),
            "MAX_NODE" => limit.map(Self::Nodes),
            "SEED" => number.map(|seed| Self::Seed(seed as u64)),
            "LEVEL" => value.parse().ok().map(Self::Level),
            "THREAD_NUM" => amount.map(|threads| Self::Threads(threads.clamp(1, MOST_THREADS) as usize)),
            "PONDERING" => amount.map(|amount| Self::Pondering(amount != 0)),
            "SHOW_DETAIL" => amount.map(Self::Detail),
            "NBESTSYM" => amount.map(|amount| Self::SkipMirrorImages(amount != 0)),
            "USEDATABASE" => amount.map(|amount| Self::UseDatabase(amount != 0)),
            "DATABASE_READONLY" => amount.map(|amount| Self::LockDatabase(amount != 0)),
            _ => return None,
        };
        if info.is_none() {
            log::warn!("INFO {key} keeps its value, because {value:?} is not a valid one");
        }
        info
    }
}

/// A number too long to hold is as good as the largest.
fn integer(text: &str) -> Option<i128> {
    text.parse().map_or_else(
        |error: std::num::ParseIntError| match error.kind() {
            _ if !text.chars().skip(1).all(|sign| sign.is_ascii_digit()) => None,
            IntErrorKind::PosOverflow => Some(i128::MAX),
            IntErrorKind::NegOverflow => Some(i128::MIN),
            _ => None,
        },
        Some,
    )
}
