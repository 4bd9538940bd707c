//! From Python's arguments to the library's values.

use std::{fmt::Display, str::FromStr, time::Duration};

use guzhi::{
    engine::{self, Options},
    game::{Cell, Size},
};
use guzhi_study::Encoding;
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::{PyInt, PyString},
};

use crate::errors::{IllegalMoveError, raise, raise_about};

/// A rule or a colour.
pub fn named<T: FromStr<Err: Display>>(name: &str) -> PyResult<T> {
    name.parse().map_err(raise_about::<PyValueError, _>(format!("{name:?}")))
}

/// A side, or a width and a height.
pub fn size(size: &Bound<PyAny>) -> PyResult<Size> {
    let sides = size.extract().map(|side| [side; 2]).or_else(|_| size.extract());
    let [width, height] = sides.map_err(|_| wrong_type("a size is a number or (width, height)", size))?;
    Size::new(width, height).map_err(raise::<PyValueError>)
}

/// A name, an index or a pair of coordinates.
pub fn cell(played: &Bound<PyAny>, size: Size) -> PyResult<Cell> {
    let off_board = || raise::<IllegalMoveError>(format_args!("{played} is off the {size} board"));
    let [x, y] = if let Ok(name) = played.cast::<PyString>() {
        let no_move = |_| raise::<IllegalMoveError>(format_args!("{name:?} is not a move, such as 'h8'"));
        let cell: Cell = name.to_str()?.parse().map_err(no_move)?;
        [cell.x.into(), cell.y.into()]
    } else if let Ok(index) = played.extract::<i64>() {
        [index % i64::from(size.width()), index / i64::from(size.width())]
    } else if played.is_instance_of::<PyInt>() {
        return Err(off_board());
    } else {
        played.extract().map_err(|_| wrong_type("a move is a name such as 'h8', an index or (x, y)", played))?
    };
    size.cell(x, y).map_err(|_| off_board())
}

/// The place of `cell` in a flattened array.
pub fn index(cell: Cell, size: Size) -> usize {
    usize::from(cell.y) * usize::from(size.width()) + usize::from(cell.x)
}

/// One text such as `h8 i9`, or any iterable of moves. `None` is no moves.
pub fn cells(moves: Option<&Bound<PyAny>>, size: Size) -> PyResult<Vec<Cell>> {
    let Some(moves) = moves else { return Ok(Vec::new()) };
    if let Ok(text) = moves.cast::<PyString>() {
        let py = moves.py();
        let typed = guzhi::game::parse_pos(text.to_str()?).map_err(raise::<IllegalMoveError>)?;
        return typed.into_iter().map(|typed| cell(&PyString::new(py, &typed.pos()), size)).collect();
    }
    // The iterable may be endless.
    let cells = moves.try_iter()?.take(size.area() + 1).map(|played| cell(&played?, size));
    let cells = cells.collect::<PyResult<Vec<_>>>()?;
    if cells.len() > size.area() {
        return Err(raise::<IllegalMoveError>(format_args!("there are more moves than cells on the {size} board")));
    }
    Ok(cells)
}

pub fn encoding(name: Option<&str>) -> PyResult<Option<&'static Encoding>> {
    let unknown = |name| format!("{name:?} is no known encoding; try utf-8, gbk, big5, shift_jis or windows-1251");
    name.map(|name| {
        Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| raise::<PyValueError>(unknown(name)))
    })
    .transpose()
}

pub fn positive(name: &str, count: i64) -> PyResult<u64> {
    let refusal = || raise::<PyValueError>(format_args!("{name} must be at least 1, not {count}"));
    u64::try_from(count).ok().filter(|&count| count > 0).ok_or_else(refusal)
}

pub fn threads(count: i64) -> PyResult<usize> {
    let refusal = || format!("threads must be from 1 to {}, not {count}", Options::MOST_THREADS);
    let count = usize::try_from(count).ok().filter(|count| (1..=Options::MOST_THREADS).contains(count));
    count.ok_or_else(|| raise::<PyValueError>(refusal()))
}

/// The place in a sequence of `length` items that `index` names, which counts from the end if it is negative.
pub fn place(index: isize, length: usize) -> Option<usize> {
    length.checked_add_signed(index).filter(|_| index < 0).or(index.try_into().ok()).filter(|&place| place < length)
}

pub fn wrong_type(expected: &str, found: &Bound<PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(class) => raise::<PyTypeError>(format_args!("{expected}, not {class}")),
        Err(error) => error,
    }
}

/// The keywords `nodes`, `time` and `depth`.
#[derive(Clone, Copy)]
pub struct Limits {
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    pub depth: Option<u32>,
}

impl Limits {
    pub fn new(nodes: Option<i64>, time: Option<f64>, depth: Option<i64>) -> PyResult<Self> {
        let duration = |seconds| {
            let refusal = |_| format!("time must be a finite number of seconds from 0 on, not {seconds:?}");
            Duration::try_from_secs_f64(seconds).map_err(refusal).map_err(raise::<PyValueError>)
        };
        let depth = depth.map(|depth| positive("depth", depth)).transpose()?;
        Ok(Self {
            nodes: nodes.map(|nodes| positive("nodes", nodes)).transpose()?,
            time: time.map(duration).transpose()?,
            depth: depth.map(|depth| depth.try_into().unwrap_or(u32::MAX)),
        })
    }

    /// Whether `count` such searches end within a few hundredths of a second.
    pub fn are_brief(self, count: usize) -> bool {
        const BRIEF_NODES: u64 = 20_000;
        /// About what it takes to start a search.
        const START_NODES: u64 = 200;
        self.nodes.is_some_and(|nodes| nodes.max(START_NODES).saturating_mul(count as u64) <= BRIEF_NODES)
    }

    pub fn until(self, stop: engine::Stop) -> engine::Limits {
        let limits = engine::Limits::default().with_stop(stop);
        let limits = self.nodes.into_iter().fold(limits, engine::Limits::with_nodes);
        let limits = self.time.into_iter().fold(limits, engine::Limits::with_time);
        self.depth.into_iter().fold(limits, engine::Limits::with_depth)
    }
}
