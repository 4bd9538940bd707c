//! All of the page that knows the game. The scripts only draw what it tells them.
//!
//! A [`Desk`] holds the open record on the page's thread, and a [`Thinker`] does the slow jobs in a worker. Both speak
//! JSON, whose shapes `web/app/js/types.d.ts` declares.

#[cfg(target_arch = "wasm32")]
mod bindings;
mod book;
mod desk;
mod lesson;
mod opened;
mod summary;
mod thinker;
mod verdicts;
mod words;

pub use book::OpenBook;
pub use desk::Desk;
pub use opened::Opened;
pub use thinker::Thinker;
