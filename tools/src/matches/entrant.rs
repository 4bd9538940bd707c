//! A brain as the command line describes it.

use std::{
    env,
    path::{self, Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

/// The limits of a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
pub struct Pace {
    /// Time for a move [default: 1000 if there is no other limit]
    #[arg(long, value_name = "MS")]
    pub turn: Option<u32>,
    /// Time for all moves of a game
    #[arg(long = "match", value_name = "MS")]
    #[serde(rename = "match")]
    pub whole_match: Option<u32>,
    /// Time added after each move
    #[arg(long, value_name = "MS")]
    pub increment: Option<u32>,
    /// Nodes for a move
    #[arg(long)]
    pub nodes: Option<u64>,
    /// Depth for a move
    #[arg(long)]
    pub depth: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub info: Vec<(String, String)>,
    /// Some brains drop a request that comes right after their own move.
    pub rest: u32,
    pub pace: Pace,
}

impl FromStr for Entrant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // A path may hold commas too, so the settings start at the first part with a `=`.
        let parts: Vec<&str> = text.split(',').collect();
        let (path, settings) = parts.split_at(1 + parts[1..].iter().take_while(|part| !part.contains('=')).count());
        let mut entrant = Self { program: path.join(",").into(), ..Self::default() };
        for setting in settings {
            entrant.set(setting).map_err(|error| format!("{setting:?}: {error}"))?;
        }
        Ok(entrant)
    }
}

impl Entrant {
    fn set(&mut self, setting: &str) -> Result<()> {
        ensure!(!setting.contains(char::is_control), "a setting is one line of text");
        let (key, value) = setting.split_once('=').context("a setting is KEY=VALUE")?;
        let (key, value) = (key.trim().to_ascii_lowercase(), value.trim());
        match key.as_str() {
            "name" => self.name = value.into(),
            "arg" => self.arguments.push(value.into()),
            "rest" => self.rest = value.parse()?,
            "turn" => self.pace.turn = Some(value.parse()?),
            "match" => self.pace.whole_match = Some(value.parse()?),
            "increment" => self.pace.increment = Some(value.parse()?),
            "nodes" => self.pace.nodes = Some(value.parse()?),
            "depth" => self.pace.depth = Some(value.parse()?),
            _ => match key.strip_prefix("info.") {
                Some(key) => self.info.push((key.into(), value.into())),
                None => bail!("there is no such setting; see --help"),
            },
        }
        Ok(())
    }

    /// Gives each entrant a name of its own and the common limits, and checks that its program is there.
    pub fn prepare(entrants: &[Self], common: Pace) -> Result<Vec<Self>> {
        let mut prepared: Vec<Self> = Vec::new();
        for mut entrant in entrants.iter().cloned() {
            entrant.executable()?;
            if entrant.name.is_empty() {
                entrant.name = entrant.program.file_stem().unwrap_or_default().to_string_lossy().into();
            }
            if prepared.iter().any(|other| other.name == entrant.name) {
                entrant.name += &format!(" #{}", prepared.len() + 1);
            }
            let own = entrant.pace;
            let whole_match = own.whole_match.or(common.whole_match).filter(|&time| time > 0);
            let (nodes, depth) = (own.nodes.or(common.nodes), own.depth.or(common.depth));
            let is_limited = whole_match.is_some() || nodes.is_some() || depth.is_some();
            let turn = own.turn.or(common.turn).or((!is_limited).then_some(1000));
            entrant.pace = Pace { turn, whole_match, increment: own.increment.or(common.increment), nodes, depth };
            prepared.push(entrant);
        }
        Ok(prepared)
    }

    /// The full path of the program, here or else on the `PATH`.
    pub fn executable(&self) -> Result<PathBuf> {
        let search_path =
            env::var_os("PATH").filter(|_| self.program.parent() == Some(Path::new(""))).unwrap_or_default();
        let places =
            [PathBuf::new()].into_iter().chain(env::split_paths(&search_path)).map(|folder| folder.join(&self.program));
        let found = places.flat_map(|path| [path.clone(), path.with_extension("exe")]).find(|path| path.is_file());
        let path = found.with_context(|| format!("{}: there is no such program", self.program.display()))?;
        #[cfg(unix)]
        rustix::fs::access(&path, rustix::fs::Access::EXEC_OK)
            .with_context(|| format!("{}: cannot run it", path.display()))?;
        Ok(path::absolute(path)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_may_hold_spaces_and_commas() {
        let entrant: Entrant = "C:\\My AI, v2\\pbrain-a.exe, Name=估值,info.Level=3,nodes=9".parse().unwrap();
        assert_eq!(entrant.program, Path::new("C:\\My AI, v2\\pbrain-a.exe"));
        assert_eq!((entrant.name.as_str(), entrant.pace.nodes), ("估值", Some(9)));
        assert_eq!(entrant.info, [("level".into(), "3".into())]);
        assert!(
            ["a,node=9", "a,turn=-1", "a,rest=1,x", "a,info.x=1\nEND"]
                .iter()
                .all(|text| text.parse::<Entrant>().is_err())
        );
    }
}
