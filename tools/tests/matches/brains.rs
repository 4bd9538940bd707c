//! Starting and ending brains: legal ones play, our failures are not theirs, and none is left behind.

use std::{
    fs::{self, Permissions},
    io::{BufRead, BufReader, Read},
    os::unix::fs::PermissionsExt,
    process::{Child, Stdio},
    thread,
    time::Duration,
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::{Arena, column};

fn write_program(arena: &Arena, name: &str, text: &str) {
    arena.write("draft", text);
    // A file that we have open for writing may leak into another test's child, and then cannot be run.
    assert!(arena.run(&format!("cp draft {name}")).succeeded);
    fs::set_permissions(arena.path(name), Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_brain_may_suggest_its_moves_or_end_its_lines_with_cr() {
    let arena = Arena::new();
    let polite = arena.brain("polite", 0, "echo suggest $x,0; read order; [ \"$order\" = \"PLAY $x,0\" ] || exit");
    let old = arena.brain("old", 2, "printf 'DEBUG a\\r%s,2\\r' $x; x=$((x + 1)); continue");
    let summary = arena.play(&format!("{polite} {old} --nodes 1")).json();
    assert_eq!((&summary["forfeits"], &summary["games"]), (&json!([]), &json!(4)));
}

#[test]
fn a_program_runs_in_its_own_folder_and_an_interpreter_in_ours() {
    let arena = Arena::new();
    fs::create_dir(arena.path("home")).unwrap();
    arena.write("home/weights", "");
    arena.brain("home/script", 0, "[ -f weights ] || exit");
    write_program(&arena, "home/pbrain-x-1.0", "#!/bin/sh\n. ./script");
    arena.brain("bot", 2, ":");
    let brains = "home/pbrain-x-1.0 sh,arg=script,dir=home /bin/sh,arg=bot 'sh,arg=-c,arg=. ./bot'";
    let summary = arena.play(&format!("{brains} --gauntlet --games 1 --draw-after 2 --nodes 1")).json();
    assert_eq!(summary["forfeits"], json!([]));
    let summary = arena.play(&format!("sh,arg=bot {brains} --gauntlet --games 2 --draw-after 2 --nodes 1")).json();
    assert_eq!((&summary["forfeits"], &summary["brains"][1]["name"]), (&json!([]), &json!("pbrain-x-1.0")));

    // No argument names a file here, as with `python -m bot`.
    write_program(&arena, "home/python3", "#!/bin/sh\n. ./bot");
    let brains = "home/python3,arg=-m,arg=module \"$(command -v sh),arg=-c,arg=. ./bot\"";
    let summary = arena.play(&format!("{brains} --games 2 --draw-after 2 --nodes 1")).json();
    assert_eq!(summary["forfeits"], json!([]));
    arena.play("sh,dir=nowhere sh").assert_fails_with("nowhere: there is no such folder");
}

#[test]
fn a_program_that_cannot_run_stops_the_match_and_loses_nothing() {
    let arena = Arena::new();
    write_program(&arena, "foreign", "\x7fELF\0\0\0\0 for another machine");
    write_program(&arena, "orphan", "#!/no/such/interpreter\n");
    write_program(&arena, "wrapper", "#!/bin/sh\nexec ./missing-engine\n");
    arena.write("crasher", "exit 1");
    for (program, cause) in [("foreign", ""), ("orphan", "os error 2"), ("wrapper", "missing-engine")] {
        let run = arena.play(&format!("sh,arg=crasher ./{program} --results {program}.results"));
        run.assert_fails_with(&format!("{program}: cannot run it"));
        run.assert_fails_with(cause);
        assert_eq!((arena.read(&format!("{program}.results")).lines().count(), run.stdout.as_str()), (1, ""));
    }
    arena.play("sh,arg=crasher sh,arg=typo.sh").assert_fails_with("typo.sh");
    arena.write("broken.sh", "exit 2");
    let summary = arena.play(&format!("{} sh,arg=broken.sh --games 1", arena.brain("a", 0, ":"))).json();
    assert_eq!(column(&summary["forfeits"], "cause"), json!(["crash"]));
    arena.play("sh ./crasher").assert_fails_with("not executable");
    arena.play("sh ./absent").assert_fails_with("no such program");
}

#[test]
fn running_out_of_files_is_not_a_crash() {
    let arena = Arena::new();
    let brains = [arena.brain("a", 0, "sleep 1"), arena.brain("b", 2, "sleep 1")].join(" ");
    let line = format!("ulimit -n 24; guzhi match {brains} --openings openings --games 40 --nodes 1 --concurrency 8");
    arena.run(&(line + " --results out")).assert_fails_with("Too many open files");
    assert_eq!(arena.merge("out").json()["forfeits"], json!([]));
}

/// Starts `line`, and returns once a brain has written a line to the named pipe `pipe`.
fn start_until_piped(arena: &Arena, line: &str) -> (Child, impl Read + use<>) {
    assert!(arena.run("mkfifo pipe").succeeded);
    let runner = arena.shell(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut pipe = BufReader::new(fs::File::open(arena.path("pipe")).unwrap());
    pipe.read_line(&mut String::new()).unwrap();
    (runner, pipe)
}

#[test]
fn a_hung_brain_s_child_ends_with_its_game_or_with_a_killed_runner() {
    for (clock, is_killed) in [("--turn 0", false), ("--turn 600000", true)] {
        let arena = Arena::new();
        let hung = arena.brain("hung", 0, "(echo; sleep 30; echo survived) > pipe & wait");
        let line = format!("guzhi match {} {hung} --openings openings --games 1 {clock}", arena.brain("a", 2, ":"));
        let (mut runner, mut pipe) = start_until_piped(&arena, &line);
        if is_killed {
            runner.kill().unwrap();
        }
        runner.wait().unwrap();
        assert_eq!(pipe.read(&mut [0]).unwrap(), 0);
    }
}

#[test]
fn a_game_during_which_we_were_suspended_is_played_again() {
    let arena = Arena::new();
    let slow = arena.brain("slow", 0, "if [ ! -f again ]; then touch again; echo > pipe; sleep 30; fi");
    let line =
        format!("guzhi match {} {slow} --openings openings --games 1 --turn 2000 --json", arena.brain("a", 2, ":"));
    let (runner, _) = start_until_piped(&arena, &line);
    kill_process(Pid::from_child(&runner), Signal::STOP).unwrap();
    thread::sleep(Duration::from_millis(3500));
    kill_process(Pid::from_child(&runner), Signal::CONT).unwrap();
    let summary: serde_json::Value = serde_json::from_slice(&runner.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!((&summary["games"], column(&summary["forfeits"], "cause")), (&json!(1), json!([])));
}
