//! The book in memory: the entries as they were read, and the changes since.

use std::{
    cmp::{Ordering, Reverse},
    collections::BTreeMap,
    fmt,
    io::{self, Write},
    iter,
    sync::Arc,
};

use super::{
    entry::{self, Entry, Label},
    error::Error,
    format::{self, Contents, Stored, Table},
    key::{self, Images, Key},
    merge,
    text::{self, Text},
};
use crate::{
    game::{Cell, Content, Position, Rule, Size},
    message::says,
};

/// Rapfi takes the texts of a file without this entry to be in a Windows code page.
const CHARSET_KEY: &[u8] = &[0, 0, 0];
const CHARSET: &[u8] = b"\0\0\0\0\0charset=\"UTF-8\"";
const VERSION_KEY: &[u8] = &key::WRAPPER;
const VERSION_PREFIX: &str = "guzhi-book ";
const VERSION: u32 = 1;
/// The changes are moved into the table once they are more than this, and more than a quarter of it.
const FEWEST_CHANGES_TO_FOLD: usize = 1 << 14;

/// Positions and what is known of them. A clone shares most of its memory with the original.
#[derive(Clone)]
pub struct Book {
    table: Arc<Table>,
    /// Each as it would be stored, or `None` where an entry was removed.
    changes: BTreeMap<Key, Option<Box<[u8]>>>,
    entries: usize,
    is_compressed: bool,
    revision: u64,
}

