//! A book on disk, and others that use the same file.

use std::{fs, path::PathBuf, thread};

use guzhi::{
    book::{Book, BookFile, Key},
    engine::Score,
};
use tempfile::TempDir;

use crate::{edit, entry, position, set_comment};

fn new_path() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book.db");
    (folder, path)
}

fn on_disk(path: &PathBuf) -> Book {
    Book::from_bytes(fs::read(path).unwrap()).unwrap()
}

#[test]
fn two_users_of_one_file_keep_each_others_changes() {
    let (_folder, path) = new_path();
    let first = BookFile::open(&path).unwrap();
    ["a1", "b2", "c3", "h8"].iter().for_each(|moves| set_comment(&mut first.book(), moves, "old"));
    first.save().unwrap();
    let second = BookFile::open(&path).unwrap();
    ["a1", "b2"].iter().for_each(|moves| assert!(first.book().remove(&Key::of(&position(moves)).unwrap())));
    set_comment(&mut first.book(), "c3", "rewritten");
    set_comment(&mut first.book(), "h8", "first");
    set_comment(&mut second.book(), "b2", "still needed");
    edit(&mut second.book(), "c3", |entry| entry.set_score(Score::Win(3), 5));
    set_comment(&mut second.book(), "h8", "second");
    [&first, &second, &first].iter().for_each(|file| file.save().unwrap());
    for book in [on_disk(&path), first.book().clone(), second.book().clone()] {
        assert_eq!(book.entry(&position("a1")), None);
        assert_eq!(entry(&book, "b2").comment(), "still needed");
        assert_eq!((entry(&book, "c3").comment(), entry(&book, "c3").tag()), ("rewritten".into(), "l4".into()));
        let mut lines: Vec<String> = entry(&book, "h8").comment().lines().map(Into::into).collect();
        lines.sort();
        assert_eq!(lines, ["first", "second"]);
    }
}

#[test]
fn saves_that_race_with_each_other_and_with_edits_lose_nothing() {
    let (_folder, path) = new_path();
    let files = [(); 3].map(|()| BookFile::open(&path).unwrap());
    thread::scope(|scope| {
        for (file, columns) in files.iter().zip([['a', 'b'], ['c', 'd'], ['e', 'f']]) {
            for column in columns {
                scope.spawn(move || {
                    for row in 1..=15 {
                        set_comment(&mut file.book(), &format!("h8 i10 {column}{row}"), "kept");
                        file.save().unwrap();
                    }
                });
            }
        }
    });
    assert_eq!(on_disk(&path).len(), 90);
}

#[test]
fn a_file_that_is_damaged_stays_as_it_is_and_the_work_goes_to_another() {
    let (folder, path) = new_path();
    let file = BookFile::open(&path).unwrap();
    fs::write(&path, "not a book").unwrap();
    set_comment(&mut file.book(), "h8", "work");
    assert!(file.save().unwrap_err().to_string().contains("rescued"));
    drop(file);
    assert!(BookFile::open(&path).unwrap_err().to_string().contains("damaged"));
    assert_eq!(fs::read(&path).unwrap(), b"not a book");
    let rescued = folder.path().join(format!("book.db.rescued-{}.db", std::process::id()));
    assert_eq!(entry(&on_disk(&rescued), "h8").comment(), "work");
}

#[test]
fn a_file_is_written_only_for_a_change_and_whole_if_it_has_vanished() {
    let (folder, path) = new_path();
    drop(BookFile::open(&path).unwrap());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    let file = BookFile::open(&path).unwrap();
    set_comment(&mut file.book(), "h8", "one");
    file.save().unwrap();
    fs::remove_file(&path).unwrap();
    set_comment(&mut file.book(), "a1", "two");
    drop(file);
    assert_eq!(on_disk(&path).len(), 2);
    assert!(BookFile::open(folder.path()).is_err() && BookFile::open(&folder.path().join("no/book.db")).is_err());
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_permissions_hold() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, path) = new_path();
    let link = folder.path().join("link.db");
    symlink(&path, &link).unwrap();
    let file = BookFile::open(&link).unwrap();
    file.save().unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    set_comment(&mut file.book(), "h8", "one");
    file.save().unwrap();
    assert!(link.is_symlink() && on_disk(&path).len() == 1);
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o400)).unwrap();
    assert_eq!(file.save().unwrap_err().to_string(), "it is read-only");
}
