//! A book on disk, which several processes may change at once and any of them may be killed.
//!
//! A save takes a lock on `FILE.lock`, and reads the file again. If another process has changed it, our changes since
//! the last save are replayed on top of theirs. The whole is written to `FILE.tmp`, which then takes the file's place.

use std::{
    fs::{self, File},
    io::{self, BufReader, ErrorKind, Read, Write},
    path::{self, Path, PathBuf},
    process,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use super::{error::Error, format::BUFFER_BYTES, store::Book};
use crate::message::says;

/// The pause between saves is a second, and one more for each so many bytes of the file, up to half a minute.
const BYTES_A_SECOND: usize = 100_000;
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// A [`Book`] and its file. A thread saves any change within half a minute, and so does dropping it.
#[derive(Debug)]
pub struct BookFile {
    shared: Arc<Shared>,
    /// Dropping the sender ends the thread.
    saver: Option<(Sender<()>, JoinHandle<()>)>,
}

#[derive(Debug)]
struct Shared {
    /// Free of symbolic links, so that all processes take the same lock and a link stays a link.
    path: PathBuf,
    book: Mutex<Book>,
    /// Held throughout a save, while `book` stays free.
    saved: Mutex<Saved>,
    failure: Mutex<Option<Error>>,
}

/// What the file held when it was last read or written.
#[derive(Debug)]
struct Saved {
    book: Book,
    fingerprint: Fingerprint,
}

/// A file's length and checksum. Its time would be too coarse to tell two quick saves apart.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Fingerprint {
    length: usize,
    checksum: u32,
}

impl Fingerprint {
    fn with(self, bytes: &[u8]) -> Self {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(bytes);
        Self { length: self.length + bytes.len(), checksum: hasher.finalize() }
    }

    fn of_file(path: &Path) -> Result<Self, Error> {
        let mut sink = Fingerprinting(io::sink(), Self::default());
        if let Some(file) = open(path)? {
            io::copy(&mut BufReader::with_capacity(BUFFER_BYTES, file), &mut sink)?;
        }
        Ok(sink.1)
    }
}

/// A writer, and the fingerprint of all that has gone to it.
struct Fingerprinting<W>(W, Fingerprint);

impl<W: Write> Write for Fingerprinting<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.0.write(bytes)?;
        self.1 = self.1.with(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl BookFile {
    /// Reads the file. If there is none, the book is empty, and its first save makes the file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let path = resolve(path)?;
        let bytes = read(&path)?;
        let fingerprint = Fingerprint::default().with(&bytes);
        let book = Book::from_bytes(bytes)?;
        let saved = Mutex::new(Saved { book: book.clone(), fingerprint });
        let shared = Arc::new(Shared { path, book: book.into(), saved, failure: None.into() });
        let ((sender, receiver), own) = (mpsc::channel(), Arc::clone(&shared));
        let saver = thread::Builder::new().spawn(move || {
            let mut last = Ok(());
            while receiver.recv_timeout(own.pause()) == Err(RecvTimeoutError::Timeout) {
                let result = own.save(false);
                if result != last {
                    *lock(&own.failure) = result.clone().err();
                }
                last = result;
            }
        })?;
        Ok(Self { shared, saver: Some((sender, saver)) })
    }

    /// The book. Saving waits while this is held, so let go of it before a search.
    pub fn book(&self) -> MutexGuard<'_, Book> {
        lock(&self.shared.book)
    }

    /// Whether the file's permissions forbid a save.
    pub fn is_read_only(&self) -> bool {
        is_read_only(&self.shared.path)
    }

    /// Writes the file now, and takes in what other processes have saved.
    pub fn save(&self) -> Result<(), Error> {
        self.shared.save(true)
    }

    /// [`BookFile::save`], if the book has changed.
    pub fn save_changes(&self) -> Result<(), Error> {
        self.shared.save(false)
    }

    /// Why the thread could not save. It goes on trying, and tells each cause once.
    pub fn take_failure(&self) -> Option<Error> {
        lock(&self.shared.failure).take()
    }
}