impl Default for Book {
    fn default() -> Self {
        Self::with_table(Table::default(), true)
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl Book {
    /// An empty book.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a .db file, compressed or not. No bytes are an empty book.
    pub fn from_bytes(file: Vec<u8>) -> Result<Self, Error> {
        if file.is_empty() {
            return Ok(Self::new());
        }
        let Contents { table, repeats, is_compressed } = format::read(file)?;
        let mut book = Self::with_table(table, is_compressed);
        for repeat in &repeats {
            book.merge_entry(None, Some(Stored(repeat)));
        }
        let version = book.get(&Key(VERSION_KEY.into())).unwrap_or_default().comment();
        match version.strip_prefix(VERSION_PREFIX).and_then(|number| number.parse::<u32>().ok()) {
            Some(number) if number > VERSION => Err(Error::new(says::later_book(version))),
            _ => Ok(book),
        }
    }

    fn with_table(table: Table, is_compressed: bool) -> Self {
        let entries = table.len();
        let mut book = Self { table: table.into(), changes: BTreeMap::new(), entries, is_compressed, revision: 0 };
        if book.table.get(CHARSET_KEY).is_none() && book.is_utf8() {
            book.put(Key(CHARSET_KEY.into()), Some(format::stored(CHARSET_KEY, CHARSET)));
        }
        if book.table.get(VERSION_KEY).is_none() {
            let text = format!("{VERSION_PREFIX}{VERSION}").into();
            book.set(&Key(VERSION_KEY.into()), &Entry { text, ..Entry::default() });
        }
        book
    }

    /// The .db file. An entry that was not changed has the bytes that it came with.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = Vec::new();
        self.write_to(&mut file).expect("writing to memory does not fail");
        file
    }

    pub(super) fn write_to(&self, file: &mut dyn Write) -> io::Result<()> {
        format::write(self.entries, self.stored_entries(), self.is_compressed, file)
    }

    /// Whether to write the file with LZ4, which Yixin itself cannot read. A book that was read keeps its form.
    pub fn set_compressed(&mut self, is_compressed: bool) {
        self.revision += u64::from(is_compressed != self.is_compressed);
        self.is_compressed = is_compressed;
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.entries - [CHARSET_KEY, VERSION_KEY].iter().filter_map(|&key| self.find(&Key(key.into()))).count()
    }

    /// Whether it has no position.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each rule and size with its number of positions, the commonest first.
    pub fn games(&self) -> Vec<(Rule, Size, usize)> {
        let mut games: Vec<(Rule, Size, usize)> = Vec::new();
        for (rule, size) in self.stored_entries().filter_map(|entry| key::game(&key::unwrapped(entry.key())?)) {
            match games.iter_mut().find(|game| (game.0, game.1) == (rule, size)) {
                Some((.., count)) => *count += 1,
                None => games.push((rule, size, 1)),
            }
        }
        games.sort_by_key(|&(.., count)| Reverse(count));
        games
    }

    /// Whether every comment and mark is UTF-8. Old files have a Windows code page.
    pub fn is_utf8(&self) -> bool {
        self.stored_entries().all(|entry| str::from_utf8(entry::text_of(entry.record())).is_ok())
    }

    /// The entry with this key.
    pub fn get(&self, key: &Key) -> Option<Entry> {
        self.find(key).map(|entry| Entry::from_record(entry.record()))
    }

    /// Adds or replaces an entry.
    pub fn set(&mut self, key: &Key, entry: &Entry) {
        if self.get(key).as_ref() != Some(entry) {
            self.put(key.clone(), Some(format::stored(&key.0, &entry.to_record())));
        }
    }

    /// Removes an entry, and says whether there was one.
    pub fn remove(&mut self, key: &Key) -> bool {
        let is_there = self.find(key).is_some();
        if is_there {
            self.put(key.clone(), None);
        }
        is_there
    }

    /// The entry of a position.
    pub fn entry(&self, position: &Position) -> Option<Entry> {
        self.get(&Key::of(position)?)
    }

    /// Changes a position's entry, which is added if need be. It fails if the position has no [key](Key::of).
    pub fn edit<T>(&mut self, position: &Position, change: impl FnOnce(&mut Entry) -> T) -> Result<T, Error> {
        Ok(self.edit_at(&Key::of(position).ok_or_else(no_key)?, change))
    }

    /// [`Book::edit`] by key.
    pub fn edit_at<T>(&mut self, key: &Key, change: impl FnOnce(&mut Entry) -> T) -> T {
        let old = self.get(key);
        let mut entry = old.clone().unwrap_or_default();
        let result = change(&mut entry);
        // Rapfi would drop whatever stands under the label of an empty entry.
        if entry.label == Label::NOTHING && old.is_some_and(|old| old.label == Label::NOTHING && old != entry) {
            entry.label = Label::UNDECIDED;
        }
        self.set(key, &entry);
        result
    }

    /// The empty cells whose moves lead to an entry, row by row. Fouls and mirror images are among them.
    pub fn moves(&self, position: &Position) -> Vec<(Cell, Entry)> {
        let entries = self.keyed_moves(position).into_iter().filter_map(|(cell, key)| Some((cell, self.get(&key)?)));
        entries.collect()
    }

    /// The legal move with the best score, and its entry.
    pub fn best_move(&self, position: &Position) -> Option<(Cell, Entry)> {
        let legal = self.moves(position).into_iter().filter(|(cell, _)| position.is_legal(*cell, position.to_move()));
        let scored = legal.filter_map(|(cell, entry)| Some((entry.move_score()?.number(), cell, entry)));
        scored.max_by_key(|&(number, ..)| number).map(|(_, cell, entry)| (cell, entry))
    }

    /// The short texts on a position's cells, row by row. A mark also shows on its cell's mirror images.
    pub fn marks(&self, position: &Position) -> Vec<(Cell, String)> {
        let text = Text::parse(&self.entry(position).unwrap_or_default().text);
        let Some(images) = Images::of(position).filter(|_| !text.marks.is_empty()) else { return Vec::new() };
        let place_of = images.mark_places();
        let marks = rows(position.size()).map(|cell| (cell, text.mark(text::place(place_of(cell)))));
        let marks = marks.filter(|(_, mark)| !mark.is_empty());
        marks.map(|(cell, mark)| (cell, String::from_utf8_lossy(mark).into())).collect()
    }

    /// Marks a cell of a position. An empty text removes the mark.
    pub fn set_mark(&mut self, position: &Position, cell: Cell, mark: &str) -> Result<(), Error> {
        self.edit_mark(position, cell, |_| mark.into())
    }

    pub(super) fn edit_mark(
        &mut self,
        position: &Position,
        cell: Cell,
        change: impl FnOnce(&[u8]) -> Vec<u8>,
    ) -> Result<(), Error> {
        position.size().cell(cell.x.into(), cell.y.into())?;
        let place = text::place(Images::of(position).ok_or_else(no_key)?.mark_places()(cell));
        self.edit(position, |entry| {
            let mut text = Text::parse(&entry.text);
            let (old, new) = (text.mark(place), change(text.mark(place)));
            if old == new {
                return Ok(());
            }
            text.set_mark(place, &new);
            entry.set_text(text)
        })?
    }

    /// Adds all that `other` knows, and returns how many entries are new or changed.
    ///
    /// Of two values the proof, or else the deeper one, is kept. Comments and marks that differ are joined. Of two
    /// [claims](Entry::claim), that of this book is kept.
    pub fn merge(&mut self, other: &Self) -> usize {
        let positions = other.stored_entries().filter(|entry| ![CHARSET_KEY, VERSION_KEY].contains(&entry.key()));
        positions.filter(|&entry| self.merge_entry(None, Some(entry))).count()
    }

    /// Has `decode` turn each text that is not UTF-8 into one that is.
    pub fn convert_texts(&mut self, decode: impl Fn(&[u8]) -> String) {
        for stored in self.clone().stored_entries() {
            let text = entry::text_of(stored.record());
            if str::from_utf8(text).is_err() {
                self.edit_at(&Key(stored.key().into()), |entry| entry.text = decode(text).into());
            }
        }
    }

    /// Makes here the changes that turned `before` into `after`, beside those that were made here.
    pub(super) fn replay(&mut self, before: &Self, after: &Self) {
        for (old, new) in paired(before.stored_entries(), after.stored_entries(), |entry| entry.key()) {
            if old != new {
                self.merge_entry(old, new);
            }
        }
        if before.is_compressed != after.is_compressed {
            self.set_compressed(after.is_compressed);
        }
    }

    /// Takes in that an entry has changed elsewhere from `old` to `new`, and says whether it changes here.
    fn merge_entry(&mut self, old: Option<Stored>, new: Option<Stored>) -> bool {
        let Some(key) = new.or(old).map(|entry| Key(entry.key().into())) else { return false };
        let (revision, decoded) = (self.revision, |entry: Stored| Entry::from_record(entry.record()));
        match (self.find(&key), new) {
            // A removal yields to a change that it did not know of.
            (own, None) if own != old => {}
            (own, _) if own == old || own.is_none() => self.put(key, new.map(|entry| entry.0.into())),
            (Some(own), Some(new)) if own != new => {
                let merged = merge::entries(&old.map(decoded).unwrap_or_default(), decoded(own), decoded(new));
                self.set(&key, &merged);
            }
            _ => {}
        }
        self.revision != revision
    }

    /// It rises with every change.
    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    /// About the memory that it takes.
    pub(crate) fn memory_bytes(&self) -> usize {
        const BYTES_A_CHANGE: usize = 200;
        self.table.memory_bytes() + self.changes.len() * BYTES_A_CHANGE
    }

    pub(super) fn keyed_moves(&self, position: &Position) -> Vec<(Cell, Key)> {
        let Some(images) = Images::of(position) else { return Vec::new() };
        let cells = rows(position.size()).filter(|&cell| position.at(cell) == Content::Empty);
        let keys = cells.filter_map(|cell| Some((cell, images.key_after(Some(cell))?)));
        keys.filter(|(_, key)| self.find(key).is_some()).collect()
    }

    /// In the order of their keys.
    pub(super) fn stored_entries(&self) -> impl Iterator<Item = Stored<'_>> {
        let table = self.table.entries().map(|entry| (entry.key(), Some(entry)));
        let changes = self.changes.iter().map(|(key, entry)| (&*key.0, entry.as_deref().map(Stored)));
        paired(table, changes, |&(key, _)| key).filter_map(|(old, new)| new.or(old)?.1)
    }

