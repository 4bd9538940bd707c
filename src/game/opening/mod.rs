//! The opening rules of tournaments, and renju's named openings.

mod act;
mod error;
mod named;
mod offers;
mod rule;
mod state;
#[cfg(test)]
mod tests;

pub use act::{Act, Player, Step, Zone};
pub use error::OpeningError;
pub use named::RenjuOpening;
pub use offers::{redundant_offers, twin_offers};
pub use rule::OpeningRule;
pub use state::Opening;
