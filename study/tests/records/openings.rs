//! Swaps and offers, in each format that has them.

use guzhi::game::{Opening, Rule, Size};
use guzhi_study::{Record, write_sgf};

use crate::{PLAYOK, RENJUNET, one};

const SOOSORV: &str = "soosorv8 h8 h9 j10 swap g7 declare:2 stay offer:i9 offer:g9 keep:g9";

fn sgf() -> String {
    let opening = Opening::parse(SOOSORV, Size::square(15).unwrap(), Rule::Renju).unwrap();
    let mut record = Record::from_position(opening.position());
    record.set_opening(&opening);
    write_sgf(&record)
}

#[test]
fn sgf_keeps_the_acts_and_shows_them_to_other_programs() {
    let (text, record) = (sgf(), one("sgf", sgf()));
    assert_eq!((record.opening().unwrap().unwrap().to_string(), record.dealt), (SOOSORV.into(), 5));
    assert!(text.contains(";B[jf]C[The responder swaps, and takes black.]"), "{text}");
    assert!(text.contains(";B[gg]C[The opener keeps g9 of the offers i9 g9.]LB[ig:5]"), "{text}");
    assert_eq!(write_sgf(&record), text);
}

#[test]
fn a_wrong_opening_is_named_and_the_moves_still_open() {
    for (old, new, cause) in [
        ("declare:2", "declare:9", "from 1 to 8"),
        ("B[jf]", "B[aa]", "other stones"),
        ("stay offer", "sty offer", "an act looks like"),
    ] {
        let refusal = one("sgf", sgf().replace(old, new)).opening().unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn playok_s_choices_are_acts_of_swap2() {
    for (slots, acts) in [
        ("black 3. d4", Some("swap")),
        ("white 3. -- d4", Some("stay")),
        ("d4 3. e5 -- 4. white -- 5. f6", Some("extend d4 e5 swap")),
        ("d4 3. e5 -- 4. black f6", Some("extend d4 e5 stay")),
        ("d4 3. e5", None),
    ] {
        let opening = one("txt", PLAYOK.replace("j10 black", &format!("j10 {slots}"))).opening().unwrap();
        assert_eq!(opening.map(|opening| opening.to_string()), acts.map(|acts| format!("swap2 h8 h9 j10 {acts}")));
    }
}

#[test]
fn renjunet_s_other_offers_become_labels() {
    let text = RENJUNET.replace("j10<", "j10 g7 g9<").replace("id=\"7\"", "alt=\"i9,a15\" swap=\"R\"");
    let sgf = write_sgf(&one("rif", text));
    assert!(sgf.contains(";B[gg]LB[ig:5][aa:5]") && sgf.contains("Swaps: R"), "{sgf}");
}
