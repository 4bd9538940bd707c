//! Stored files of search parameters.

use std::{fs, process::Command};

#[test]
fn a_version_1_file_keeps_its_values_under_the_new_names_and_notes_the_retired_one() {
    let (folder, old) = (tempfile::tempdir().unwrap(), include_str!("params-1.txt"));
    fs::write(folder.path().join("params"), old).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_guzhi-train"));
    command.current_dir(folder.path()).args("selfplay x.games --games 0 --tune params".split(' '));
    let output = command.output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{notes}");
    assert!(!notes.is_empty() && notes.lines().all(|line| line.contains("\"futility_base\"")), "{notes}");

    let new = fs::read_to_string(folder.path().join("params")).unwrap();
    assert!(new.starts_with("guzhi-params 2\n"));
    // The list has kept its order, but for one parameter that is now beside the killer's.
    let values = |text: &str, moved: &str| {
        let pairs = text.lines().skip(1).map(|line| line.split_once(' ').unwrap());
        let mut pairs = Vec::from_iter(pairs.filter(|&(name, _)| name != "futility_base"));
        pairs.sort_by_key(|&(name, _)| name == moved);
        Vec::from_iter(pairs.into_iter().map(|(_, value)| value.to_owned()))
    };
    assert_eq!(values(&new, "enemy_killer_bonus"), values(old, "key_point_bonus"));
}
