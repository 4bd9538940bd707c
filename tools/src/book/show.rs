//! `guzhi book show`.

use std::{cmp::Reverse, collections::BTreeMap, path::PathBuf};

use anyhow::Result;
use clap::Parser;
use guzhi::{
    book::{Book, Entry, Key},
    engine::Score,
    game::{Cell, Position},
};
use guzhi_study::book::best_line;
use guzhi_support::terminal::{self, harmless};
use serde::Serialize;

use super::inputs::{self, Start};
use crate::board::{self, Marks};

pub const JSON_VERSION: u32 = 1;

#[derive(Parser)]
pub struct Args {
    /// The .db file
    book: PathBuf,
    #[command(flatten)]
    start: Start,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Shown {
    version: u32,
    rule: String,
    width: u8,
    height: u8,
    /// Of the whole book.
    positions: usize,
    to_move: String,
    /// For the side to move.
    entry: Option<Known>,
    moves: Vec<KnownMove>,
    marks: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct Known {
    #[serde(flatten)]
    value: Value,
    depth: i16,
    /// A person's word on the move that leads here.
    claim: Option<char>,
    comment: String,
}

#[derive(Serialize)]
pub struct Value {
    score: Option<String>,
    win_rate: Option<f64>,
}

#[derive(Serialize)]
struct KnownMove {
    #[serde(rename = "move")]
    name: String,
    #[serde(skip)]
    cell: Cell,
    /// The other moves that lead to the same entry.
    mirrors: Vec<String>,
    is_foul: bool,
    /// For the side that makes the move.
    #[serde(flatten)]
    known: Known,
    line: Vec<String>,
}

impl Value {
    pub fn new(score: Option<Score>) -> Self {
        let win_rate = score.map(|score| (f64::from(score.win_rate()) * 1e4).round() / 1e4);
        Self { score: score.map(|score| score.to_string()), win_rate }
    }

    /// Two columns, of 8 and 6 signs.
    pub fn columns(&self) -> String {
        let percent = self.win_rate.map(|rate| format!("{:.1}%", 100.0 * rate)).unwrap_or_default();
        format!("{percent:>8} {:>6}", self.score.as_deref().unwrap_or_default())
    }
}

impl Known {
    fn new(entry: &Entry, score: Option<Score>) -> Self {
        let claim = entry.claim().and_then(|label| label.sign());
        Self { value: Value::new(score), depth: entry.depth, claim, comment: entry.comment() }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let book = inputs::read(&args.book)?;
    let position = args.start.position(&book)?;
    let shown = Shown {
        version: JSON_VERSION,
        rule: position.rule().to_string(),
        width: position.size().width(),
        height: position.size().height(),
        positions: book.len(),
        to_move: position.to_move().to_string(),
        entry: book.entry(&position).map(|entry| Known::new(&entry, entry.score())),
        moves: moves(&book, &position),
        marks: book.marks(&position).into_iter().map(|(cell, mark)| (cell.pos(), mark)).collect(),
    };
    terminal::print(&if args.json { terminal::json(&shown)? } else { shown.text(&book, &position) })
}

/// The best first, and one of each set of mirror images.
fn moves(book: &Book, position: &Position) -> Vec<KnownMove> {
    let (mut entries, mut moves) = (book.moves(position), Vec::<(Option<Key>, KnownMove)>::new());
    let score = |cell, entry: &Entry| entry.move_score().filter(|_| !position.is_foul(cell, position.to_move()));
    entries.sort_by_key(|(cell, entry)| Reverse((score(*cell, entry).map(Score::number), cell.y, cell.x)));
    for (cell, entry) in entries {
        let mut after = position.clone();
        after.play(cell).expect("the cell is empty");
        let key = Key::of(&after);
        if let Some((_, first)) = moves.iter_mut().find(|(other, _)| *other == key) {
            first.mirrors.push(cell.pos());
            continue;
        }
        let (known, is_foul) = (Known::new(&entry, score(cell, &entry)), position.is_foul(cell, position.to_move()));
        let line = best_line(book, &after).into_iter().map(Cell::pos).collect();
        moves.push((key, KnownMove { name: cell.pos(), cell, mirrors: Vec::new(), is_foul, known, line }));
    }
    moves.into_iter().map(|(_, known)| known).collect()
}

impl Shown {
    fn text(&self, book: &Book, position: &Position) -> String {
        let games = book.games().into_iter().map(|(rule, size, count)| format!("{count} of {rule} on {size}"));
        let games = Some(games.collect::<Vec<_>>().join(", ")).filter(|games| !games.is_empty());
        let mut lines = vec![format!("positions in the book: {}\n", games.as_deref().unwrap_or("none"))];
        let cells = self.moves.iter().map(|known| known.cell).collect();
        lines.extend(board::draw(position, &Marks { cursor: None, cells }));
        let standing = match &self.entry {
            None => ": not in the book".into(),
            Some(Known { value: Value { score: Some(score), win_rate: Some(rate) }, depth, .. }) => {
                format!(": {:.1}% ({score}) at depth {depth}", 100.0 * rate)
            }
            Some(_) => String::new(),
        };
        lines.push(format!("\n{}, {} to move{standing}", self.rule, self.to_move));
        if let Some(entry) = &self.entry {
            lines.extend(entry.claim.map(|claim| harmless(&format!("the last move has the label {claim}"))));
            lines.extend(entry.comment.lines().map(|line| format!("  {}", harmless(line))));
        }
        lines.extend((!self.moves.is_empty()).then(|| "\n    move  win rate  score  depth  label  line".into()));
        for (KnownMove { name, is_foul, known, line, .. }, rank) in self.moves.iter().zip(1..) {
            let labels = known.claim.map(String::from).into_iter().chain(self.marks.get(name).cloned());
            let labels: Vec<String> = labels.chain(is_foul.then(|| "foul".into())).collect();
            let depth = known.value.score.as_ref().map(|_| known.depth.to_string()).unwrap_or_default();
            let row = format!(
                "{rank:>2}  {name:<5} {} {depth:>6}  {:<6} {}",
                known.value.columns(),
                labels.join(" "),
                line.join(" ")
            );
            lines.push(harmless(row.trim_end()));
            lines.extend(known.comment.lines().next().map(|first| format!("          {}", harmless(first))));
        }
        let is_listed =
            |cell: &String| self.moves.iter().any(|known| known.name == *cell || known.mirrors.contains(cell));
        let others =
            self.marks.iter().filter(|(cell, _)| !is_listed(cell)).map(|(cell, mark)| format!("{cell} {mark}"));
        let others: Vec<String> = others.collect();
        lines.extend((!others.is_empty()).then(|| format!("\nmarks: {}", harmless(&others.join(", ")))));
        lines.join("\n")
    }
}
