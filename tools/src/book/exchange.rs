//! `guzhi book import`, `merge` and `export`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Parser;
use guzhi::book::{Book, Notation};
use guzhi_study::{book::Export, write_renlib, write_sgf};
use guzhi_support::{
    output::Outputs,
    terminal::{self, harmless},
};

use super::inputs::{self, Extent, Game, Start, Texts};
use crate::files;

#[derive(Parser)]
pub struct ImportArgs {
    /// The .db file, which is made if need be
    book: PathBuf,
    /// Records of any format, or certificates of `guzhi prove`
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Take only the first N moves of each line
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// Take about N positions of a proof
    #[arg(long, value_name = "N", default_value_t = Extent::USUAL.positions)]
    positions: usize,
    #[command(flatten)]
    game: Game,
    #[command(flatten)]
    texts: Texts,
}

#[derive(Parser)]
pub struct MergeArgs {
    /// The .db file, which is made if need be
    book: PathBuf,
    /// The books to add, which stay as they are
    #[arg(value_name = "OTHER", required = true)]
    others: Vec<PathBuf>,
    #[command(flatten)]
    texts: Texts,
    /// Write BOOK without LZ4 from now on, as Yixin itself needs
    #[arg(long)]
    uncompressed: bool,
}

#[derive(Parser)]
pub struct ExportArgs {
    /// The .db file
    book: PathBuf,
    /// The file to write: .sgf or .lib. - prints SGF
    #[arg(value_name = "OUT")]
    path: PathBuf,
    #[command(flatten)]
    start: Start,
    /// Write only N moves after the position
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// Label each undecided move with its win rate
    #[arg(long)]
    values: bool,
    #[command(flatten)]
    texts: Texts,
    /// Replace OUT if it exists
    #[arg(long)]
    force: bool,
}

pub fn import(args: &ImportArgs) -> Result<()> {
    let (extent, mut failures) = (Extent { plies: args.plies.unwrap_or(usize::MAX), positions: args.positions }, 0);
    add_all(&args.book, &args.files, false, |path, target| {
        let imported = inputs::import(path, args.game, &args.texts, extent, target)?;
        failures += imported.failures;
        Ok(imported.book)
    })?;
    ensure!(failures == 0, "{failures} games could not be taken whole");
    Ok(())
}

pub fn merge(args: &MergeArgs) -> Result<()> {
    add_all(&args.book, &args.others, args.uncompressed, |path, _| {
        let mut other = inputs::read(path)?;
        match args.texts.encoding {
            Some(encoding) => other.convert_texts(|text| encoding.decode_without_bom_handling(text).0.into()),
            None => ensure!(
                other.is_utf8(),
                "{}: some texts are not UTF-8; --encoding names their code page, such as gbk or windows-1251",
                path.display()
            ),
        }
        Ok(other)
    })
}

/// Merges the book that `read` makes of each source. If one cannot be read, nothing is changed.
fn add_all(
    path: &Path,
    sources: &[PathBuf],
    is_uncompressed: bool,
    mut read: impl FnMut(&Path, &Book) -> Result<Book>,
) -> Result<()> {
    let file = inputs::open(path)?;
    let (mut book, mut lines) = (file.book(), Vec::new());
    let mut merged = book.clone();
    for source in sources {
        let other = read(source, &merged)?;
        let (name, changed) = (source.display(), merged.merge(&other));
        lines.push(harmless(&format!("{name}: {changed} of its {} positions were new or changed", other.len())));
    }
    if is_uncompressed {
        merged.set_compressed(false);
    }
    *book = merged;
    drop(book);
    inputs::save(&file, path)?;
    lines.push(harmless(&format!("{} has {} positions", path.display(), file.book().len())));
    terminal::print(&lines.join("\n"))
}

pub fn export(args: &ExportArgs) -> Result<()> {
    let mut output = Outputs::new([&args.book], args.force).add(&args.path)?;
    let notation = match files::extension(&args.path).as_str() {
        "lib" => Notation::RenLib,
        "sgf" => Notation::Tags,
        "" if output.is_stream() => Notation::Tags,
        _ => bail!("{}: a book is exported as .sgf or .lib", args.path.display()),
    };
    ensure!(args.texts.encoding.is_none() || notation == Notation::RenLib, "--encoding is for .lib, as SGF is UTF-8");
    let book = inputs::read(&args.book)?;
    let start = args.start.position(&book)?;
    let tree = inputs::tree(&book, &start)?;
    let reached = (0..tree.count()).filter(|&node| book.get(tree.key(node)).is_some()).count();
    ensure!(reached > 0, "the book has nothing from this position on, under {} on {}", start.rule(), start.size());
    let options = Export { notation, has_values: args.values, most_plies: args.plies.unwrap_or(usize::MAX) };
    let record = guzhi_study::book::export(&book, &tree, options);
    output.write(match notation {
        Notation::RenLib => write_renlib(&record, args.texts.encoding)?,
        Notation::Tags => write_sgf(&record).into(),
    })?;
    if start.filled().is_empty() && reached < book.len() {
        let (others, rule, size) = (book.len() - reached, start.rule(), start.size());
        terminal::note(&format!("{others} positions are left out, as no line of {rule} on {size} leads to them"));
    }
    if !book.is_utf8() {
        terminal::note("some texts are not UTF-8, and are garbled; `guzhi book merge --encoding` converts a book");
    }
    Ok(())
}
