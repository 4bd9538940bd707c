//! Work on a [`Book`](guzhi::book::Book): records in and out, growth by search, and what the engine makes of a library.

mod export;
mod findings;
mod growth;
mod import;

pub use export::{Export, export};
pub use findings::{Finding, FindingKind, best_line, findings};
pub use growth::{Found, Growth, Search};
pub use import::import;