impl Drop for BookFile {
    fn drop(&mut self) {
        if let Some((sender, saver)) = self.saver.take() {
            drop(sender);
            saver.join().ok();
        }
        self.save_changes().unwrap_or_else(|error| log::warn!("{}: {error}", self.shared.path.display()));
    }
}

impl Shared {
    fn pause(&self) -> Duration {
        Duration::from_secs(1 + (lock(&self.saved).fingerprint.length / BYTES_A_SECOND) as u64).min(LONGEST_PAUSE)
    }

    fn save(&self, even_unchanged: bool) -> Result<(), Error> {
        let mut saved = lock(&self.saved);
        if !even_unchanged && lock(&self.book).revision() == saved.book.revision() {
            return Ok(());
        }
        if is_read_only(&self.path) {
            return Err(Error::new(says::read_only()));
        }
        let turn = File::options().append(true).create(true).open(beside(&self.path, ".lock"))?;
        // Some network file systems have no locks, which is no reason to lose the work.
        turn.lock().unwrap_or_else(|error| log::warn!("{} is saved without a lock: {error}", self.path.display()));
        let (ours, on_disk) = (lock(&self.book).clone(), Fingerprint::of_file(&self.path)?);
        // A file that has vanished is no wish to remove every entry.
        if on_disk.length == 0 || on_disk == saved.fingerprint {
            *saved = write(&self.path, ours)?;
            return Ok(());
        }
        let mut merged = Book::from_bytes(read(&self.path)?).map_err(|cause| self.rescue(&ours, &cause))?;
        merged.replay(&saved.book, &ours);
        *saved = write(&self.path, merged.clone())?;
        let mut book = lock(&self.book);
        if book.revision() != ours.revision() {
            merged.replay(&ours, &book);
        }
        *book = merged;
        Ok(())
    }

    /// The file was damaged while we had it open. It stays as it is, so the book needs another.
    fn rescue(&self, book: &Book, cause: &Error) -> Error {
        let path = beside(&self.path, &format!(".rescued-{}.db", process::id()));
        match write(&path, book.clone()) {
            Ok(_) => Error::new(says::book_saved_as(path.display(), cause.clone())),
            Err(error) => Error::new(says::book_not_saved(path.display(), error, cause.clone())),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn resolve(path: &Path) -> io::Result<PathBuf> {
    match fs::canonicalize(path) {
        Err(missing) if missing.kind() == ErrorKind::NotFound => {
            let path = path::absolute(path)?;
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(missing)?;
            match fs::read_link(&path) {
                Ok(target) => resolve(&folder.join(target)),
                Err(_) => Ok(fs::canonicalize(folder)?.join(name)),
            }
        }
        found => found,
    }
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| metadata.permissions().readonly())
}

/// None if there is no such file.
fn open(path: &Path) -> Result<Option<File>, Error> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        // Opening a named pipe would wait for its writer.
        Ok(metadata) if !metadata.is_file() => Err(Error::new(says::no_regular_file())),
        _ => Ok(Some(File::open(path)?)),
    }
}

/// A missing file has no bytes.
fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    open(path)?.map(|mut file| file.read_to_end(&mut bytes)).transpose()?;
    Ok(bytes)
}

/// The lock lets the temporary file have one name, so kills leave no more than one behind.
fn write(path: &Path, book: Book) -> io::Result<Saved> {
    let temporary = beside(path, ".tmp");
    let fill = || {
        let mut output = Fingerprinting(File::create(&temporary)?, Fingerprint::default());
        fs::metadata(path).iter().try_for_each(|old| output.0.set_permissions(old.permissions()))?;
        book.write_to(&mut output)?;
        output.0.sync_all().map(|()| output.1)
    };
    let replaced = fill().and_then(|fingerprint| fs::rename(&temporary, path).map(|()| fingerprint));
    let fingerprint = replaced.inspect_err(|_| _ = fs::remove_file(&temporary))?;
    Ok(Saved { book, fingerprint })
}
