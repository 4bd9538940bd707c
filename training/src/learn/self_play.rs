//! Self-play on many threads, with whichever weights are the folder's best.

use std::{
    fs,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::SystemTime,
};

use anyhow::{Context, Result};
use guzhi::{
    nnue::Weights,
    random::{Random, mix},
    search::Params,
};
use guzhi_support::journal::Journal;

use super::{Args, folder::Folder};
use crate::{
    data::record, files, leagues::Leagues, player::Networks, selfplay, settings::GameSettings,
    time_control::TimeControl,
};

pub struct SelfPlay<'a> {
    folder: &'a Folder,
    args: &'a Args,
    current: Mutex<Arc<GamesFile>>,
}

/// One file of games, all played with the same weights.
struct GamesFile {
    weights_written: SystemTime,
    networks: Networks,
    seed: u64,
    next_game: AtomicU64,
    journal: Mutex<Journal>,
}

fn weights_written(folder: &Folder) -> Result<SystemTime> {
    fs::metadata(folder.best()).and_then(|file| file.modified()).with_context(|| folder.best().display().to_string())
}

impl GamesFile {
    fn start(folder: &Folder, args: &Args) -> Result<Arc<Self>> {
        let weights_written = weights_written(folder)?;
        let file = files::weights(Some(&folder.best()))?;
        let weights = Weights::new(&file)?;
        let (fingerprint, (number, path)) = (files::fingerprint(weights), folder.next_games(args.shard)?);
        // No two files share their openings, even in different folders.
        let seed = [number, args.shard.number(), fingerprint.into()]
            .into_iter()
            .fold(args.recipe.seed, |seed, part| mix(seed) ^ part);
        let journal = Mutex::new(
            Journal::resume(&path, &record::header(seed, TimeControl::Nodes(args.nodes), fingerprint, Leagues::ALL))?.0,
        );
        Ok(Arc::new(Self { weights_written, networks: Networks::new(weights), seed, next_game: 0.into(), journal }))
    }
}

impl<'a> SelfPlay<'a> {
    pub fn new(folder: &'a Folder, args: &'a Args) -> Result<Self> {
        Ok(Self { folder, args, current: Mutex::new(GamesFile::start(folder, args)?) })
    }

    fn current(&self) -> Arc<GamesFile> {
        self.current.lock().expect("no thread panics with the lock").clone()
    }

    /// Starts a new file of games if the best weights have changed.
    pub fn follow_best(&self) -> Result<()> {
        if weights_written(self.folder)? != self.current().weights_written {
            let current = GamesFile::start(self.folder, self.args)?;
            *self.current.lock().expect("no thread panics with the lock") = current;
        }
        Ok(())
    }

    pub fn play_one(&self) -> Result<()> {
        let current = self.current();
        let number = current.next_game.fetch_add(1, Relaxed);
        let (params, mut random) = ([Params::TUNED, Params::TUNED], Random::new(mix(current.seed) ^ number));
        let line = selfplay::game(
            number,
            &current.networks,
            &params,
            TimeControl::Nodes(self.args.nodes),
            GameSettings::training(Leagues::ALL),
            &mut random,
        )
        .to_string();
        current.journal.lock().expect("no thread panics with the lock").append(&line)
    }
}
