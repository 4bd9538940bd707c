//! Plays a match's games side by side, and stores each as it ends.

use std::{
    iter,
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
};

use anyhow::{Context, Result};
use guzhi::{
    engine::{Engine, Limits, Options},
    game::Position,
};
use guzhi_support::{openings, progress, terminal};
use indicatif::ProgressBar;

use super::{
    args::Args,
    checksums::Watch,
    dialogue::{self, Dialogue},
    folder::{self, Folder},
    forfeits::Announcer,
    game,
    pace::milliseconds,
    played::Played,
    results::Results,
    schedule::Schedule,
    terms::Terms,
};
use crate::interrupt;

pub struct Runner<'a> {
    args: &'a Args,
    terms: Terms,
    records: Option<Folder>,
    logs: Option<Folder>,
    bar: ProgressBar,
    shared: Mutex<Shared>,
}

struct Shared {
    results: Results,
    waiting: Box<dyn Iterator<Item = usize> + Send>,
    announcer: Announcer,
    watch: Watch,
}

impl<'a> Runner<'a> {
    pub fn new(args: &'a Args, results: Results) -> Result<Self> {
        let terms = results.terms.clone();
        let usual_games = if terms.openings.is_empty() { 100 } else { 2 * terms.openings.len() };
        let games = args.games.map_or(usual_games, |games| games.get() as usize);
        let schedule = Schedule::new(games, terms.numbering(), args.shard)?;
        let is_to_come = |number| schedule.holds(number) && !results.games.contains_key(&number);
        let records =
            args.report.save.as_ref().map(|path| Folder::open(path, &folder::RECORDS, is_to_come)).transpose()?;
        let logs = args.log.as_ref().map(|path| Folder::open(path, &dialogue::FILES, is_to_come)).transpose()?;
        // A kill may have come between a game's result and its records.
        records.iter().try_for_each(|folder| folder.save(results.games.values(), &terms))?;
        let done = results.games.keys().filter(|&&number| schedule.holds(number)).count();
        let bar = progress::bar(schedule.count() as u64, done as u64);
        let (waiting, watch) = (Box::new(schedule.numbers()), Watch::new(&terms.brains)?);
        let shared = Shared { results, waiting, announcer: Announcer::default(), watch };
        Ok(Self { args, terms, records, logs, bar, shared: Mutex::new(shared) })
    }

    /// The results so far, and the failure of ours that stopped the match, if one did.
    pub fn run(self) -> (Results, Result<()>) {
        let stop_all = |_: &anyhow::Error| interrupt::raise();
        let worked = thread::scope(|scope| {
            let spawn = |_| {
                let worker = thread::Builder::new().spawn_scoped(scope, || self.work().inspect_err(stop_all));
                worker.context("cannot start a thread; lower --concurrency").inspect_err(stop_all)
            };
            let workers: Vec<_> = (0..self.args.concurrency.get()).map(spawn).collect::<Result<_>>()?;
            workers.into_iter().try_for_each(|worker| worker.join().ok().context("a game could not be finished")?)
        });
        self.bar.finish_and_clear();
        if self.is_sprt_starved(&self.lock().results) {
            terminal::warn("note: the games only repeat themselves, so the test was stopped; it needs more openings");
        }
        (self.shared.into_inner().unwrap_or_else(PoisonError::into_inner).results, worked)
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) -> Result<()> {
        while let Some(number) = self.next_game() {
            let opening = self.opening(self.terms.numbering().round(number))?;
            while !self.play(number, &opening)? && !interrupt::has_come() {
                self.bar.suspend(|| terminal::warn(&format!("note: game {number} was suspended, and starts again")));
            }
        }
        Ok(())
    }

    /// Whether the game came to a result.
    fn play(&self, number: usize, opening: &Position) -> Result<bool> {
        let dialogue = if self.logs.is_some() { Dialogue::kept() } else { Dialogue::default() };
        let played = game::play(number, opening, &self.terms, milliseconds(self.args.timeout), &dialogue)?;
        played.map_or(Ok(false), |played| self.store(played, &dialogue).map(|()| true))
    }

    fn next_game(&self) -> Option<usize> {
        let Shared { results, waiting, .. } = &mut *self.lock();
        let verdict = self.args.report.sprt.and_then(|sprt| sprt.verdict(results.evidence.pairs(0)));
        let is_settled = verdict.is_some() && self.terms.brains.len() == 2;
        if is_settled || self.is_sprt_starved(results) || interrupt::has_come() {
            return None;
        }
        waiting.find(|number| !results.games.contains_key(number))
    }

    /// Whether every opening has come round again without a new game, so that the test would never end.
    fn is_sprt_starved(&self, results: &Results) -> bool {
        const FEWEST_PAIRS: usize = 10;
        let is_running = self.args.report.sprt.is_some() && self.terms.brains.len() == 2;
        is_running && results.evidence.barren_pairs >= self.terms.openings.len().max(FEWEST_PAIRS)
    }

    fn opening(&self, round: usize) -> Result<Position> {
        if self.args.opening_rule.is_some() {
            return self.terms.position("");
        }
        if let Some(moves) = self.lock().results.opening(round) {
            return self.terms.position(&moves);
        }
        let empty = self.terms.position("")?;
        let league = [empty.rule().to_string(), empty.size().to_string()];
        if let Some([.., moves]) = openings::all().filter(|fields| fields[..2] == league).nth(round) {
            return self.terms.position(moves);
        }
        let mut engine = Engine::with_options(Options { seed: round as u64, ..Options::default() });
        let moves = engine.balance(&empty, 3, 0, &Limits::nodes(50_000))?;
        Ok(Position::from_moves(empty.size(), empty.rule(), &moves)?)
    }

    fn store(&self, played: Played, dialogue: &Dialogue) -> Result<()> {
        let Shared { results, announcer, watch, .. } = &mut *self.lock();
        watch.check()?;
        results.add([played.clone()])?;
        self.bar.suspend(|| announcer.announce(&played));
        self.bar.set_message(results.evidence.pairs(0).to_string());
        self.bar.inc(1);
        if let Some(folder) = &self.logs {
            let mut files = iter::zip(dialogue::FILES, dialogue.texts());
            files.try_for_each(|(suffix, text)| folder.write(played.number, suffix, &text))?;
        }
        self.records.iter().try_for_each(|folder| folder.save(iter::once(&played), &self.terms))
    }
}
