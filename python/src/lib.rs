//! `guzhi._native`, the part of the Python package that is written in Rust. `guzhi/_native.pyi` documents it.

include!(concat!(env!("OUT_DIR"), "/doc.rs"));

mod arguments;
mod batch;
mod board;
mod book;
mod brain;
mod engine;
mod errors;
mod files;
mod legal_moves;
mod objects;
mod pictures;
mod proof;
mod prover;
mod reading;
mod record;
mod threads;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        board::{Board, Symmetry},
        book::{Book, save_open_books},
        brain::serve,
        engine::Engine,
        legal_moves::LegalMoves,
        proof::Proof,
        prover::Prover,
        reading::{Records, read_records},
        record::{Node, Record},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
