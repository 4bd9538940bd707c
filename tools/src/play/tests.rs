use std::{fs, path::Path, thread, time::Duration};

use clap::Parser;
use guzhi::{
    article,
    engine::Limits,
    game::{Colour, OpeningRule, Outcome, Position, Rule, Size, Step, write_pos},
    prover::Prover,
};
use guzhi_study::{Branch, GameResult, Hints};

use super::{Args, screen, sitting::Sitting};
use crate::{
    board::{self, LEFT, Marks},
    files,
};

fn start(arguments: &[&str]) -> Sitting {
    let args = Args::parse_from([&["play"], arguments].concat());
    Sitting::open(&args, 1).unwrap()
}

fn place(game: &mut Sitting, cell: &str) {
    game.cursor = Some(cell.parse().unwrap());
    game.place().unwrap();
}

fn wait(game: &mut Sitting) {
    while !game.advance().unwrap() {
        thread::sleep(Duration::from_millis(1));
    }
}

fn saved(path: &Path) -> guzhi_study::Record {
    files::open(path, Hints::default()).unwrap().record(0).unwrap()
}

#[test]
fn the_article_s_engine_answers_as_the_article_does_and_undo_takes_both_moves_back() {
    let mut game = start(&["h8h9", "--engine", "article"]);
    place(&mut game, "i8");
    let expected = article::choose(&game.position).unwrap();
    wait(&mut game);
    assert_eq!(game.position.filled().last(), Some(&expected.cell));
    assert!(game.message.ends_with(&format!("your best reply: {}", expected.value)), "{}", game.message);
    game.undo().unwrap();
    assert_eq!((write_pos(game.position.filled()), game.is_our_turn()), ("h8h9".into(), true));
}

#[test]
fn a_foul_and_an_occupied_cell_are_refused() {
    let mut game = start(&["f8 a1 g8 a3 h9 a5 h10 a7", "--rule", "renju"]);
    for (cell, message) in [("h8", "h8 is a foul for black"), ("a1", "a1 is occupied")] {
        place(&mut game, cell);
        assert_eq!((&*game.message, game.position.filled().len()), (message, 8));
    }
    game.restart();
    assert_eq!(game.position.filled().len(), 8);
    game.restart();
    assert_eq!(game.position.filled().len(), 0);
}

#[test]
fn a_hint_wins_the_game_and_both_formats_save_it() {
    let folder = tempfile::tempdir().unwrap();
    for (name, result) in [("game.sgf", Some(GameResult::Win(Colour::Black))), ("game.psq", None)] {
        let path = folder.path().join(name);
        let mut game = start(&["a1a9b1b9c1c9d1d9", "--save", path.to_str().unwrap()]);
        game.ask_for_hint();
        wait(&mut game);
        game.place().unwrap();
        assert_eq!(game.outcome, Some(Outcome::Five(Colour::Black)));
        game.save();
        let record = saved(&path);
        assert_eq!((Branch::main(&record).cells(), record.result), (game.position.filled().to_vec(), result));
        assert_eq!(record.names, ["Human", "Guzhi level 3"]);
    }
}

#[test]
fn a_puzzle_s_stones_survive_undo_and_saving() {
    let folder = tempfile::tempdir().unwrap();
    let [puzzle, copy] = ["puzzle.sgf", "copy.sgf"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&puzzle, "(;SZ[15]PL[W]AB[aa]AW[hh:jh])").unwrap();
    let mut game = start(&[&puzzle, "--save", &copy]);
    let position = game.position.clone();
    place(&mut game, "g8");
    game.undo().unwrap();
    game.undo().unwrap();
    assert_eq!((&game.position, game.human), (&position, Colour::White));
    game.save();
    assert_eq!(Branch::main(&saved(copy.as_ref())).end(position.rule()).unwrap().0, position);
}

const STUDY: &str = "(;SZ[15]PB[Ann]PW[Bo]RE[B+R]C[a study];B[hh]C[centre](;W[hg]C[direct];B[ii])(;W[ig]C[indirect]))";

