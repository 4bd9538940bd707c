//! Yixin-Board's database commands, and `--book`.

use std::{
    fs,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use guzhi::{
    book::Book,
    game::{Position, Rule, Size},
};

use crate::brain::{self, Brain, is_move, replies, script};

const GREETING: &str = "yxshowinfo\nstart 15\ninfo rule 2\ninfo usedatabase 1\n";

/// The replies to commands that ` / ` parts, in `folder`, without those to the greeting.
fn dialogue(folder: &Path, commands: &str) -> Vec<String> {
    let input = format!("{GREETING}about\n{}\n", commands.replace(" / ", "\n"));
    let lines = replies(script(brain::command().current_dir(folder), input.as_bytes()));
    let lines = lines.iter().skip_while(|line| !line.starts_with("name=")).skip(1);
    lines.map(|line| line.trim_start_matches("MESSAGE DATABASE ").into()).collect()
}

fn book_at(path: &Path) -> Book {
    Book::from_bytes(fs::read(path).unwrap_or_default()).unwrap()
}

fn position(moves: &str) -> Position {
    Position::from_pos(Size::square(15).unwrap(), Rule::Renju, moves).unwrap()
}

#[test]
fn labels_comments_and_marks_survive_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let edits = "yxedittvddatabase 7 87 -29996 9 / 7,7 / 7,8 / 8,8 / done / \
        yxedittvddatabase 2 -1 -35 0 / 7,7 / 7,8 / 7,5 / done / yxedittvddatabase 4 -1 0 12 / 7,7 / 7,8 / 7,5 / done / \
        yxedittextdatabase \"花月\"7,7 / 7,8 / 8,8 / done / yxeditlabeldatabase 7,0 B / 7,7 / 7,8 / done / \
        yxeditlabeldatabase 7,5 A / 7,7 / 7,8 / done / yxedittextdatabase \"a \\\"b\\\"\nend\"7,7 / 7,8 / done";
    assert_eq!(dialogue(folder.path(), edits), ["ONE 119 -29996 9 3 w5", "ONE -1 -35 0 3 54%", "ONE -1 -35 12 3 54%"]);
    let queries = "yxquerydatabaseallt / 7,7 / 7,8 / done / yxquerydatabaseone / 0,0 / done";
    let expected = [
        "REFRESH",
        "7 0 -1 0 0 0 0 B",
        "7 5 3486757 -35 12 3 0 A",
        "6 8 30517 -29996 9 3 1 ",
        "8 8 30517 -29996 9 3 1 ",
        "DONE",
        "TEXT \"a \\\"b\\\"",
        "end\"",
        "ONE 0 0 0 0",
    ];
    assert_eq!(dialogue(folder.path(), queries), expected);
}

#[test]
fn a_foul_shows_no_label() {
    let folder = tempfile::tempdir().unwrap();
    let stones = "5,7 / 0,0 / 6,7 / 0,2 / 7,8 / 0,4 / 7,9 / 0,6";
    let commands =
        format!("yxedittvddatabase 1 119 0 0 / {stones} / 7,7 / done / yxquerydatabaseall / {stones} / done");
    assert_eq!(dialogue(folder.path(), &commands), ["ONE 119 0 0 3 w*", "REFRESH", "DONE"]);
}

