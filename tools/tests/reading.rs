//! What the commands take as a record.

use std::{fs, process::Command};

/// The exit status, stdout and stderr.
fn guzhi(arguments: &[&str]) -> (Option<i32>, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_guzhi")).args(arguments).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_record_may_be_typed_as_the_argument() {
    for text in [
        "(;CA[gb2312]SZ[15]PB[估值];B[ao];W[ag];B[bo];W[bg];B[co];W[cg];B[do]C[See a/b.sgf];W[dg])",
        "{[C5];B(A,1);W(A,9);B(B,1);W(B,9);B(C,1);W(C,9);B(D,1);W(D,9)}",
        "D4: a1a9b1b9c1c9d1d9",
    ] {
        let (_, answer, errors) = guzhi(&["solve", text]);
        assert!(answer.contains("black wins by VCF: e1"), "{answer}{errors}");
    }
    assert!(guzhi(&["solve", "(;B[hh];W[hh])"]).2.contains("SGF, line 1: move 2 is on h8"));
}

#[test]
fn a_program_is_refused_in_one_line_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = ["program", "out.sgf"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&input, &fs::read(env!("CARGO_BIN_EXE_guzhi")).unwrap()[..1 << 20]).unwrap();
    for arguments in [&["convert", &input, &output][..], &["analyse", &input], &["solve", &input, "--pick", "1"]] {
        let (status, answer, errors) = guzhi(arguments);
        assert!(errors.contains("it is no game record"), "{errors}");
        assert_eq!((status, &*answer, errors.lines().count()), (Some(1), "", 1));
    }
    assert!(!fs::exists(output).unwrap());
}
