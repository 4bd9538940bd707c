//! The trainer as users run it.

use std::{
    fs,
    io::Read,
    path::Path,
    process::{Child, Command, Stdio},
};

use guzhi::nnue::{Side, Weights, spec};

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_guzhi-train"));
    command.current_dir(folder).args(line.split(' '));
    command
}

/// Its output, or its error if it failed.
fn run(folder: &Path, line: &str) -> Result<String, String> {
    let output = command(folder, line).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn names(folder: &Path) -> Vec<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn games_resume_only_with_the_settings_that_began_them() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, games) = (folder.path(), folder.path().join("x.games"));
    run(folder, "seed other.bin").unwrap();
    run(folder, "selfplay x.games --games 2 --nodes 20").unwrap();
    let before = fs::read_to_string(&games).unwrap();
    for (flags, cause) in [
        ("--nodes 20 --weights other.bin", "weights="),
        ("--nodes 30", "nodes=20, not nodes=30"),
        ("--nodes 20 --rule renju", "the default, not rule=renju"),
    ] {
        assert!(run(folder, &format!("selfplay x.games --games 3 {flags}")).unwrap_err().contains(cause));
    }
    assert_eq!(fs::read_to_string(&games).unwrap(), before);
    run(folder, "selfplay x.games --games 3 --nodes 20").unwrap();
    assert_eq!(fs::read_to_string(&games).unwrap().strip_prefix(&before).unwrap().lines().count(), 1);
}

#[test]
fn games_whose_header_names_no_weights_resume() {
    let (folder, old) = (tempfile::tempdir().unwrap(), include_str!("selfplay-1.games"));
    fs::write(folder.path().join("x.games"), old).unwrap();
    let error = run(folder.path(), "selfplay x.games --games 3 --nodes 20 --size 20").unwrap_err();
    assert!(error.contains("the default, not size=20x20"), "{error}");
    run(folder.path(), "selfplay x.games --games 3 --nodes 20").unwrap();
    assert!(fs::read_to_string(folder.path().join("x.games")).unwrap().starts_with(old));
}

#[test]
fn a_fit_reads_games_of_both_versions() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("x.games"), include_str!("selfplay-1.games")).unwrap();
    fs::write(folder.path().join("y.games"), include_str!("selfplay-2.games")).unwrap();
    let output = run(folder.path(), "fit x.games y.games --out x.bin --epochs 1").unwrap();
    assert!(output.starts_with("2 games, 36 positions; 2 games held out\nstart: value loss "), "{output}");
}

#[test]
fn a_fit_for_a_time_reuses_its_games_and_writes_weights() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("x.games"), include_str!("selfplay-2.games")).unwrap();
    let output = run(folder.path(), "fit x.games --out x.bin --seconds 1 --threads 1").unwrap();
    let learned = output.lines().last().and_then(|line| line.split_once(" positions: ")?.0.parse::<u32>().ok());
    assert!(learned.is_some_and(|positions| positions >= 5000), "{output}");
    let file = fs::read(folder.path().join("x.bin")).unwrap();
    let (old, new) = (Weights::embedded(), Weights::new(&file).unwrap());
    assert!(Side::ALL.into_iter().any(|side| old.side(side) != new.side(side)));
}

#[test]
fn a_feed_sends_whole_batches_until_its_reader_stops() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("x.games"), include_str!("selfplay-2.games")).unwrap();
    let mut feed = command(folder.path(), "feed x.games --batch 3").stdout(Stdio::piped()).spawn().unwrap();
    let (mut pipe, mut batch) = (feed.stdout.take().unwrap(), vec![0; 16 + 3 * (225 * (8 + 2) + 3 * 4)]);
    for _ in 0..5 {
        pipe.read_exact(&mut batch).unwrap();
        assert_eq!(batch[..12], [15u32, 15, 3].map(u32::to_le_bytes).concat());
    }
    drop(pipe);
    assert!(feed.wait().unwrap().success());
}

#[test]
fn a_fit_learns_the_policy_only_if_that_has_a_share() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("x.games"), include_str!("selfplay-1.games")).unwrap();
    let learns = |flags: &str| {
        run(folder.path(), &format!("fit x.games --out x.bin --rate 0.5 {flags}")).unwrap();
        let file = fs::read(folder.path().join("x.bin")).unwrap();
        let (old, new) = (Weights::embedded(), Weights::new(&file).unwrap());
        [spec::VALUE_SKIP_WEIGHT.spec(), spec::THREAT_BIAS.spec()].map(|tensor| {
            Side::ALL.into_iter().any(|side| old.side(side).numbers(tensor) != new.side(side).numbers(tensor))
        })
    };
    assert_eq!([learns("--policy-share 0"), learns("--policy-share 0.06")], [[true, false], [true, true]]);
}

#[test]
fn one_league_can_be_played_and_fitted_alone() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), "selfplay x.games --games 4 --nodes 50 --rule renju --size 13").unwrap();
    let games = fs::read_to_string(folder.path().join("x.games")).unwrap();
    assert_eq!(games.lines().filter(|line| line.contains(" renju 13x13 ")).count(), 4);
    let changed = |flags: &str| {
        run(folder.path(), &format!("fit x.games --out x.bin --epochs 1 {flags}")).unwrap();
        let file = fs::read(folder.path().join("x.bin")).unwrap();
        let (old, new) = (Weights::embedded(), Weights::new(&file).unwrap());
        Side::ALL.map(|side| old.side(side) != new.side(side))
    };
    assert_eq!(changed("--rate 0.5 --rule renju"), [false, false, false, true, true]);
    assert_eq!(changed("--rate 0.5"), [true; 5]);
}

