//! Guzhi is a five-in-a-row engine for freestyle and standard gomoku, renju and caro.
//!
//! | module | what it gives |
//! | --- | --- |
//! | [`game`] | Positions, the rules, opening rules, notation, symmetries and keys |
//! | [`moves`] | The legal moves, quick enough for random playouts |
//! | [`engine`] | The best moves and opening decisions within limits, from a search that can be watched and stopped |
//! | [`book`] | Positions that are known, in the .db files of Yixin and Rapfi |
//! | [`solve`] | Forced wins by fours and threats |
//! | [`prover`] | Complete winning strategies, with quiet moves |
//! | [`proof`] | Their certificates, and a checker that needs only the rules |
//! | [`article`] | The classic two-ply method, step by step |
//! | [`protocol`] | The Gomocup protocol on any pair of streams |
//! | [`bench`](mod@bench) | Fixed searches, for speed and a signature of the play |
//!
//! The crate `guzhi-study` adds game records and reviews.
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
//!
//! The cargo feature `internals` opens the search, the network and the fast board to Guzhi's own trainer. What it
//! opens may change in any release.
#![warn(missing_docs)]

pub mod article;
pub mod bench;
pub mod book;
pub mod engine;
pub mod game;
pub mod message;
pub mod moves;
mod prefetch;
pub mod proof;
pub mod protocol;
pub mod prover;
#[doc(hidden)]
#[allow(missing_docs, reason = "only guzhi-study sees it")]
pub mod renlib;
pub mod solve;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod nnue;
#[cfg(not(feature = "internals"))]
#[allow(dead_code, unused_imports, reason = "some of it serves only the trainer")]
mod nnue;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod random;
#[cfg(not(feature = "internals"))]
#[allow(dead_code, unused_imports, reason = "some of it serves only the trainer")]
mod random;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod search;
#[cfg(not(feature = "internals"))]
#[allow(dead_code, unused_imports, reason = "some of it serves only the trainer")]
mod search;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod threats;
#[cfg(not(feature = "internals"))]
#[allow(dead_code, unused_imports, reason = "some of it serves only the trainer")]
mod threats;
