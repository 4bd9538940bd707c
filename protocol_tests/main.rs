//! Tests of the real `pbrain-guzhi`, through its pipes.

mod brain;
mod process;
mod readme;
mod streams;
mod transcript;
