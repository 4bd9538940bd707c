//! From the library's values to Python's: moves, arrays, and the classes of `guzhi/_results.py`.

use bytemuck::NoUninit;
use guzhi::{
    book::Entry,
    engine::{Line, Report, Score},
    game::{Cell, Outcome, Size},
    solve::Kind,
};
use guzhi_study::{ForcedWin, ReviewedMove};
use pyo3::{
    prelude::*,
    sync::PyOnceLock,
    types::{PyByteArray, PyList, PyTuple},
};

pub type Object<'py> = Bound<'py, PyAny>;

/// Calls `module.name` with a tuple of arguments. The name is looked up only once.
macro_rules! call {
    ($py:expr, $module:literal, $name:literal, $arguments:expr) => {{
        static CALLABLE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        CALLABLE.import($py, $module, $name)?.call1($arguments)
    }};
}

/// A cell of a board, which becomes a `guzhi.Move`.
#[derive(Clone, Copy)]
pub struct Move(pub Cell);

impl<'py> IntoPyObject<'py> for Move {
    type Target = PyAny;
    type Output = Object<'py>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Object<'py>> {
        static MOVES: PyOnceLock<Vec<Py<PyAny>>> = PyOnceLock::new();
        let moves = MOVES.get_or_try_init(py, || py.import("guzhi._move")?.getattr("MOVES")?.extract())?;
        Ok(moves[usize::from(self.0.y) * Size::LONGEST_SIDE + usize::from(self.0.x)].bind(py).clone())
    }
}

pub fn moves<'py>(py: Python<'py>, cells: &[Cell]) -> PyResult<Bound<'py, PyList>> {
    PyList::new(py, cells.iter().copied().map(Move))
}

/// A type that NumPy has too.
pub trait Element: NoUninit {
    const DTYPE: &str;
}

impl Element for bool {
    const DTYPE: &str = "bool";
}

impl Element for f32 {
    const DTYPE: &str = "float32";
}

impl Element for i64 {
    const DTYPE: &str = "int64";
}

/// An array that may be written to. Going through a buffer spares the build NumPy's C interface.
pub fn array<'py, T: Element>(py: Python<'py>, elements: &[T], shape: &[usize]) -> PyResult<Object<'py>> {
    let bytes: &[u8] = bytemuck::cast_slice(elements);
    let buffer = PyByteArray::new_with(py, bytes.len(), |buffer| {
        buffer.copy_from_slice(bytes);
        Ok(())
    })?;
    call!(py, "numpy", "ndarray", (PyTuple::new(py, shape)?, T::DTYPE, buffer))
}

/// That of one plane: its rows, then its columns.
pub fn shape(size: Size) -> [usize; 2] {
    [size.height().into(), size.width().into()]
}

pub fn outcome(py: Python<'_>, outcome: Outcome) -> PyResult<Object<'_>> {
    let termination = match outcome {
        Outcome::Five(_) => "five",
        Outcome::Foul => "foul",
        Outcome::Full => "full",
    };
    call!(py, "guzhi._results", "Outcome", (outcome.winner().map(|winner| winner.to_string()), termination))
}

fn score(py: Python<'_>, score: Score) -> PyResult<Object<'_>> {
    let mate = match score {
        Score::Value(_) => None,
        Score::Win(plies) => Some(i64::from(plies)),
        Score::Loss(plies) => Some(-i64::from(plies)),
    };
    call!(py, "guzhi._results", "Score", (score.number(), score.win_rate(), mate))
}

pub fn line<'py>(py: Python<'py>, line: &Line, report: &Report) -> PyResult<Object<'py>> {
    let fields = (Move(line.cell()), score(py, line.score())?, moves(py, line.moves())?, report.depth, report.nodes);
    call!(py, "guzhi._results", "Line", fields)
}

/// A row has a move's index, a score's number, a depth and nodes.
pub fn searches<'py>(py: Python<'py>, values: &[f32], rows: &[[i64; 4]]) -> PyResult<Object<'py>> {
    let column = |at: usize| array(py, &Vec::from_iter(rows.iter().map(|row| row[at])), &[rows.len()]);
    let values = array(py, values, &[values.len()])?;
    call!(py, "guzhi._results", "Searches", (column(0)?, values, column(1)?, column(2)?, column(3)?))
}

pub fn solution<'py>(py: Python<'py>, forced_win: &ForcedWin) -> PyResult<Object<'py>> {
    let (result, kind, plies, cells) = match *forced_win {
        ForcedWin::Proven(kind, ref line) => match line.score() {
            Score::Win(plies) => ("win", kind, Some(plies), line.moves()),
            _ => ("win", kind, None, line.moves()),
        },
        ForcedWin::Lost(plies) => ("loss", None, Some(plies), &[][..]),
        ForcedWin::RuledOut(kind) => ("none", Some(kind), None, &[][..]),
        ForcedWin::Unknown(kind) => ("unknown", Some(kind), None, &[][..]),
    };
    let kind = kind.map(|kind| if kind == Kind::Vcf { "vcf" } else { "vct" });
    call!(py, "guzhi._results", "Solution", (result, kind, plies, moves(py, cells)?))
}

pub fn reviewed_move<'py>(py: Python<'py>, reviewed: &ReviewedMove) -> PyResult<Object<'py>> {
    let ReviewedMove { number, ref ply, is_dealt, win_rate, loss, ref best, mark, .. } = *reviewed;
    let (colour, played) = (ply.played.colour.to_string(), ply.played.cell.map(Move));
    let (grade, mark) = (reviewed.grade().map(|grade| grade.to_string()), mark.map(|mark| mark.to_string()));
    let fields = (number, colour, played, win_rate, loss, grade, mark, moves(py, best.moves())?, is_dealt);
    call!(py, "guzhi._results", "ReviewedMove", fields)
}

/// `known` is the entry's score for one of the two sides.
pub fn book_entry<'py>(py: Python<'py>, entry: &Entry, known: Option<Score>) -> PyResult<Object<'py>> {
    let known = known.map(|known| score(py, known)).transpose()?;
    call!(py, "guzhi._results", "BookEntry", (known, entry.depth, entry.label.sign(), entry.comment()))
}
