//! `guzhi.read_records`.

use std::{ffi::CString, fmt::Display, path::PathBuf};

use guzhi::{book::Notation, game::Rule};
use guzhi_study::{Collection, Format, Hints};
use pyo3::{
    exceptions::{PyIndexError, PyUserWarning},
    prelude::*,
    types::{PyBytes, PyRange},
};

use crate::{
    arguments::{self, named},
    errors::{RecordError, raise_about},
    files,
    objects::Object,
    record::Record,
    threads::interruptible,
};

const MOST_MEGABYTES: u64 = 128;

#[doc = doc!(Records)]
#[pyclass(module = "guzhi", frozen, sequence)]
pub struct Records {
    collection: Collection,
    rule: Option<Rule>,
    /// What errors call the source.
    name: String,
}

/// The library advises in terms of the tools' flags, which here are keywords.
fn with_keywords(text: impl Display) -> String {
    text.to_string().replace("--encoding", "encoding=").replace("--size", "size=")
}

#[doc = doc!(read_records)]
#[pyfunction]
#[pyo3(signature = (source, *, rule = None, size = None, encoding = None))]
pub fn read_records(
    source: &Object,
    rule: Option<&str>,
    size: Option<&Object>,
    encoding: Option<&str>,
) -> PyResult<Records> {
    let (rule, size) = (rule.map(named).transpose()?, size.map(arguments::size).transpose()?);
    let mut hints = Hints { size, encoding: arguments::encoding(encoding)?, ..Hints::default() };
    let (bytes, name) = match source.cast::<PyBytes>() {
        Ok(bytes) => (bytes.as_bytes().to_vec(), "the bytes".into()),
        Err(_) => {
            let path: PathBuf = source.extract()?;
            hints.extension = files::extension(&path);
            (source.py().detach(|| files::read(&path, MOST_MEGABYTES))?, path.display().to_string())
        }
    };
    let collection = interruptible(source.py(), move |_| Collection::open(&bytes, &hints))?;
    Ok(Records {
        collection: collection.map_err(with_keywords).map_err(raise_about::<RecordError, _>(&name))?,
        rule,
        name,
    })
}

#[pymethods]
impl Records {
    #[doc = doc!(Records.format)]
    #[getter]
    fn format(&self) -> String {
        self.collection.format().to_string()
    }

    fn __len__(&self) -> usize {
        self.collection.count()
    }

    fn __getitem__(&self, py: Python, index: isize) -> PyResult<Record> {
        let missing = || PyIndexError::new_err(format!("{}: there are {} records", self.name, self.__len__()));
        let place = arguments::place(index, self.__len__()).ok_or_else(missing)?;
        let tree = py.detach(|| self.collection.record(place));
        let mut tree = tree.map_err(with_keywords).map_err(raise_about::<RecordError, _>(&self.name))?;
        tree.notes = tree.notes.iter().map(with_keywords).collect();
        tree.rule = self.rule.or(tree.rule);
        let notation = if self.collection.format() == Format::RenLib { Notation::RenLib } else { Notation::Tags };
        let record = Record { notation, ..Record::of(tree) };
        for note in &record.tree.notes {
            let warning = CString::new(format!("{}: {note}", self.name).replace('\0', ""))?;
            PyErr::warn(py, &py.get_type::<PyUserWarning>(), &warning, 1)?;
        }
        Ok(record)
    }

    /// Python's `map` goes on after an error, so a broken record hides none of the rest.
    fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        let indices = PyRange::new(this.py(), 0, this.get().__len__().try_into()?)?;
        this.py().import("builtins")?.call_method1("map", (this.getattr("__getitem__")?, indices))
    }

    fn __repr__(&self) -> String {
        format!("<Records of {}: {} in {}>", self.name, self.__len__(), self.format())
    }
}
