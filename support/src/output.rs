//! The one way in which a command writes a file that its user names.
//!
//! A command lists its inputs and adds its outputs before it starts to work, so that a wrong path costs no time.
//!
//! ```no_run
//! # use std::path::Path;
//! let mut outputs = guzhi_support::output::Outputs::new(["game.psq"], false);
//! let mut review = outputs.add(Path::new("review.sgf"))?;
//! review.write("(;GM[4])")?;
//! # anyhow::Ok(())
//! ```

use std::{
    fs::{self, File, Metadata},
    io::{self, ErrorKind, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use crate::disk::{self, Stamp};

/// As an input it is stdin, and as an output stdout.
const STANDARD_STREAM: &str = "-";
/// How much of an existing file is shown to a [`Recogniser`].
const START_BYTES: u64 = 4096;

/// Tells by a file's first bytes whether the same command wrote it, so that it may be replaced unasked.
pub type Recogniser = fn(&[u8]) -> bool;

/// The files of one command. No output may be an input or another output, whatever names they go by.
pub struct Outputs {
    inputs: Vec<PathBuf>,
    force: bool,
    added: Vec<(PathBuf, Place)>,
}

impl Outputs {
    /// An input that is no file, such as typed moves, is ignored. `force` is the command's `--force`.
    pub fn new(inputs: impl IntoIterator<Item = impl AsRef<Path>>, force: bool) -> Self {
        Self { inputs: inputs.into_iter().map(|path| path.as_ref().into()).collect(), force, added: Vec::new() }
    }

    /// Only `--force` lets it replace a file that has any content.
    pub fn add(&mut self, path: &Path) -> Result<Output> {
        self.add_replacing(path, |_| false)
    }

    /// As `add`, but a file that `is_own` recognises is replaced too.
    pub fn add_replacing(&mut self, path: &Path, is_own: Recogniser) -> Result<Output> {
        let place = self.reserve_place(path)?;
        let output = Output { path: path.into(), place, force: Some(self.force), is_own, known: None };
        output.check().with_context(|| path.display().to_string())?;
        Ok(output)
    }

    /// For a file that is appended to, as a journal is. It is only held apart from the inputs and the other outputs.
    pub fn reserve(&mut self, path: &Path) -> Result<()> {
        let place = self.reserve_place(path)?;
        ensure!(place != Place::Stdout, "{}: it is stdout, which takes other text; name a file", path.display());
        Ok(())
    }

    fn reserve_place(&mut self, path: &Path) -> Result<Place> {
        let name = path.display();
        let place = Place::of(path).with_context(|| name.to_string())?;
        let is_input = |input: &PathBuf| place.handle().is_some_and(|output| input_handle(input) == Some(output));
        ensure!(!self.inputs.iter().any(is_input), "{name} is an input, which is never overwritten; name another file");
        if let Some((other, _)) = self.added.iter().find(|(_, other)| other.is_same(&place)) {
            bail!("{} and {name} are one file; each output needs its own", other.display());
        }
        self.added.push((path.into(), place.clone()));
        Ok(place)
    }
}

/// A place that has been checked, and can be written any number of times.
pub struct Output {
    path: PathBuf,
    place: Place,
    /// `None` where no `--force` applies.
    force: Option<bool>,
    is_own: Recogniser,
    /// The state of the file when its content was last known to be ours.
    known: Option<Stamp>,
}

impl Output {
    /// For a file that should not exist yet, whatever the command's inputs are.
    pub fn create(path: &Path) -> Result<Self> {
        Self::unforced(path, None)
    }

    /// For a file that the command has read, and whose whole content it will write back along with more.
    pub fn update(path: &Path) -> Result<Self> {
        Self::unforced(path, Stamp::of(path))
    }

    fn unforced(path: &Path, known: Option<Stamp>) -> Result<Self> {
        let place = Place::of(path).with_context(|| path.display().to_string())?;
        let output = Self { path: path.into(), place, force: None, is_own: |_| false, known };
        output.check().with_context(|| path.display().to_string())?;
        Ok(output)
    }

    /// As the user gave it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// If so, the command should print nothing else there.
    pub fn is_stdout(&self) -> bool {
        self.place == Place::Stdout
    }

    /// Whether it is stdout, a pipe or a device.
    pub fn is_stream(&self) -> bool {
        !matches!(self.place, Place::File(_))
    }

    /// A file gets the whole of `content`, or stays as it was.
    pub fn write(&mut self, content: impl AsRef<[u8]>) -> Result<()> {
        let (content, name) = (content.as_ref(), || self.path.display().to_string());
        let streamed = match &self.place {
            Place::Stdout => io::stdout().write_all(content).and_then(|()| io::stdout().flush()),
            Place::Stream(path) => File::options().write(true).open(path).and_then(|mut file| file.write_all(content)),
            Place::File(_) => {
                // Someone may have written there while we worked.
                self.check().with_context(name)?;
                disk::replace(&self.path, content)?;
                self.known = Stamp::of(&self.path);
                return Ok(());
            }
        };
        // A reader that has gone away, as `head` does, is no error.
        streamed
            .or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
            .with_context(name)
    }

    fn check(&self) -> Result<()> {
        if self.is_stream() {
            return Ok(());
        }
        if let Ok(metadata) = fs::metadata(&self.path) {
            ensure!(!metadata.permissions().readonly(), "it is read-only");
            let is_free = self.force == Some(true) || metadata.len() == 0 || Stamp::of(&self.path) == self.known;
            let advice = if self.force.is_some() { "; --force replaces it" } else { "" };
            ensure!(is_free || (self.is_own)(&start_of(&self.path)?), "it exists already{advice}");
        }
        Ok(disk::rehearse(&self.path)?)
    }
}

#[derive(Clone, PartialEq)]
enum Place {
    Stdout,
    /// A pipe or a device, which has no content to lose and cannot be replaced.
    Stream(PathBuf),
    /// By its resolved path.
    File(PathBuf),
}

impl Place {
    fn of(path: &Path) -> Result<Self> {
        let is_stdout = [STANDARD_STREAM, "/dev/stdout", "/dev/fd/1"].map(Path::new).contains(&path)
            || file_handle(path).is_some_and(|file| Handle::stdout().ok() == Some(file));
        if is_stdout {
            return Ok(Self::Stdout);
        }
        let metadata = fs::metadata(path).ok();
        ensure!(!metadata.as_ref().is_some_and(Metadata::is_dir), "it is a folder");
        let is_stream = metadata.is_some_and(|metadata| !metadata.is_file());
        Ok(if is_stream { Self::Stream(path.into()) } else { Self::File(disk::resolve(path)?) })
    }

    /// Its identity, if it is a file on disk already.
    fn handle(&self) -> Option<Handle> {
        match self {
            Self::Stdout => Handle::stdout().ok().filter(is_file),
            Self::Stream(_) => None,
            Self::File(path) => file_handle(path),
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        self == other || self.handle().is_some_and(|handle| other.handle() == Some(handle))
    }
}

/// Whether `path` is the file on disk that `input` reads, by any link or through stdin.
pub fn is_input(path: &Path, input: &Path) -> bool {
    file_handle(path).is_some_and(|file| input_handle(input) == Some(file))
}

fn input_handle(path: &Path) -> Option<Handle> {
    if path == Path::new(STANDARD_STREAM) { Handle::stdin().ok().filter(is_file) } else { file_handle(path) }
}

/// Opening a named pipe would wait for its writer, so only regular files are opened.
fn file_handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn is_file(handle: &Handle) -> bool {
    handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
}

fn start_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(START_BYTES).read_to_end(&mut start)?;
    Ok(start)
}
