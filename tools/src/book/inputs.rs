//! What the commands of `guzhi book` read: books, the position to start from, and records.

use std::{fs, path::Path};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use guzhi::{
    book::{Book, BookFile, Notation, Tree},
    game::{Position, Rule, Size},
    proof::Certificate,
};
use guzhi_study::{Branch, Encoding, Format, Hints, Record, book::import_proof, read_position};
use guzhi_support::terminal::{self, harmless};
use guzhi_view::says;

use crate::{files, proofs, source::encoding};

/// A large collection can have a note or an error for every game.
const MOST_MESSAGES: usize = 20;

/// Which of a book's games is meant.
#[derive(Args, Clone, Copy)]
pub struct Game {
    /// freestyle, standard, renju, caro8 or caro9 [default: what a record states, else the book's commonest]
    #[arg(long)]
    pub rule: Option<Rule>,
    /// 15 or 20x15, say [default: likewise]
    #[arg(long)]
    size: Option<Size>,
}

#[derive(Args)]
pub struct Start {
    /// Moves such as h8i9g7, or a link [default: the empty board]
    #[arg(value_name = "POSITION", default_value = "", hide_default_value = true)]
    moves: String,
    #[command(flatten)]
    pub game: Game,
}

#[derive(Args)]
pub struct Texts {
    /// The code page of an old file's texts: gbk, big5, shift_jis or windows-1251, say [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
}

impl Game {
    /// The commonest game of `book` that fits the options.
    fn in_book(self, book: &Book) -> Option<(Rule, Size)> {
        let mut games = book.games().into_iter().map(|(rule, size, _)| (rule, size));
        games.find(|&(rule, size)| self.fits(rule, size))
    }

    fn fits(self, rule: Rule, size: Size) -> bool {
        self.rule.is_none_or(|own| own == rule) && self.size.is_none_or(|own| own == size)
    }
}

impl Start {
    pub fn position(&self, book: &Book) -> Result<Position> {
        let (rule, size) = self.game.in_book(book).unzip();
        ensure!(!Path::new(&self.moves).is_file(), "{} is a file, where moves such as h8i9g7 belong", self.moves);
        let record = read_position(&self.moves, self.game.size.or(size)).context("the moves")?;
        let rule = self.game.rule.or(record.rule).or(rule).unwrap_or_else(|| {
            terminal::note("the rule is assumed to be freestyle; --rule sets another");
            Rule::Freestyle
        });
        Ok(Branch::main(&record).end(rule).context("the moves")?.0)
    }
}

pub fn tree(book: &Book, start: &Position) -> Result<Tree> {
    Tree::new(book, start).context("a book cannot hold this position")
}

/// A book that is only looked at, and so must exist.
pub fn read(path: &Path) -> Result<Book> {
    let read = || {
        ensure!(fs::metadata(path)?.is_file(), "it is no regular file");
        Ok(Book::from_bytes(fs::read(path)?)?)
    };
    read().with_context(|| path.display().to_string())
}

/// A book that is to be changed. It is made if need be.
pub fn open(path: &Path) -> Result<BookFile> {
    let name = path.display();
    // The first of several files is easily taken for an input.
    ensure!(path.exists() || files::extension(path) == "db", "{name}: the book comes first, and a new one ends in .db");
    let file = BookFile::open(path).with_context(|| name.to_string())?;
    ensure!(!file.is_read_only(), "{name}: it is read-only");
    Ok(file)
}

pub fn save(file: &BookFile, path: &Path) -> Result<()> {
    file.save().with_context(|| format!("cannot save {}", path.display()))
}

/// How much of a file is imported.
#[derive(Clone, Copy)]
pub struct Extent {
    pub plies: usize,
    /// Of a proof.
    pub positions: usize,
}

impl Extent {
    pub const USUAL: Self = Self { plies: usize::MAX, positions: 100_000 };
}

/// What a proof or a file of records holds, as a book of its own.
pub struct Imported {
    pub book: Book,
    /// How many of its games could not be taken whole. Their errors have been printed.
    pub failures: usize,
}

/// `target` lends its rule to records that state none.
pub fn import(path: &Path, game: Game, texts: &Texts, extent: Extent, target: &Book) -> Result<Imported> {
    let name = path.display();
    ensure!(files::extension(path) != "db", "{name} is a book, which `guzhi book merge` adds");
    if let Some(proof) = proofs::open_verified(&path.to_string_lossy())? {
        return Ok(Imported { book: book_of(&proof, game, extent).with_context(|| name.to_string())?, failures: 0 });
    }
    let collection = files::open(path, Hints { size: game.size, encoding: texts.encoding, ..Hints::default() })?;
    let notation = if collection.format() == Format::RenLib { Notation::RenLib } else { Notation::Tags };
    let (mut imported, mut notes) = (Imported { book: Book::new(), failures: 0 }, Vec::new());
    let usual_rule = game.in_book(target).map(|(rule, _)| rule);
    for (record, number) in collection.records().zip(1..) {
        // A garbled comment would stay in the book beside its true text.
        let garbling = record.iter().flat_map(|record| &record.notes).find(|note| note.contains("--encoding"));
        if let Some(note) = garbling.filter(|_| texts.encoding.is_none()) {
            bail!("{name}: {note}");
        }
        let result = record.map_err(anyhow::Error::new).and_then(|mut record| {
            let rule = game.rule.or(record.rule).unwrap_or_else(|| {
                let rule = usual_rule.unwrap_or_else(|| Branch::main(&record).likely_rule());
                record.add_notes([says::rule_assumed(rule)]);
                rule
            });
            for note in std::mem::take(&mut record.notes) {
                if notes.len() < MOST_MESSAGES && !notes.contains(&note) {
                    terminal::note(&format!("{name}: {note}"));
                    notes.push(note);
                }
            }
            guzhi_study::book::import(&mut imported.book, &record, rule, notation, extent.plies)
                .with_context(|| format!("game {number}"))
        });
        if let Err(error) = result {
            imported.failures += 1;
            if imported.failures <= MOST_MESSAGES {
                terminal::warn(&harmless(&format!("error: {name}: {error:#}")));
            }
        }
    }
    Ok(imported)
}

fn book_of(proof: &Certificate, game: Game, extent: Extent) -> Result<Book> {
    let (start, mut book) = (proof.position(), Book::new());
    let (rule, size) = (start.rule(), start.size());
    ensure!(game.fits(rule, size), "the proof is for {rule} on {size}, which --rule and --size cannot change");
    import_proof(&mut book, proof, extent.plies, extent.positions)?;
    link(&mut book, start)?;
    Ok(book)
}

/// Adds the moves that lead to `position`, so that an export from the empty board reaches it.
pub fn link(book: &mut Book, position: &Position) -> Result<()> {
    let line = Record::from_position(position);
    Ok(guzhi_study::book::import(book, &line, position.rule(), Notation::Tags, usize::MAX)?)
}
