//! Which encoding a text is read in, and what a wrong one costs.

use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, UTF_8, UTF_16LE, WINDOWS_1251};
use guzhi_study::{Collection, Error, Hints, NodeId, Record};

use crate::{JUDGE, RENJUNET, has_note, main_line, one, open, refusal, resaved::utf16};

fn read(bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<Record, Error> {
    Collection::open(bytes, &Hints { encoding, ..Hints::default() })?.record(0)
}

#[test]
fn the_mark_decides_the_encoding_then_the_option_and_then_the_file() {
    let name = |bytes: &[u8], encoding| {
        let record = read(bytes, encoding).unwrap();
        (record.names[0].clone(), has_note(&record, "--encoding"))
    };
    let sgf = "(;CA[windows-1251]PB[Лис])";
    assert_eq!(name(&WINDOWS_1251.encode(sgf).0, None), ("Лис".into(), false));
    assert_eq!(name(&GBK.encode(sgf).0, Some(GBK)), ("Лис".into(), false));
    assert_eq!(name(format!("\u{feff}{sgf}").as_bytes(), Some(GBK)), ("Лис".into(), false));
    assert_eq!(name("(;CA[UTF-16]PB[Лис])".as_bytes(), None), ("Лис".into(), false));
    assert_eq!(name("(;CA[ours]PB[Лис])".as_bytes(), None), ("Лис".into(), true));
    assert_eq!(name(&utf16("(;PB[Fox])", u16::to_be_bytes), None), ("Fox".into(), false));
    let xml = RENJUNET.replace("?>", " encoding='GBK'?>");
    assert_eq!(name(&GBK.encode(&xml).0, None), ("估 & 值".into(), false));
    assert_eq!(name(xml.as_bytes(), Some(UTF_8)), ("估 & 值".into(), false));
    for (bytes, encoding) in [(GBK.encode(JUDGE).0.to_vec(), GBK), (utf16(JUDGE, u16::to_le_bytes), UTF_16LE)] {
        assert_eq!(name(&bytes, Some(encoding)), ("估值.zip".into(), false));
        assert!(name(&bytes, None).1);
    }
}

#[test]
fn sgf_saved_again_as_utf8_loses_nothing_in_silence() {
    let game = "(;GM[4]SZ[15]CA[gb2312]PB[估值];B[hh]C[好棋];W[ii])";
    assert!(refusal("sgf", game).contains("--encoding utf-8"));
    let record = read(game.as_bytes(), Some(UTF_8)).unwrap();
    assert_eq!((&*main_line(&record), &*record.names[0]), ("h8 i7", "估值"));

    let mut refused = 0;
    for charset in ["gb2312", "Big5", "Shift_JIS", "EUC-KR", "windows-1251"] {
        for letter in ('一'..'龥').step_by(97) {
            for after in [";W[hg]", "LB[aa:x];W[hg]", "\n(;W[hg])(;W[])"] {
                match read(format!("(;CA[{charset}];B[hh]C[{letter}]{after})").as_bytes(), None) {
                    Ok(record) => assert!(main_line(&record) == "h8 h9" && has_note(&record, "--encoding utf-8")),
                    Err(error) => refused += usize::from(error.cause.contains("--encoding utf-8")),
                }
            }
        }
    }
    assert!(refused > 1000, "{refused}");
}

#[test]
fn each_game_has_its_own_encoding() {
    let game = |encoding: &'static Encoding, charset: &str, name: &str| {
        encoding.encode(&format!("(;PB[{name}]{charset};B[hh]C[{name}];W[hg])\r")).0.to_vec()
    };
    let names = ["甲", "3月9日", "功", "日", "表", "Лис"];
    let charsets = ["CA[gb2312]", "CA[UTF-8]", "CA[Big5]", "", "CA[Shift_JIS]", "CA[windows-1251]"];
    let encodings = [GBK, UTF_8, BIG5, UTF_8, SHIFT_JIS, WINDOWS_1251];
    let mut bytes: Vec<u8> = (0..6).flat_map(|at| game(encodings[at], charsets[at], names[at])).collect();
    bytes.extend(game(GBK, "", "甲"));
    let games = open("sgf", bytes).unwrap();
    for (index, name) in names.into_iter().enumerate() {
        let record = games.record(index).unwrap();
        assert_eq!((&*record.names[0], &*main_line(&record)), (name, "h8 h9"));
    }
    assert!(games.record(6).unwrap_err().to_string().starts_with("SGF, game 7, line 7: some bytes are not UTF-8"));
}

#[test]
fn a_letter_that_ends_in_a_backslash_costs_no_move() {
    for (encoding, comment) in [(BIG5, "功"), (SHIFT_JIS, "表")] {
        let game = |charset: &str| {
            encoding.encode(&format!("(;CA[{charset}]SZ[15];B[hh]C[{comment}];W[hg];B[jf])")).0.to_vec()
        };
        for record in [one("sgf", game(encoding.name())), read(&game("UTF-8"), Some(encoding)).unwrap()] {
            assert_eq!(main_line(&record), "h8 h9 j10");
            assert_eq!(record.details(record.children(NodeId::ROOT).next().unwrap()).comment, comment);
        }
        for charset in ["", "windows-1251"] {
            assert!(refusal("sgf", game(charset)).contains("--encoding"), "{charset}");
        }
    }
}
