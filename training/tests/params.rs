//! Stored files of search parameters.

use std::{collections::HashMap, fs, process::Command};

fn values(text: &str) -> HashMap<&str, &str> {
    text.lines().skip(1).map(|line| line.split_once(' ').unwrap()).collect()
}

/// The file after the tuner has opened and saved it, and the tuner's notes.
fn tuned(text: &str) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("params"), text).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_guzhi-train"));
    command.current_dir(folder.path()).args("selfplay x.games --games 0 --tune params".split(' '));
    let output = command.output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{notes}");
    (fs::read_to_string(folder.path().join("params")).unwrap(), notes)
}

#[test]
fn a_version_1_file_keeps_every_value_and_one_note_names_the_retired_ones() {
    let text = include_str!("params-1.txt");
    let (migrated, notes) = tuned(text);
    assert!(migrated.starts_with("guzhi-params 2\n"));
    assert_eq!(notes.lines().count(), 1, "{notes}");

    let (old, mut new) = (values(text), values(&migrated));
    assert_eq!([new["lmp_base"], new["predictor_percent"]], [old["count_base"], old["forecast_percent"]]);
    assert!(notes.contains("\"razor_base\"") && !notes.contains("count_base"), "{notes}");
    let added_since = ["correction_other", "extra_cost", "time_doubt_exponent", "time_stability_exponent"];
    new.retain(|name, _| !added_since.contains(name));
    let sorted = |values: HashMap<&str, &str>| {
        let mut values = Vec::from_iter(values.into_values().map(str::to_owned));
        values.sort();
        values
    };
    assert_eq!(sorted(new), sorted(old));
    assert_eq!(tuned(&migrated), (migrated, notes));
}
