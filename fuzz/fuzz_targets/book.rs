//! Any bytes are refused, or are a book that can be used, merged and written, and that reads back the same.
#![no_main]

use guzhi::{
    book::{Book, Tree},
    game::{Cell, Position, Rule},
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut book) = Book::from_bytes(bytes.into()).or_else(|_| Book::from_renlib(bytes, Rule::Renju)) else {
        return;
    };
    let written = book.to_bytes();
    let copy = Book::from_bytes(written.clone()).unwrap();
    assert_eq!((copy.len(), copy.games()), (book.len(), book.games()));
    assert_eq!(book.merge(&copy), 0);
    assert_eq!(book.to_bytes(), written);
    assert_eq!(Book::new().merge(&book), book.len());

    // A walk takes far longer than the rest, so only some inputs get one.
    if let Some(&(rule, size, _)) = book.games().first().filter(|_| bytes.len() % 32 == 0) {
        mark_some(&mut book, &Position::new(size, rule));
    }
    book.merge(&copy);
    book.convert_texts(|text| String::from_utf8_lossy(text).into());
    assert!(Book::from_bytes(book.to_bytes()).unwrap().is_utf8());
});

/// A mark can be read back, and leaves the comment as it was.
fn mark_some(book: &mut Book, start: &Position) {
    let tree = Tree::new(book, start).unwrap();
    for position in (0..tree.count().min(8)).map(|node| tree.position(node)) {
        let entry = book.entry(&position).unwrap_or_default();
        assert!(entry.tag().len() <= 4);
        if book.set_mark(&position, Cell::new(0, 0), "A").is_ok() {
            assert_eq!(book.marks(&position)[0], (Cell::new(0, 0), "A".into()));
            let comments = [entry, book.entry(&position).unwrap()].map(|entry| entry.comment().replace('\0', ""));
            assert_eq!(comments[0], comments[1]);
        }
    }
}
