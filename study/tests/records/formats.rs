//! What is particular to each text format but SGF.

use base64::{Engine, engine::general_purpose::STANDARD};
use guzhi::game::{
    Colour::{Black, White},
    Content, Rule, Size,
};
use guzhi_study::{Branch, Collection, GameResult, Hints, NodeId, read_position, write_psq, write_sgf};

use crate::{JUDGE, PLAYOK, RENJUNET, TEXTS, games, has_note, main_line, one, refusal};

#[test]
fn both_trailers_give_black_s_name_first() {
    let (judge, piskvork) = (one("psq", JUDGE), one("psq", TEXTS[1].1));
    assert_eq!((judge.names, judge.rule), (["估值.zip", "Лис.zip"].map(String::from), Some(Rule::Renju)));
    assert_eq!((piskvork.names, piskvork.rule), (["2nd, black.exe", "second.exe"].map(String::from), None));
}

#[test]
fn moves_without_a_time_before_one_with_a_time_were_dealt() {
    assert_eq!(one("psq", JUDGE).dealt, 2);
    assert_eq!(one("psq", JUDGE.replace("1520", "0")).dealt, 0);
    assert_eq!(one("psq", JUDGE.replace("8,9,0", "8,9,40")).dealt, 0);
}

#[test]
fn piskvork_is_given_no_person_s_name_as_a_path() {
    let mut record = read_position("h8h9", None).unwrap();
    record.names = ["Renju fan".into(), String::new()];
    let text = write_psq(&Branch::main(&record)).unwrap();
    assert!(text.contains("8,9,0\r\nhomo-1\r\nhomo-2\r\n0\r\n"), "{text}");
    let copy = one("psq", text);
    assert_eq!((copy.names, copy.rule), (record.names.clone(), None));
    for names_are_brains in [false, true] {
        (record.names, record.names_are_brains) = (["3,4".into(), "x\n1,1".into()], names_are_brains);
        assert_eq!(main_line(&one("psq", write_psq(&Branch::main(&record)).unwrap())), "h8 h9");
    }
}

#[test]
fn a_continuous_game_goes_on_with_dead_cells() {
    let record = one("psq", "Piskvorky 15x15, 0:0, 0\n1,1\n1,3\n2,1\n2,3\n3,1\n3,3\n4,1\n4,3\n5,1\n9,9\n6,1\n0\n");
    assert!(has_note(&record, "continuous"));
    for record in [one("sgf", write_sgf(&record)), record] {
        let (position, outcome) = Branch::main(&record).end(Rule::Freestyle).unwrap();
        let at = |cell: &str| position.at(cell.parse().unwrap());
        assert_eq!(
            (at("a1"), at("e1"), at("f1"), outcome),
            (Content::Dead, Content::Dead, Content::Stone(Black), None)
        );
    }
}

#[test]
fn playok_s_tags_name_seats_and_not_colours() {
    for (slots, first_seat, dealt) in [
        ("1. a1 b2 2. c3 black 3. d4 e5 4. f6", White, 3),
        ("1. a1 b2 2. c3 white 3. -- d4 4. e5 f6", Black, 3),
        ("1. a1 b2 2. c3 d4 3. e5 -- 4. white -- 5. f6", White, 5),
        ("1. a1 b2 2. c3 d4 3. e5 -- 4. black f6", Black, 5),
    ] {
        let record = one("txt", PLAYOK.replace("1. h8 h9 2.\nj10 black", &format!("{slots} g7 -- h8")));
        assert_eq!(main_line(&record), "a1 b2 c3 d4 e5 f6 g7 h8");
        assert_eq!((&*record.names[first_seat as usize], record.dealt), ("估值", dealt), "{slots}");
        assert_eq!((record.result, record.rule), (Some(GameResult::Win(first_seat)), Some(Rule::Standard)));
    }
}

#[test]
fn a_playok_link_may_carry_the_whole_text() {
    let link = format!("https://www.playok.com/p/?g=gm.{}", STANDARD.encode(PLAYOK.replace("two", "~~~>>>???")));
    let record = read_position(&link, None).unwrap();
    assert_eq!((main_line(&record), record.names), ("h8 h9 j10".into(), ["~~~>>>???", "估值"].map(String::from)));
}

#[test]
fn databases_give_names_results_and_comments() {
    let facts = |extension, text| {
        let record = one(extension, text);
        (record.names.join("/"), record.result, record.rule, record.details(NodeId::ROOT).comment.clone())
    };
    let renju = Some(Rule::Renju);
    assert_eq!(facts("rif", RENJUNET), ("估 & 值/Two".into(), Some(GameResult::Win(White)), renju, "a < b".into()));
    assert_eq!(facts("bdt", TEXTS[7].1), ("估值/two".into(), Some(GameResult::Win(Black)), renju, "a, b".into()));
    assert_eq!(main_line(&one("bdt", "=[,,,1F00F1,,,]")), "a15 pass o1");
}

