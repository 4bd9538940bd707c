//! `guzhi book grow`.

use std::{
    path::PathBuf,
    sync::{Mutex, mpsc},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use guzhi::{
    book::BookFile,
    engine::{Engine, Limits},
};
use guzhi_study::book::{Growth, Search, findings};
use guzhi_support::{
    progress::{self, ProgressBar},
    terminal::{self, harmless},
};

use super::{
    inputs::{self, Extent, Start, Texts},
    report::Report,
    show::Value,
};
use crate::interrupt;

const MOST_FINDINGS: usize = 10;

#[derive(Parser)]
pub struct Args {
    /// The .db file, which is made if need be
    book: PathBuf,
    #[command(flatten)]
    start: Start,
    /// Import this library or record first, and report on its lines. --searches is then 0 unless it or --minutes is given
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    #[command(flatten)]
    texts: Texts,
    /// Nodes for each search
    #[arg(long, default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Nodes for the analysis of a position that has moves in the book already [default: --nodes]
    #[arg(long, value_name = "NODES", value_parser = clap::value_parser!(u64).range(1..))]
    inner_nodes: Option<u64>,
    /// Search at least this deep, and search again where a value is less deep
    #[arg(long, value_name = "DEPTH", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=60))]
    min_depth: u32,
    /// Stop after N searches beyond the analysis [default: go on until Ctrl-C, or until the position is proven]
    #[arg(long, value_name = "N")]
    searches: Option<usize>,
    /// Stop after this long, even during the analysis
    #[arg(long, value_parser = minutes)]
    minutes: Option<Duration>,
    /// Searches at a time [default: one for each core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    threads: Option<u16>,
}

fn minutes(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|minutes: f64| Duration::try_from_secs_f64(60.0 * minutes).ok());
    time.ok_or("it is a number such as 90 or 0.5")
}

struct Grower<'a> {
    args: &'a Args,
    file: &'a BookFile,
    growth: Growth,
    engines: Vec<Engine>,
    start: Instant,
    searches: usize,
}

pub fn run(args: &Args) -> Result<()> {
    let file = inputs::open(&args.book)?;
    let before = file.book().clone();
    let library =
        args.library.as_ref().map(|path| inputs::import(path, args.start.game, &args.texts, Extent::USUAL, &before));
    let library = library.transpose()?.map(|imported| imported.book);
    let start = args.start.position(library.as_ref().unwrap_or(&before))?;
    ensure!(start.outcome().is_none(), "the game is over");
    let growth = {
        let mut book = file.book();
        library.iter().for_each(|library| _ = book.merge(library));
        inputs::link(&mut book, &start)?;
        Growth::new(inputs::tree(&book, &start)?, args.min_depth)
    };
    // A book that cannot be saved should fail now, and not after hours.
    inputs::save(&file, &args.book)?;
    interrupt::catch()?;

    let threads = args.threads.map_or_else(|| thread::available_parallelism().map_or(1, usize::from), usize::from);
    let engines = (0..threads).map(|_| Engine::new()).collect();
    let mut grower = Grower { args, file: &file, growth, engines, start: Instant::now(), searches: 0 };
    let is_analysed = grower.analyse().and_then(|is_analysed| grower.add_moves().map(|()| is_analysed));
    let is_analysed = inputs::save(&file, &args.book).and(is_analysed)?;

    let book = file.book().clone();
    let standing = Value::new(book.entry(&start).and_then(|entry| entry.score())).columns();
    let mut lines = vec![harmless(&format!(
        "{} searches; {} has {} positions, {} more than before",
        grower.searches,
        args.book.display(),
        book.len(),
        book.len().saturating_sub(before.len()),
    ))];
    if is_analysed {
        let tree = inputs::tree(library.as_ref().unwrap_or(&before), &start)?;
        let mut found = findings(&book, &tree);
        if library.is_none() {
            let old = findings(&before, &tree);
            found.retain(|new| !old.iter().any(|old| (old.kind, &old.line) == (new.kind, &new.line)));
        }
        lines.push(format!(
            "{} to move: {}",
            start.to_move(),
            standing.split_whitespace().collect::<Vec<_>>().join(", ")
        ));
        lines.push(Report::new(&found, &start).text(MOST_FINDINGS));
    } else {
        lines.push("the analysis is unfinished; the same command goes on with it".into());
    }
    terminal::print(&lines.join("\n"))?;
    // Ctrl-C is the usual end of the second stage, which has no other.
    if is_analysed { Ok(()) } else { interrupt::ensure_none() }
}

