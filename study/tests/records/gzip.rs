//! Records packed with gzip.

use std::io::Write;

use flate2::{Compression, GzBuilder};

use crate::{RENJUNET, TEXTS, games, main_line, one, open, refusal};

pub fn packed(name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzBuilder::new().filename(name).write(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_format_opens_packed() {
    for (extension, text) in TEXTS {
        assert_eq!(main_line(&one("gz", packed(&format!("game.{extension}"), text.as_bytes()))), "h8 h9 j10");
    }
    let joined = open("", [packed("", b"h8\n"), packed("", b"h8h9\n")].concat()).unwrap();
    assert_eq!(joined.count(), games("", "h8\nh8h9\n").len());
}

#[test]
fn gzip_that_is_cut_short_or_too_large_is_refused() {
    let bytes = packed("", RENJUNET.as_bytes());
    assert!(refusal("gz", &bytes[..bytes.len() - 20]).starts_with("its gzip cannot be unpacked"));
    assert_eq!(refusal("gz", packed("", &vec![b' '; 1 << 20]).repeat(129)), "unpacked, it is over the limit of 128 MB");
}
