//! `guzhi.Engine`.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
    thread,
};

use guzhi::{
    book::Advice,
    engine::{self, Fallback, Level, Options, Report, Request, Stop},
    solve::Kind,
};
use guzhi_study::{Branch, ForcedWin, Question, Review, Verdict};
use pyo3::{
    exceptions::{PyRuntimeError, PyValueError},
    prelude::*,
    types::{PyBytes, PyDict, PyType},
};

use crate::{
    arguments::{self, Limits},
    batch,
    board::Board,
    book::Book,
    errors::{IllegalMoveError, RecordError, game_over, no_search, raise, raise_about},
    files,
    objects::{self, Move, Object},
    record::Record,
    threads::{interruptible, lock},
};

const MOST_WEIGHTS_MEGABYTES: u64 = 256;
/// So many boards are worth a thread to the network, and twenty times as many take a few hundredths of a second.
const BOARDS_A_THREAD: usize = 50;
const BRIEF_BOARDS: usize = 20 * BOARDS_A_THREAD;

/// What a pickle holds: the level, the seed, the threads, the bytes of the table, and the weights.
type State<'py> = (u8, u64, usize, Option<u64>, Option<Bound<'py, PyBytes>>);

#[doc = doc!(Engine)]
#[pyclass(module = "guzhi", frozen)]
pub struct Engine {
    /// Apart from the engines, so that they can be read and set during a search.
    options: Mutex<Options>,
    weights: Option<Arc<[u8]>>,
    /// The first keeps its table from one move to the next. The rest serve batches, and are made when one needs them.
    engines: Arc<Mutex<Vec<engine::Engine>>>,
}

fn engine_with(weights: Option<&[u8]>) -> Result<engine::Engine, engine::WeightsError> {
    let mut engine = engine::Engine::new();
    weights.map_or(Ok(()), |file| engine.set_weights(file.into()))?;
    Ok(engine)
}

fn level(number: i64) -> PyResult<Level> {
    number.to_string().parse().map_err(|cause| raise::<PyValueError>(format_args!("{cause}, not {number}")))
}

/// Any integer serves, by its last 64 bits.
fn seed(number: i128) -> u64 {
    number as u64
}

impl Engine {
    fn of(options: Options, weights: Option<Arc<[u8]>>) -> Result<Self, engine::WeightsError> {
        let engines = Arc::new(vec![engine_with(weights.as_deref())?].into());
        Ok(Self { options: options.into(), weights, engines })
    }

    /// Runs `work` without the GIL, once other threads are done with the engines. Brief work stays on this thread,
    /// as starting another would be much of its time.
    fn run<T: Send + 'static>(
        &self,
        py: Python,
        is_brief: bool,
        work: impl FnOnce(&mut Vec<engine::Engine>, Stop) -> T + Send + 'static,
    ) -> PyResult<T> {
        if is_brief && let Ok(mut engines) = self.engines.try_lock() {
            let engines = &mut *engines;
            return Ok(py.detach(|| work(engines, Stop::default())));
        }
        let engines = Arc::clone(&self.engines);
        interruptible(py, move |stop| work(&mut lock(&engines), stop))
    }

    fn run_alone<T: Send + 'static>(
        &self,
        py: Python,
        is_brief: bool,
        work: impl FnOnce(&mut engine::Engine, Stop) -> T + Send + 'static,
    ) -> PyResult<T> {
        let options = *lock(&self.options);
        self.run(py, is_brief, move |engines, stop| {
            engines[0].set_options(options);
            work(&mut engines[0], stop)
        })
    }

    fn run_batch<T: Send + 'static>(
        &self,
        py: Python,
        batch: Batch,
        job: impl Fn(&mut engine::Engine, &Board, &Stop) -> Result<T, Fallback> + Send + Sync + 'static,
    ) -> PyResult<Vec<T>> {
        let (options, weights) = (Options { threads: 1, ..*lock(&self.options) }, self.weights.clone());
        let Batch { boards, threads, is_brief } = batch;
        let results = self.run(py, is_brief, move |engines, stop| {
            let new = || engine_with(weights.as_deref()).expect("the first engine took these weights");
            engines.resize_with(engines.len().max(1 + threads), new);
            let engines = &mut engines[1..][..threads];
            engines.iter_mut().for_each(|engine| engine.set_options(options));
            batch::map(engines, &boards, &stop, |engine, board| job(engine, board, &stop))
        });
        results?.map_err(no_search)
    }

    fn search(&self, board: &Bound<Board>, limits: Limits, request: Request, book: Option<&Book>) -> PyResult<Report> {
        let (py, position) = (board.py(), board.try_borrow()?.unfinished()?.clone());
        if book.is_some() && lock(&self.options).level != Level::FULL {
            return Err(raise::<PyValueError>("only an engine at level 10 plays from a book"));
        }
        let (file, book) = (book.map(|book| book.file(py)).transpose()?, book.filter(|book| !book.is_read_only()));
        let is_stored = book.is_some();
        let report = self.run_alone(py, limits.are_brief(1), move |engine, stop| {
            let limits = limits.until(stop);
            let Some(file) = file else { return engine.analyse(&position, &limits, &request, &mut |_| ()) };
            let advice = Advice::new(&file.book(), &position, &request);
            advice.search_and_store(engine, &limits, is_stored.then_some(&file), &mut |_| ())
        });
        let report = report?.map_err(|_| game_over())?;
        book.map_or(Ok(()), |book| book.keep_changes(py))?;
        report.fallback.map_or(Ok(report), |cause| Err(no_search(cause)))
    }
}

