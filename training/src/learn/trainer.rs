//! One generation: fit a candidate, play its gating match against the best weights, and promote it if it passes.

use std::fs::File;

use anyhow::Result;
use guzhi::{
    nnue::Weights,
    random::{Random, mix},
    search::Params,
};
use guzhi_support::{
    elo::Sprt,
    progress::{self, ProgressBar},
    terminal,
};

use super::{Args, folder::Folder};
use crate::{
    data::archive::Archive,
    files,
    fit::TrainingLoop,
    gate::Gate,
    leagues::Leagues,
    optim::{Checkpoint, Optimiser},
    player::Networks,
    settings::GameSettings,
    time_control::TimeControl,
};

/// Ends a gating match early when the difference is plain. Otherwise the higher score decides.
const GATE: Sprt = Sprt { low: -8.0, high: 8.0 };

pub struct Trainer<'a> {
    folder: &'a Folder,
    args: &'a Args,
    archive: Archive,
    checkpoint: Checkpoint,
    /// Of the games that the next fit waits for, once it has begun to wait.
    progress: Option<ProgressBar>,
    _lock: File,
}

impl<'a> Trainer<'a> {
    pub fn resume(folder: &'a Folder, args: &'a Args) -> Result<Self> {
        let lock = folder.lock()?;
        if !folder.best().exists() {
            files::replace(&folder.best(), &files::weights(None)?)?;
        }
        let checkpoint = if folder.checkpoint().exists() {
            Checkpoint::read(&folder.checkpoint())?
        } else {
            let optimiser = Optimiser::new(Weights::new(&files::weights(Some(&folder.best()))?)?);
            let generation = (1..).take_while(|&generation| folder.verdict(generation).exists()).count() as u64;
            Checkpoint { generation, games: 0, optimiser }
        };
        Ok(Self { folder, args, archive: Archive::default(), checkpoint, progress: None, _lock: lock })
    }

    /// Completes a generation if it has its games, and tells whether it did.
    pub fn advance(&mut self) -> Result<bool> {
        let generation = self.checkpoint.generation;
        let was_cut_short = generation > 0 && !self.folder.verdict(generation).exists();
        let new = if was_cut_short {
            self.checkpoint.optimiser.export()?
        } else {
            for (_, path) in self.folder.games()? {
                self.archive.scan(&path)?;
            }
            let games = self.archive.places().len() as u64;
            // Old files may have been deleted to make room.
            self.checkpoint.games = self.checkpoint.games.min(games);
            let (new_games, wanted) = (games - self.checkpoint.games, self.args.games);
            if new_games < wanted {
                let start = || {
                    terminal::warn(&format!("generation {}: playing {} games", generation + 1, wanted - new_games));
                    progress::bar(wanted, new_games)
                };
                self.progress.get_or_insert_with(start).set_position(new_games);
                return Ok(false);
            }
            self.progress.take().inspect(ProgressBar::finish_and_clear);
            self.fit()?
        };
        self.gate(&new)?;
        Ok(true)
    }

    /// Returns the new weights.
    fn fit(&mut self) -> Result<Vec<u8>> {
        let Checkpoint { generation, games, optimiser } = &mut self.checkpoint;
        let (all, args) = (self.archive.places(), self.args);
        let window = &all[all.len().saturating_sub(args.window as usize)..];
        let training = TrainingLoop::new(&self.archive, window, &args.recipe)?;
        // When games come faster than fits, a fit must not grow with them for ever.
        let fresh = (all.len() as u64 - *games).min(2 * args.games);
        (*generation, *games) = (*generation + 1, all.len() as u64);
        let mut random = Random::new(mix(args.recipe.seed) ^ *generation);
        training.train(optimiser, fresh * args.reuse, 0.0..1.0, &mut random)?;
        let new = optimiser.export()?;
        let report = training.examine(Weights::new(&new)?)?;
        terminal::print(&format!("generation {generation}: {games} games; {report}"))?;
        self.checkpoint.write(&self.folder.checkpoint())?;
        Ok(new)
    }

    /// Weights that fail stay in the checkpoint and go on learning, but play no games.
    fn gate(&self, new: &[u8]) -> Result<()> {
        let (generation, args) = (self.checkpoint.generation, self.args);
        let old = files::weights(Some(&self.folder.best()))?;
        let gate = Gate {
            new: (&Networks::new(Weights::new(new)?), &Params::TUNED),
            old: (&Networks::new(Weights::new(&old)?), &Params::TUNED),
            time_control: TimeControl::Nodes(args.nodes),
            settings: GameSettings::gating(Leagues::ALL, 0.0, false),
            seed: mix(args.recipe.seed) ^ generation,
        };
        let pairs = gate.play(GATE, args.pairs);
        let has_passed = pairs.elo().is_some_and(|[elo, ..]| elo >= 0.0);
        if has_passed {
            files::replace(&self.folder.best(), new)?;
        }
        let outcome = if has_passed { "promoted" } else { "not promoted" };
        let verdict = format!("generation {generation}: {pairs} at {}; {outcome}\n", gate.time_control);
        files::replace(&self.folder.verdict(generation), verdict.as_bytes())?;
        terminal::print(&verdict)
    }
}
