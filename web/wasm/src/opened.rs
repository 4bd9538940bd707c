//! A file or a pasted text, and the games in it.

use anyhow::Result;
use guzhi_study::{Branch, Collection, Encoding, Hints};
use guzhi_view::Ending;
use serde_json::{Value, json};

use crate::desk::Desk;

pub struct Opened(Collection);

impl Opened {
    /// Any of the three texts may be empty.
    pub fn new(bytes: &[u8], file_name: &str, encoding: &str, size: &str) -> Result<Self> {
        let hints = Hints {
            extension: file_name.rsplit_once('.').map_or("", |(_, extension)| extension).into(),
            size: (!size.is_empty()).then(|| size.parse()).transpose()?,
            encoding: Encoding::for_label(encoding.as_bytes()),
        };
        Ok(Self(Collection::open(bytes, &hints)?))
    }

    pub fn count(&self) -> usize {
        self.0.count()
    }

    /// Enough to pick a game by, or why it is broken.
    pub fn summary(&self, index: usize) -> Value {
        match self.0.record(index) {
            Ok(record) => {
                let moves: Vec<String> =
                    Branch::main(&record).plies().iter().map(|ply| ply.played.to_string()).collect();
                json!({ "names": record.names, "moves": moves, "result": record.result.map(Ending::from) })
            }
            Err(error) => json!({ "error": error.to_string() }),
        }
    }

    pub fn desk(&self, index: usize) -> Result<Desk> {
        Ok(Desk::of(self.0.record(index)?))
    }
}
