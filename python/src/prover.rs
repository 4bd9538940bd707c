//! `guzhi.Prover`.

use std::{path::PathBuf, sync::Arc};

use guzhi::prover::{self, Checkpoint, Status};
use pyo3::prelude::*;

use crate::{
    arguments::{self, Limits},
    board::Board,
    errors::{ProofError, game_over, raise_about},
    files,
    proof::{self, Proof},
    threads::interruptible,
};

#[doc = doc!(Prover)]
#[pyclass(module = "guzhi", frozen)]
pub struct Prover(Arc<prover::Prover>);

#[pymethods]
impl Prover {
    #[new]
    #[pyo3(signature = (board, *, threads = 1))]
    fn new(board: &Board, threads: i64) -> PyResult<Self> {
        let prover = prover::Prover::new(board.unfinished()?, arguments::threads(threads)?);
        Ok(Self(prover.map_err(|_| game_over())?.into()))
    }

    #[doc = doc!(Prover.load)]
    #[staticmethod]
    #[pyo3(signature = (path, *, threads = 1))]
    fn load(py: Python, path: PathBuf, threads: i64) -> PyResult<Self> {
        let threads = arguments::threads(threads)?;
        interruptible(py, move |_| {
            let checkpoint = Checkpoint::from_bytes(&files::read(&path, proof::MOST_MEGABYTES)?);
            let checkpoint = checkpoint.map_err(raise_about::<ProofError, _>(path.display()))?;
            let mut prover = prover::Prover::new(checkpoint.position(), threads).map_err(|_| game_over())?;
            prover.resume(&checkpoint).map_err(raise_about::<ProofError, _>(path.display()))?;
            Ok(Self(prover.into()))
        })?
    }

    #[doc = doc!(Prover.status)]
    #[getter]
    fn status(&self) -> &'static str {
        match self.0.progress().status {
            Status::Proven => "proven",
            Status::Exhausted => "exhausted",
            Status::Unfinished | Status::ShardProven => "unfinished",
        }
    }

    #[doc = doc!(Prover.run)]
    #[pyo3(signature = (*, nodes = None, time = None))]
    fn run(&self, py: Python, nodes: Option<i64>, time: Option<f64>) -> PyResult<Option<Proof>> {
        let (prover, limits) = (Arc::clone(&self.0), Limits::new(nodes.or(Some(i64::MAX)), time, None)?);
        interruptible(py, move |stop| {
            prover.run(&limits.until(stop));
            prover.certificate().map(|certificate| Proof(certificate.into()))
        })
    }

    #[doc = doc!(Prover.save)]
    #[pyo3(signature = (path, *, overwrite = false))]
    fn save(&self, py: Python, path: PathBuf, overwrite: bool) -> PyResult<()> {
        py.detach(|| files::write(&path, &self.0.checkpoint().to_bytes(), overwrite))
    }
}
