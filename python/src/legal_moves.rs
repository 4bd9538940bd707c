//! `guzhi.LegalMoves`. It makes no list until one is asked for, which would be most of a random playout's time.

use guzhi::{game::Size, moves};
use pyo3::{
    exceptions::PyIndexError,
    prelude::*,
    types::{PyIterator, PyList, PySlice},
};

use crate::{
    arguments,
    objects::{self, Move, Object},
};

#[doc = doc!(LegalMoves)]
#[pyclass(module = "guzhi", frozen, sequence)]
pub struct LegalMoves {
    moves: moves::LegalMoves,
    length: usize,
    size: Size,
}

impl LegalMoves {
    pub fn new(moves: moves::LegalMoves, size: Size) -> Self {
        Self { moves, length: moves.len(), size }
    }

    fn list<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let mut cells = Vec::with_capacity(self.length);
        self.moves.iter().for_each(|cell| cells.push(cell));
        objects::moves(py, &cells)
    }
}

#[pymethods]
impl LegalMoves {
    #[doc = doc!(LegalMoves.index)]
    #[pyo3(signature = (value, start = 0, stop = isize::MAX, /))]
    fn index<'py>(&self, value: &Object<'py>, start: isize, stop: isize) -> PyResult<Object<'py>> {
        self.list(value.py())?.call_method1("index", (value, start, stop))
    }

    #[doc = doc!(LegalMoves.count)]
    #[pyo3(signature = (value, /))]
    fn count(&self, value: &Object) -> usize {
        self.__contains__(value).into()
    }

    fn __len__(&self) -> usize {
        self.length
    }

    fn __getitem__<'py>(&self, index: &Object<'py>) -> PyResult<Object<'py>> {
        if index.is_instance_of::<PySlice>() {
            return self.list(index.py())?.as_any().get_item(index);
        }
        let cell = arguments::place(index.extract()?, self.length).and_then(|place| self.moves.get(place));
        let cell = cell.ok_or_else(|| PyIndexError::new_err(format!("there are {} legal moves", self.length)))?;
        Move(cell).into_pyobject(index.py())
    }

    fn __contains__(&self, value: &Object) -> bool {
        arguments::cell(value, self.size).is_ok_and(|cell| self.moves.contains(cell))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.list(py)?.try_iter()
    }

    fn __eq__(&self, other: &Object) -> PyResult<bool> {
        match other.cast::<Self>() {
            Ok(other) => Ok(self.moves == other.get().moves),
            Err(_) => self.list(other.py())?.eq(other),
        }
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("<LegalMoves {}>", self.list(py)?))
    }

    /// A copy or a pickle is a plain list.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (Bound<'py, PyList>,))> {
        Ok((py.get_type::<PyList>().into_any(), (self.list(py)?,)))
    }
}