    fn find(&self, key: &Key) -> Option<Stored<'_>> {
        self.changes.get(key).map_or_else(|| self.table.get(&key.0), |change| change.as_deref().map(Stored))
    }

    fn put(&mut self, key: Key, entry: Option<Box<[u8]>>) {
        self.entries = self.entries + usize::from(entry.is_some()) - usize::from(self.find(&key).is_some());
        self.changes.insert(key, entry);
        self.revision += 1;
        if self.changes.len() > FEWEST_CHANGES_TO_FOLD.max(self.table.len() / 4) {
            self.table = Table::new(self.stored_entries()).into();
            self.changes.clear();
        }
    }
}

fn no_key() -> Error {
    Error::new(says::no_key())
}

fn rows(size: Size) -> impl Iterator<Item = Cell> {
    (0..size.height()).flat_map(move |y| (0..size.width()).map(move |x| Cell::new(x, y)))
}

/// For each key of two ordered lists, its item in the one and in the other.
fn paired<'a, T>(
    one: impl Iterator<Item = T>,
    other: impl Iterator<Item = T>,
    key_of: impl Fn(&T) -> &'a [u8],
) -> impl Iterator<Item = (Option<T>, Option<T>)> {
    let (mut one, mut other) = (one.peekable(), other.peekable());
    iter::from_fn(move || {
        let order = match (one.peek(), other.peek()) {
            (Some(first), Some(second)) => key::compare(key_of(first), key_of(second)),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return None,
        };
        Some((one.next_if(|_| order.is_le()), other.next_if(|_| order.is_ge())))
    })
}
