//! Work on a [`Book`](guzhi::book::Book): records and proofs in, records out, growth by search, and what the engine makes of a library.

mod export;
mod findings;
mod growth;
mod import;
mod proof;

pub use export::{Export, export};
pub use findings::{Finding, FindingKind, best_line, findings};
pub use growth::{Found, Growth, Search};
pub use import::import;
pub use proof::import_proof;
