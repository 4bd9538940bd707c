//! The rule and the dealt opening, wherever a file shows them.

use guzhi::game::{Outcome, Rule};
use guzhi_study::{Branch, Record, write_psq, write_sgf};

use crate::{JUDGE, RENJUNET, main_line, one, refusal};

/// Moves 5 to 11 after h8 h9 j10 g9. The last is a double three.
const TO_A_FOUL: &str = ";B[ih];W[ee];B[jg];W[ii];B[lk];W[ej];B[jh]";

fn terms(record: &Record) -> (Option<Rule>, usize) {
    (record.rule, Branch::main(record).dealt())
}

#[test]
fn sgf_shows_its_rule_and_opening_in_many_ways_and_both_survive_saving() {
    let (renju, standard, start) = (Some(Rule::Renju), Some(Rule::Standard), ";B[hh];W[hg];B[jf];W[gg]");
    for (root, start, expected) in [
        ("RU[Soosyrv-8]", start, (renju, 5)),
        ("RU[Renju, Taraguchi-10]", start, (renju, 5)),
        ("RU[Renju]", start, (renju, 0)),
        ("RU[RIF]DEALT[0]", start, (renju, 0)),
        ("RU[RIF]AB[hh][jf]AW[hg]", ";W[gg]", (renju, 5)),
        ("RU[Swap2]", start, (standard, 5)),
        ("RU[freestyle swap2]", start, (Some(Rule::Freestyle), 5)),
        ("RU[Gomoku Swap]", start, (standard, 3)),
        ("RU[Long Pro]", start, (standard, 0)),
        ("GN[one-two(B) : RIF rule]KM[5.5]", start, (renju, 5)),
        ("5A[ih][gi]", start, (renju, 5)),
        ("", ";QPR[hh,hg,jf];QSLW[gg]", (renju, 4)),
        ("RE[W+]", start, (renju, 0)),
        ("RE[B+R]GN[Sakata - Yamaguchi]", start, (None, 0)),
    ] {
        let record = one("sgf", format!("(;SZ[15]{root}{start}{TO_A_FOUL})"));
        let branch = Branch::main(&record);
        let is_foul = branch.end(branch.likely_rule()).unwrap().1 == Some(Outcome::Foul);
        assert_eq!((is_foul, &record.notes), (expected.0 == renju, &vec![]), "{root}");
        for copy in [&record, &one("sgf", write_sgf(&record)), &one("psq", write_psq(&branch).unwrap())] {
            assert_eq!(terms(copy), expected, "{root}");
        }
    }
}

#[test]
fn a_database_shows_the_opening_by_its_rule_or_its_swaps() {
    let xml = RENJUNET.replace("j10<", "j10 g7 g9 a1<");
    for (old, new, dealt) in [
        ("category", "name=\"Taraguchi-10\" category", 5),
        ("category", "name=\"Classic\" category", 0),
        ("bresult", "swap=\"R--R-\" bresult", 5),
        ("bresult", "alt=\"i9\" bresult", 5),
    ] {
        assert_eq!(terms(&one("rif", xml.replace(old, new))), (Some(Rule::Renju), dealt), "{new}");
    }
    assert_eq!([",", "99,R"].map(|opening| one("bdt", format!("=[,,,8889AA777911,{opening},]")).dealt), [0, 5]);
}

#[test]
fn a_manager_s_opening_is_known_by_its_times() {
    for (times, dealt) in [
        (&[4, 2, 1, 1, 1, 4987, 3][..], 5),
        (&[2, 0, 0, 0, 0, 36, 4990], 5),
        (&[0, 0, 1, 0, 0, 45073], 5),
        (&[2, 0, 0, 0, 0], 5),
        (&[0, 0, 0, 3, 1, 16, 2], 3),
        (&[0, 0, 0, 3, 1], 3),
        (&[456, 4500, 0, 0], 0),
        (&[1, 4500], 0),
    ] {
        let moves: String = times.iter().zip(1..).map(|(time, x)| format!("{x},1,{time}\n")).collect();
        assert_eq!(one("psq", format!("Piskvorky 20x20, 7:7, 0\n{moves}-1\n")).dealt, dealt, "{times:?}");
    }
}

#[test]
fn psq_keeps_every_rule_beside_any_names() {
    let mut record = one("psq", JUDGE);
    record.names = ["renju".into(), "guzhi-psq 2 dealt=9".into()];
    for rule in Rule::ALL.map(Some).into_iter().chain([None]) {
        for flag in [false, true] {
            (record.rule, record.names_are_brains, record.is_continuous) = (rule, flag, flag);
            let copy = one("psq", write_psq(&Branch::main(&record)).unwrap());
            assert_eq!((terms(&copy), copy.is_continuous, &copy.names), ((rule, 2), flag, &record.names));
        }
    }
    let later = write_psq(&Branch::main(&record)).unwrap().replace("2 dealt=2", "3 dealt=2");
    assert!(refusal("psq", later).contains("reads only version 2"));
}

#[test]
fn what_the_second_release_wrote_opens_whole() {
    let (psq, sgf) = (one("psq", include_str!("old/people.psq")), one("sgf", include_str!("old/version-2.sgf")));
    assert_eq!((&*main_line(&psq), &psq.names), ("h8 h9 j10", &["估值", "Renju fan"].map(String::from)));
    assert_eq!((&*main_line(&sgf), &sgf.names, terms(&sgf)), ("h8 h9 j10 pass", &psq.names, (Some(Rule::Renju), 3)));
    assert_eq!((sgf.leaves().count(), &*Branch::main(&sgf).plies()[2].comment), (2, "好;B[aa"));
}
