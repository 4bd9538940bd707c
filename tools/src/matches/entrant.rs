//! A brain as the command line describes it.

use std::{
    collections::BTreeMap,
    env,
    path::{self, Path, PathBuf},
    process::Command,
    str::FromStr,
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::pace::Pace;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub program: PathBuf,
    pub arguments: Vec<String>,
    /// The working directory, if the user chose it.
    pub dir: Option<PathBuf>,
    pub info: Vec<(String, String)>,
    /// Some brains drop a request that comes right after their own move.
    pub rest: u32,
    pub pace: Pace,
    #[serde(default)]
    pub swap2board: StoneForm,
    /// The SHA-256 of each of its `files`, by name. Results before version 3 have none.
    #[serde(default)]
    pub checksums: BTreeMap<String, String>,
    /// The names of files that may change, such as a log that it writes.
    #[serde(skip)]
    pub unchecked: Vec<String>,
}

/// How `SWAP2BOARD` lists a stone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StoneForm {
    /// `x,y`, as the protocol says.
    #[default]
    Xy,
    /// `x,y,f`, as in `BOARD`.
    Xyf,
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
            "dir" => self.dir = Some(value.into()),
            "rest" => self.rest = value.parse()?,
            "unchecked" => self.unchecked.push(value.into()),
            "swap2board" => {
                let form = serde_json::from_value(value.to_ascii_lowercase().into());
                self.swap2board = form.ok().context("it is xy or xyf")?;
            }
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

    /// Gives each entrant a name of its own.
    pub fn name_all(entrants: &mut [Self]) {
        for index in 0..entrants.len() {
            if entrants[index].name.is_empty() {
                entrants[index].name = entrants[index].name_from_file(entrants);
            }
            while entrants[..index].iter().any(|other| other.name == entrants[index].name) {
                entrants[index].name += &format!(" #{}", index + 1);
            }
        }
    }

    /// The file's name. Its extension stays if it is part of a version, or tells two programs apart.
    fn name_from_file(&self, all: &[Self]) -> String {
        let (stem, file) = (self.program.file_stem(), self.program.file_name());
        let extension = self.program.extension().unwrap_or_default().as_encoded_bytes();
        let is_needed = !extension.iter().all(u8::is_ascii_alphabetic)
            || all.iter().any(|other| other.program.file_stem() == stem && other.program.file_name() != file);
        if is_needed { file } else { stem }.unwrap_or_default().to_string_lossy().into()
    }

    /// Whether its name is its file's, with or without the extension. Results of version 1 never have the extension.
    pub fn is_named_after_file(&self) -> bool {
        let name = self.name.rsplit_once(" #").map_or(self.name.as_str(), |(name, _)| name);
        [self.program.file_stem(), self.program.file_name()].contains(&Some(name.as_ref()))
    }

    /// What starts the brain. The program is looked for here, and then on the `PATH`.
    pub fn command(&self) -> Result<Command> {
        let program = match which::which(Path::new(".").join(&self.program)) {
            Ok(program) => program,
            Err(_) if self.program.is_file() => {
                bail!("{}: cannot run it: it is not executable", self.program.display())
            }
            Err(_) => {
                let program = which::which(&self.program).ok();
                program.with_context(|| format!("{}: there is no such program", self.program.display()))?
            }
        };
        let program = path::absolute(program)?;
        let home = program.parent().unwrap_or(&program);
        let dir = self.dir.as_deref().unwrap_or(if self.is_interpreted(home) { ".".as_ref() } else { home });
        ensure!(dir.is_dir(), "{}: there is no such folder", dir.display());
        let mut command = Command::new(&program);
        command.current_dir(dir).args(&self.arguments);
        Ok(command)
    }

    /// The program, and each file that an argument or an `INFO` value names, with its name as given.
    pub fn files(&self) -> Result<Vec<(String, PathBuf)>> {
        let command = self.command()?;
        let dir = command.get_current_dir().unwrap_or(".".as_ref());
        let option_values = self.arguments.iter().filter_map(|argument| Some(argument.split_once('=')?.1));
        let names = self.arguments.iter().chain(self.info.iter().map(|(_, value)| value)).map(String::as_str);
        let named = names.chain(option_values).map(|name| (name.to_owned(), dir.join(name)));
        let program = (self.program.display().to_string(), command.get_program().into());
        Ok(named.chain([program]).filter(|(name, path)| path.is_file() && !self.unchecked.contains(name)).collect())
    }

    /// A brain looks for its settings and weights in its own folder, but `python3` for its script in ours.
    fn is_interpreted(&self, home: &Path) -> bool {
        let names_file_in = |folder: &Path| {
            let mut paths = self.arguments.iter().map(Path::new).filter(|path| path.is_relative());
            paths.any(|path| folder.join(path).is_file())
        };
        let file = self.program.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let is_on_path = env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder == home);
        // A virtual environment's Python is often not on the `PATH`.
        let is_tool = file.starts_with("python") || is_on_path && !file.starts_with("pbrain");
        !names_file_in(home) && (names_file_in(".".as_ref()) || is_tool && !self.arguments.is_empty())
    }

    /// Whether the program is to run a script that is not there. Interpreters have no common exit code for that.
    pub fn lacks_script(&self) -> bool {
        const SCRIPTS: [&str; 8] = ["py", "js", "sh", "rb", "pl", "lua", "jar", "exe"];
        let Some(script) = self.arguments.iter().find(|argument| !argument.starts_with('-')) else { return false };
        let is_script = Path::new(script).extension().is_some_and(|end| SCRIPTS.iter().any(|known| end == *known));
        let is_missing = |command: Command| command.get_current_dir().is_some_and(|dir| !dir.join(script).exists());
        is_script && !self.arguments.iter().any(|argument| argument == "-c") && self.command().is_ok_and(is_missing)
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
            ["a,node=9", "a,turn=-1", "a,rest=1,x", "a,swap2board=f", "a,info.x=1\nEND"]
                .iter()
                .all(|text| text.parse::<Entrant>().is_err())
        );
    }

    #[test]
    fn names_keep_what_tells_brains_apart() {
        let programs = ["x-1.0", "x-1.1", "x-1.2.exe", "y.old", "y.new", "z,name=bot #8", "a/bot.py", "b/bot.py"];
        let mut entrants = programs.map(|text| text.parse::<Entrant>().unwrap());
        Entrant::name_all(&mut entrants);
        let names = ["x-1.0", "x-1.1", "x-1.2", "y.old", "y.new", "bot #8", "bot", "bot #8 #8"];
        assert_eq!(entrants.map(|entrant| entrant.name), names);
    }
}
