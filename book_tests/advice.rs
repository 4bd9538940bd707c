//! The root with a book.

use guzhi::{
    book::{Advice, Book, Label},
    engine::{Engine, Limits, Report, Request, Score},
};

use crate::{edit, entry, position};

const QUIET: &str = "c3 m12 c12";
/// White must stop black's four on e1.
const FOUR: &str = "a1 h8 b1 k12 c1 m3 d1";

fn search(book: &mut Book, moves: &str, request: &Request) -> Report {
    let advice = Advice::new(book, &position(moves), request);
    let report = advice.search(&mut Engine::new(), &Limits::nodes(3000), &mut |_| ()).unwrap();
    advice.store(&report, book);
    report
}

fn played(book: &mut Book, moves: &str) -> String {
    search(book, moves, &Request::default()).best().cell().pos()
}

fn labelled(moves: &str, label: Label) -> Book {
    let mut book = Book::new();
    edit(&mut book, moves, |entry| entry.label = label);
    book
}

fn scored(moves: &str, score: Score, depth: u32) -> Book {
    let mut book = Book::new();
    edit(&mut book, moves, |entry| entry.set_score(score, depth));
    book
}

#[test]
fn an_empty_book_changes_nothing_and_gets_the_result() {
    let mut book = Book::new();
    let (with, without) =
        (search(&mut book, QUIET, &Request::default()), Engine::new().think(&position(QUIET), &Limits::nodes(3000)));
    assert_eq!(with.lines, without.unwrap().lines);
    let after = entry(&book, &format!("{QUIET} {}", with.best().cell().pos()));
    assert_eq!((entry(&book, QUIET).value, entry(&book, QUIET).depth), (-after.value, with.depth as i16));
}

#[test]
fn a_known_win_is_played_and_listed_first() {
    let mut book = scored(&format!("{QUIET} o1"), Score::Loss(40), 1);
    assert_eq!(played(&mut book, QUIET), "o1");
    assert_eq!(entry(&book, QUIET).score(), Some(Score::Win(41)));
    let lines = search(&mut book, QUIET, &Request::lines(2)).lines;
    assert_eq!((lines.len(), lines[0].score()), (2, Score::Win(41)));
    assert_ne!(lines[0].cell(), lines[1].cell());
}

#[test]
fn a_move_that_loses_or_is_said_to_is_avoided() {
    let best = format!("{QUIET} {}", played(&mut Book::new(), QUIET));
    for mut book in [scored(&best, Score::Win(31), 1), labelled(&best, Label::LOSS), labelled(&best, Label::NEVER)] {
        assert_ne!(format!("{QUIET} {}", played(&mut book, QUIET)), best);
    }
}

#[test]
fn a_claimed_win_or_a_deeper_value_is_played_but_not_called_a_proof() {
    let corner = format!("{QUIET} o1");
    for mut book in
        [labelled(&corner, Label::WIN), labelled(&corner, Label::ALWAYS), scored(&corner, Score::Value(-2999), 90)]
    {
        assert_eq!(played(&mut book, QUIET), "o1");
        assert!(!book.entry(&position(QUIET)).is_some_and(|entry| entry.is_proven()));
    }
    assert_ne!(played(&mut scored(&corner, Score::Value(-2999), 0), QUIET), "o1");
}

#[test]
fn a_wrong_book_neither_misses_a_five_nor_allows_one() {
    let (corner, block) = (format!("{FOUR} o15"), format!("{FOUR} e1"));
    for mut book in [
        scored(&corner, Score::Loss(10), 1),
        scored(&corner, Score::Value(-2000), 90),
        labelled(&corner, Label::WIN),
        labelled(&block, Label::LOSS),
        scored(&block, Score::Win(21), 1),
    ] {
        assert_eq!(played(&mut book, FOUR), "e1");
    }
    assert_eq!(played(&mut scored(&format!("{corner} o1"), Score::Loss(10), 1), &corner), "e1");
}

#[test]
fn a_search_with_bans_says_nothing_of_its_position() {
    let mut book = Book::new();
    let report = search(&mut book, FOUR, &Request { lines: 1, banned: vec!["e1".parse().unwrap()] });
    assert_eq!((report.best().score(), book.entry(&position(FOUR)), book.len()), (Score::Loss(2), None, 1));
}
