//! The trainer's side of distillation. The teacher's network is in `teacher/`, and knows nothing of the rules or of
//! our files: it only gets boards through a pipe.

pub mod feed;
pub mod label;
mod labelling;
mod planes;
mod server;
#[cfg(test)]
mod tests;
mod tree;
