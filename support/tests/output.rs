//! What an output may replace, and what it leaves behind.

use std::{fs, path::PathBuf};

use anyhow::Result;
use guzhi_support::output::{Output, Outputs};
use tempfile::TempDir;

/// A folder with the file `in`, and the paths of `names` in it.
fn folder<const N: usize>(names: [&str; N]) -> (TempDir, [PathBuf; N]) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), "input").unwrap();
    let paths = names.map(|name| folder.path().join(name));
    (folder, paths)
}

fn outputs(folder: &TempDir, force: bool) -> Outputs {
    Outputs::new([folder.path().join("in"), "h8i9".into()], force)
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str) {
    let error = format!("{:#}", result.err().expect("a refusal"));
    assert!(error.contains(cause), "{error}");
}

#[test]
fn work_is_replaced_only_by_force() {
    let (folder, [out]) = folder(["out"]);
    fs::write(&out, "work").unwrap();
    assert_refused(outputs(&folder, false).add(&out), "--force");
    assert_refused(outputs(&folder, false).add_replacing(&out, |start| start.starts_with(b"report")), "--force");
    assert_eq!(fs::read(&out).unwrap(), b"work");
    outputs(&folder, true).add(&out).unwrap().write("report 1").unwrap();
    outputs(&folder, false).add_replacing(&out, |start| start.starts_with(b"report")).unwrap().write("").unwrap();
    outputs(&folder, false).add(&out).unwrap().write("over an empty file").unwrap();
    assert_eq!(fs::read(&out).unwrap(), b"over an empty file");
}

#[test]
fn an_input_is_refused_under_any_name_and_even_by_force() {
    let (folder, [input, roundabout, link, inner]) = folder(["in", "inner/../in", "link", "inner"]);
    fs::create_dir(inner).unwrap();
    fs::hard_link(&input, &link).unwrap();
    for path in [input, roundabout, link] {
        assert_refused(outputs(&folder, true).add(&path), "is an input");
        assert_refused(outputs(&folder, true).reserve(&path), "is an input");
    }
}

#[test]
fn two_outputs_never_share_a_file() {
    let (folder, [new, roundabout, old, link]) = folder(["new", "./new", "old", "link"]);
    fs::write(&old, "").unwrap();
    fs::hard_link(&old, &link).unwrap();
    for [one, other] in [[new, roundabout], [old, link], ["-".into(), "/dev/stdout".into()]] {
        let mut outputs = outputs(&folder, true);
        outputs.add(&one).unwrap();
        assert_refused(outputs.add(&other), "one file");
    }
}

#[test]
fn a_place_that_cannot_be_written_is_refused_at_once_and_checking_leaves_nothing() {
    let (folder, [astray, slashed, new, locked]) = folder(["missing/out", "missing/", "new", "locked"]);
    assert_refused(outputs(&folder, true).add(&astray), "missing");
    assert_refused(outputs(&folder, true).add(&slashed), "missing");
    assert_refused(outputs(&folder, true).add(folder.path()), "it is a folder");
    outputs(&folder, false).add(&new).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    fs::write(&locked, "work").unwrap();
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    assert_refused(outputs(&folder, true).add(&locked), "read-only");
}

#[test]
fn an_output_replaces_its_own_content_but_not_what_came_meanwhile() {
    let (folder, [out, input]) = folder(["out", "in"]);
    for mut output in [outputs(&folder, false).add(&out).unwrap(), Output::update(&input).unwrap()] {
        output.write("first").unwrap();
        output.write("second").unwrap();
        fs::write(output.path(), "someone's work").unwrap();
        assert_refused(output.write("third"), "exists already");
        assert_eq!(fs::read(output.path()).unwrap(), b"someone's work");
    }
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_written_through_and_its_target_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (folder, [link, target, alias, circle]) = folder(["link", "target", "alias", "circle"]);
    for (to, from) in [("target", &link), ("in", &alias), ("circle", &circle)] {
        symlink(to, from).unwrap();
    }
    assert_refused(outputs(&folder, true).add(&alias), "is an input");
    assert_refused(outputs(&folder, true).add(&circle), "circle");
    let mut both = outputs(&folder, true);
    let mut output = both.add(&link).unwrap();
    assert_refused(both.add(&target), "one file");

    output.write("old").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    output.write("new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&target).unwrap(), b"new");
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_written_into() {
    let (folder, [pipe]) = folder(["pipe"]);
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut output = outputs(&folder, false).add(&pipe).unwrap();
    let writer = std::thread::spawn(move || output.write("through"));
    assert_eq!(fs::read(&pipe).unwrap(), b"through");
    writer.join().unwrap().unwrap();
    assert!(!pipe.is_file());
}
