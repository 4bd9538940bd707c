//! Every seat of every opening rule, taken by search.

mod colour;
mod decision;
mod proposal;
mod scout;
#[cfg(test)]
mod tests;

pub use colour::Swap2;
pub use decision::Decision;
