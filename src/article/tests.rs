use super::{best_reply, cells_in_play, choose, stone_score};
use crate::game::{Cell, Colour::Black, Position, Rule, Size, samples};

#[test]
fn the_two_cuts_never_change_the_move() {
    let mut compared = 0;
    for position in samples::many(1, 60, 10) {
        let us = position.to_move();
        let moves: Vec<Cell> =
            cells_in_play(&position).into_iter().filter(|&cell| position.is_legal(cell, us)).collect();
        if moves.iter().any(|&cell| position.makes_five(cell, us)) {
            continue;
        }
        let value = |cell| stone_score(&position, cell, us) - best_reply(&position, cell).map_or(0, |(_, score)| score);
        let uncut = moves.iter().map(|&cell| (cell, value(cell))).min_by_key(|&(_, value)| -value);
        assert_eq!(choose(&position).map(|choice| (choice.cell, choice.value)), uncut, "{position:?}");
        compared += 1;
    }
    assert!(compared > 200);
}

#[test]
fn a_stone_scores_the_sum_of_its_lines() {
    // In the top row, the other three lines are single stones with one open end.
    for (rule, row, score) in [
        (Rule::Freestyle, ". * .", 25),
        (Rule::Freestyle, ". X * . X X", 125),
        (Rule::Freestyle, "O X * X .", 130),
        (Rule::Freestyle, ". X * X X .", 3125),
        (Rule::Freestyle, "X * X X .", 630),
        (Rule::Freestyle, "O X * X X O", 0),
        (Rule::Freestyle, "X X * X X X", 15_625),
        (Rule::Standard, "X X * X X X", 0),
        (Rule::Caro9, "O X X * X X O", 0),
    ] {
        let (position, marks) = samples::drawn(rule, row);
        assert_eq!(stone_score(&position, marks[0], Black), score + 15, "{row}");
    }
}

#[test]
fn the_first_move_on_19x19_is_8_8() {
    let position = Position::new(Size::square(19).unwrap(), Rule::Freestyle);
    assert_eq!(choose(&position).unwrap().cell, Cell::new(8, 8));
}

#[test]
fn the_first_five_is_played_at_once() {
    let (position, marks) = samples::drawn(Rule::Freestyle, "* X X X X . / . / . O O O O .");
    assert_eq!(choose(&position).unwrap().cell, marks[0]);
}
