//! Tunes the search parameters by SPSA, simultaneous perturbation stochastic approximation.
//!
//! In each game, black gets every parameter perturbed up or down at random, and white gets the opposite. The values
//! then take a small step towards the winner's. A save adds to what the file holds then, so several processes can tune
//! one file.

use std::{
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, Error, Result};
use clap::Args;
use guzhi::{game::Colour, random::Random, search::Params};

use crate::params_file::{self, ParamsFile};

const GAMES_BETWEEN_SAVES: u32 = 100;

#[derive(Args)]
pub struct SpsaArgs {
    /// Tune the search parameters on these games too, by SPSA, and keep them in this file
    #[arg(long, value_name = "FILE")]
    tune: Option<PathBuf>,
    /// The share of its perturbation that a parameter moves after each decided game. Lower it as the values settle
    #[arg(long, default_value_t = 0.005, requires = "tune", value_parser = crate::fit::share)]
    tune_rate: f32,
    /// Tune only these parameters, with perturbations of these sizes [default: all, each by its own]
    #[arg(long, value_name = "NAME=SIZE,...", value_delimiter = ',', requires = "tune")]
    nudge: Vec<Perturbation>,
}

impl SpsaArgs {
    pub fn tuner(&self) -> Result<Option<Tuner>> {
        self.tune.as_deref().map(|path| Tuner::resume(path, self.tune_rate, &self.nudge)).transpose()
    }
}

/// How far to perturb one parameter. It is written `NAME=SIZE`.
#[derive(Clone)]
struct Perturbation {
    index: usize,
    size: u16,
}

impl FromStr for Perturbation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, size) = text.split_once('=').context("it is not NAME=SIZE")?;
        let index = params_file::index_of(name.trim())?;
        Ok(Self { index, size: size.trim().parse().context("the size is not a whole number from 0 to 65535")? })
    }
}

pub struct Tuner {
    path: PathBuf,
    /// The share of its perturbation that a parameter moves after each decided game.
    rate: f32,
    values: Vec<f32>,
    /// The values as they were last read from the file.
    saved: Vec<f32>,
    sizes: Vec<i32>,
    /// Black's perturbations in the latest game.
    deltas: Vec<f32>,
    unsaved: u32,
}

impl Tuner {
    /// If `only` names any parameters, the others stay as they are.
    fn resume(path: &Path, rate: f32, only: &[Perturbation]) -> Result<Self> {
        if !path.exists() {
            ParamsFile::built_in().write(path)?;
        }
        let values = ParamsFile::open(path)?.values;
        let mut sizes = Vec::from_iter({ Params::TUNED }.fields().into_iter().map(|(.., size)| size));
        if !only.is_empty() {
            sizes.fill(0);
        }
        only.iter().for_each(|perturbation| sizes[perturbation.index] = perturbation.size.into());
        Ok(Self { path: path.into(), rate, saved: values.clone(), values, sizes, deltas: Vec::new(), unsaved: 0 })
    }

    /// Black's and white's parameters for a game, and the generator to play it with. Games come in pairs that share an
    /// opening and swap the perturbations, so that the opening's own lead cancels out.
    pub fn start_game(&mut self, seed: u64, number: u64) -> ([Params; 2], Random) {
        let mut random = Random::new(seed ^ (number / 2));
        (self.perturb(number % 2 == 1, &mut random), random)
    }

    pub fn finish_game(&mut self, winner: Option<Colour>) -> Result<()> {
        winner.map_or(Ok(()), |winner| self.step(winner == Colour::Black))
    }

    fn perturb(&mut self, swapped: bool, random: &mut Random) -> [Params; 2] {
        let signs = if swapped { [1, -1] } else { [-1, 1] };
        self.deltas = self.sizes.iter().map(|size| (size * random.pick(&signs)) as f32).collect();
        let pairs = || self.values.iter().zip(&self.deltas);
        [1.0, -1.0].map(|sign| params_file::rounded(pairs().map(|(value, delta)| value + sign * delta)))
    }

    fn step(&mut self, black_won: bool) -> Result<()> {
        let rate = if black_won { self.rate } else { -self.rate };
        self.values.iter_mut().zip(&self.deltas).for_each(|(value, delta)| *value += rate * delta);
        self.unsaved = (self.unsaved + 1) % GAMES_BETWEEN_SAVES;
        if self.unsaved == 0 { self.save() } else { Ok(()) }
    }

    pub fn save(&mut self) -> Result<()> {
        let mut file = ParamsFile::read(&self.path)?;
        for ((value, saved), stored) in self.values.iter_mut().zip(&mut self.saved).zip(&mut file.values) {
            *value += *stored - *saved;
            (*saved, *stored) = (*value, *value);
        }
        file.write(&self.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::params_file::read;

    #[test]
    fn a_parameter_that_wins_games_grows_and_is_saved() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("params");
        let (mut tuner, mut random) = (Tuner::resume(&path, 0.005, &[]).unwrap(), Random::new(1));
        for _ in 0..1000 {
            let [black, white] = tuner.perturb(false, &mut random);
            tuner.step(black.gap_base > white.gap_base).unwrap();
        }
        let (tuned, start) = (read(Some(&path)).unwrap(), Params::TUNED);
        assert!(tuned.gap_base > start.gap_base + 200 && (tuned.vcf_floor - start.vcf_floor).abs() < 100, "{tuned:?}");
    }

    #[test]
    fn a_pair_that_one_colour_wins_twice_moves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("params");
        let mut tuner = Tuner::resume(&path, 0.5, &["gap_base=300".parse().unwrap()]).unwrap();
        let leads = [false, true].map(|swapped| {
            let [black, white] = tuner.perturb(swapped, &mut Random::new(1));
            tuner.step(true).unwrap();
            black.gap_base - white.gap_base
        });
        tuner.save().unwrap();
        assert!(leads == [600, -600] || leads == [-600, 600], "{leads:?}");
        assert_eq!(read(Some(&path)).unwrap().gap_base, Params::TUNED.gap_base);
    }

    #[test]
    fn two_tuners_of_one_file_add_their_steps() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut random) = (folder.path().join("params"), Random::new(1));
        let mut gained = 0;
        for mut tuner in [(); 2].map(|()| Tuner::resume(&path, 1.0, &[]).unwrap()) {
            let [black, white] = tuner.perturb(false, &mut random);
            tuner.step(black.gap_base > white.gap_base).unwrap();
            tuner.save().unwrap();
            gained += (black.gap_base - white.gap_base).abs() / 2;
        }
        assert_eq!(read(Some(&path)).unwrap().gap_base, Params::TUNED.gap_base + gained);
    }
}
