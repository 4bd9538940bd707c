//! The learning loop. Every thread plays games with the best weights, and one breaks off to fit and gate new ones.

mod args;
mod folder;
mod self_play;
mod trainer;

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};

use anyhow::{Result, ensure};
use guzhi_support::{signals, terminal};

pub use self::args::Args;
use self::{folder::Folder, self_play::SelfPlay, trainer::Trainer};
use crate::fit::start_threads;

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
    if is_done() {
        terminal::note("the folder has had that many generations already");
    }
    while !is_over.load(Relaxed) && !is_done() {
        let has_trained = trainer.as_mut().map_or(Ok(false), Trainer::advance)?;
        self_play.follow_best()?;
        if !has_trained {
            (0..GAMES_BETWEEN_POLLS).try_for_each(|_| self_play.play_one())?;
        }
    }
    Ok(())
}
