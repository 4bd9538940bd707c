//! The positions of a game, and what the network should say of each.

use guzhi::{
    game::{Cell, Position, Symmetry},
    nnue::{VALUE_SCALE, win_rate},
    search::score,
    threats::{Board, PointSet},
};

use super::record::Game;

#[derive(Clone, Default)]
pub struct Targets {
    /// The expected result for the mover, if it is to be learned.
    pub value: Option<f32>,
    /// The search's score, as log-odds.
    pub score: f32,
    /// What the game's result really was.
    pub result: f32,
    /// Indices into the sample's moves, with probabilities that sum to 1. It is empty if there is nothing to learn.
    pub policy: Vec<(usize, f32)>,
}

pub struct Sample<'a> {
    pub board: &'a Board,
    /// Those that the search would try.
    pub moves: PointSet,
    pub targets: Targets,
}

/// Visits the game's unforced positions that are `wanted`, by their step and their board, under one of the symmetries.
/// `lambda` is how much of a value target comes from the moves that follow, as in TD(λ).
pub fn each_sample(
    game: &Game,
    (symmetry, lambda): (usize, f32),
    wanted: impl Fn(usize, &Board) -> bool,
    mut visit: impl FnMut(Sample),
) {
    let (size, rule) = (game.opening.size(), game.opening.rule());
    let symmetry = Symmetry::of_board(size).nth(symmetry % Symmetry::of_board(size).count());
    let symmetry = symmetry.expect("the number is below the count");
    let turn = |cell| symmetry.image(cell, size);
    let opening: Vec<Cell> = game.opening.filled().iter().copied().map(turn).collect();
    let mut board = Board::new(&Position::from_moves(size, rule, &opening).expect("a symmetry keeps cells apart"));
    game.steps.iter().for_each(|step| board.play(turn(step.played).into()));

    // Backwards, so that each target can blend the search's score with what followed.
    let mut result = game.winner.map_or(0.5, |winner| f32::from(winner == board.to_move()));
    let (mut value, mut only_fours_follow) = (result, true);
    for (index, step) in game.steps.iter().enumerate().rev() {
        board.undo();
        (value, result) = (1.0 - value, 1.0 - result);
        if board.faces_five() {
            continue;
        }
        only_fours_follow &= game.winner == Some(board.to_move());
        let lambda = if step.played == step.best && !score::is_decisive(step.score) { lambda } else { 0.0 };
        value = lambda * value + (1.0 - lambda) * win_rate(step.score);
        if !wanted(index, &board) {
            continue;
        }
        let moves = board.defences().map_or_else(|| board.nearby(), |defences| defences.moves);
        let soft = game.soft_targets.get(&index);
        // Where every move loses, the choice says little.
        let searched = [(step.best, f32::from(step.score > -score::NEARLY_WON))];
        let weighted = soft.map(|soft| &soft.policy[..]).filter(|policy| !policy.is_empty()).unwrap_or(&searched);
        let index_of = |cell| moves.iter().position(|point| point == turn(cell).into());
        let targets = Targets {
            // A leaf finds a run of fours by itself, so the network need only value the positions without one.
            value: soft.and_then(|soft| soft.value).or((!only_fours_follow).then_some(value)),
            score: step.score as f32 / VALUE_SCALE as f32,
            result,
            policy: normalised(weighted.iter().filter_map(|&(cell, weight)| Some((index_of(cell)?, weight))).collect()),
        };
        visit(Sample { board: &board, moves, targets });
    }
}

fn normalised(mut weighted: Vec<(usize, f32)>) -> Vec<(usize, f32)> {
    weighted.retain(|&(_, weight)| weight > 0.0);
    let sum: f32 = weighted.iter().map(|(_, weight)| weight).sum();
    weighted.iter_mut().for_each(|(_, weight)| *weight /= sum);
    weighted
}
