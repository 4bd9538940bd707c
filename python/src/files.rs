//! Reading and writing whole files, with the errors that Python's own functions raise.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
};

use guzhi_support::disk;
use pyo3::{
    exceptions::{PyFileExistsError, PyPermissionError, PyValueError},
    prelude::*,
};

use crate::errors::raise;

/// A wrong path should not fill the memory, so a file of over `most_megabytes` is refused.
pub fn read(path: &Path, most_megabytes: u64) -> PyResult<Vec<u8>> {
    let (most, mut bytes) = (most_megabytes << 20, Vec::new());
    let file = File::open(path).map_err(os_error(path))?;
    let stated = file.metadata().map_err(os_error(path))?.len();
    // A pipe or a device states no length.
    if stated > most || file.take(most + 1).read_to_end(&mut bytes).map_err(os_error(path))? as u64 > most {
        return Err(raise::<PyValueError>(format_args!("{}: it is over {most_megabytes} MB", path.display())));
    }
    Ok(bytes)
}

/// The file gets the whole of `content`, or stays as it was.
pub fn write(path: &Path, content: &[u8], overwrite: bool) -> PyResult<()> {
    let name = path.display();
    match fs::metadata(path) {
        Ok(old) if !old.is_file() => Err(raise::<PyFileExistsError>(format_args!("{name}: it is no regular file"))),
        Ok(old) if old.permissions().readonly() => {
            Err(raise::<PyPermissionError>(format_args!("{name}: it is read-only")))
        }
        Ok(old) if old.len() > 0 && !overwrite => {
            Err(raise::<PyFileExistsError>(format_args!("{name}: it exists already; overwrite=True replaces it")))
        }
        _ => disk::replace(path, content)
            .map_err(|error| os_error(path)(error.downcast().unwrap_or_else(io::Error::other))),
    }
}

/// In lower case, and without its dot.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The kind of an error picks the subclass of `OSError`.
pub fn os_error(path: &Path) -> impl Fn(io::Error) -> PyErr {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display())).into()
}
