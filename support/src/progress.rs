//! The progress bar of every long job. It goes to stderr, and only to a terminal.

pub use indicatif::ProgressBar;
use indicatif::ProgressStyle;

pub fn bar(total: u64, done: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left  {wide_msg}").expect("a valid template");
    let bar = ProgressBar::new(total).with_style(style).with_position(done);
    bar.reset_eta();
    bar
}

/// For a job with no end.
pub fn counter() -> ProgressBar {
    let style = ProgressStyle::with_template("{pos} in {elapsed}  {wide_msg}").expect("a valid template");
    ProgressBar::no_length().with_style(style)
}
