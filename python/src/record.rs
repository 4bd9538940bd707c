//! `guzhi.Record` and its nodes. No node is ever removed, so a node's id stays valid.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    path::PathBuf,
};

use guzhi::{
    book::Notation,
    game::{Colour, Outcome, Rule},
};
use guzhi_study::{Branch, Collection, GameResult, Hints, NodeId, write_psq, write_renlib, write_sgf};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyType};

use crate::{
    arguments::{self, named},
    board::Board,
    errors::{RecordError, raise},
    files,
    objects::{Move, Object},
};

/// What a pickle holds: the SGF, the rule, the notes, and whether the notation is RenLib's.
type State = (String, String, Vec<String>, bool);

#[doc = doc!(Record)]
#[pyclass(module = "guzhi")]
#[derive(Clone)]
pub struct Record {
    pub tree: guzhi_study::Record,
    /// That of the tree, or else the one assumed, which is not written to files.
    pub rule: Rule,
    /// How its labels tell a book that a move wins or loses.
    pub notation: Notation,
}

impl Record {
    pub fn of(mut tree: guzhi_study::Record) -> Self {
        let rule = tree.rule.unwrap_or_else(|| {
            let rule = Branch::main(&tree).likely_rule();
            tree.notes.push(format!("the record states no rule, so it is taken as {rule}; rule= sets another"));
            rule
        });
        Self { tree, rule, notation: Notation::Tags }
    }

    fn board_at(&self, branch: &Branch) -> PyResult<Board> {
        let (position, outcome) = branch.end(self.rule).map_err(raise::<RecordError>)?;
        Ok(Board::of(position, outcome))
    }
}

#[pymethods]
impl Record {
    #[new]
    fn new(board: &Board) -> PyResult<Self> {
        let mut tree = guzhi_study::Record::up_to(&board.position).map_err(raise::<RecordError>)?;
        tree.result = board.outcome.map(Outcome::winner).map(|winner| winner.map_or(GameResult::Draw, GameResult::Win));
        Ok(Self::of(tree))
    }

    #[doc = doc!(Record.rule)]
    #[getter]
    fn rule(&self) -> String {
        self.rule.to_string()
    }

    #[setter]
    fn set_rule(&mut self, rule: &str) -> PyResult<()> {
        self.rule = *self.tree.rule.insert(named(rule)?);
        Ok(())
    }

    #[doc = doc!(Record.black)]
    #[getter]
    fn black(&self) -> &str {
        &self.tree.names[0]
    }

    #[setter]
    fn set_black(&mut self, name: String) {
        self.tree.names[0] = name;
    }

    #[doc = doc!(Record.white)]
    #[getter]
    fn white(&self) -> &str {
        &self.tree.names[1]
    }

    #[setter]
    fn set_white(&mut self, name: String) {
        self.tree.names[1] = name;
    }

    #[doc = doc!(Record.result)]
    #[getter]
    fn result(&self) -> Option<String> {
        Some(self.tree.result?.winner().map_or("draw".into(), |winner| winner.to_string()))
    }

    #[setter]
    fn set_result(&mut self, result: Option<&str>) -> PyResult<()> {
        let refusal =
            |name| raise::<PyValueError>(format_args!("a result is 'black', 'white' or 'draw', not {name:?}"));
        let parse = |name| match name {
            "draw" => Ok(GameResult::Draw),
            _ => name.parse::<Colour>().map(GameResult::Win).map_err(|_| refusal(name)),
        };
        self.tree.result = result.map(parse).transpose()?;
        Ok(())
    }

    #[doc = doc!(Record.notes)]
    #[getter]
    fn notes(&self) -> Vec<String> {
        self.tree.notes.clone()
    }

    #[doc = doc!(Record.root)]
    #[getter]
    fn root(this: Py<Self>) -> Node {
        Node { record: this, id: NodeId::ROOT }
    }

    #[doc = doc!(Record.mainline)]
    fn mainline(this: &Bound<Self>) -> PyResult<Vec<Node>> {
        let tree = &this.try_borrow()?.tree;
        let ids = std::iter::successors(Some(NodeId::ROOT), |&id| tree.children(id).next());
        Ok(ids.filter(|&id| tree.played(id).is_some()).map(|id| Node { record: this.clone().unbind(), id }).collect())
    }

    #[doc = doc!(Record.board)]
    fn board(&self) -> PyResult<Board> {
        self.board_at(&Branch::main(&self.tree))
    }

    #[doc = doc!(Record.sgf)]
    fn sgf(&self) -> String {
        write_sgf(&self.tree)
    }

