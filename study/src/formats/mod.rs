//! Reading and writing: one file for each format, and what they share.

mod bdt;
mod builder;
mod c5;
mod collection;
mod columns;
mod entry;
mod games;
mod gzip;
mod label;
mod line_reader;
mod links;
mod list;
mod offsets;
mod own_link;
mod playok;
mod psq;
mod recognise;
mod renjunet;
mod renlib;
mod renlib_writer;
mod rules;
mod sgf;
mod text;
mod typed;

pub use collection::Collection;
pub use entry::{looks_like_position, read_position};
pub use line_reader::LineReader;
pub use own_link::write as write_link;
pub use psq::write as write_psq;
pub use renlib_writer::write as write_renlib;
pub use sgf::write as write_sgf;
