//! `guzhi.Book`.
//!
//! A `BookFile` saves itself on a thread and when it is dropped. Python promises neither: a fork takes no thread along,
//! a worker of `multiprocessing` ends without cleaning up, and an exit need not free every object.

use std::{
    cmp::Reverse,
    fs,
    io::{self, Write},
    mem,
    path::{self, PathBuf},
    process,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use guzhi::{
    book::{self, BookFile, Notation, Tree},
    engine::Score,
    game::Position,
};
use guzhi_study::book::{Export, export, import, import_proof};
use pyo3::{
    prelude::*,
    types::{PyDict, PyTuple},
};

use crate::{
    arguments,
    board::Board,
    errors::{BookError, raise, raise_about},
    files,
    objects::{self, Move, Object},
    proof::Proof,
    record::Record,
    threads::lock,
};

/// About so many of a proof's positions are added, as by `guzhi book import`.
const PROOF_POSITIONS: usize = 100_000;

static OPEN_FILES: Mutex<Vec<Weak<OpenFile>>> = Mutex::new(Vec::new());

struct OpenFile {
    path: PathBuf,
    file: Arc<BookFile>,
    /// The one that opened it, and has its saving thread.
    process: u32,
    /// Whether that process is a worker or a fork, which may end at any time.
    is_in_worker: bool,
}

impl OpenFile {
    fn new(py: Python, path: PathBuf, is_fork: bool) -> PyResult<Arc<Self>> {
        let is_in_worker = is_fork || !py.import("multiprocessing")?.call_method0("parent_process")?.is_none();
        let file = py.detach(|| BookFile::open(&path)).map_err(raise_about::<BookError, _>(path.display()))?;
        let open = Arc::new(Self { path, file: file.into(), process: process::id(), is_in_worker });
        let mut open_files = lock(&OPEN_FILES);
        open_files.retain(|other| other.strong_count() > 0);
        open_files.push(Arc::downgrade(&open));
        Ok(open)
    }

    fn is_own(&self) -> bool {
        self.process == process::id()
    }

    fn unsaved(&self, cause: book::Error) -> String {
        format!("cannot save {}: {cause}", self.path.display())
    }

    fn save_changes(&self, py: Python) -> PyResult<()> {
        py.detach(|| self.file.save_changes()).map_err(|cause| raise::<BookError>(self.unsaved(cause)))
    }

    /// For where no exception could be caught.
    fn save_or_complain(&self) {
        if let Err(cause) = self.file.save_changes() {
            writeln!(io::stderr(), "guzhi: {}", self.unsaved(cause)).ok();
        }
    }
}

impl Drop for OpenFile {
    fn drop(&mut self) {
        if self.is_own() {
            self.save_or_complain();
        } else {
            // Dropping it would wait for a thread that stayed in the parent.
            mem::forget(Arc::clone(&self.file));
        }
    }
}

/// Runs when the interpreter exits, and before it forks.
#[pyfunction]
pub fn save_open_books() {
    let open_files: Vec<_> = lock(&OPEN_FILES).iter().filter_map(Weak::upgrade).collect();
    open_files.iter().filter(|open| open.is_own()).for_each(|open| open.save_or_complain());
}

#[doc = doc!(Book)]
#[pyclass(module = "guzhi", frozen)]
pub struct Book {
    /// `None` once it is closed.
    open: Mutex<Option<Arc<OpenFile>>>,
    is_read_only: bool,
    /// Whether a `with` block is to save it.
    is_entered: AtomicBool,
}

impl Book {
    pub fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    pub fn file(&self, py: Python) -> PyResult<Arc<BookFile>> {
        Ok(Arc::clone(&self.open(py)?.file))
    }

    /// Follows each change. A worker saves at once, and any other process hears if its thread could not.
    pub fn keep_changes(&self, py: Python) -> PyResult<()> {
        let open = self.open(py)?;
        let is_due = open.is_in_worker && !self.is_entered.load(Relaxed) || open.file.take_failure().is_some();
        if is_due { open.save_changes(py) } else { Ok(()) }
    }

    /// A fork opens the file anew.
    fn open(&self, py: Python) -> PyResult<Arc<OpenFile>> {
        let open = lock(&self.open).clone().ok_or_else(|| raise::<BookError>("the book is closed"))?;
        if open.is_own() {
            return Ok(open);
        }
        // The block that the parent is in does not end here.
        self.is_entered.store(false, Relaxed);
        let reopened = OpenFile::new(py, open.path.clone(), true)?;
        // Another thread may have done the same meanwhile.
        lock(&self.open).iter_mut().filter(|open| !open.is_own()).for_each(|open| *open = Arc::clone(&reopened));
        self.open(py)
    }

    fn edit<E: ToString>(
        &self,
        py: Python,
        change: impl FnOnce(&mut book::Book) -> Result<(), E> + Send,
    ) -> PyResult<()> {
        let open = self.open(py)?;
        if self.is_read_only {
            return Err(raise::<BookError>(format_args!("{}: it is read-only", open.path.display())));
        }
        let changed = py.detach(|| change(&mut open.file.book()).map_err(|error| error.to_string()));
        self.keep_changes(py).and(changed.map_err(raise::<BookError>))
    }

    /// `look` runs without the GIL, as another thread may hold the book for long.
    fn read<T: Send>(&self, py: Python, look: impl FnOnce(&book::Book) -> T + Send) -> PyResult<T> {
        let file = self.file(py)?;
        Ok(py.detach(|| look(&file.book())))
    }
}

fn position(board: &Bound<Board>) -> PyResult<Position> {
    Ok(board.try_borrow()?.position.clone())
}

#[pymethods]
impl Book {
    #[new]
    #[pyo3(signature = (path, *, read_only = false))]
    fn new(py: Python, path: PathBuf, read_only: bool) -> PyResult<Self> {
        if read_only {
            fs::metadata(&path).map_err(files::os_error(&path))?;
        }
        let open = OpenFile::new(py, path::absolute(&path).map_err(files::os_error(&path))?, false)?;
        let is_read_only = read_only || open.file.is_read_only();
        Ok(Self { open: Some(open).into(), is_read_only, is_entered: false.into() })
    }

    #[doc = doc!(Book.entry)]
    fn entry<'py>(&self, board: &Bound<'py, Board>) -> PyResult<Option<Object<'py>>> {
        let (py, position) = (board.py(), position(board)?);
        let entry = self.read(py, |book| book.entry(&position))?;
        entry.map(|entry| objects::book_entry(py, &entry, entry.score())).transpose()
    }

    #[doc = doc!(Book.moves)]
    fn moves<'py>(&self, board: &Bound<'py, Board>) -> PyResult<Bound<'py, PyDict>> {
        let (py, Board { position, outcome }) = (board.py(), board.try_borrow()?.clone());
        let (mut entries, moves) = (self.read(py, |book| book.moves(&position))?, PyDict::new(py));
        entries.retain(|&(cell, _)| outcome.is_none() && position.is_legal(cell, position.to_move()));
        entries.sort_by_key(|(_, entry)| Reverse(entry.move_score().map(Score::number)));
        for (cell, entry) in entries {
            moves.set_item(Move(cell), objects::book_entry(py, &entry, entry.move_score())?)?;
        }
        Ok(moves)
    }

    #[doc = doc!(Book.set_comment)]
    fn set_comment(&self, board: &Bound<Board>, comment: &str) -> PyResult<()> {
        let position = position(board)?;
        self.edit(board.py(), |book| book.edit(&position, |entry| entry.set_comment(comment))?)
    }

    #[doc = doc!(Book.add)]
    fn add(&self, source: &Object) -> PyResult<()> {
        if let Ok(proof) = source.cast::<Proof>() {
            let certificate = &proof.get().0;
            let (line, rule) =
                (guzhi_study::Record::from_position(certificate.position()), certificate.position().rule());
            return self.edit(source.py(), |book| {
                import(book, &line, rule, Notation::Tags, usize::MAX)?;
                import_proof(book, certificate, usize::MAX, PROOF_POSITIONS)
            });
        }
        let record =
            source.cast::<Record>().map_err(|_| arguments::wrong_type("a book takes a Record or a Proof", source));
        let Record { tree, rule, notation } = record?.try_borrow()?.clone();
        // A garbled comment would stay in the book beside its true text.
        if tree.nodes().any(|node| tree.details(node).comment.contains(char::REPLACEMENT_CHARACTER)) {
            return Err(raise::<BookError>("the record's comments are garbled; read it with its encoding"));
        }
        self.edit(source.py(), |book| import(book, &tree, rule, notation, usize::MAX))
    }

    #[doc = doc!(Book.record)]
    fn record(&self, board: &Bound<Board>) -> PyResult<Record> {
        let options = Export { notation: Notation::Tags, has_values: false, most_plies: usize::MAX };
        let position = position(board)?;
        let tree = self.read(board.py(), |book| Some(export(book, &Tree::new(book, &position)?, options)))?;
        Ok(Record::of(tree.ok_or_else(|| raise::<BookError>("a book cannot hold this position"))?))
    }

    #[doc = doc!(Book.save)]
    fn save(&self, py: Python) -> PyResult<()> {
        let open = self.open(py)?;
        let saved = if self.is_read_only { Ok(()) } else { py.detach(|| open.file.save()) };
        saved.map_err(|cause| raise::<BookError>(open.unsaved(cause)))
    }

    #[doc = doc!(Book.close)]
    fn close(&self, py: Python) -> PyResult<()> {
        let open = lock(&self.open).clone();
        open.iter().filter(|open| open.is_own()).try_for_each(|open| open.save_changes(py))?;
        *lock(&self.open) = None;
        Ok(())
    }

    fn __len__(&self, py: Python) -> PyResult<usize> {
        self.read(py, book::Book::len)
    }

    fn __enter__(this: Bound<Self>) -> PyResult<Bound<Self>> {
        this.get().open(this.py())?;
        this.get().is_entered.store(true, Relaxed);
        Ok(this)
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, py: Python, _exception: &Bound<PyTuple>) -> PyResult<()> {
        self.is_entered.store(false, Relaxed);
        self.close(py)
    }

    fn __repr__(&self) -> String {
        lock(&self.open).as_ref().map_or("<Book, closed>".into(), |open| format!("<Book {}>", open.path.display()))
    }
}