    #[doc = doc!(Record.save)]
    #[pyo3(signature = (path, *, overwrite = false, encoding = None))]
    fn save(&self, path: PathBuf, overwrite: bool, encoding: Option<&str>) -> PyResult<()> {
        let bytes = match (files::extension(&path).as_str(), arguments::encoding(encoding)?) {
            ("lib", encoding) => write_renlib(&self.tree, encoding),
            ("sgf", None) => Ok(self.sgf().into()),
            ("psq", None) => write_psq(&Branch::main(&self.tree)).map(Vec::from),
            ("sgf" | "psq", Some(_)) => return Err(raise::<PyValueError>("only a .lib file takes an encoding")),
            _ => return Err(raise::<PyValueError>(format_args!("{}: name a .sgf, .lib or .psq file", path.display()))),
        };
        files::write(&path, &bytes.map_err(raise::<RecordError>)?, overwrite)
    }

    fn __repr__(&self) -> String {
        let moves = Branch::main(&self.tree).plies().len();
        format!("<Record {} {}, {moves} moves>", self.rule, self.tree.size)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (State,))> {
        let state = (self.sgf(), self.rule(), self.notes(), self.notation == Notation::RenLib);
        Ok((py.get_type::<Self>().getattr("_restore")?, (state,)))
    }

    #[classmethod]
    fn _restore(_class: &Bound<PyType>, state: State) -> PyResult<Self> {
        let (sgf, rule, notes, is_renlib) = state;
        let tree = Collection::open(sgf.as_bytes(), &Hints::default()).and_then(|file| file.record(0));
        let mut tree = tree.map_err(raise::<RecordError>)?;
        tree.notes = notes;
        Ok(Self { tree, rule: named(&rule)?, notation: if is_renlib { Notation::RenLib } else { Notation::Tags } })
    }
}

#[doc = doc!(Node)]
#[pyclass(module = "guzhi", frozen)]
pub struct Node {
    record: Py<Record>,
    id: NodeId,
}

impl Node {
    fn at(&self, py: Python, id: NodeId) -> Self {
        Self { record: self.record.clone_ref(py), id }
    }

    fn played(&self, py: Python) -> PyResult<Option<guzhi_study::Move>> {
        Ok(self.record.try_borrow(py)?.tree.played(self.id))
    }
}

#[pymethods]
impl Node {
    #[doc = doc!(Node.move)]
    #[getter(r#move)]
    fn cell(&self, py: Python) -> PyResult<Option<Move>> {
        Ok(self.played(py)?.and_then(|played| played.cell).map(Move))
    }

    #[doc = doc!(Node.colour)]
    #[getter]
    fn colour(&self, py: Python) -> PyResult<Option<String>> {
        Ok(self.played(py)?.map(|played| played.colour.to_string()))
    }

    #[doc = doc!(Node.comment)]
    #[getter]
    fn comment(&self, py: Python) -> PyResult<String> {
        Ok(self.record.try_borrow(py)?.tree.details(self.id).comment.clone())
    }

    #[setter]
    fn set_comment(&self, py: Python, comment: String) -> PyResult<()> {
        self.record.try_borrow_mut(py)?.tree.details_mut(self.id).comment = comment;
        Ok(())
    }

    #[doc = doc!(Node.parent)]
    #[getter]
    fn parent(&self, py: Python) -> PyResult<Option<Self>> {
        Ok(self.record.try_borrow(py)?.tree.parent(self.id).map(|id| self.at(py, id)))
    }

    #[doc = doc!(Node.variations)]
    #[getter]
    fn variations(&self, py: Python) -> PyResult<Vec<Self>> {
        Ok(self.record.try_borrow(py)?.tree.children(self.id).map(|id| self.at(py, id)).collect())
    }

    #[doc = doc!(Node.board)]
    fn board(&self, py: Python) -> PyResult<Board> {
        let record = self.record.try_borrow(py)?;
        record.board_at(&Branch::new(&record.tree, self.id))
    }

    #[doc = doc!(Node.add_variation)]
    #[pyo3(signature = (r#move, /))]
    fn add_variation(&self, r#move: &Object) -> PyResult<Self> {
        let (py, board) = (r#move.py(), self.board(r#move.py())?);
        let played = Some(guzhi_study::Move::new(board.position.to_move(), board.legal_cell(r#move)?));
        let tree = &mut self.record.try_borrow_mut(py)?.tree;
        let known = tree.children(self.id).find(|&child| tree.played(child) == played);
        Ok(self.at(py, known.unwrap_or_else(|| tree.add(self.id, played))))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.record.is(&other.record) && self.id == other.id
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.record.as_ptr(), self.id).hash(&mut hasher);
        hasher.finish()
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(self.played(py)?.map_or("<Node>".into(), |played| format!("<Node {} {played}>", played.colour)))
    }
}