#[test]
fn a_file_that_saving_would_spoil_is_refused_before_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let [study, other] = ["study.sgf", "other.sgf"].map(|name| folder.path().join(name).display().to_string());
    [&study, &other].iter().for_each(|path| fs::write(path, STUDY).unwrap());
    for (arguments, cause) in [
        (&["play", &study, "--save", &study, "--force"][..], "is an input"),
        (&["play", &study, "--save", &other], "--force"),
    ] {
        let args = Args::parse_from(arguments);
        let error = Sitting::open(&args, 1).err().unwrap();
        assert!(format!("{error:#}").contains(cause), "{error:#}");
    }
}

#[test]
fn a_game_from_a_study_is_saved_as_one_more_variation() {
    let folder = tempfile::tempdir().unwrap();
    let [study, copy] = ["study.sgf", "copy.sgf"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&study, STUDY).unwrap();
    // The copy is as Guzhi writes it, so it can then grow in place.
    for (source, cell) in [(&study, "g8"), (&copy, "a1")] {
        let mut game = start(&[source, "--at", "1", "--save", &copy]);
        place(&mut game, cell);
        game.save();
        game.save();
        assert!(game.message.starts_with("Saved"), "{}", game.message);
    }
    let record = saved(copy.as_ref());
    let lines = Vec::from_iter(record.leaves().map(|leaf| write_pos(&Branch::new(&record, leaf).cells())));
    assert_eq!(lines, ["h8h9i7", "h8i9", "h8g8", "h8a1"]);
    let comments = record.nodes().map(|node| &*record.details(node).comment).filter(|comment| !comment.is_empty());
    let added = "From here Guzhi level 3 is black, and Human is white.";
    assert_eq!(Vec::from_iter(comments), ["a study", "centre", "direct", "indirect", added, added]);
    assert_eq!(record.result, Some(GameResult::WinByResignation(Colour::Black)));
    assert_eq!((record.names, fs::read_to_string(&study).unwrap()), (["Ann".into(), "Bo".into()], STUDY.into()));
}

#[test]
fn a_saved_game_goes_on_in_its_file_and_keeps_the_moves_taken_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sgf").display().to_string();
    start(&["a1a9b1b9c1c9d1d9o1o9", "--save", &path]).save();
    let mut game = start(&[&path, "--save", &path]);
    game.undo().unwrap();
    place(&mut game, "e1");
    game.save();
    let record = saved(path.as_ref());
    assert_eq!((Branch::main(&record).cells(), record.leaves().count()), (game.position.filled().to_vec(), 2));
    assert_eq!(record.result, Some(GameResult::Win(Colour::Black)));
}

#[test]
fn a_game_is_saved_from_any_point_among_set_up_stones_and_passes() {
    let folder = tempfile::tempdir().unwrap();
    let [source, copy] = ["source.sgf", "copy.sgf"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&source, "(;SZ[15]AB[hh]AW[hg];B[ii];W[];B[jj];AE[hh];W[kk])").unwrap();
    for at in 0..=6 {
        let mut game = start(&[&source, "--at", &at.to_string(), "--save", &copy, "--force"]);
        game.undo().unwrap();
        place(&mut game, "a1");
        game.save();
        let record = saved(copy.as_ref());
        let end = Branch::new(&record, record.leaves().last().unwrap()).end(Rule::Freestyle).unwrap().0;
        assert_eq!(end, game.position, "at {at}: {}", game.message);
    }
}

#[test]
fn row_1_is_drawn_at_the_bottom_and_a_click_there_finds_it() {
    let game = start(&["b1", "--size", "7x5"]);
    let lines = board::draw(&game.position, &Marks::default());
    assert!(lines[1].starts_with(" 5 ") && lines[5].starts_with(" 1 "), "{lines:?}");
    let click = |column, row| screen::cell_at(column, row, Size::new(7, 5).unwrap()).map(|cell| cell.pos());
    assert_eq!([click(LEFT + 2, 5), click(LEFT, 1)], [Some("b1".into()), Some("a5".into())]);
    assert_eq!([click(LEFT, 0), click(LEFT, 6), click(0, 3)], [None, None, None]);
}

