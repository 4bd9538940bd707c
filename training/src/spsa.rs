//! SPSA: two players get opposite random nudges to the search parameters, and the winner's are kept
//! a little. The file has the line `guzhi-params 1`, then a name and a value on each line.
//!
//! A save adds to what the file holds then, so several processes can tune one file.

use std::{
    fs,
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, Error, Result, ensure};
use guzhi::{random::Random, search::Params};

use crate::files;

const FORMAT: &str = "guzhi-params 1";
const GAMES_BETWEEN_SAVES: u32 = 100;

/// How far to nudge one parameter. It is written `NAME=SIZE`.
#[derive(Clone)]
pub struct Nudge {
    index: usize,
    size: u16,
}

impl FromStr for Nudge {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, size) = text.split_once('=').context("it is not NAME=SIZE")?;
        let index = index_of(name.trim())?;
        Ok(Self { index, size: size.trim().parse().context("the size is not a whole number from 0 to 65535")? })
    }
}

/// A parameter's place in [`Params::fields`].
fn index_of(name: &str) -> Result<usize> {
    let index = { Params::TUNED }.fields().iter().position(|field| field.0 == name);
    index.with_context(|| format!("the search has no parameter {name:?}"))
}

pub struct Tuner {
    path: PathBuf,
    /// The share of its nudge that a parameter moves after each decided game.
    rate: f32,
    values: Vec<f32>,
    /// The values as they were last read from the file.
    saved: Vec<f32>,
    sizes: Vec<i32>,
    /// Black's in the latest game.
    nudges: Vec<f32>,
    unsaved: u32,
}

/// The tuned parameters, with those that a file names replaced.
pub fn read(path: Option<&Path>) -> Result<Params> {
    path.map_or(Ok(Params::TUNED), |path| Ok(rounded(values(path)?)))
}

fn values(path: &Path) -> Result<Vec<f32>> {
    let parse = || -> Result<_> {
        let text = fs::read_to_string(path)?;
        let mut values = Vec::from_iter({ Params::TUNED }.fields().iter().map(|field| *field.1 as f32));
        let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
        ensure!(lines.next() == Some(FORMAT), "the first line is not `{FORMAT}`");
        for line in lines {
            let pair =
                line.split_once(char::is_whitespace).and_then(|(name, value)| Some((name, value.trim().parse().ok()?)));
            let pair = pair.filter(|(_, value): &(_, f32)| value.is_finite());
            let (name, value) = pair.with_context(|| format!("{line:?} is not a name and a number"))?;
            // A parameter that the search no longer has is skipped, so that old files still open.
            match index_of(name) {
                Ok(index) => values[index] = value,
                Err(error) => eprintln!("{}: {error}", path.display()),
            }
        }
        Ok(values)
    };
    parse().with_context(|| path.display().to_string())
}

fn rounded(values: impl IntoIterator<Item = f32>) -> Params {
    let mut params = Params::TUNED;
    params.fields().into_iter().zip(values).for_each(|(field, value)| *field.1 = value.round() as i32);
    params
}

impl Tuner {
    /// If `only` names any parameters, the others stay as they are.
    pub fn resume(path: &Path, rate: f32, only: &[Nudge]) -> Result<Self> {
        if !path.exists() {
            files::replace(path, format!("{FORMAT}\n").as_bytes())?;
        }
        let values = values(path)?;
        let mut sizes =
            Vec::from_iter({ Params::TUNED }.fields().iter().map(|field| if only.is_empty() { field.2 } else { 0 }));
        only.iter().for_each(|nudge| sizes[nudge.index] = nudge.size.into());
        Ok(Self { path: path.into(), rate, saved: values.clone(), values, sizes, nudges: Vec::new(), unsaved: 0 })
    }

    /// The parameters for black and for white, or the other way round if `swapped`.
    pub fn propose(&mut self, swapped: bool, random: &mut Random) -> [Params; 2] {
        let signs = if swapped { [1, -1] } else { [-1, 1] };
        self.nudges = self.sizes.iter().map(|size| (size * random.pick(&signs)) as f32).collect();
        [1.0, -1.0].map(|sign| rounded(self.values.iter().zip(&self.nudges).map(|(value, nudge)| value + sign * nudge)))
    }

    pub fn learn(&mut self, black_won: bool) -> Result<()> {
        let rate = if black_won { self.rate } else { -self.rate };
        self.values.iter_mut().zip(&self.nudges).for_each(|(value, nudge)| *value += rate * nudge);
        self.unsaved = (self.unsaved + 1) % GAMES_BETWEEN_SAVES;
        if self.unsaved == 0 { self.save() } else { Ok(()) }
    }

    pub fn save(&mut self) -> Result<()> {
        for ((value, saved), stored) in self.values.iter_mut().zip(&mut self.saved).zip(values(&self.path)?) {
            *value += stored - *saved;
            *saved = *value;
        }
        let mut params = Params::TUNED;
        let lines =
            params.fields().into_iter().zip(&self.values).map(|(field, value)| format!("{} {value:.2}\n", field.0));
        files::replace(&self.path, format!("{FORMAT}\n{}", lines.collect::<String>()).as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_that_wins_games_grows_and_is_saved() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("params");
        let (mut tuner, mut random) = (Tuner::resume(&path, 0.005, &[]).unwrap(), Random::new(1));
        for _ in 0..1000 {
            let [black, white] = tuner.propose(false, &mut random);
            tuner.learn(black.gap_base > white.gap_base).unwrap();
        }
        let (tuned, start) = (read(Some(&path)).unwrap(), Params::TUNED);
        assert!(tuned.gap_base > start.gap_base + 200 && (tuned.vcf_floor - start.vcf_floor).abs() < 100, "{tuned:?}");
    }

    #[test]
    fn a_pair_that_one_colour_wins_twice_teaches_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("params");
        let mut tuner = Tuner::resume(&path, 0.5, &["gap_base=300".parse().unwrap()]).unwrap();
        let leads = [false, true].map(|swapped| {
            let [black, white] = tuner.propose(swapped, &mut Random::new(1));
            tuner.learn(true).unwrap();
            black.gap_base - white.gap_base
        });
        tuner.save().unwrap();
        assert!(leads == [600, -600] || leads == [-600, 600], "{leads:?}");
        assert_eq!(read(Some(&path)).unwrap().gap_base, Params::TUNED.gap_base);
    }

    #[test]
    fn two_tuners_of_one_file_add_their_lessons() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut random) = (folder.path().join("params"), Random::new(1));
        let mut gained = 0;
        for mut tuner in [(); 2].map(|()| Tuner::resume(&path, 1.0, &[]).unwrap()) {
            let [black, white] = tuner.propose(false, &mut random);
            tuner.learn(black.gap_base > white.gap_base).unwrap();
            tuner.save().unwrap();
            gained += (black.gap_base - white.gap_base).abs() / 2;
        }
        assert_eq!(read(Some(&path)).unwrap().gap_base, Params::TUNED.gap_base + gained);
    }
}
