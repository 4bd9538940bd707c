//! Files that are cut short or have wrong bytes.

use fastrand::Rng;
use guzhi::game::Rule;
use guzhi_study::{Branch, write_sgf};

use crate::{TEXTS, gzip, one, open, renlib, variations};

/// Whatever is read can be replayed, and comes back from SGF.
fn check(extension: &str, bytes: &[u8]) -> usize {
    let Ok(collection) = open(extension, bytes) else { return 0 };
    let records = collection.records().flatten().inspect(|record| {
        assert!(record.leaves().all(|leaf| Branch::new(record, leaf).end(Rule::Freestyle).is_ok()), "{bytes:?}");
        assert_eq!(variations(&one("sgf", write_sgf(record))), variations(record), "{bytes:?}");
    });
    records.count()
}

#[test]
fn a_damaged_file_gives_an_error_or_a_valid_game() {
    let library = renlib::library(b"\x78\x08a\0\x68\x81\x00\x01b\0\x69\x40\x67\x40");
    let packed = gzip::packed("a.psq", TEXTS[0].1.as_bytes());
    let binaries = [("lib", &library[..]), ("lib", &library[20..]), ("pos", b"\x03paT"), ("gz", &packed)];
    let samples = TEXTS.iter().map(|&(extension, text)| (extension, text.as_bytes()));
    let (mut random, mut valid) = (Rng::with_seed(1), 0);
    for (extension, sample) in samples.chain(binaries).cycle().take(10_000) {
        let mut bytes = sample.to_vec();
        for _ in 0..random.usize(1..4) {
            bytes[random.usize(..sample.len())] = *random.choice(b"\0\n ,-09[](){}<>:=\";\\Bz\x80\xff").unwrap();
        }
        bytes.truncate(random.usize(..3 * sample.len()));
        valid += check(extension, &bytes);
    }
    assert!(valid > 1000, "only {valid} files were still read");
}
