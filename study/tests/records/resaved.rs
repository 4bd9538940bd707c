//! Files as editors and other systems save them.

use encoding_rs::{BIG5, GBK, SHIFT_JIS, UTF_16LE, WINDOWS_1251};
use guzhi_study::{Collection, Hints, NodeId};

use crate::{JUDGE, RENJUNET, TEXTS, has_note, main_line, one};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn every_format_gives_the_same_moves_however_it_was_saved() {
    for (extension, text) in TEXTS {
        let spaced = text.replace(',', " ,\t").replace(";B", " ; B ").replace('\n', " \n\n  ");
        for text in [text, &text.replace('\n', "\r\n"), &text.replace('\n', "\r"), text.trim_end(), &spaced] {
            for text in [text, &text.to_uppercase(), &text.to_lowercase(), &format!("\u{feff}{text}")] {
                let legacy = GBK.encode(text.trim_start_matches('\u{feff}')).0;
                for bytes in [text.as_bytes(), &utf16(text, u16::to_le_bytes), &utf16(text, u16::to_be_bytes), &legacy]
                {
                    assert_eq!(main_line(&one(extension, bytes)), "h8 h9 j10", "{text:?}");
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

#[test]
fn the_mark_decides_the_encoding_then_the_file_and_then_the_option() {
    let name = |bytes: &[u8], encoding| {
        let record = Collection::open(bytes, &Hints { encoding, ..Hints::default() }).unwrap().record(0).unwrap();
        (record.names[0].clone(), has_note(&record, "--encoding"))
    };
    let sgf = "(;CA[windows-1251]PB[Лис])";
    assert_eq!(name(&WINDOWS_1251.encode(sgf).0, Some(GBK)), ("Лис".into(), false));
    assert_eq!(name(format!("\u{feff}{sgf}").as_bytes(), Some(GBK)), ("Лис".into(), false));
    assert_eq!(name("(;CA[UTF-16]PB[Лис])".as_bytes(), None), ("Лис".into(), false));
    assert_eq!(name("(;CA[ours]PB[Лис])".as_bytes(), None), ("Лис".into(), true));
    let xml = RENJUNET.replace("?>", " encoding='GBK'?>");
    assert_eq!(name(&GBK.encode(&xml).0, None), ("估 & 值".into(), false));
    for (bytes, encoding) in [(GBK.encode(JUDGE).0.to_vec(), GBK), (utf16(JUDGE, u16::to_le_bytes), UTF_16LE)] {
        assert_eq!(name(&bytes, Some(encoding)), ("估值.zip".into(), false));
        assert!(name(&bytes, None).1);
    }
}

#[test]
fn a_letter_that_ends_in_a_backslash_costs_no_move_in_silence() {
    for (encoding, comment) in [(BIG5, "功"), (SHIFT_JIS, "表")] {
        let game = |charset: &str| format!("(;CA[{charset}]SZ[15];B[hh]C[{comment}];W[hg];B[jf])");
        let record = one("sgf", encoding.encode(&game(encoding.name())).0);
        assert_eq!(main_line(&record), "h8 h9 j10");
        assert_eq!(record.details(record.children(NodeId::ROOT).next().unwrap()).comment, comment);
        // With no name for its encoding, and saved again as UTF-8 under the old name.
        for bytes in [encoding.encode(&game("")).0.to_vec(), game(encoding.name()).into_bytes()] {
            let record = one("sgf", bytes);
            assert!(main_line(&record) == "h8 h9 j10" || has_note(&record, "a move is lost inside C"), "{record:?}");
        }
    }
}
