//! SGF's dialects.

use guzhi::game::{Colour, Rule};
use guzhi_study::{Branch, GameResult, NodeId, write_sgf};

use crate::{games, has_note, main_line, one, refusal, variations};

#[test]
fn each_dialect_gives_all_its_moves() {
    for (body, moves) in [
        ("SZ[15];B[aa];W[oo]", "a15 o1"),
        ("SZ[20:9];B[ta];W[ai]", "t9 a1"),
        ("SZ[15];B[hh];W[];B[tt];W[hg]", "h8 pass pass h9"),
        ("SZ[20];B[tt]", "t1"),
        (";QPR[hh,hg,jf];QSLW[aa];B[ab]", "h8 h9 j10 a15 a14"),
        ("GM[5]5A[aa][ab];B[hh];", "h8"),
        ("C[no semicolons]B[hh]W[hg]B[jf]", "h8 h9 j10"),
        ("SiZe[15]AddBlack[hh];White[hg]", "h8 h9"),
        ("AB[hh:ih]AW[aa];W[ab]", "h8 a15 i8 a14"),
    ] {
        assert_eq!(main_line(&one("sgf", format!("A title (of sorts)\n(;{body})\n--\n"))), moves);
    }
}

#[test]
fn a_puzzle_keeps_its_stones_and_its_side_to_move() {
    for (body, stones, to_move, is_assumed) in [
        ("PL[W]AB[aa][ac]AW[hh][ih]", 4, Colour::White, false),
        ("AB[hh:ji]AW[aa]PL[B]", 7, Colour::Black, false),
        ("AB[hh:jh]", 3, Colour::Black, true),
        ("AB[hh:jh]PL[?]", 3, Colour::Black, true),
        ("AB[hh]", 1, Colour::White, false),
        ("AB[hh:jh];AE[ih]AW[aa]PL[W]", 3, Colour::White, false),
    ] {
        let record = one("sgf", format!("(;SZ[15]{body})"));
        let branch = Branch::main(&record);
        let (position, _) = branch.end(Rule::Standard).unwrap();
        assert_eq!((position.filled().len(), position.to_move()), (stones, to_move), "{body}");
        assert_eq!((branch.is_puzzle(), has_note(&record, "black is assumed")), (true, is_assumed), "{body}");
    }
}

#[test]
fn a_rule_is_understood_or_noted_and_is_kept() {
    for (name, rule, note) in [
        ("Soosyrv-8", Some(Rule::Renju), ""),
        ("RIF", Some(Rule::Renju), ""),
        ("Taraguchi10", Some(Rule::Renju), ""),
        ("Standard Gomoku", Some(Rule::Standard), ""),
        ("Swap 1", None, "is not understood"),
        ("Japanese", None, "Go"),
    ] {
        let record = one("sgf", format!("(;SZ[15]RU[{name}])"));
        assert_eq!((record.rule, record.notes.is_empty()), (rule, note.is_empty()), "{name}");
        assert!(record.notes.concat().contains(note) && write_sgf(&record).contains(&format!("RU[{name}]")));
    }
}

#[test]
fn a_pass_is_written_as_renlib_reads_it_unless_that_could_be_a_cell() {
    for (size, pass) in [("15", "B[tt]"), ("19", "B[tt]"), ("20", "B[]"), ("20:15", "B[]"), ("15:26", "B[]")] {
        let text = write_sgf(&one("sgf", format!("(;SZ[{size}];B[])")));
        assert!(text.contains(pass) && main_line(&one("sgf", &text)) == "pass", "{text}");
    }
}

#[test]
fn a_result_is_understood_and_keeps_its_words() {
    for (text, result, written) in [
        ("B+1", Some(GameResult::Win(Colour::Black)), "B+1"),
        ("W+0.5", Some(GameResult::Win(Colour::White)), "W+0.5"),
        ("W+Resign", Some(GameResult::WinByResignation(Colour::White)), "W+Resign"),
        ("B+Draw", Some(GameResult::Draw), "0"),
        ("Void", None, "Void"),
    ] {
        let mut record = one("sgf", format!("(;SZ[15]RE[{text}])"));
        assert!(record.result == result && write_sgf(&record).contains(&format!("RE[{written}]")), "{text}");
        record.result = Some(GameResult::WinOnTime(Colour::Black));
        assert!(write_sgf(&record).contains("RE[B+T]"));
    }
}

