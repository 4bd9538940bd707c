//! Tests of the real `pbrain-guzhi`, through its pipes.

mod brain;
mod database;
#[cfg(target_os = "linux")]
mod memory;
mod openings;
mod process;
mod readme;
mod streams;
mod table;
mod transcript;
mod yixin;
