//! The learning loop. Every thread plays games with the best weights, and one breaks off to fit and gate new ones.

mod folder;
mod self_play;
mod trainer;

use std::{
    num::NonZeroUsize,
    path::PathBuf,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};

use anyhow::{Result, ensure};
use clap::{Parser, value_parser};
use guzhi_support::{shard::Shard, signals};

use self::{folder::Folder, self_play::SelfPlay, trainer::Trainer};
use crate::{
    data::archive::HELD_OUT,
    fit::{Recipe, start_threads},
};

#[derive(Parser)]
pub struct Args {
    /// The folder to start or continue. Its best.bin holds the best weights
    folder: PathBuf,
    /// Stop when the folder has had this many generations [default: never]
    #[arg(long)]
    generations: Option<u64>,
    /// The new games that each generation waits for
    #[arg(long, default_value_t = 30_000, value_parser = value_parser!(u64).range(2 * HELD_OUT..))]
    games: u64,
    /// The nodes of each move
    #[arg(long, default_value_t = 250, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// The latest games, which a fit draws on
    #[arg(long, default_value_t = 300_000, value_parser = value_parser!(u64).range(2 * HELD_OUT..))]
    window: u64,
    /// A fit is as long as this many passes over the new games
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u64).range(1..1000))]
    reuse: u64,
    #[command(flatten)]
    recipe: Recipe,
    /// The most pairs of games in a gating match
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u64).range(1..))]
    pairs: u64,
    /// [default: one for each core]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    /// This machine is I of the N that share the folder. The first also fits and gates
    #[arg(long, default_value = "1/1", value_name = "I/N")]
    shard: Shard,
}

pub fn run(args: &Args) -> Result<()> {
    let folder = Folder::create(&args.folder)?;
    let trainer = if args.shard.holds(0) { Some(Trainer::resume(&folder, args)?) } else { None };
    ensure!(folder.best().exists(), "{}: there are no weights yet; start shard 1 first", folder.best().display());
    let (self_play, is_over) = (SelfPlay::new(&folder, args)?, AtomicBool::new(false));
    let threads = args.threads.map_or_else(thread::available_parallelism, Ok)?.get();
    start_threads(args.threads)?;
    let play_on = || -> Result<()> {
        // Ctrl-C is left to the first thread, which lets it wait while it replaces a file.
        let _deferred = signals::defer();
        while !is_over.load(Relaxed) {
            self_play.play_one()?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (1..threads).map(|_| scope.spawn(|| stop_all_after(&is_over, play_on))).collect();
        let trained = stop_all_after(&is_over, || play_and_train(trainer, &folder, &self_play, args, &is_over));
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked")).and(trained)
    })
}

/// Runs `work`, and tells the other threads when it ends in any way.
fn stop_all_after(is_over: &AtomicBool, work: impl FnOnce() -> Result<()>) -> Result<()> {
    struct Signal<'a>(&'a AtomicBool);
    impl Drop for Signal<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }
    let _signal = Signal(is_over);
    work()
}

/// The first thread's work: games like the others, and between them it polls the folder.
fn play_and_train(
    mut trainer: Option<Trainer>,
    folder: &Folder,
    self_play: &SelfPlay,
    args: &Args,
    is_over: &AtomicBool,
) -> Result<()> {
    const GAMES_BETWEEN_POLLS: u64 = 50;
    let is_done = || args.generations.is_some_and(|last| last == 0 || folder.verdict(last).exists());
    while !is_over.load(Relaxed) && !is_done() {
        let has_trained = trainer.as_mut().map_or(Ok(false), Trainer::advance)?;
        self_play.follow_best()?;
        if !has_trained {
            (0..GAMES_BETWEEN_POLLS).try_for_each(|_| self_play.play_one())?;
        }
    }
    Ok(())
}