#[test]
fn tuning_plays_each_opening_twice_and_moves_only_the_named_parameters() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    run(folder.path(), "selfplay x.games --games 0 --nodes 200 --tune params").unwrap();
    let before = read("params");
    run(folder.path(), "selfplay x.games --games 15 --nodes 200 --tune params --nudge gap_base=400").unwrap();
    let (after, games) = (read("params"), read("x.games"));
    let changed = before.lines().zip(after.lines()).filter(|(old, new)| old != new);
    assert_eq!(Vec::from_iter(changed.map(|(old, _)| old.split(' ').next().unwrap())), ["gap_base"]);
    let openings = Vec::from_iter(games.lines().skip(1).map(|line| line.split(' ').nth(4).unwrap()));
    assert!(openings.windows(2).enumerate().all(|(index, two)| (two[0] == two[1]) == (index % 2 == 0)), "{openings:?}");
}

#[test]
fn a_slip_of_the_hand_costs_no_file() {
    let (folder, games) = (tempfile::tempdir().unwrap(), include_str!("selfplay-1.games"));
    fs::write(folder.path().join("x.games"), games).unwrap();
    for (line, cause) in [
        ("fit x.games --out x.games --force", "input"),
        ("seed x.games", "--force"),
        ("fit x.games --out x.bin --from x.games", "not a Guzhi weights file"),
        ("fit x.games --out nowhere/x.bin", "nowhere"),
        ("fit x.games --out x.bin --rule renju", "no game of renju"),
        ("fit x.games --out x.bin --rate nan", "from 0 to 1"),
        ("fit x.games --out x.bin --rate=-1", "from 0 to 1"),
        ("fit x.games --out x.bin --lambda inf", "from 0 to 1"),
        ("fit x.games --out x.bin --policy-share 2", "from 0 to 1"),
        ("gate --params x.games", "guzhi-params 1"),
        ("selfplay y.games --games 1 --time 1 --nodes 9", "cannot be used with"),
        ("selfplay y.games --games 1 --tune params --nudge gap=9", "no parameter \"gap\""),
        ("selfplay y.games --games 1 --tune params --nudge gap_base", "NAME=SIZE"),
        ("selfplay y.games --games 1 --tune params --nudge gap_base=-9", "from 0 to 65535"),
        ("label x.games --out y.games -- no-such-teacher", "no-such-teacher"),
        ("label x.games --games 3 --out y.games -- python", "cannot be used with"),
        ("openings --least 90", "--least is above --most"),
        ("gate --lopsided 30", "from 0 to 1"),
        ("learn x.games", "x.games"),
    ] {
        let error = run(folder.path(), line).unwrap_err();
        assert!(error.contains(cause), "{line}: {error}");
        assert_eq!(names(folder.path()), ["x.games"]);
        assert_eq!(fs::read_to_string(folder.path().join("x.games")).unwrap(), games);
    }
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
fn a_loop_resumes_and_takes_in_another_shard() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, work) = (folder.path(), folder.path().join("work"));
    let learn = |flags| format!("learn work --games 80 --nodes 10 --reuse 1 --pairs 4 --threads 2 {flags}");
    assert!(run(folder, &learn("--shard 2/2")).unwrap_err().contains("start shard 1 first"));
    let first = run(folder, &learn("--generations 1")).unwrap();
    let verdict = fs::read_to_string(work.join("1.verdict")).unwrap();
    assert!(first.ends_with(&verdict) && verdict.contains("4 pairs"), "{first}");

    // As after a kill between the fit and the gate.
    fs::remove_file(work.join("1.verdict")).unwrap();
    let second = run(folder, &learn("--generations 1")).unwrap();
    assert!(second.starts_with("generation 1: Elo") && second.lines().count() == 1, "{second}");

    let follower = command(folder, &learn("--shard 2/2 --generations 2")).stdout(Stdio::null()).spawn();
    let mut follower = Running(follower.unwrap());
    assert!(run(folder, &learn("--shard 1/2 --generations 2")).unwrap().starts_with("generation 2: "));
    assert!(follower.0.wait().unwrap().success());
    assert!(names(&work).iter().any(|name| name.ends_with("-2.games")));
}

#[test]
fn a_gate_passes_only_the_stronger_weights() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), "seed weak.bin").unwrap();
    let gate = |flags| run(folder.path(), &format!("gate --sprt 0,200 --pairs 100 {flags}"));
    assert!(gate("--nodes 100 --old-weights weak.bin").unwrap().contains("at 100 nodes; SPRT [0, 200] passed"));
    assert!(gate("--nodes 100 --weights weak.bin").unwrap_err().contains("not passed"));
    let timed = command(folder.path(), "gate --time 1 --pairs 1").output().unwrap();
    assert!(String::from_utf8(timed.stdout).unwrap().contains("1 pairs) at 1 ms a move"));
}
