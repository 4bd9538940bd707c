//! What must hold for any bytes that are read as a record.

use guzhi::game::Rule;
use guzhi_study::{Branch, Collection, Hints, LineReader, Move, Record, write_psq, write_sgf};

/// Reading ends without a panic, whatever is read can be replayed, and our own SGF and .psq give it back.
pub fn check_records(bytes: &[u8], extensions: &[&str]) {
    LineReader::new(Hints::default()).read(&bytes[..bytes.len().min(64)]);
    for extension in extensions {
        let hints = Hints { extension: extension.to_string(), ..Hints::default() };
        let Ok(collection) = Collection::open(bytes, &hints) else { continue };
        assert!(collection.count() > 0);
        collection.records().flatten().take(4).for_each(|record| check(&record));
    }
}

fn check(record: &Record) {
    for leaf in record.leaves().take(4) {
        if let Err(error) = Branch::new(record, leaf).end(Rule::Freestyle) {
            assert!(error.cause.contains("yet more moves follow"), "{error}");
        }
    }
    let copy = read_back(&write_sgf(record));
    assert_eq!(
        (moves(&copy), copy.size, copy.rule, copy.result),
        (moves(record), record.size, record.rule, record.result)
    );
    if let Ok(text) = write_psq(&Branch::main(record)) {
        assert_eq!(Branch::main(&read_back(&text)).cells(), Branch::main(record).cells());
    }
}

fn read_back(text: &str) -> Record {
    let collection = Collection::open(text.as_bytes(), &Hints::default()).expect(text);
    assert_eq!(collection.count(), 1, "{text}");
    collection.record(0).expect(text)
}

fn moves(record: &Record) -> Vec<Move> {
    record.nodes().filter_map(|node| record.played(node)).collect()
}
