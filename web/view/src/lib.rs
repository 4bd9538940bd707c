//! What `guzhi analyse --html` and the page share: the scripts in `js/`, and the JSON that they show.
//!
//! It serves those two alone, and may change in any release.

mod chinese;
mod json;
mod page;
pub mod says;
mod worded;

pub use json::{Ending, MoveVerdict, PlayerSummary, Prior, ScoredLine, Solution, Stone};
pub use page::{Page, is_report, report};
pub use worded::Worded;
