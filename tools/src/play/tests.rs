use std::{fs, path::Path, thread, time::Duration};

use clap::Parser;
use guzhi::{
    article,
    game::{Colour, Outcome, Size, write_pos},
};
use guzhi_study::{Branch, GameResult, Hints};

use super::{Args, screen, sitting::Sitting};
use crate::{
    board::{self, LEFT, Marks},
    files,
};

fn start(arguments: &[&str]) -> Sitting {
    let args = Args::parse_from([&["play"], arguments].concat());
    Sitting::new(&args.start.load().unwrap(), &args, 1)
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

#[test]
fn row_1_is_drawn_at_the_bottom_and_a_click_there_finds_it() {
    let game = start(&["b1", "--size", "7x5"]);
    let lines = board::draw(&game.position, &Marks::default());
    assert!(lines[1].starts_with(" 5 ") && lines[5].starts_with(" 1 "), "{lines:?}");
    let click = |column, row| screen::cell_at(column, row, Size::new(7, 5).unwrap()).map(|cell| cell.pos());
    assert_eq!([click(LEFT + 2, 5), click(LEFT, 1)], [Some("b1".into()), Some("a5".into())]);
    assert_eq!([click(LEFT, 0), click(LEFT, 6), click(0, 3)], [None, None, None]);
}