struct Batch {
    /// Copies, so that other threads may go on with theirs.
    boards: Vec<Board>,
    threads: usize,
    is_brief: bool,
}

impl Batch {
    /// For searches within `limits`, or with none for the network alone.
    fn new(boards: &Object, threads: Option<i64>, limits: Option<Limits>) -> PyResult<Self> {
        let threads = threads.map(arguments::threads).transpose()?;
        let mut copies = Vec::new();
        for board in boards.try_iter()? {
            boards.py().check_signals()?;
            copies.push(Board::clone(&*board?.cast::<Board>()?.try_borrow()?));
        }
        let (useful, is_brief) = match limits {
            Some(limits) => (copies.len(), limits.are_brief(copies.len())),
            None => (copies.len().div_ceil(BOARDS_A_THREAD), copies.len() <= BRIEF_BOARDS),
        };
        // Counting the cores reads several files, which would be most of a small batch's time.
        let cores = || if useful > 1 { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
        Ok(Self { boards: copies, threads: threads.unwrap_or_else(cores).min(useful), is_brief })
    }
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (*, level = 10, seed = 0, threads = 1, table_mb = None, weights = None))]
    fn new(level: i64, seed: i128, threads: i64, table_mb: Option<i64>, weights: Option<PathBuf>) -> PyResult<Self> {
        let table_mb = table_mb.map(|megabytes| arguments::positive("table_mb", megabytes)).transpose()?;
        let options = Options {
            level: self::level(level)?,
            seed: self::seed(seed),
            threads: arguments::threads(threads)?,
            max_table: table_mb.map(|megabytes| megabytes.saturating_mul(1 << 20)),
            ..Options::default()
        };
        let file = weights.as_ref().map(|path| files::read(path, MOST_WEIGHTS_MEGABYTES)).transpose()?;
        Self::of(options, file.map(Arc::from))
            .map_err(raise_about::<PyValueError, _>(weights.unwrap_or_default().display()))
    }

    #[doc = doc!(Engine.level)]
    #[getter]
    fn level(&self) -> u8 {
        lock(&self.options).level.number()
    }

    #[setter]
    fn set_level(&self, number: i64) -> PyResult<()> {
        lock(&self.options).level = level(number)?;
        Ok(())
    }

    #[doc = doc!(Engine.seed)]
    #[getter]
    fn seed(&self) -> u64 {
        lock(&self.options).seed
    }

    #[setter]
    fn set_seed(&self, number: i128) {
        lock(&self.options).seed = seed(number);
    }

    #[doc = doc!(Engine.play)]
    #[pyo3(signature = (board, *, nodes = None, time = None, depth = None, book = None))]
    fn play<'py>(
        &self,
        board: &Bound<'py, Board>,
        nodes: Option<i64>,
        time: Option<f64>,
        depth: Option<i64>,
        book: Option<&Book>,
    ) -> PyResult<Object<'py>> {
        let report = self.search(board, Limits::new(nodes, time, depth)?, Request::default(), book)?;
        objects::line(board.py(), report.best(), &report)
    }

    #[doc = doc!(Engine.analyse)]
    #[pyo3(signature = (board, *, lines = 1, exclude = None, nodes = None, time = None, depth = None, book = None))]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn analyse<'py>(
        &self,
        board: &Bound<'py, Board>,
        lines: i64,
        exclude: Option<&Object>,
        nodes: Option<i64>,
        time: Option<f64>,
        depth: Option<i64>,
        book: Option<&Book>,
    ) -> PyResult<Vec<Object<'py>>> {
        let position = board.try_borrow()?.unfinished()?.clone();
        let lines = arguments::positive("lines", lines)?.min(position.size().area() as u64) as usize;
        let banned = arguments::cells(exclude, position.size())?;
        if !banned.is_empty() && position.legal_moves().iter().all(|cell| banned.contains(cell)) {
            return Err(raise::<IllegalMoveError>("every legal move is excluded"));
        }
        let report = self.search(board, Limits::new(nodes, time, depth)?, Request { lines, banned }, book)?;
        report.lines.iter().map(|line| objects::line(board.py(), line, &report)).collect()
    }

    #[doc = doc!(Engine.solve)]
    #[pyo3(signature = (board, *, kind = "any", nodes = None, time = None))]
    fn solve<'py>(
        &self,
        board: &Bound<'py, Board>,
        kind: &str,
        nodes: Option<i64>,
        time: Option<f64>,
    ) -> PyResult<Object<'py>> {
        /// The search gets one part in so many of the solver's limits, as in `guzhi solve`.
        const SEARCH_SHARE: u32 = 10;
        let widest = match kind.to_ascii_lowercase().as_str() {
            "vcf" => Some(Kind::Vcf),
            "vct" => Some(Kind::Vct),
            "any" => None,
            _ => return Err(raise::<PyValueError>(format_args!("kind is 'vcf', 'vct' or 'any', not {kind:?}"))),
        };
        let solver = Limits::new(nodes, time.or(nodes.is_none().then_some(1.0)), None)?;
        let nodes = solver.nodes.map(|nodes| nodes.div_ceil(SEARCH_SHARE.into()));
        let search = Limits { nodes, time: solver.time.map(|time| time / SEARCH_SHARE), depth: None };
        let position = board.try_borrow()?.unfinished()?.clone();
        let forced_win = self.run_alone(board.py(), false, move |engine, stop| {
            let (search, solver) = (search.until(stop.clone()), Some(solver.until(stop)));
            let question = Question { search, solver, ..Question::default() };
            match widest {
                Some(kind) => ForcedWin::of_kind(&position, kind, engine, &question),
                None => Verdict::new(&position, engine, &question, &mut |_| ()).map(|verdict| verdict.forced_win),
            }
        });
        objects::solution(board.py(), &forced_win?.map_err(raise::<PyRuntimeError>)?)
    }

    #[doc = doc!(Engine.review)]
    #[pyo3(signature = (record, *, nodes = None, time = None, depth = None, annotate = false))]
    fn review<'py>(
        &self,
        record: &Bound<'py, Record>,
        nodes: Option<i64>,
        time: Option<f64>,
        depth: Option<i64>,
        annotate: bool,
    ) -> PyResult<Vec<Object<'py>>> {
        let (py, limits) = (record.py(), Limits::new(nodes, time, depth)?);
        let Record { tree, rule, .. } = record.try_borrow()?.clone();
        let review = self.run_alone(py, false, move |engine, stop| {
            Review::new(&Branch::main(&tree), rule, engine, &limits.until(stop))
        });
        let review = review?.map_err(raise::<RecordError>)?;
        if annotate {
            let tree = &mut record.try_borrow_mut()?.tree;
            *tree = review.annotate(tree);
        }
        review.moves.iter().map(|reviewed| objects::reviewed_move(py, reviewed)).collect()
    }

    #[doc = doc!(Engine.value)]
    fn value(&self, board: &Bound<Board>) -> PyResult<f32> {
        let copy = board.try_borrow()?.clone();
        self.run_alone(board.py(), true, move |engine, _| batch::value(engine, &copy))?.map_err(no_search)
    }

    #[doc = doc!(Engine.policy)]
    fn policy<'py>(&self, board: &Bound<'py, Board>) -> PyResult<Bound<'py, PyDict>> {
        let (py, position) = (board.py(), board.try_borrow()?.unfinished()?.clone());
        let ranked = self.run_alone(py, true, move |engine, _| batch::policy(engine, &position))?.map_err(no_search)?;
        let policy = PyDict::new(py);
        ranked.into_iter().try_for_each(|(cell, probability)| policy.set_item(Move(cell), probability))?;
        Ok(policy)
    }

    #[doc = doc!(Engine.values)]
    #[pyo3(signature = (boards, *, threads = None))]
    fn values<'py>(&self, boards: &Object<'py>, threads: Option<i64>) -> PyResult<Object<'py>> {
        let (py, batch) = (boards.py(), Batch::new(boards, threads, None)?);
        let values = self.run_batch(py, batch, |engine, board, _| batch::value(engine, board))?;
        objects::array(py, &values, &[values.len()])
    }

    #[doc = doc!(Engine.policies)]
    #[pyo3(signature = (boards, *, threads = None))]
    fn policies<'py>(&self, boards: &Object<'py>, threads: Option<i64>) -> PyResult<Object<'py>> {
        let (py, batch) = (boards.py(), Batch::new(boards, threads, None)?);
        let mut sizes = batch.boards.iter().map(|board| board.position.size()).enumerate();
        let size = sizes.next().map(|(_, size)| size);
        if let Some((first, (index, other))) = size.zip(sizes.find(|&(_, other)| Some(other) != size)) {
            let cause = format!("one array holds one size, but board 0 is {first} and board {index} is {other}");
            return Err(raise::<PyValueError>(cause));
        }
        let shape = [&[batch.boards.len()][..], &size.map_or([0, 0], objects::shape)].concat();
        let planes = self.run_batch(py, batch, |engine, board, _| batch::policy_plane(engine, board))?.concat();
        objects::array(py, &planes, &shape)
    }

    #[doc = doc!(Engine.searches)]
    #[pyo3(signature = (boards, *, nodes = None, time = None, depth = None, threads = None))]
    fn searches<'py>(
        &self,
        boards: &Object<'py>,
        nodes: Option<i64>,
        time: Option<f64>,
        depth: Option<i64>,
        threads: Option<i64>,
    ) -> PyResult<Object<'py>> {
        let (py, limits) = (boards.py(), Limits::new(nodes, time, depth)?);
        let results = self.run_batch(py, Batch::new(boards, threads, Some(limits))?, move |engine, board, stop| {
            batch::search(engine, board, &limits.until(stop.clone()))
        });
        let (values, rows): (Vec<_>, Vec<_>) = results?.into_iter().unzip();
        objects::searches(py, &values, &rows)
    }

    #[doc = doc!(Engine.forget)]
    fn forget(&self, py: Python) -> PyResult<()> {
        self.run(py, true, |engines, _| engines.iter_mut().for_each(engine::Engine::forget))
    }

    fn __repr__(&self) -> String {
        let Options { level, seed, threads, .. } = *lock(&self.options);
        format!("<Engine level={} seed={seed} threads={threads}>", level.number())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (State<'py>,))> {
        let Options { level, seed, threads, max_table, .. } = *lock(&self.options);
        let weights = self.weights.as_ref().map(|file| PyBytes::new(py, file));
        Ok((py.get_type::<Self>().getattr("_restore")?, ((level.number(), seed, threads, max_table, weights),)))
    }

    #[classmethod]
    fn _restore(_class: &Bound<PyType>, state: State) -> PyResult<Self> {
        let (number, seed, threads, max_table, weights) = state;
        let options = Options { level: level(number.into())?, seed, threads, max_table, ..Options::default() };
        Self::of(options, weights.map(|file| file.as_bytes().into())).map_err(raise::<PyValueError>)
    }
}
