//! Labelling, with a teacher that knows nothing.

use guzhi::{
    game::{Cell, Position, Rule, Size},
    random::Random,
    solve::wins_by_fours,
    threats::{Board, PointSet},
};

use super::{labelling::Labelling, planes, server::Answer};
use crate::data::{Blend, each_sample, record::Game};

/// Every position is even to it, and only a move that makes a threat is likelier than another.
fn label(game: Game, is_own_game: bool, descents: u32) -> (Game, usize) {
    let (size, mut questions) = (game.opening.size(), 0);
    let mut labelling = Labelling::new(game, is_own_game, descents, Random::new(1));
    let mut policy = Vec::new();
    let fill = |policy: &mut Vec<f32>, board: &Board, moves: &PointSet| {
        *policy = vec![0.0; size.area()];
        let weight = |point| if board.threatening(board.to_move()).contains(point) { 50.0 } else { 1.0 };
        let sum: f32 = moves.iter().map(weight).sum();
        moves.iter().for_each(|point| policy[planes::place(point, size)] = weight(point) / sum);
    };
    while labelling.advance(&mut |board, moves| fill(&mut policy, board, moves)) {
        labelling.absorb(&Answer { value: 0.5, policy: &policy });
        questions += 1;
    }
    (labelling.game, questions)
}

fn unplayed(rule: Rule, side: i64) -> Game {
    // On the larger board, black is far ahead.
    let moves = if side == 5 { "c3d4" } else { "e5a1f5a11f6k1" };
    let opening = Position::from_pos(Size::square(side).unwrap(), rule, moves).unwrap();
    Game { number: 1, opening, steps: Vec::new(), winner: None, soft_targets: Default::default() }
}

#[test]
fn its_own_games_are_legal_and_go_to_the_side_with_a_run_of_fours() {
    let mut wins = 0;
    for (rule, side) in Rule::ALL.into_iter().flat_map(|rule| [(rule, 5), (rule, 11)]) {
        let (game, _) = label(unplayed(rule, side), true, 6);
        let mut position = game.opening.clone();
        for step in &game.steps {
            assert!(position.is_legal(step.played, position.to_move()), "{game}");
            position.play(step.played).unwrap();
        }
        let mut board = Board::new(&position);
        let mover_wins = board.static_win().is_some() || wins_by_fours(&mut board);
        assert_eq!(game.winner == Some(board.to_move()), mover_wins, "{game}");
        wins += usize::from(mover_wins);
    }
    assert!(wins >= 3, "{wins}");
}

#[test]
fn each_position_that_it_was_asked_about_is_one_sample_of_the_same_game() {
    for rule in Rule::ALL {
        let (played, _) = label(unplayed(rule, 11), true, 2);
        let (game, questions) = label(played.clone(), false, 5);
        let read: Game = game.to_string().parse().unwrap();
        assert_eq!((&read, &read.steps, read.winner), (&game, &played.steps, played.winner));
        let (mut samples, blend) = (0, Blend { lambda: 0.8, soft_share: 1.0 });
        each_sample(&read, (5, blend), (|_| true, |_: &_| true), |sample| {
            let sum: f32 = sample.targets.policy.iter().map(|(_, probability)| probability).sum();
            assert!(sample.targets.value.is_some() && (sum - 1.0).abs() < 1e-4);
            samples += 1;
        });
        assert!(samples == questions && samples > 2 * game.steps.len(), "{samples} and {questions}");
    }
}

#[test]
fn its_search_finds_a_win_that_it_does_not_know() {
    // Black's i8 makes two open threes.
    let (game, _) = label("1 freestyle 15x15 draw g8a1h8a8i9a15i10o1 o15:0".parse().unwrap(), false, 0);
    assert_eq!(game.soft_targets[&0], [], "the rules see that, so it is not asked");
    // White must stop that, and every descent that does not is lost.
    let line = "1 freestyle 15x15 draw g8a1h8a8i9a15i10 o1:0";
    let [shallow, deep] =
        [0, 64].map(|descents| label(line.parse().unwrap(), false, descents).0.soft_targets[&0][0].clone());
    let is_near = |cell: &Cell| cell.x.abs_diff(8) < 5 && cell.y.abs_diff(7) < 5 && (cell.x == 8 || cell.y == 7);
    let [before, after] = [&shallow, &deep]
        .map(|soft| soft.policy.iter().filter(|(cell, _)| is_near(cell)).map(|(_, weight)| weight).sum::<f32>());
    assert!(after > 1.3 * before, "{before} and {after}");
}

#[test]
fn a_given_game_without_moves_is_not_played_out() {
    let (game, questions) = label(unplayed(Rule::Renju, 11), false, 2);
    assert_eq!((game.steps.len(), questions), (0, 0));
}
