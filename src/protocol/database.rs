//! The session's book: which file is open, and what Yixin-Board's database commands do to it.

use std::{
    fs::{self, File},
    io::{BufWriter, Read, Write},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use anyhow::{Context, Result, ensure};

use super::{
    database_replies::{self as replies, PREFIX},
    database_request::{Action, DatabaseRequest, FileAction, Numbers},
    output::Output,
    words::Place,
};
use crate::{
    book::{Book, BookFile, Bound, CSV_HEADING, Entry, Key},
    game::{Content, Position},
};

/// What `INFO usedatabase 1` opens if no file has been named.
const DEFAULT_PATH: &str = "guzhi.db";
const PASS: Place = [-1, -1];
const NOT_OPEN: &str = "no database is open";
const ENCODING_ADVICE: &str = "some texts are not UTF-8; `guzhi book merge NEW OLD --encoding gbk` converts a database";

pub struct Database {
    /// As the user gave it.
    path: PathBuf,
    file: Option<BookFile>,
    /// `INFO database_readonly`.
    pub is_locked: bool,
    /// The position whose comment the GUI's box holds, and that text.
    comment_box: Mutex<Option<(Option<Key>, String)>>,
    has_refused_typing: bool,
}

impl Database {
    pub fn new(book: Option<(PathBuf, BookFile)>) -> Self {
        let (path, file) = book.map_or((DEFAULT_PATH.into(), None), |(path, file)| (path, Some(file)));
        Self { path, file, is_locked: false, comment_box: None.into(), has_refused_typing: false }
    }

    pub fn file(&self) -> Option<&BookFile> {
        self.file.as_ref()
    }

    pub fn writable(&self) -> Result<&BookFile> {
        let file = self.file().context(NOT_OPEN)?;
        ensure!(!self.is_locked && !file.is_read_only(), "the database is read-only");
        Ok(file)
    }

    /// `INFO usedatabase`.
    pub fn switch(&mut self, is_on: bool, output: &mut Output<impl Write>) -> Result<()> {
        if !is_on {
            return self.close();
        }
        if self.file.is_none() {
            self.file = Some(open(&self.path)?);
        }
        if self.path.exists() {
            self.announce(output);
        }
        Ok(())
    }

    /// A book that cannot be saved stays open.
    pub fn close(&mut self) -> Result<()> {
        self.save_changes()?;
        self.file = None;
        Ok(())
    }

    fn save_changes(&self) -> Result<()> {
        self.file().map_or(Ok(()), BookFile::save_changes).with_context(|| self.cannot_save())
    }

    /// Why changes are not reaching the disk, once for each cause.
    pub fn take_failure(&self) -> Option<String> {
        Some(format!("{}: {}", self.cannot_save(), self.file()?.take_failure()?))
    }

    fn cannot_save(&self) -> String {
        format!("cannot save {}", shown(&self.path))
    }

    /// `board` is the session's position, if it has one.
    pub fn obey(
        &mut self,
        request: &DatabaseRequest,
        board: Result<Position>,
        output: &mut Output<impl Write>,
    ) -> Result<()> {
        let typing_fails = request.is_typing() && self.writable().is_err();
        if std::mem::replace(&mut self.has_refused_typing, typing_fails) && typing_fails {
            return Ok(());
        }
        match request {
            // The GUI sends these unasked.
            DatabaseRequest::At(Action::ShowMoves | Action::ShowMovesAndComment, _) if self.file.is_none() => {}
            DatabaseRequest::Open(path) => {
                self.save_changes()?;
                (self.file, self.path) = (Some(open(path.as_ref())?), path.into());
                self.announce(output);
            }
            _ if self.file.is_none() => output.say(format!("MESSAGE {NOT_OPEN}; INFO usedatabase 1 opens one")),
            DatabaseRequest::At(action, moves) => {
                self.act(action, &position_after(moves, &board?)?)?.into_iter().for_each(|lines| output.say(lines));
            }
            DatabaseRequest::File(action, path) => {
                let path = Path::new(path);
                output.say(format!("MESSAGE {}", self.exchange(*action, path, board).with_context(|| shown(path))?));
            }
            DatabaseRequest::Save => {
                output.say(format!("{PREFIX} SAVE START {}", shown(&self.path)));
                let saved = self.file().map_or(Ok(()), BookFile::save);
                output.say(format!("{PREFIX} SAVE DONE"));
                saved.with_context(|| self.cannot_save())?;
            }
        }
        Ok(())
    }

    /// Stores a comment that is typed while the session is busy, and says whether that worked.
    pub fn take_typing(&self, request: &DatabaseRequest, board: &Position) -> bool {
        let DatabaseRequest::At(action @ Action::SetComment(_), moves) = request else { return false };
        position_after(moves, board).and_then(|position| self.act(action, &position)).is_ok()
    }

    /// The GUI takes its title from these lines.
    fn announce(&self, output: &mut Output<impl Write>) {
        output.say(format!("{PREFIX} LOAD START {}", shown(&self.path)));
        output.say(format!("{PREFIX} LOAD DONE"));
        let book = self.file().expect("a file is open").book();
        output.say(format!("MESSAGE the database has {} positions", book.len()));
    }

    /// Does what is asked of one position, and returns any reply.
    fn act(&self, action: &Action, position: &Position) -> Result<Option<String>> {
        let read = || self.file().context(NOT_OPEN).map(BookFile::book);
        let write = || self.writable().map(BookFile::book);
        Ok(match action {
            Action::ShowMoves | Action::ShowMovesAndComment => {
                // An entry for each position that is visited links the later ones to the empty board.
                write().map(|mut book| book.edit(position, |_| ())).ok();
                let mut lines = replies::moves(&*read()?, position);
                if matches!(action, Action::ShowMovesAndComment) {
                    lines = format!("{lines}\n{}", self.show_comment(&*read()?, position));
                }
                Some(lines)
            }
            Action::ShowEntry => Some(replies::entry(read()?.entry(position).as_ref())),
            Action::ShowComment => Some(self.show_comment(&*read()?, position)),
            Action::SetNumbers(numbers) => {
                let mut book = write()?;
                let is_new = book.entry(position).is_none();
                book.edit(position, |entry| set_numbers(entry, numbers, is_new))?;
                Some(replies::entry(book.entry(position).as_ref()))
            }
            Action::SetComment(typed) => self.set_comment(&mut *write()?, position, typed).map(|()| None)?,
            Action::SetMark([x, y], mark) => {
                let cell = position.size().cell(*x, *y)?;
                position.clone().play(cell)?;
                write()?.set_mark(position, cell, mark).map(|()| None)?
            }
            Action::Remove => remove(&mut *write()?, position).map(|()| None)?,
            Action::RemoveMoves(filter) => {
                let mut book = write()?;
                let count = book.remove_moves(position, |entry| filter.selects(entry), filter.is_recursive);
                Some(format!("MESSAGE removed {count} positions\n{}", replies::moves(&book, position)))
            }
        })
    }

    fn show_comment(&self, book: &Book, position: &Position) -> String {
        let comment = book.entry(position).unwrap_or_default().comment();
        let reply = replies::comment(&comment);
        *self.comment_box.lock().unwrap_or_else(PoisonError::into_inner) = Some((Key::of(position), comment));
        reply
    }

    /// The GUI sends its whole box, which lacks what another process has added since it was filled.
    fn set_comment(&self, book: &mut Book, position: &Position, typed: &str) -> Result<()> {
        let (key, stored) = (Key::of(position), book.entry(position).unwrap_or_default().comment());
        let mut comment_box = self.comment_box.lock().unwrap_or_else(PoisonError::into_inner);
        let seen = comment_box.as_ref().filter(|(own, _)| *own == key).map_or(&stored, |(_, text)| text);
        let seen_lines: Vec<&str> = seen.lines().collect();
        let unseen = stored.lines().filter(|line| !seen_lines.contains(line));
        let lines: Vec<&str> = Some(typed).filter(|typed| !typed.is_empty()).into_iter().chain(unseen).collect();
        book.edit(position, |entry| entry.set_comment(&lines.join("\n")))??;
        *comment_box = Some((key, typed.into()));
        Ok(())
    }

    /// Reads or writes another file, and says what was done.
    fn exchange(&self, action: FileAction, path: &Path, board: Result<Position>) -> Result<String> {
        let copy = || self.file().context(NOT_OPEN).map(|file| file.book().clone());
        Ok(match action {
            FileAction::Merge | FileAction::ImportLibrary => {
                let (file, bytes) = (self.writable()?, read_file(path)?);
                let other = match action {
                    FileAction::Merge => Book::from_bytes(bytes)?,
                    _ => Book::from_renlib(&bytes, board?.rule())?,
                };
                let changed = file.book().merge(&other);
                let advice = if other.is_utf8() { String::new() } else { format!("; {ENCODING_ADVICE}") };
                format!("{changed} of its {} positions were new or changed{advice}", other.len())
            }
            FileAction::Split => {
                let (branch, target) = (copy()?.branch(&board?), BookFile::open(path)?);
                target.book().merge(&branch);
                target.save()?;
                format!("copied {} positions to {}", branch.len(), shown(path))
            }
            FileAction::WriteCsv | FileAction::WriteWholeCsv => {
                let only = if matches!(action, FileAction::WriteCsv) { Some(board?) } else { None };
                let mut output = BufWriter::new(create_csv(path)?);
                let rows = copy()?.write_csv(only.map(|board| (board.rule(), board.size())), &mut output)?;
                output.flush()?;
                format!("wrote {rows} positions to {}", shown(path))
            }
        })
    }
}

fn open(path: &Path) -> Result<BookFile> {
    BookFile::open(path).with_context(|| format!("cannot open {}", shown(path)))
}

fn shown(path: &Path) -> String {
    path.display().to_string().replace(char::is_control, "?")
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    ensure!(fs::metadata(path)?.is_file(), "it is no regular file");
    Ok(fs::read(path)?)
}

/// Only an earlier table is replaced, as a mistyped path could name the database itself.
fn create_csv(path: &Path) -> Result<File> {
    if path.exists() {
        let mut start = Vec::new();
        ensure!(path.is_file(), "it is no regular file");
        File::open(path)?.take(CSV_HEADING.trim_end().len() as u64).read_to_end(&mut start)?;
        ensure!(start.is_empty() || start == CSV_HEADING.trim_end().as_bytes(), "it exists, and is no earlier table");
    }
    Ok(File::create(path)?)
}

/// The position after `moves`, under the rule and on the size of `board`.
fn position_after(moves: &[Place], board: &Position) -> Result<Position> {
    let mut position = Position::new(board.size(), board.rule());
    for &[x, y] in moves {
        if [x, y] != PASS {
            position.put(position.size().cell(x, y)?, Content::Stone(position.to_move()))?;
        }
        position.pass();
    }
    Ok(position)
}

fn set_numbers(entry: &mut Entry, &Numbers { mask, label, value, depth }: &Numbers, is_new: bool) {
    let sets = |field| is_new || mask & field != 0;
    if sets(Numbers::LABEL) {
        entry.label = label;
    }
    if sets(Numbers::VALUE) {
        entry.value = value;
    }
    if sets(Numbers::DEPTH) {
        (entry.depth, entry.bound) = (depth, Bound::Exact);
    }
}

/// The mark on the last move goes with its entry.
fn remove(book: &mut Book, position: &Position) -> Result<()> {
    let mut parent = position.clone();
    if Key::of(position).is_some_and(|key| book.remove(&key))
        && let Some(&last) = position.filled().last()
        && parent.take_back(last).is_ok()
        && parent.to_move() != position.to_move()
        && book.entry(&parent).is_some()
    {
        book.set_mark(&parent, last, "")?;
    }
    Ok(())
}