#[test]
fn a_comment_belongs_to_its_node_s_move_or_else_to_the_game() {
    let record = one("sgf", "(;C[game]B[hh];C[be\\\nfore]W[hg];C[after];B[jf]C[a\\]\\\\])");
    let comments: Vec<String> = Branch::main(&record).plies().iter().map(|ply| ply.comment.clone()).collect();
    assert_eq!(
        (&*record.details(NodeId::ROOT).comment, comments),
        ("game", ["", "before\nafter", "a]\\"].map(String::from).into())
    );
}

#[test]
fn a_bad_variation_is_left_out_with_a_note() {
    let record = one("sgf", "(;SZ[15];B[hh](;W[hg])\n(;W[ig];B[hh](;W[aa])(;W[ab]))(;W[hg];B[ig]))");
    assert_eq!(variations(&record), ["h8 h9", "h8 i9", "h8 h9 i9"]);
    assert!(has_note(&record, "line 2: move 3 is on h8"));
    assert_eq!(variations(&record.only_line_to(record.leaves().last().unwrap())), ["h8 h9 i9"]);
}

#[test]
fn an_empty_first_variation_stays_the_main_line() {
    let record = one("sgf", "(;SZ[15];B[hh](;)(;RE[B+T];W[hg]))");
    for record in [one("sgf", write_sgf(&record)), record] {
        assert_eq!((variations(&record), record.result), (vec!["h8".into(), "h8 h9".into()], None));
    }
}

#[test]
fn a_broken_game_is_named_and_does_not_hide_the_others() {
    for (broken, message) in [
        ("(;SZ[15];B[hh];W[hh])", "move 2 is on h8, which is occupied"),
        ("(;SZ[15];B[hh];W[zz])", "move 2 is off the 15x15 board"),
        ("(;SZ[15];B[h8])", "move 1 is `h8`, and not two letters"),
        ("(;SZ[15];B[hh]", "the text ends inside a game"),
        ("(;SZ[15];B[hh)", "a `[` is never closed"),
        ("(;SZ[15];B[hh]);W[hg])", "this stands outside any game"),
        ("(;SZ[15];B;W[hg])", "B has no value"),
        ("(;SZ[15]AB[aa:zz])", "AB has `aa:zz`"),
        ("(;SZ[99])", "side 99"),
    ] {
        let text = format!("(;SZ[15];B[aa])\n{broken}\n(;SZ[15];B[ab])\n");
        assert_eq!(games("sgf", &text), ["a15", "error", "a14"], "{broken}");
        let error = refusal("sgf", text);
        assert!(error.starts_with(&format!("SGF, game 2, line 2: {message}")), "{error}");
    }
}

#[test]
fn version_1_keeps_its_move_names() {
    let (sgf, psq) = (include_str!("old/version-1.sgf"), one("psq", include_str!("old/version-1.psq")));
    assert!(main_line(&psq).starts_with("h8 h9 j10 ") && psq.names == ["two", "one"]);
    let with_reason = sgf.replacen("\n", "GC[white wins]\r\n", 1);
    for text in [sgf, &sgf.to_uppercase(), &with_reason, &write_sgf(&one("sgf", sgf))] {
        assert_eq!(main_line(&one("sgf", text)), main_line(&psq), "{text}");
    }
    for foreign in
        [sgf.replace("SZ", "AP[other]SZ"), sgf.replace("renju", "Renju"), sgf.replace("FF[4]GM[4]", "GM[4]FF[4]")]
    {
        assert!(main_line(&one("sgf", foreign)).starts_with("h8 h7 j6 "));
    }
}

#[test]
fn a_very_deep_tree_needs_no_stack() {
    let text = format!("(;SZ[15]{}{})", "(;B[])(;B[]".repeat(100_000), ")".repeat(100_000));
    assert_eq!(one("sgf", write_sgf(&one("sgf", text))).leaves().count(), 100_001);
}
