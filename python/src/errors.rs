//! The exceptions of `guzhi/_errors.py`.

use std::fmt::Display;

use guzhi::{engine::Fallback, game};
use pyo3::{
    PyTypeInfo,
    exceptions::{PyMemoryError, PyRuntimeError},
    import_exception,
    prelude::*,
};

import_exception!(guzhi._errors, BookError);
import_exception!(guzhi._errors, GameOverError);
import_exception!(guzhi._errors, IllegalMoveError);
import_exception!(guzhi._errors, ProofError);
import_exception!(guzhi._errors, RecordError);

/// For `map_err`: an exception of the class `E` with the error's text.
pub fn raise<E: PyTypeInfo>(error: impl Display) -> PyErr {
    PyErr::new::<E, _>(error.to_string())
}

/// The same, after the name of what caused it.
pub fn raise_about<E: PyTypeInfo, C: Display>(subject: impl Display) -> impl Fn(C) -> PyErr {
    move |cause| raise::<E>(format_args!("{subject}: {cause}"))
}

pub fn game_over() -> PyErr {
    raise::<GameOverError>(game::Error::GameOver)
}

/// A game on a clock must go on with a stand-in move, but a script should hear that it got no search.
pub fn no_search(cause: Fallback) -> PyErr {
    match cause {
        Fallback::GameOver => game_over(),
        Fallback::NoMemory => raise::<PyMemoryError>(cause),
        _ => raise::<PyRuntimeError>(cause),
    }
}
