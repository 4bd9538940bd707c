use guzhi::{game::write_pos, random::Random};

use super::*;

const JUDGE: &str = "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,8,0\n7,9,1520\n估值.zip\nЛис.zip\n-1\n1,Renju\n";
const PISKVORK: &str = "Piskvorky 20x15, 7:7, 1\n8,8\n9,8\n7,9\nsecond.exe\n2nd, black.exe\n-2\n";
const REC: &str = "first\nsecond\n7,7,10\n8,7,20\n6,8,30\n0\n";
const SGF: &str = "(;FF[4]GM[4]SZ[15]RU[4]\nPB[a\\]b]AB[hh];W[ih]C[(;B[aa\\])]\n(;B[gi])(;B[aa];W[bb]))\n";
const SAMPLES: [(&str, &str); 6] =
    [("psq", JUDGE), ("psq", PISKVORK), ("rec", REC), ("sgf", SGF), ("txt", "h8i8g9\n"), ("txt", "0,0, 1,0, -1,1\n")];

fn one(extension: &str, text: &str) -> Record {
    parse(text.as_bytes(), extension, None).unwrap().remove(0)
}

#[test]
fn every_format_gives_the_same_moves_however_it_was_saved() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    for (extension, text) in SAMPLES {
        let spaced = text.replace(',', " ,\t").replace(';', " ; ").replace('\n', " \n\n  ");
        for text in [text, &text.replace('\n', "\r\n"), &text.replace('\n', "\r"), text.trim_end(), &spaced] {
            for text in [text, &text.to_uppercase(), &text.to_lowercase(), &format!("\u{feff}{text}")] {
                for bytes in [text.as_bytes(), &utf16(text, u16::to_le_bytes), &utf16(text, u16::to_be_bytes)] {
                    assert_eq!(write_pos(&parse(bytes, extension, None).unwrap()[0].cells()), "h8i8g9", "{text:?}");
                }
            }
        }
    }
}

#[test]
fn both_trailers_give_black_s_name_first() {
    let (judge, piskvork) = (one("psq", JUDGE), one("psq", PISKVORK));
    assert_eq!((judge.names, judge.rule), (["估值.zip", "Лис.zip"].map(String::from), Some(Rule::Renju)));
    assert_eq!((piskvork.names, piskvork.rule), (["2nd, black.exe", "second.exe"].map(String::from), None));
}

#[test]
fn a_saved_game_reads_back_whatever_its_names() {
    let mut record = one("sgf", SGF);
    record.names = ["3,4".into(), "x]\\;B[aa]\n1,1".into()];
    assert_eq!(one("sgf", &sgf::write(&record, Some(None))), record);
    assert_eq!(one("psq", &psq::write(&record)).cells(), record.cells());
}

#[test]
fn a_broken_file_names_its_line_and_cause() {
    for (extension, text, message) in [
        ("psq", JUDGE.replace("9,8,0", "9;8;0"), "line 3: expected a move"),
        ("psq", JUDGE.replace("7,9,1520", "7,"), "line 4: expected a move"),
        ("psq", JUDGE.replace("9,8,0", "8,8,0"), "line 3: move 2 is on h8"),
        ("psq", JUDGE.replace("9,8,0", "0,8,0"), "line 3: move 2 is off"),
        ("psq", JUDGE.replace("15x15", "40x40"), "line 1: expected a header"),
        ("psq", "8,8,0\n".into(), "line 1: expected a header"),
        ("sgf", SGF.replace("W[ih]", "B[ih]"), "line 2: move 2 should be white's"),
        ("sgf", SGF.replace("W[ih]", "W[]"), "line 2: move 2 is a pass"),
        ("sgf", SGF.replace("W[bb]))", "W[bb])"), "ends inside a game"),
        ("sgf", SGF.replace("AB[hh]", "AB[hh][aa]"), "line 2: these set-up stones"),
        ("txt", "h8\n\n0,0,1".into(), "line 3: offsets come in pairs"),
        ("txt", "h8t20".into(), "--size"),
        ("txt", " \n".into(), "empty"),
    ] {
        let error = format!("{:#}", parse(text.as_bytes(), extension, None).unwrap_err());
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_damaged_file_gives_an_error_or_a_valid_game() {
    let mut random = Random::new(1);
    for (extension, text) in SAMPLES.iter().cycle().take(6000) {
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..3 {
            let at = random.below(bytes.len());
            bytes[at] = random.pick(b"\0\n ,-09[]();\\Bz\xff");
        }
        for record in
            parse(&bytes[..=random.below(2 * bytes.len()).min(bytes.len() - 1)], extension, None).unwrap_or_default()
        {
            assert!(Position::from_moves(record.size, Rule::Freestyle, &record.cells()).is_ok());
        }
    }
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(17 << 20).unwrap();
    assert!(format!("{:#}", read(file.path(), None).unwrap_err()).contains("limit of 16 MB"));
}
