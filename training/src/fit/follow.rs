//! A fit for a fixed time on files that are still growing, as a teacher's are.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use guzhi::random::Random;

use super::{Recipe, TrainingLoop};
use crate::{
    data::archive::{Archive, first_positions},
    optim::Optimiser,
};

/// The files are read again after so many positions for each thread, which is about 20 seconds.
const ROUND_POSITIONS: usize = 200_000;
/// Rounds double from this many, so that a short fit also ends in time.
const FIRST_ROUND_POSITIONS: usize = 5000;
/// When every game has been used, so many of the latest are used again.
const WINDOW: usize = 200_000;

/// Takes the newest games first, as a teacher that is still learning labels them best. `save` ends each round.
pub fn follow(
    (archive, recipe, optimiser): (&mut Archive, &Recipe, &mut Optimiser),
    time: Duration,
    mut save: impl FnMut(&TrainingLoop, &Optimiser) -> Result<()>,
) -> Result<()> {
    let (clock, mut random) = (Instant::now(), Random::new(recipe.seed));
    let (mut unused, mut seen, mut last_round) = (Vec::new(), 0, Duration::ZERO);
    let mut round_positions = FIRST_ROUND_POSITIONS;
    let part = |elapsed: Duration| elapsed.div_duration_f32(time).min(1.0);
    while clock.elapsed() + last_round / 2 < time {
        let start = clock.elapsed();
        archive.scan_again()?;
        let fresh = unused.len();
        unused.extend(archive.places()[seen..].iter().filter(|place| !place.is_held_out));
        random.shuffle(&mut unused[fresh..]);
        seen = archive.places().len();

        let mut training = TrainingLoop::new(archive, archive.latest(WINDOW), recipe)?;
        ensure!(training.games.iter().any(|place| place.positions > 0), "the files hold no move yet");
        let next = std::iter::repeat_with(|| unused.pop().unwrap_or_else(|| random.pick(&training.games)));
        training.games = first_positions(next, round_positions * rayon::current_num_threads()).collect();
        let games = training.games.len() as u64;
        training.train(optimiser, games, part(start)..part(start + last_round), &mut random)?;
        save(&training, optimiser)?;
        last_round = clock.elapsed() - start;
        round_positions = ROUND_POSITIONS.min(2 * round_positions);
    }
    Ok(())
}