#[test]
fn the_contest_s_text_gives_its_games_with_their_facts() {
    let game =
        "{[C5][A][B][先手胜][2020.01.02 10:00 X][Y];B(H,8);W(H,9);B(I,8);W(I,9);B(J,8);W(J,9);B(K,8);W(A,1);B(L,8)}";
    let record = one("txt", game);
    assert_eq!(main_line(&record), "h8 h9 i8 i9 j8 j9 k8 a1 l8");
    assert!(write_sgf(&record).contains("PB[A]PW[B]RE[B+]EV[Y]DT[2020-01-02]PC[X]"));
    assert_eq!(one("txt", game.replace("先手胜", "后手胜")).result, Some(GameResult::Win(White)));
    let text = "{[C5];B(A,15)}\n{[C5];B(H,8)W(H,9)}\n{[C5];B(H,8)\n{[C5];B(O,1)MARK[-2];}";
    assert_eq!(games("txt", text), ["a15", "error", "error", "o1"]);
    assert_eq!(refusal("txt", text), "C5 text, game 2, line 2: move 1 is `B(H,8)W(H,9)`, and not such as B(H,8)");
}

#[test]
fn an_oblong_sav_gives_its_height_first() {
    let record = one("sav", "9\n20\n2\n0 19\n8 0\n");
    assert_eq!((record.size, main_line(&record)), (Size::new(20, 9).unwrap(), "t9 a1".into()));
}

#[test]
fn numbers_tell_a_wrapped_game_from_a_numbered_list() {
    assert_eq!(games("", "1. h8 h9 2. j10\ng8 3. a1\n1. h8\n2. h9\n"), ["h8 h9 j10 g8 a1", "h8 h9"]);
    assert_eq!(games("", "1. h8h9j10\n2. h8i9g7\n3) h8 # the last\n"), ["h8 h9 j10", "h8 i9 g7", "h8"]);
    for text in ["h8-h9-j10", "1.H8 2.H9 3.J10", "h8，h9，j10", "1 h8 h9 2 j10!? *", "\"h8 h9 j10\""] {
        assert_eq!(main_line(&read_position(text, None).unwrap()), "h8 h9 j10", "{text}");
    }
}

#[test]
fn a_mistyped_first_line_is_not_taken_for_a_title() {
    for line in ["hh8i9g7", "n/a,0, 1,0", "０,0, 1,0"] {
        assert_eq!(games("", &format!("{line}\nh8\n")), ["error", "h8"], "{line}");
    }
    for line in ["Gomocup 2024, 15x15", "2024-03-01", "```", ",,,"] {
        assert_eq!(games("", &format!("{line}\nh8\n---\n")), ["h8"], "{line}");
    }
}

#[test]
fn a_broken_game_does_not_hide_the_others() {
    assert_eq!(games("", "h8\nh8h8\nwhat\n0;0;1;1\n"), ["h8", "error", "error", "h8 i9"]);
    assert_eq!(
        games("", &[PLAYOK, &PLAYOK.replace("h9", "h99"), PLAYOK].concat()),
        ["h8 h9 j10", "error", "h8 h9 j10"]
    );
    let game = |moves| format!("<game><move>{moves}</move></game>");
    let xml = format!("<games>{}{}{}<game><move>h8 h", game("h8"), game("h8 h8"), game(""));
    assert_eq!(games("", &xml), ["h8", "error", "", "error"]);
}

#[test]
fn a_refusal_names_its_format_place_and_cause() {
    for (extension, text, message) in [
        ("psq", JUDGE.replace("8,9,0", "8;9;0"), "Piskvork .psq, line 3: expected a move"),
        ("psq", JUDGE.replace("10,10,1520", "7,"), "line 4: expected a move"),
        ("psq", JUDGE.replace("8,9,0", "8,8,0"), "line 3: move 2 is on h8"),
        ("psq", JUDGE.replace("8,9,0", "0,8,0"), "line 3: move 2 is off"),
        ("psq", JUDGE.replace("15x15", "40x40"), "line 1: expected a header"),
        ("psq", "8,8,0\n".into(), "a .psq file starts with a header"),
        ("sav", "15\n15\n2\n7 7\n".into(), "Yixin .sav, line 3: it announces 2 moves, but 1 follow"),
        ("sav", "15\n15\n2\n7 7\n7\n".into(), "line 5: expected a row and a column"),
        ("bdt", "=[,,,88,,,]\n=[,,,8,,,]".into(), ".bdt database, game 2, line 2: the moves are not pairs"),
        ("txt", PLAYOK.to_owned() + &PLAYOK.replace("61,15", "1"), "game 2, line 8: it has no tag such as [GameType"),
        ("txt", PLAYOK.replace("j10", "Nf3"), "PlayOK text, line 7: move 3 is not a letter and a row"),
        ("rif", RENJUNET.replace("j10", "j16"), "RenjuNet XML, line 3: move 3 is off the 15x15 board"),
        ("rif", "<database></database>".into(), "no <game>"),
        ("txt", "h8\n\n0,0,1".into(), "list of positions, game 2, line 3: offsets come in pairs"),
        ("txt", "7,7; 8,8".into(), "or offsets such as"),
        ("txt", "1. h8 h9 4. j10".into(), "the number 4 stands after 2 moves"),
        ("txt", "h8t20".into(), "--size"),
        ("txt", "Dear reader".into(), "it is no game record"),
        ("txt", "https://www.renju.net/media/games.php?gameid=1".into(), "holds no moves"),
        ("txt", "https://www.playok.com/p/?g=gm123".into(), "only the number of a game"),
        ("txt", " \n".into(), "empty"),
    ] {
        let error = refusal(extension, text);
        assert!(error.contains(message), "{error}");
    }
    let hints = Hints { size: Size::square(20).ok(), ..Hints::default() };
    let error = Collection::open(JUDGE.as_bytes(), &hints).unwrap().record(0).unwrap_err();
    assert_eq!(error.cause, "its board is 15x15, not 20x20");
}
