//! `guzhi.Proof`.

use std::{path::PathBuf, sync::Arc};

use guzhi::{
    game::Colour,
    proof::{Certificate, Cursor},
};
use pyo3::{
    prelude::*,
    types::{PyBytes, PyType},
};

use crate::{
    arguments,
    board::Board,
    errors::{ProofError, raise, raise_about},
    files,
    objects::{Move, Object},
    record::Record,
    threads::interruptible,
};

pub const MOST_MEGABYTES: u64 = 4096;

#[doc = doc!(Proof)]
#[pyclass(module = "guzhi", frozen)]
pub struct Proof(pub Arc<Certificate>);

impl Proof {
    /// The strategy at `board`, whose first stones are those of the proof's position.
    fn cursor_at(&self, board: &Board) -> Option<Cursor<'_>> {
        let position = &board.position;
        let mut cursor = self.0.start();
        for &cell in position.filled().get(self.0.position().filled().len()..)? {
            cursor = with_turn(cursor, position.at(cell).stone()?)?.after(Some(cell))?;
        }
        with_turn(cursor, position.to_move()).filter(|cursor| cursor.position().key() == position.key())
    }
}

/// The cursor, after a pass if `mover` is not to move.
fn with_turn(cursor: Cursor, mover: Colour) -> Option<Cursor> {
    if cursor.position().to_move() == mover { Some(cursor) } else { cursor.after(None) }
}

#[pymethods]
impl Proof {
    #[doc = doc!(Proof.load)]
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        interruptible(py, move |_| {
            let certificate = Certificate::from_bytes(&files::read(&path, MOST_MEGABYTES)?);
            let certificate = certificate.map_err(raise_about::<ProofError, _>(path.display()))?;
            certificate
                .verify()
                .map_err(raise_about::<ProofError, _>(format!("{}: it is no proof", path.display())))?;
            Ok(Self(certificate.into()))
        })?
    }

    #[doc = doc!(Proof.winner)]
    #[getter]
    fn winner(&self) -> String {
        self.0.winner().to_string()
    }

    #[doc = doc!(Proof.plies)]
    #[getter]
    fn plies(&self) -> u32 {
        self.0.start().plies()
    }

    #[doc = doc!(Proof.board)]
    fn board(&self) -> Board {
        Board::of(self.0.position().clone(), None)
    }

    #[doc = doc!(Proof.move)]
    #[pyo3(name = "move")]
    fn attack(&self, board: &Board) -> PyResult<Move> {
        board.unfinished()?;
        let cursor =
            self.cursor_at(board).ok_or_else(|| raise::<ProofError>("the strategy does not lead to this board"))?;
        let losers_turn = || format!("the proof has moves only for {}", self.0.winner());
        cursor.attack().map(Move).ok_or_else(|| raise::<ProofError>(losers_turn()))
    }

    #[doc = doc!(Proof.verify)]
    fn verify(&self, py: Python) -> PyResult<()> {
        let certificate = Arc::clone(&self.0);
        interruptible(py, move |_| certificate.verify())?.map_err(raise::<ProofError>)
    }

    #[doc = doc!(Proof.record)]
    #[pyo3(signature = (*, plies = None))]
    fn record(&self, py: Python, plies: Option<i64>) -> PyResult<Record> {
        let plies = plies.map(|plies| arguments::positive("plies", plies)).transpose()?;
        let (certificate, depth) = (Arc::clone(&self.0), plies.map(|plies| plies.min(self.plies().into()) as u32));
        let tree = interruptible(py, move |_| guzhi_study::Record::from_proof(&certificate.start(), depth))?;
        Ok(Record::of(tree.map_err(raise::<ProofError>)?))
    }

    #[doc = doc!(Proof.save)]
    #[pyo3(signature = (path, *, overwrite = false))]
    fn save(&self, py: Python, path: PathBuf, overwrite: bool) -> PyResult<()> {
        py.detach(|| files::write(&path, &self.0.to_bytes(), overwrite))
    }

    fn __repr__(&self) -> String {
        format!("<Proof that {} wins within {} plies>", self.winner(), self.plies())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (Bound<'py, PyBytes>,))> {
        Ok((py.get_type::<Self>().getattr("_restore")?, (PyBytes::new(py, &self.0.to_bytes()),)))
    }

    #[classmethod]
    fn _restore(_class: &Bound<PyType>, bytes: &[u8]) -> PyResult<Self> {
        Ok(Self(Certificate::from_bytes(bytes).map_err(raise::<ProofError>)?.into()))
    }
}
