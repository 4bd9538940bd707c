//! Streams games from disk through the model and the optimiser, on all threads.
//!
//! A step learns from positions that all have the same side to move. Each thread takes a fixed share of them, so the
//! same games, seed and number of threads give the same weights.

use std::{num::NonZeroUsize, ops::Range};

use anyhow::{Result, ensure};
use guzhi::{
    nnue::{Side, Weights},
    random::{Random, mix},
    threats::Board,
};
use guzhi_support::{progress, signals};
use rayon::prelude::*;

use super::{recipe::Recipe, worker::Worker};
use crate::{
    data::{
        archive::{Archive, HELD_OUT, Place, first_positions},
        each_sample,
    },
    loss::Metrics,
    ops::Floats,
    optim::Optimiser,
    parameters::Parameters,
    quantise::FloatWeights,
};

/// A visit to a game takes one move in this many, so that a step holds many games. It is odd for both colours' sake.
const STRIDE: usize = 5;
const MOST_POSITIONS_EXAMINED: usize = 80_000;

/// Starts the threads that fits run on: by default, one for each core.
pub fn start_threads(count: Option<NonZeroUsize>) -> Result<()> {
    // Ctrl-C is left to the main thread, which lets it wait while it replaces a file.
    let pool = rayon::ThreadPoolBuilder::new().start_handler(|_| std::mem::forget(signals::defer()));
    Ok(pool.num_threads(count.map_or(0, NonZeroUsize::get)).build_global()?)
}

#[derive(Clone, Copy)]
struct Visit {
    place: Place,
    /// The remainder of the moves that it takes, by [`STRIDE`].
    phase: usize,
    symmetry: usize,
}

/// The visits for one side's next step, each after the length of all the games before it.
#[derive(Default)]
struct Pending {
    visits: Vec<(usize, Visit)>,
    length: usize,
}

/// What is kept from step to step, to spare allocating it.
struct Buffers {
    /// The mover's and the enemy's.
    weights: [FloatWeights; 2],
    parameters: Parameters,
    workers: Vec<Worker>,
}

pub struct TrainingLoop<'a> {
    archive: &'a Archive,
    recipe: &'a Recipe,
    pub games: Vec<Place>,
    pub held_out: Vec<Place>,
}

impl<'a> TrainingLoop<'a> {
    pub fn new(archive: &'a Archive, places: &[Place], recipe: &'a Recipe) -> Result<Self> {
        let (held_out, games): (Vec<Place>, Vec<Place>) = places.iter().partition(|place| place.is_held_out);
        ensure!(!games.is_empty() && !held_out.is_empty(), "too few games: one in {HELD_OUT} is held out");
        Ok(Self { archive, recipe, games, held_out })
    }

    pub fn positions(&self) -> u64 {
        self.games.iter().map(|place| u64::from(place.positions)).sum()
    }

    /// Trains on as many positions as `games` games have. `part` says which stretch of a whole fit this is,
    /// where the fit runs from 0 to 1.
    pub fn train(&self, optimiser: &mut Optimiser, games: u64, part: Range<f32>, random: &mut Random) -> Result<()> {
        let (visits, salt, bar) = (games as usize * STRIDE, random.bits(), progress::bar(games, 0));
        let rate = |visit: usize| {
            self.recipe.rate * (1.0 - part.start - (part.end - part.start) * visit as f32 / visits as f32)
        };
        let workers = (0..rayon::current_num_threads()).map(|_| Worker::new(self.recipe.loss())).collect();
        let mut buffers = Buffers { weights: Default::default(), parameters: Parameters::new(), workers };
        let (mut order, mut pending) = (Vec::from_iter(0..self.games.len()), Side::ALL.map(|_| Pending::default()));
        for number in 0..visits {
            let (round, turn) = (number / order.len(), number % order.len());
            if turn == 0 {
                random.shuffle(&mut order);
            }
            let phase = (mix(salt ^ order[turn] as u64) as usize % STRIDE + round) % STRIDE;
            let visit = Visit { place: self.games[order[turn]], phase, symmetry: random.below(8) };
            let sides = Side::both(visit.place.rule);
            let sides = if sides[0] == sides[1] { &sides[..1] } else { &sides };
            for &side in sides {
                let pending = &mut pending[side as usize];
                pending.visits.push((pending.length, visit));
                pending.length += usize::from(visit.place.positions) / sides.len() + 1;
                if pending.length >= self.recipe.batch as usize * STRIDE {
                    self.step(optimiser, &mut buffers, (side, std::mem::take(pending)), rate(number))?;
                    bar.set_position((number / STRIDE) as u64);
                }
            }
        }
        for last in Side::ALL.into_iter().zip(pending).filter(|(_, pending)| pending.length > 0) {
            self.step(optimiser, &mut buffers, last, rate(visits - 1))?;
        }
        bar.finish_and_clear();
        Ok(())
    }

