//! A target without kernels of its own runs the portable ones.

pub use super::kernels::Portable as Native;

impl Native {
    pub fn detect() -> Option<Self> {
        None
    }
}
