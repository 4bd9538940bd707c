//! `guzhi convert` loses no file, however its input and output are named.

use std::{
    fs::{self, File},
    process::{Command, Stdio},
};

use tempfile::TempDir;

const TWO_GAMES: &str = "(;SZ[15];B[hh]C[first])(;SZ[15];B[aa]C[second])";

/// With two games in each of `a.sgf` and `b.sgf`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        ["a.sgf", "b.sgf"].iter().for_each(|name| fs::write(folder.path().join(name), TWO_GAMES).unwrap());
        Self(folder)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Its stdout, or its stderr if it fails.
    fn run(&self, command: &mut Command) -> Result<String, String> {
        let output = command.current_dir(&self.0).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        if output.status.success() { Ok(stdout) } else { Err(stderr) }
    }

    fn convert(&self, arguments: &str, stdin: impl Into<Stdio>) -> Result<String, String> {
        self.run(Command::new(env!("CARGO_BIN_EXE_guzhi")).arg("convert").args(arguments.split(' ')).stdin(stdin))
    }
}

#[test]
fn an_existing_file_is_replaced_only_by_force() {
    let folder = Folder::new();
    assert!(folder.convert("a.sgf b.sgf --pick 1", Stdio::null()).unwrap_err().contains("--force"));
    assert_eq!(folder.read("b.sgf"), TWO_GAMES);
    folder.convert("a.sgf b.sgf --pick 1 --force", Stdio::null()).unwrap();
    assert!(folder.read("b.sgf").contains("first") && !folder.read("b.sgf").contains("second"));
}

#[test]
fn the_input_is_known_through_stdin_and_through_a_hard_link() {
    let folder = Folder::new();
    let source = folder.0.path().join("a.sgf");
    fs::hard_link(&source, folder.0.path().join("link.sgf")).unwrap();
    for files in ["- a.sgf", "- link.sgf", "a.sgf link.sgf"] {
        let error = folder.convert(&format!("{files} --pick 1 --force"), File::open(&source).unwrap()).unwrap_err();
        assert!(error.contains("is an input"), "{files}: {error}");
    }
    assert_eq!(folder.read("a.sgf"), TWO_GAMES);
}

#[test]
fn stdout_takes_sgf() {
    let folder = Folder::new();
    folder.convert("a.sgf new.sgf", Stdio::null()).unwrap();
    assert_eq!(folder.convert("a.sgf -", Stdio::null()).unwrap(), folder.read("new.sgf"));
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_file_and_no_other() {
    let folder = Folder::new();
    for (line, cause) in [
        ("ulimit -f 0; exec \"$0\" convert a.sgf b.sgf --force", "b.sgf: File too large"),
        ("ulimit -f 0; exec \"$0\" convert a.sgf new.sgf", "new.sgf: File too large"),
        ("exec \"$0\" convert a.sgf /dev/stdout >> a.sgf", "is an input"),
    ] {
        let error = folder.run(Command::new("sh").args(["-c", line, env!("CARGO_BIN_EXE_guzhi")])).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!([folder.read("a.sgf"), folder.read("b.sgf")], [TWO_GAMES; 2]);
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
}
