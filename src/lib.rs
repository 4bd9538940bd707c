//! Guzhi is a five-in-a-row engine for freestyle and standard gomoku, renju and caro.
//!
//! [`game`] holds the rules, and [`engine`] chooses moves.
//!
//! ```
//! use guzhi::engine::{Engine, Limits, Score};
//! use guzhi::game::{Position, Rule, Size};
//!
//! // Black has an open three on row 8.
//! let mut position = Position::from_pos(Size::square(15)?, Rule::Renju, "h8 h9 i8 a1 j8 a2")?;
//! let report = Engine::new().think(&position, &Limits::nodes(10_000))?;
//! assert_eq!(report.best().score(), Score::Win(3));
//! position.play(report.best().cell())?;
//! # Ok::<(), guzhi::game::Error>(())
//! ```
#![warn(missing_docs)]

pub mod engine;
pub mod game;

// These serve the project's own programs, and may change in any release.
#[doc(hidden)]
pub mod article;
#[doc(hidden)]
pub mod bench;
#[doc(hidden)]
pub mod eval;
#[doc(hidden)]
pub mod protocol;
#[doc(hidden)]
pub mod random;
#[doc(hidden)]
pub mod search;
#[doc(hidden)]
pub mod solve;
#[doc(hidden)]
pub mod threats;
