//! Holds the fast board to the referee, and its tactics to brute force.

use super::{Board, Point, Shape, Threats};
use crate::{
    game::{Colour, Content, Position, samples},
    random::Random,
};

/// Plain search over fives, fouls and fours alone: can the side to move make five within `plies`?
fn wins_within(board: &mut Board, plies: i32) -> bool {
    let us = board.to_move();
    if board.has(us, Threats::FIVE) || plies < 3 {
        return board.has(us, Threats::FIVE);
    }
    let fours: Vec<Point> = board.forcing(us, Threats::FOUR).collect();
    fours.into_iter().any(|four| move_wins_within(board, four, plies))
}

/// Whether `point` is legal and then every reply, anywhere on the board, loses in time.
fn move_wins_within(board: &mut Board, point: Point, plies: i32) -> bool {
    if !board.is_legal(point) {
        return false;
    }
    board.play(point);
    let wins = !board.has(board.to_move(), Threats::FIVE) && !board.empty().is_empty() && { *board.empty() }
        .iter()
        .all(|reply| loses_within(board, reply, plies - 1));
    board.undo();
    wins
}

fn loses_within(board: &mut Board, reply: Point, plies: i32) -> bool {
    if !board.is_legal(reply) {
        return true;
    }
    board.play(reply);
    let loses = wins_within(board, plies - 1);
    board.undo();
    loses
}

fn assert_same_as_referee(board: &mut Board, position: &Position) {
    for colour in Colour::BOTH {
        let mut fives = 0;
        for cell in position.empty_cells() {
            let (point, threats) = (cell.into(), board.threats(colour, cell.into()));
            assert_eq!(threats.any(Threats::FIVE), position.makes_five(cell, colour), "{cell} in {position:?}");
            assert_eq!(board.all_forcing(colour).contains(point), threats.any(Threats::FIVE | Threats::FOUR));
            fives += u16::from(threats.any(Threats::FIVE));
            for (direction, line) in board.lines_around(point).into_iter().enumerate() {
                assert_eq!(
                    board.shape(colour, point, direction),
                    board.table(colour).shape(line),
                    "{cell} in {position:?}"
                );
            }
        }
        assert_eq!(board.count(colour, Threats::FIVE), fives);
        let threatening = board.empty().iter().filter(|&point| board.threats(colour, point) != Threats::NONE);
        assert!(board.threatening(colour).iter().eq(threatening), "{position:?}");
    }
    for cell in position.empty_cells() {
        assert_eq!(board.is_foul(cell.into()), position.is_foul(cell, Colour::Black), "{cell} in {position:?}");
    }
}

#[test]
fn playing_and_undoing_agree_with_the_referee() {
    let mut random = Random::new(1);
    for mut position in samples::many(1, 150, 26) {
        let mut board = Board::new(&position);
        let (start, key) = (position.clone(), board.key());
        let mut played = 0;
        while played < 4 && !position.is_full() {
            let point = random.pick(&board.nearby().iter().collect::<Vec<_>>());
            let expected_key = board.key_after(point);
            board.play(point);
            position.play(point.cell()).unwrap();
            assert_eq!(board.key(), expected_key);
            played += 1;
        }
        assert_same_as_referee(&mut board, &position);
        (0..played).for_each(|_| board.undo());
        assert_same_as_referee(&mut board, &start);
        assert_eq!(board.key(), key);
    }
}

#[test]
fn a_four_is_a_move_that_adds_a_way_to_five() {
    for position in samples::many(2, 100, 11) {
        let board = Board::new(&position);
        let us = position.to_move();
        let fives = |position: &Position| position.empty_cells().filter(|&cell| position.makes_five(cell, us)).count();
        if fives(&position) > 0 {
            continue;
        }
        for cell in position.empty_cells().filter(|&cell| position.is_legal(cell, us)) {
            let mut after = position.clone();
            after.put(cell, Content::Stone(us)).unwrap();
            assert_eq!(board.threats(us, cell.into()).any(Threats::FOUR), fives(&after) > 0, "{cell} in {position:?}");
        }
    }
}

#[test]
fn static_wins_hold_against_every_reply() {
    let mut checked = [0; 6];
    for position in samples::many(3, 2000, 12) {
        let mut board = Board::new(&position);
        if let Some(win) = board.static_win().filter(|win| win.plies > 1) {
            assert!(move_wins_within(&mut board, win.first, win.plies), "{win:?} in {position:?}");
            checked[win.plies as usize] += 1;
        }
    }
    assert!(checked[3] > 200 && checked[5] > 100, "{checked:?}");
}

#[test]
fn restricted_lists_hold_every_defence() {
    let mut checked = [0; 7];
    for position in samples::many(4, 2500, 12) {
        let mut board = Board::new(&position);
        if board.has(board.to_move(), Threats::FIVE) {
            continue;
        }
        let Some(defences) = board.defences() else { continue };
        for other in board.empty().without(&defences.moves).iter() {
            assert!(loses_within(&mut board, other, defences.plies), "{} defends {position:?}", other.cell());
        }
        checked[defences.plies as usize] += 1;
    }
    assert!(checked[2] > 200 && checked[4] > 200 && checked[6] > 50, "{checked:?}");
}

#[test]
fn a_linking_four_is_one_whose_stone_builds_on_another_four() {
    let mut counts = [0; 2];
    for position in samples::many(51, 400, 15) {
        let mut board = Board::new(&position);
        let (us, fours) = (board.to_move(), *board.all_forcing(board.to_move()));
        for four in fours.iter() {
            let links = board.links_fours(four);
            let across = Vec::from_iter((0..4).filter(|&direction| board.shape(us, four, direction) < Shape::Four));
            board.play(four);
            let builds = |direction: usize| {
                let mut others = (-4..=4).map(|steps| four.step(direction, steps));
                others.any(|other| fours.contains(other) && board.shape(us, other, direction) != Shape::Nothing)
            };
            assert_eq!(links, across.into_iter().any(builds), "{four:?} in {position:?}");
            board.undo();
            counts[usize::from(links)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count >= 50), "{counts:?}");
}
