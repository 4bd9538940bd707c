//! Files as editors and other systems save them.

use encoding_rs::{Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE};
use guzhi_study::{Collection, Hints};

use crate::{TEXTS, main_line, one, refusal};

pub fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn every_format_gives_the_same_moves_however_it_was_saved() {
    for (extension, text) in TEXTS {
        let spaced = text.replace(',', " ,\t").replace(";B", " ; B ").replace('\n', " \n\n  ");
        for text in [text, &text.replace('\n', "\r\n"), &text.replace('\n', "\r"), text.trim_end(), &spaced] {
            for text in [text, &text.to_uppercase(), &text.to_lowercase(), &format!("\u{feff}{text}")] {
                let legacy = GBK.encode(text.trim_start_matches('\u{feff}')).0;
                let (little, big) = (utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes));
                for (bytes, encoding) in
                    [(text.as_bytes(), UTF_8), (&little, UTF_16LE), (&big, UTF_16BE), (&legacy, GBK)]
                {
                    let hints = Hints { extension: extension.into(), encoding: Some(encoding), size: None };
                    let named = Collection::open(bytes, &hints).and_then(|games| games.record(0));
                    assert_eq!(main_line(&named.expect(text)), "h8 h9 j10", "{text:?}");
                    // Only SGF can lose a move to a wrong encoding, so only it needs to be told.
                    let is_known = encoding == UTF_8 || Encoding::for_bom(bytes).is_some();
                    if extension == "sgf" && !is_known {
                        assert!(refusal(extension, bytes).contains("--encoding"), "{text:?}");
                    } else {
                        assert_eq!(main_line(&one(extension, bytes)), "h8 h9 j10", "{text:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_file_is_known_by_its_contents() {
    for (extension, text) in TEXTS.into_iter().filter(|&(extension, _)| extension != "rec") {
        assert_eq!(main_line(&one("", text)), "h8 h9 j10", "{extension}");
    }
}
