//! Certificates of won games, and the checker that accepts or refuses them.
//!
//! A [`Certificate`] is a complete strategy for the winner: against every reply, and against a pass.
//! [`prover`](crate::prover) makes one, [`Certificate::verify`] checks it, and a [`Cursor`] follows it move by move.
//! This module imports only [`game`](crate::game) and the words of its errors, so trusting a certificate takes no
//! trust in the search, the network or the fast board. `docs/proofs.md` defines the file.
//!
//! ```
//! use guzhi::engine::Limits;
//! use guzhi::game::{Colour, Position, Rule, Size};
//! use guzhi::proof::Certificate;
//! use guzhi::prover::Prover;
//!
//! // Black has two open twos.
//! let position = Position::from_pos(Size::square(15)?, Rule::Standard, "h8 a1 i8 a8 j9 a15 j10 o1")?;
//! let prover = Prover::new(&position, 1)?;
//! prover.run(&Limits::nodes(100_000));
//! let bytes = prover.certificate().expect("the win is short").to_bytes();
//!
//! let certificate = Certificate::from_bytes(&bytes)?;
//! certificate.verify()?;
//! assert_eq!(certificate.winner(), Colour::Black);
//!
//! // White passes until it has lost.
//! let mut cursor = certificate.start();
//! while cursor.position().outcome().is_none() {
//!     cursor = cursor.after(cursor.attack()).expect("a proof answers every reply");
//! }
//! assert_eq!(cursor.position().five_on_board(), Some(Colour::Black));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod certificate;
pub(crate) mod check;
mod cursor;
pub(crate) mod file;
mod flaw;
#[cfg(test)]
pub(crate) mod plain;
#[cfg(test)]
mod tests;

pub use certificate::Certificate;
pub use cursor::Cursor;
pub use file::FormatError;
pub use flaw::{Cause, Flaw};