    fn step(
        &self,
        optimiser: &mut Optimiser,
        buffers: &mut Buffers,
        (side, pending): (Side, Pending),
        rate: f32,
    ) -> Result<()> {
        let Buffers { weights: [own, enemy], parameters, workers } = buffers;
        optimiser.compose(side, own);
        if side != side.enemy() {
            optimiser.compose(side.enemy(), enemy);
        }
        let weights = [&*own, if side == side.enemy() { own } else { enemy }];
        parameters.load(weights[0], weights[1]);

        let threads = workers.len();
        workers.par_iter_mut().enumerate().try_for_each(|(thread, worker)| -> Result<()> {
            worker.gradients.iter_mut().for_each(|sums| sums.fill(0.0));
            for &(_, visit) in pending.visits.iter().filter(|(start, _)| start * threads / pending.length == thread) {
                let wanted = (|step| step % STRIDE == visit.phase, |board: &Board| mover(board) == side);
                let game = self.archive.game(visit.place, wanted.0)?;
                each_sample(&game, (visit.symmetry, self.recipe.blend()), wanted, |sample| {
                    worker.add(parameters, sample)
                });
            }
            worker.flush(parameters);
            Ok(())
        })?;

        let (first, others) = workers.split_first_mut().expect("there is a thread");
        add_up(&mut first.gradients, &Vec::from_iter(others.iter().map(|other| &other.gradients[..])));
        optimiser.step(side, weights, &first.gradients, rate);
        Ok(())
    }

    /// Measures the rounded `weights`, which are the ones that will play, on the latest games that were held out.
    pub fn examine(&self, weights: Weights) -> Result<Metrics> {
        let of_side = |side: Side| {
            let (parameters, mut worker) = (Parameters::of(weights, side), Worker::new(self.recipe.loss()));
            let latest = first_positions(self.held_out.iter().rev().copied(), MOST_POSITIONS_EXAMINED);
            for place in latest.filter(|place| Side::both(place.rule).contains(&side)) {
                let (game, wanted) =
                    (self.archive.game(place, |_| true)?, (|_| true, |board: &Board| mover(board) == side));
                each_sample(&game, (0, self.recipe.blend()), wanted, |sample| worker.add(&parameters, sample));
            }
            worker.flush(&parameters);
            Ok(worker.metrics)
        };
        let sides: Vec<Metrics> = Side::ALL.into_par_iter().map(of_side).collect::<Result<_>>()?;
        Ok(sides.into_iter().fold(Metrics::default(), Metrics::merged))
    }
}

fn add_up(sums: &mut [Floats], others: &[&[Floats]]) {
    const CHUNK: usize = 1 << 14;
    sums.par_iter_mut().enumerate().for_each(|(id, sums)| {
        sums.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, sums)| {
            for terms in others.iter().map(|other| &other[id][chunk * CHUNK..]) {
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            }
        });
    });
}

fn mover(board: &Board) -> Side {
    Side::of(board.rule(), board.to_move())
}
