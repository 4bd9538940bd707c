//! All of the page that knows the game. The scripts only draw what it tells them.
//!
//! A [`Desk`] holds the open record on the page's thread, and a [`Thinker`] does the slow jobs in a worker. Both speak
//! JSON, whose shapes `web/app/js/types.d.ts` declares.

#[cfg(target_arch = "wasm32")]
mod bindings;
mod book;
mod desk;
mod diagram;
mod json;
mod lesson;
mod opened;
mod opponent;
mod proof;
mod report;
mod summary;
mod thinker;
mod verdicts;

pub use book::OpenBook;
pub use desk::Desk;
pub use opened::{Opened, Reading};
pub use proof::OpenProof;
pub use report::Report;
pub use thinker::Thinker;