#[test]
fn a_person_opens_under_yamaguchi_and_is_told_what_is_illegal() {
    let mut game = start(&["--opening-rule", "yamaguchi", "--time", "1"]);
    ["h8", "h10"].into_iter().for_each(|cell| place(&mut game, cell));
    assert_eq!(game.message, "this stone goes within the central 3x3, and h10 is not there");
    ["h9", "j10"].into_iter().for_each(|cell| place(&mut game, cell));
    "12".chars().for_each(|key| game.press(key));
    game.place().unwrap();
    assert_eq!(game.prelude.as_ref().unwrap().opening.to_string(), "yamaguchi h8 h9 j10 declare:12");
    wait(&mut game);
    assert!(game.message.starts_with("Guzhi: s"), "{}", game.message);
    game.undo().unwrap();
    assert_eq!((game.open_step(), game.human, game.position.rule()), (Some(Step::Declare), Colour::Black, Rule::Renju));
}

#[test]
fn hints_lead_through_every_rule_from_both_seats_and_the_acts_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sgf");
    for (rule, colour) in OpeningRule::ALL.into_iter().flat_map(|rule| [(rule, "black"), (rule, "white")]) {
        let rule = rule.to_string();
        let mut game = start(&[
            "--opening-rule",
            &rule,
            "--colour",
            colour,
            "--time",
            "1",
            "--save",
            path.to_str().unwrap(),
            "--force",
        ]);
        while game.position.filled().len() < 7 {
            match game.open_step() {
                _ if !game.is_our_turn() => wait(&mut game),
                Some(Step::Choose(None)) => game.press('w'),
                Some(Step::Choose(Some(_))) => game.press('o'),
                Some(Step::Declare) => {
                    game.press('2');
                    game.place().unwrap();
                }
                _ => {
                    game.ask_for_hint();
                    wait(&mut game);
                    game.place().unwrap();
                }
            }
        }
        game.save();
        let (record, prelude) = (saved(&path), game.prelude.as_ref().unwrap());
        assert_eq!(record.opening().unwrap().as_ref(), Some(&prelude.opening));
        assert_eq!(record.names[prelude.opening.colour_of(prelude.person) as usize], "Human");
        (0..3).for_each(|_| game.undo().unwrap());
        assert!(game.open_step().is_some() && game.is_our_turn(), "{rule}");
        assert_eq!(&game.position, game.prelude.as_ref().unwrap().opening.position());
    }
}

#[test]
fn a_proof_answers_every_move_and_wins_again_after_a_restart() {
    let position = Position::from_pos(Size::square(15).unwrap(), Rule::Renju, "h8 a1 i9 o15 h10 a15").unwrap();
    let prover = Prover::new(&position, 1).unwrap();
    prover.run(&Limits::nodes(u64::MAX));
    let (folder, certificate) = (tempfile::tempdir().unwrap(), prover.certificate().unwrap());
    let path = folder.path().join("proof");
    fs::write(&path, certificate.to_bytes()).unwrap();

    // The weakest level shows that the engine has no part in it.
    let mut game = start(&[path.to_str().unwrap(), "--level", "1"]);
    for plays_longest in [true, false] {
        assert_eq!((&game.position, game.human), (&position, Colour::White));
        let mut cursor = certificate.start();
        while game.outcome.is_none() {
            if game.is_our_turn() {
                let longest = cursor.defences().first().filter(|_| plays_longest).map(|group| group[0]);
                place(&mut game, &longest.unwrap_or(cursor.position().legal_moves()[0]).pos());
            } else {
                wait(&mut game);
            }
            cursor = cursor.after(game.position.filled().last().copied()).unwrap();
        }
        assert_eq!(game.outcome, Some(Outcome::Five(Colour::Black)));
        game.restart();
    }
    game.undo().unwrap();
    assert_eq!(game.position, position);
}
