//! An endless stream of shuffled boards with their targets, for the teacher to learn from.

use std::{
    collections::HashMap,
    io::{self, ErrorKind, IsTerminal, Write},
    num::NonZeroUsize,
    path::PathBuf,
    sync::RwLock,
    thread,
};

use anyhow::{Result, ensure};
use clap::Parser;
use guzhi::{
    game::Size,
    random::{Random, mix},
    threats::Point,
};

use super::planes;
use crate::{
    data::{Blend, Played, Sample, archive::Archive, each_sample},
    loss::logistic,
};

/// A visit to a game takes one step in this many, so that a batch holds many games.
const STRIDE: usize = 3;
const BLEND: Blend = Blend { lambda: 0.8, soft_share: 1.0 };
/// Stands for a value that is not to be learned.
const MISSING: f32 = -1.0;

#[derive(Parser)]
pub struct Args {
    /// Self-play files. They may still be growing
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The boards of one step
    #[arg(long, default_value = "2048", value_name = "BOARDS")]
    batch: NonZeroUsize,
    /// Learn from so many of the games that were read last
    #[arg(long, default_value = "200000", value_name = "GAMES")]
    window: NonZeroUsize,
    #[arg(long, default_value = "2")]
    threads: NonZeroUsize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(!io::stdout().is_terminal(), "the boards are not text; pipe them into teacher/train.py");
    let archive = Archive::of_files(&args.games)?;
    ensure!(archive.places().iter().any(|place| place.positions > 0), "the files hold no move yet");
    let archive = &RwLock::new(archive);
    thread::scope(|scope| {
        let feed = |thread| scope.spawn(move || feed(args, archive, Random::new(mix(args.seed) ^ thread as u64)));
        Vec::from_iter((0..args.threads.get()).map(feed))
            .into_iter()
            .try_for_each(|feed| feed.join().expect("no panic"))
    })
}

/// Ends when the teacher stops reading.
fn feed(args: &Args, archive: &RwLock<Archive>, mut random: Random) -> Result<()> {
    let mut batches = HashMap::<(Size, bool), Batch>::new();
    loop {
        let phase = random.below(STRIDE);
        let wanted = |step| step % STRIDE == phase;
        let (place, game) = {
            let archive = archive.read().expect("no panic");
            let place = random.pick(archive.latest(args.window.get()));
            (place, archive.game(place, wanted)?)
        };
        let (size, mut full) = (game.opening.size(), Vec::new());
        let batch = batches.entry((size, place.is_held_out)).or_default();
        each_sample(&game, (random.below(8), BLEND), (wanted, |_: &_| true), |sample| {
            // A side line would only teach the teacher what it has said itself.
            if let Some(played) = &sample.targets.played {
                batch.push(&sample, played);
            }
            if batch.count == args.batch.get() {
                full.push(std::mem::take(batch));
            }
        });
        for Batch { count, cells, cell_targets, values } in full {
            let (mut pipe, header) = (io::stdout().lock(), planes::header(size, count, place.is_held_out));
            let written = [header, cells, cell_targets, values].iter().try_for_each(|part| pipe.write_all(part));
            match written.and_then(|()| pipe.flush()) {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(()),
                other => other?,
            }
            drop(pipe);
            archive.write().expect("no panic").scan(&args.games[random.below(args.games.len())])?;
        }
    }
}

#[derive(Default)]
struct Batch {
    count: usize,
    cells: Vec<u8>,
    /// For each cell its probability in 255ths, and how many plies after the next it was played, or else 0.
    cell_targets: Vec<u8>,
    /// For each board the value, the search's score and the result, as win rates.
    values: Vec<u8>,
}

impl Batch {
    fn push(&mut self, Sample { board, moves, targets }: &Sample, played: &Played) {
        let (size, start) = (board.size(), self.cell_targets.len());
        planes::push(&mut self.cells, board, moves);
        self.cell_targets.resize(start + 2 * size.area(), 0);
        let cell_targets = self.cell_targets[start..].as_chunks_mut::<2>().0;
        for &(index, probability) in &targets.policy {
            let point = moves.iter().nth(index).expect("it is one of the moves");
            cell_targets[planes::place(point, size)][0] = (probability * 255.0).round() as u8;
        }
        for (plies, point) in (0..).zip(played.continuation).filter(|&(_, point)| point != Point::NONE) {
            cell_targets[planes::place(point, size)][1] = plies;
        }
        let values = [targets.value.unwrap_or(MISSING), logistic(played.score), played.result];
        self.values.extend(values.map(f32::to_le_bytes).as_flattened());
        self.count += 1;
    }
}
