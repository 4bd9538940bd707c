//! `guzhi book report`, which also ends `guzhi book grow`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use guzhi::game::{Cell, Position};
use guzhi_study::book::{Finding, FindingKind, findings};
use guzhi_support::terminal::{self, harmless};
use serde::Serialize;

use super::{
    inputs::{self, Extent, Start, Texts},
    show::{JSON_VERSION, Value},
};
use crate::files;

#[derive(Parser)]
pub struct Args {
    /// The .db file
    book: PathBuf,
    #[command(flatten)]
    start: Start,
    /// Judge the lines of this library, record or earlier .db, and not the book's own. Only that shows what they miss
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    #[command(flatten)]
    texts: Texts,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
pub struct Report {
    version: u32,
    refuted: Vec<Row>,
    missing_defences: Vec<Row>,
    disputed: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    /// From the empty board. The row is about the last.
    moves: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<char>,
    #[serde(flatten)]
    value: Value,
    line: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let book = inputs::read(&args.book)?;
    let lines = match &args.library {
        None => book.clone(),
        Some(path) if files::extension(path) == "db" => inputs::read(path)?,
        Some(path) => inputs::import(path, args.start.game, &args.texts, Extent::USUAL, &book)?.book,
    };
    let start = args.start.position(&lines)?;
    let tree = inputs::tree(&lines, &start)?;
    let unvalued = (0..tree.count()).filter(|&node| book.get(tree.key(node)).and_then(|entry| entry.score()).is_none());
    if let count @ 1.. = unvalued.count() {
        terminal::note(&format!("{count} of {} positions have no value, and are not judged", tree.count()));
    }
    let report = Report::new(&findings(&book, &tree), &start);
    terminal::print(&if args.json { terminal::json(&report)? } else { report.text(usize::MAX) })
}

impl Report {
    pub fn new(findings: &[Finding], start: &Position) -> Self {
        let mut report = Self { version: JSON_VERSION, ..Self::default() };
        for Finding { kind, line, score, continuation, .. } in findings {
            let (rows, label) = match kind {
                FindingKind::Refuted => (&mut report.refuted, None),
                FindingKind::MissingDefence => (&mut report.missing_defences, None),
                FindingKind::Disputed(label) => (&mut report.disputed, label.sign()),
            };
            let moves = start.filled().iter().copied().map(Some).chain(line.iter().copied());
            let moves = moves.map(|cell| cell.map_or("pass".into(), Cell::pos)).collect();
            let line = continuation.iter().copied().map(Cell::pos).collect();
            rows.push(Row { moves, label, value: Value::new(Some(*score)), line });
        }
        report
    }

    /// It lists the `most` shortest lines of each kind.
    pub fn text(&self, most: usize) -> String {
        let mut lines = Vec::new();
        for (title, meaning, rows) in [
            ("refuted lines", "the last move loses a position that holds", &self.refuted),
            ("missing defences", "the last move holds where all that were given lose", &self.missing_defences),
            ("disputed labels", "the last move's value contradicts its label", &self.disputed),
        ] {
            lines.push(if rows.is_empty() {
                format!("{title}: none")
            } else {
                format!("{title}: {} ({meaning})", rows.len())
            });
            for Row { moves, label, value, line } in rows.iter().take(most) {
                let label = label.map(|label| format!(" [{label}]")).unwrap_or_default();
                let then = if line.is_empty() { String::new() } else { format!(", then {}", line.join(" ")) };
                lines.push(harmless(&format!("{}  {}{label}{then}", value.columns(), moves.join(" "))));
            }
            lines.extend(
                (rows.len() > most).then(|| format!("  and {} more; `guzhi book report` lists all", rows.len() - most)),
            );
        }
        lines.join("\n")
    }
}