impl Grower<'_> {
    /// Returns whether it was completed.
    fn analyse(&mut self) -> Result<bool> {
        let total = self.growth.unanalysed();
        let bar = progress::bar(total as u64, 0);
        let mut is_complete = true;
        while is_complete {
            let Some(searches) = self.growth.analysis(&mut self.file.book()) else { break };
            // The later passes are short, so the bar shows only the first.
            let done = total.saturating_sub(self.growth.unanalysed() + searches.len());
            bar.set_position(bar.position().max(done as u64));
            is_complete = self.search_all(searches, &bar)?;
        }
        bar.finish_and_clear();
        Ok(is_complete)
    }

    fn add_moves(&mut self) -> Result<()> {
        /// Choosing a batch takes longer as the book grows, so a batch gets one more search for so many earlier ones.
        const SEARCHES_FOR_ONE_MORE: usize = 200;
        let Args { searches, minutes, ref library, .. } = *self.args;
        let most = searches.or((library.is_some() && minutes.is_none()).then_some(0));
        let bar = most.map_or_else(progress::counter, |most| progress::bar(most as u64, 0));
        let mut left = most.unwrap_or(usize::MAX);
        while left > 0 && !self.is_over() {
            // Several for each thread keep all busy, but one thread does best to choose anew after each search.
            let count = 4 * self.engines.len() - 3 + self.searches / SEARCHES_FOR_ONE_MORE;
            let searches = self.growth.best_first(&self.file.book(), count.min(left));
            left = if searches.is_empty() { 0 } else { left - searches.len() };
            self.search_all(searches, &bar)?;
        }
        bar.finish_and_clear();
        Ok(())
    }

    fn is_over(&self) -> bool {
        is_over(self.args, self.start)
    }

    /// Stores each result as it comes, and returns whether all came.
    fn search_all(&mut self, searches: Vec<Search>, bar: &ProgressBar) -> Result<bool> {
        let (args, start, wanted) = (self.args, self.start, self.searches + searches.len());
        let (queue, (sender, results)) = (&Mutex::new(searches.into_iter()), mpsc::channel());
        thread::scope(|scope| {
            for engine in &mut self.engines {
                let sender = sender.clone();
                let work = move || {
                    let next = || queue.lock().expect("no thread panics while it takes a search").next();
                    while let Some(search) = next().filter(|_| !is_over(args, start)) {
                        let nodes = args.inner_nodes.filter(|_| search.is_check()).unwrap_or(args.nodes);
                        if sender.send(search.run(engine, &Limits::nodes(nodes).with_stop(interrupt::stop()))).is_err()
                        {
                            break;
                        }
                    }
                };
                /// Room for the longest line of a search.
                const STACK_BYTES: usize = 8 << 20;
                thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, work)
                    .context("cannot start a thread")?;
            }
            drop(sender);
            for found in results {
                if let Some(found) = found? {
                    self.growth.store(&mut self.file.book(), found);
                    self.searches += 1;
                    bar.inc(1);
                }
                if let Some(cause) = self.file.take_failure() {
                    bar.suspend(|| terminal::note(&format!("cannot save {}: {cause}", args.book.display())));
                }
            }
            Ok(self.searches == wanted)
        })
    }
}

fn is_over(args: &Args, start: Instant) -> bool {
    interrupt::has_come() || args.minutes.is_some_and(|most| start.elapsed() >= most)
}
