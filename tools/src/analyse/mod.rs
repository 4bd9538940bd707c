//! `guzhi analyse`.

mod explain;
mod position;
mod review;

use std::{fs, path::PathBuf, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use guzhi::{
    engine::{Engine, Limits, Line, Options},
    game::parse_pos,
};
use guzhi_tools::terminal::{self, harmless};
use serde::Serialize;

use self::{explain::Explanation, position::Analysis, review::Review};
use crate::subject::{Choice, Subject};

#[derive(Parser)]
#[command(mut_arg("source", |source| source.required(true)))]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// Review every move, as is done unasked for a file or a finished game
    #[arg(long)]
    game: bool,
    /// Time for each position [default: 3000, or 500 in a review]
    #[arg(long, value_name = "MS")]
    time: Option<u64>,
    /// Nodes for each position instead, which gives the same scores on every run
    #[arg(long, conflicts_with = "time")]
    nodes: Option<u64>,
    /// How many of a position's best moves to show
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    lines: u8,
    /// Threads that search
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    threads: u8,
    /// Score a move as the article does [default: the next move of the game, else the article's choice]
    #[arg(long, value_name = "MOVE", num_args = 0..=1, require_equals = true, conflicts_with_all = ["game", "html"])]
    explain: Option<Option<String>>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write the review as one page, with a board to step through
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

/// What every answer starts with.
#[derive(Serialize)]
struct Document<T> {
    version: u32,
    rule: String,
    width: u8,
    height: u8,
    black: String,
    white: String,
    notes: Vec<String>,
    #[serde(flatten)]
    body: T,
}

/// A move that the engine weighed. Both figures are from the mover's view.
#[derive(Clone, Serialize)]
struct Candidate {
    score: String,
    win_rate: f64,
    line: Vec<String>,
}

impl Candidate {
    fn new(line: &Line) -> Self {
        let moves = line.moves().iter().map(|cell| cell.pos()).collect();
        Self { score: line.score().to_string(), win_rate: rounded(line.score().win_rate().into()), line: moves }
    }
}

fn rounded(rate: f64) -> f64 {
    (rate * 1000.0).round() / 1000.0
}

pub fn run(args: &Args) -> Result<()> {
    let subject = args.choice.load()?;
    if let Some(cell) = &args.explain {
        let cell = match cell.as_deref().map(parse_pos).transpose()?.as_deref() {
            None => subject.record.moves.get(subject.position.filled().len()).map(|played| played.cell),
            Some(&[cell]) => Some(cell),
            Some(_) => bail!("--explain takes one move, such as h8"),
        };
        ensure!(subject.outcome.is_none(), "the game is over; --at takes an earlier position");
        let explanation = Explanation::new(&subject.position, cell)?;
        return args.print(&subject, &explanation, explanation.text(&subject.position));
    }
    let is_whole_file = subject.is_from_file && args.choice.at.is_none();
    let is_review = args.game || args.html.is_some() || is_whole_file || subject.outcome.is_some();
    let time = Duration::from_millis(args.time.unwrap_or(if is_review { 500 } else { 3000 }));
    let limits = args.nodes.map_or(Limits::time(time), Limits::nodes);
    let mut engine = Engine::new();
    engine.set_options(Options { threads: args.threads.into(), ..Options::default() });
    if !is_review {
        let analysis = Analysis::new(&subject.position, &mut engine, &limits, args.lines.into(), time / 3)?;
        return args.print(&subject, &analysis, analysis.text(&subject.position));
    }
    let is_source = |path: &PathBuf| {
        fs::canonicalize(path).is_ok_and(|path| {
            args.choice.source.as_ref().and_then(|source| fs::canonicalize(source).ok()) == Some(path)
        })
    };
    ensure!(!args.html.as_ref().is_some_and(is_source), "--html would overwrite the game");
    let review = Review::new(&subject, &mut engine, &limits)?;
    args.print(&subject, &review, review.text())?;
    let Some(path) = &args.html else { return Ok(()) };
    fs::write(path, page(&Document::new(&subject, &review))?).with_context(|| path.display().to_string())
}

impl<T> Document<T> {
    fn new(Subject { record, position, .. }: &Subject, body: T) -> Self {
        let ([black, white], notes) = (record.names.clone(), record.notes.clone());
        let (rule, width, height) = (position.rule().to_string(), record.size.width(), record.size.height());
        Self { version: 1, rule, width, height, black, white, notes, body }
    }
}

impl Args {
    fn print(&self, subject: &Subject, body: &impl Serialize, text: String) -> Result<()> {
        let document = Document::new(subject, body);
        if self.json {
            return terminal::print(&serde_json::to_string(&document)?);
        }
        let Document { rule, width, height, black, white, notes, .. } = document;
        let mut lines = vec![format!("{rule} on {width}x{height}")];
        lines.extend((!black.is_empty() || !white.is_empty()).then(|| format!("black: {black}, white: {white}")));
        lines.extend(notes.iter().map(|note| format!("note: {note}")));
        terminal::print(&(lines.iter().map(|line| harmless(line) + "\n").collect::<String>() + "\n" + &text))
    }
}

/// With no `<` in the data, no name or comment can end the script that holds it.
fn page(document: &impl Serialize) -> Result<String> {
    Ok(include_str!("page.html").replace("REVIEW_DATA", &serde_json::to_string(document)?.replace('<', "\\u003c")))
}