#[test]
fn a_read_only_database_takes_no_change() {
    let folder = tempfile::tempdir().unwrap();
    let commands = "info database_readonly 1 / yxedittvddatabase 1 119 0 0 / done / yxquerydatabaseall / done / \
        yxedittextdatabase \"a\"done / yxedittextdatabase \"ab\"done / info max_node 100 / turn 7,7";
    let lines = dialogue(folder.path(), commands);
    let refusal = "ERROR the database is read-only";
    assert_eq!(lines[..4], [refusal, "REFRESH", "DONE", refusal]);
    assert!(lines.len() == 6 && is_move(&lines[5]), "{lines:?}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_library_is_imported_split_merged_listed_and_removed() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    // h8 with a comment, then h9 and i9 after it with the label `a`, or i9 with the label `B`.
    let nodes = b"\x78\x08one\x08two\0\x68\x80\x69\x41\0\x01a\0\x69\x41\0\x01B\0";
    fs::write(path("end"), [&b"\xffRenLib\xff\x03\x04"[..], &[0xff; 10], nodes].concat()).unwrap();
    let commands = "yxlibtodb / end / yxdbtotxt / all.csv / yxboard / 7,7,1 / 7,8,2 / done / yxdbsplit / part.db / \
        yxdeletedatabaseall wrecursive / done / yxdeletedatabaseone / 7,7 / 8,8 / done / \
        yxsetdatabase / new.db / yxdbmerge / part.db / yxsavedatabase";
    let lines = dialogue(folder.path(), commands);
    assert!(lines.iter().all(|line| !line.starts_with("ERROR")), "{lines:?}");
    assert_eq!(lines[lines.len() - 2..], ["SAVE START new.db", "SAVE DONE"]);
    let table = "index,key,label,value,depth,bound,text\n\
        0,r-15-15-h8--w,(none),0,0,none,\"@BTXT@66B\\bone\\ntwo\"\n\
        1,r-15-15-h8-g7-b,(none),0,0,none,\"\"\n\
        2,r-15-15-h8-g8-b,(none),0,0,none,\"\"\n\
        3,r-15-15-g7h8-g8-w,w,0,0,none,\"\"\n";
    assert_eq!(fs::read_to_string(path("all.csv")).unwrap(), table);
    let [old, new] = ["guzhi.db", "new.db"].map(|name| book_at(&path(name)));
    assert_eq!((old.len(), old.marks(&position("h8")), new.len()), (2, vec![], 3));
}

#[test]
fn bad_commands_and_files_are_refused_and_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.txt"), "my notes").unwrap();
    let commands = [
        "yxsetdatabase / notes.txt",
        "yxdbmerge / notes.txt",
        "yxdbmerge / missing.db",
        "yxdbsplit / notes.txt",
        "yxlibtodb / notes.txt",
        "yxdbtotxtall / notes.txt",
        "yxedittvddatabase 2 -1 40000 0 / 7,7 / done",
        "yxeditlabeldatabase 7,7 A / 7,7 / done",
        "yxdeletedatabaseall everything / done",
        "yxquerydatabaseone / 7,7 / 7,7 / done",
        "yxedittextdatabase unquoted / done",
    ];
    let lines = dialogue(folder.path(), &commands.join(" / "));
    assert!(lines.len() == commands.len() && lines.iter().all(|line| line.starts_with("ERROR ")), "{lines:?}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(fs::read(folder.path().join("notes.txt")).unwrap(), b"my notes");

    let output = script(brain::command().arg("--book").arg(folder.path().join("notes.txt")), b"START 15\n");
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    assert!(String::from_utf8(output.stderr).unwrap().contains("notes.txt: it is damaged"));
}

#[test]
fn the_flag_plays_from_a_book_and_stores_in_it() {
    let folder = tempfile::tempdir().unwrap();
    dialogue(folder.path(), "yxedittvddatabase 3 119 -29950 0 / 2,2 / 14,13 / done");
    let path = folder.path().join("guzhi.db");
    let input = b"START 15\nINFO rule 4\nINFO max_node 3000\nTURN 2,2\nTURN 7,7\n";
    let lines = replies(script(brain::command().arg("--book").arg(&path), input));
    assert!(lines[1].contains("ev +M51") && lines[2] == "14,13" && lines.len() == 5, "{lines:?}");
    assert!(book_at(&path).best_move(&position("c3 o14 h8")).is_some());
}

#[test]
fn an_endless_search_and_a_comment_typed_during_it_reach_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let mut brain = Brain::start(brain::command().current_dir(folder.path()));
    brain.send(&format!("{GREETING}info timeout_turn 2000000\nturn 2,2\nyxedittextdatabase \"typed\"2,2\ndone\n"));
    let start = Instant::now();
    loop {
        let entry = book_at(&folder.path().join("guzhi.db")).entry(&position("c3")).unwrap_or_default();
        if entry.comment() == "typed" && entry.score().is_some() {
            break;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "only {entry:?} is saved");
        thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn typing_keeps_a_comment_that_another_process_has_added() {
    let folder = tempfile::tempdir().unwrap();
    let mut brain = Brain::start(brain::command().current_dir(folder.path()));
    brain.send(&format!("{GREETING}yxquerydatabasetext\ndone\nabout\n"));
    assert!(brain.reply() == "OK" && brain.reply().starts_with("name="));
    dialogue(folder.path(), "yxedittextdatabase \"theirs\"done");
    brain.send("yxsavedatabase\nyxedittextdatabase \"o\"done\nyxedittextdatabase \"ours\"done\nend\n");
    assert!(brain.child.wait().unwrap().success());
    assert_eq!(book_at(&folder.path().join("guzhi.db")).entry(&position("")).unwrap().comment(), "ours\ntheirs");
}
