//! Where a game is saved, and with what.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use guzhi::game::Position;
use guzhi_study::{Branch, Record, write_sgf};
use guzhi_support::output::{self, Output, Outputs};

use super::{args::Args, origin::Origin};
use crate::{files::Target, subject::Subject};

/// The default saves a game by itself, under a new name.
#[derive(Default)]
pub struct Saver {
    origin: Option<Origin>,
    output: Option<Output>,
}

impl Saver {
    /// Refuses a `--save` that would fail or lose something, before a move is played.
    pub fn new(subject: &Subject, args: &Args) -> Result<Self> {
        let mut record = subject.record.clone();
        record.rule = Some(subject.position.rule());
        let leaf = args.start.reading.leaf(&mut record)?;
        // `--at` may stop among set-up stones, where the record has no node to go on from.
        let origin =
            subject.format.map(|_| Origin { record, leaf }).filter(|origin| origin.leads_to(&subject.position));
        let output = args.save.as_deref().map(|path| checked_output(path, origin.as_ref(), args)).transpose()?;
        Ok(Self { origin, output })
    }

    /// `game` is the record of the game alone, and `position` its end. Returns where it went.
    pub fn save(&mut self, game: Record, position: &Position) -> Result<&Path> {
        let output = match &mut self.output {
            Some(output) => output,
            none => none.insert(Output::create(&unused_path())?),
        };
        let target = Target::of(output.path())?;
        output.write(match &self.origin {
            Some(origin) => {
                let (record, tip) = origin.with_game(&game, position)?;
                target.text(&Branch::new(&record, tip))?
            }
            None => target.text(&Branch::main(&game))?,
        })?;
        Ok(output.path())
    }
}

/// A game may go on in its own file only if we would write that file back byte for byte.
fn checked_output(path: &Path, origin: Option<&Origin>, args: &Args) -> Result<Output> {
    let (target, source) = (Target::of(path)?, args.start.argument());
    if let Some(origin) = origin
        && target == Target::Sgf
        && output::is_input(path, source.as_ref())
        && fs::read(path)? == write_sgf(&origin.record).as_bytes()
    {
        return Output::update(path);
    }
    let output = Outputs::new([source], args.force).add(path)?;
    ensure!(!output.is_stdout(), "{}: it is the screen; name a file", path.display());
    Ok(output)
}

fn unused_path() -> PathBuf {
    let mut paths = (1..).map(|number| PathBuf::from(format!("guzhi-{number}.sgf")));
    paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
