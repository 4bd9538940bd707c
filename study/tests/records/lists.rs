//! Labels, titles and arrays in lists of positions.

use guzhi_study::{read_position, write_sgf};

use crate::{games, has_note, main_line, one, open, refusal};

#[test]
fn a_label_is_a_name_and_no_move() {
    for (line, name) in [
        ("D4: h8h9i9", "D4"),
        ("a1:h8h9i9", "a1"),
        ("D4 h8h9i9", "D4"),
        ("D4 h8 h9 i9", "D4"),
        ("1. D4 h8h9i9", "1. D4"),
        ("h8h9i9 D4", "D4"),
        ("I13,h8h9i9", "I13"),
        ("D4 Kagetsu\th8 h9 i9", "D4 Kagetsu"),
        ("Kagetsu (D4) h8h9i9", "Kagetsu (D4)"),
        ("Kagetsu h8h9i9 # sure", "Kagetsu"),
        ("\"Kagetsu\",\"h8h9i9\"", "Kagetsu"),
        ("花月h8h9i9", "花月"),
        ("第1局：h8 h9 i9", "第1局"),
        ("Game 7 1. h8 h9\n2. i9", "Game 7"),
        ("Game7 = 0,0, 0,1, 1,1", "Game7"),
        ("Mine: https://www.gomocalc.com/#/h8h9i9", "Mine"),
    ] {
        for record in [one("txt", line), read_position(line, None).unwrap()] {
            assert_eq!(main_line(&record), "h8 h9 i9", "{line}");
            assert!(write_sgf(&record).contains(&format!("GN[{name}]")) && has_note(&record, "name"), "{line}");
        }
    }
    assert_eq!(games("", "Kagetsu h8h9i9\nUgetsu h8h9i8\nh8i9\n"), ["h8 h9 i9", "h8 h9 i8", "h8 i9"]);
}

#[test]
fn a_move_is_no_label() {
    for line in ["D4 h9 i9", "D4, H9, I9", "d4:h9:i9", "1: d4 2: h9 3: i9", "d4 h9i9", "D4H9I9"] {
        assert_eq!(main_line(&one("txt", line)), "d4 h9 i9", "{line}");
    }
    for line in ["hh8 i9 g7", "с3 i9 g7", "h8 then i9 g7", "Black: h8 i8 j8", "h 8 i9 g7"] {
        assert!(read_position(line, None).is_err(), "{line}");
    }
}

#[test]
fn a_title_holds_no_position() {
    assert_eq!(games("", "Opening: D4\nSize: 15,15\nh8h9i9\n"), ["h8 h9 i9"]);
    assert_eq!(games("", "The best is h8h9i9 of course\nh8i9\n"), ["error", "h8 i9"]);
}

#[test]
fn an_array_gives_every_entry() {
    for text in [
        "[\"h8h9j10\",\n\"h8i9g7\",\n\"h8h9h6\"]",
        "list = [\"h8h9j10\",\n\"h8i9g7\",\n\"h8h9h6\"]",
        "const list = [\n  'h8h9j10',\n  'h8i9g7',\n  'h8h9h6',\n];",
    ] {
        assert_eq!(games("", text), ["h8 h9 j10", "h8 i9 g7", "h8 h9 h6"], "{text}");
    }
    assert_eq!(games("", "[\"h8\", \"h9\"]"), ["h8 h9"]);
    assert!(refusal("", "[\"h8h9\", \"a1a2\"]").contains("put each on its own line"));
}

#[test]
fn lines_that_could_be_one_game_get_a_note() {
    for (text, could) in
        [("h8 i9\ng7 j10\nf6 e5\n", true), ("h8\ni9\n", true), ("h8 i9\nh8 j10\n", false), ("h8 i9", false)]
    {
        let games = open("", text).unwrap();
        assert_eq!((games.count(), has_note(&games.record(0).unwrap(), "one game")), (text.lines().count(), could));
    }
}
