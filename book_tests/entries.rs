//! Scores, merges and removals.

use guzhi::{
    book::{Book, Bound, Entry, Label, Notation, Tree},
    engine::Score,
};

use crate::{edit, entry, position, set_comment};

fn book_of(lines: &[&str]) -> Book {
    let mut book = Book::new();
    lines.iter().for_each(|moves| edit(&mut book, moves, |_| ()));
    book
}

#[test]
fn a_stored_value_keeps_its_win_rate() {
    for value in (-900..900).step_by(37) {
        let mut entry = Entry::default();
        entry.set_score(Score::Value(value), 9);
        let stored_rate = 1.0 / (1.0 + (-f32::from(entry.value) / 200.0).exp());
        for rate in [stored_rate, entry.score().unwrap().win_rate()] {
            assert!((rate - Score::Value(value).win_rate()).abs() < 0.002, "{value}");
        }
    }
}

#[test]
fn a_score_gives_way_only_to_a_deeper_one_or_a_shorter_proof() {
    let mut entry = Entry::default();
    let offers = [(Score::Value(0), 10), (Score::Value(999), 9), (Score::Win(9), 1), (Score::Value(0), 99)];
    let tags = [&offers[..], &[(Score::Win(11), 99), (Score::Win(7), 0)]].concat().into_iter().map(|(score, depth)| {
        entry.improve_score(score, depth);
        entry.tag()
    });
    assert_eq!(tags.collect::<Vec<_>>(), ["50%", "50%", "l10", "l10", "l10", "l8"]);
}

#[test]
fn a_label_is_no_proof_and_outlasts_one_that_disputes_it() {
    let mut entry = Entry::default();
    (entry.label, entry.bound) = (Label::WIN, Bound::Exact);
    assert_eq!((entry.score(), entry.claim(), entry.tag()), (None, Some(Label::WIN), "w*".into()));
    entry.improve_score(Score::Win(5), 8);
    assert_eq!((entry.score(), entry.claim()), (Some(Score::Win(5)), Some(Label::WIN)));
    entry.set_score(Score::Loss(6), 8);
    assert_eq!((entry.claim(), entry.tag()), (None, "w7".into()));
}

#[test]
fn a_merge_keeps_the_better_value_and_every_text() {
    let books = [("one", 20, "A"), ("two", 10, "B")].map(|(comment, depth, mark)| {
        let mut book = Book::new();
        set_comment(&mut book, "h8", comment);
        edit(&mut book, "h8", |entry| entry.set_score(Score::Value(0), depth));
        book.set_mark(&position("h8"), "h9".parse().unwrap(), mark).unwrap();
        book
    });
    let [deep, mut merged] = books;
    edit(&mut merged, "h8", |entry| entry.label = Label::NEVER);
    assert_eq!((merged.merge(&deep), merged.merge(&deep)), (1, 0));
    let both = entry(&merged, "h8");
    assert_eq!((both.depth, both.label, both.comment()), (20, Label::NEVER, "two\none".into()));
    assert_eq!(merged.marks(&position("h8"))[0].1, "B/A");
}

#[test]
fn a_comment_cannot_pass_for_marks_or_outgrow_its_record() {
    let mut book = Book::new();
    set_comment(&mut book, "", "@BTXT@77A");
    assert_eq!((entry(&book, "").comment(), book.marks(&position(""))), ("@BTXT@77A".into(), vec![]));
    assert!(Entry::default().set_comment(&"x".repeat(65_530)).is_ok());
    assert!(Entry::default().set_comment(&"x".repeat(65_531)).is_err());
}

#[test]
fn labels_that_tell_a_result_become_claims() {
    let mut book = Book::new();
    for (cell, label, notation) in [
        ("a1", "a", Notation::RenLib),
        ("a1", "c", Notation::RenLib),
        ("b2", "a", Notation::Tags),
        ("c3", "l12", Notation::Tags),
    ] {
        book.import_label(&position("h8 h9 a3"), cell.parse().unwrap(), label.as_bytes(), notation).unwrap();
    }
    let tags: Vec<String> =
        book.moves(&position("h8 h9 a3")).iter().map(|(cell, entry)| cell.pos() + &entry.tag()).collect();
    let marks: Vec<String> = book.marks(&position("h8 h9 a3")).iter().map(|(cell, mark)| cell.pos() + mark).collect();
    assert_eq!((tags.join(" "), marks.join(" ")), ("a1w* c3l*".into(), "a1c b2a".into()));
}

#[test]
fn a_tree_has_each_position_once() {
    let book =
        book_of(&["h8", "h8 g8", "h8 h9 a2", "h8 h9 c2", "h8 h9 a2 d1", "h8 h9 c2 d1", "h8 h9 a2 d1 c2", "a1 a2"]);
    let tree = Tree::new(&book, &position("")).unwrap();
    assert_eq!((tree.count(), tree.parents(7).len()), (8, 2));
    assert_eq!(tree.line(2), ["h8", "h9"].map(|cell| cell.parse().ok()));
}

#[test]
fn a_removal_spares_what_another_line_leads_to() {
    let lines = ["h8 h9", "h8 h9 a2", "h8 h9 c2", "h8 h9 a2 d1", "h8 h9 c2 d1", "h8 h9 a2 d1 c2", "h8 h9 a2 d1 k1"];
    let mut book = book_of(&lines);
    book.set_mark(&position("h8 h9 a2"), "d1".parse().unwrap(), "A").unwrap();
    assert_eq!(book.branch(&position("h8 h9 c2")).len(), 4);
    assert_eq!(book.remove_moves(&position("h8 h9 a2"), |_| true, false), 2);
    assert_eq!(lines.map(|moves| book.entry(&position(moves)).is_some()), [true, true, true, false, true, true, false]);
    assert_eq!(book.marks(&position("h8 h9 a2")), []);

    edit(&mut book, "h8 h9 c2 d1", |entry| entry.label = Label::LOSS);
    let mut remove_losses =
        |goes_on| book.remove_moves(&position("h8 h9"), |entry| entry.label == Label::LOSS, goes_on);
    assert_eq!([remove_losses(false), remove_losses(true)], [0, 2]);
}
