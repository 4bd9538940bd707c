//! The protocol's side of `guzhi.serve`. `guzhi/_brain.py` has the streams.

use std::io::{self, Read, Write};

use guzhi::protocol;
use pyo3::{prelude::*, types::PyBytes};

use crate::{board::Board, objects::Object};

/// A Python function that takes a count and returns at most so many bytes, and the exception that ended the input.
struct Input<'a, 'py>(&'a Object<'py>, PyResult<()>);

impl Read for Input<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.call1((buffer.len(),)).and_then(|bytes| Ok(bytes.cast_into::<PyBytes>()?)) {
            Ok(bytes) => bytes.as_bytes().read(buffer),
            // To the protocol a failed read is just the end, but Ctrl-C must reach the caller.
            Err(error) => {
                self.1 = Err(error);
                Err(io::ErrorKind::Other.into())
            }
        }
    }
}

/// A Python function that takes bytes.
struct Output<'a, 'py>(&'a Object<'py>);

impl Write for Output<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.call1((bytes,))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[pyfunction]
pub fn serve(choose: &Object, about: &str, read: &Object, write: &Object) -> PyResult<()> {
    let mut input = Input(read, Ok(()));
    protocol::serve_function(&mut input, Output(write), about, |position, time| {
        let board = Board::of(position.clone(), None);
        board.legal_cell(&choose.call1((board.clone(), time.as_secs_f64()))?)
    })?;
    input.1
}
