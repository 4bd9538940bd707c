//! The positions of a game, and what the network should say of each.

use guzhi::{
    game::{Cell, Position, Symmetry},
    nnue::{VALUE_SCALE, win_rate},
    search::score,
    threats::{Board, Point, PointSet},
};

use super::record::Game;

#[derive(Clone, Default)]
pub struct Targets {
    /// The expected result for the mover, if it is to be learned.
    pub value: Option<f32>,
    /// Indices into the sample's moves, with probabilities that sum to 1. It is empty if there is nothing to learn.
    pub policy: Vec<(usize, f32)>,
    /// A position of a side line has none.
    pub played: Option<Played>,
}

/// What is known of a position because the game went through it.
#[derive(Clone, Default)]
pub struct Played {
    /// The search's score, as log-odds.
    pub score: f32,
    /// What the game's result really was.
    pub result: f32,
    /// The next moves, or [`Point::NONE`] after the end.
    pub continuation: [Point; 5],
}

pub struct Sample<'a> {
    pub board: &'a Board,
    /// Its [`candidates`].
    pub moves: PointSet,
    pub targets: Targets,
}

/// How the sources of a target are weighed.
#[derive(Clone, Copy)]
pub struct Blend {
    /// How much of a value target comes from the moves that follow, as in TD(λ).
    pub lambda: f32,
    /// The share of a step's soft targets, where it has them.
    pub soft_share: f32,
}

/// The moves that the search would try.
pub fn candidates(board: &mut Board) -> PointSet {
    board.defences().map_or_else(|| board.nearby(), |defences| defences.moves)
}

/// Visits the game's unforced positions, and those of their side lines, under one of the symmetries. They must be of a
/// step that `wants_step`, and have a board that `wants_board`.
pub fn each_sample(
    game: &Game,
    (symmetry, Blend { lambda, soft_share }): (usize, Blend),
    (wants_step, wants_board): (impl Fn(usize) -> bool, impl Fn(&Board) -> bool),
    mut visit: impl FnMut(Sample),
) {
    let (size, rule) = (game.opening.size(), game.opening.rule());
    let symmetry = Symmetry::of_board(size).nth(symmetry % Symmetry::of_board(size).count());
    let symmetry = symmetry.expect("the number is below the count");
    let turn = |cell| symmetry.image(cell, size);
    let opening: Vec<Cell> = game.opening.filled().iter().copied().map(turn).collect();
    let mut board = Board::new(&Position::from_moves(size, rule, &opening).expect("a symmetry keeps cells apart"));
    game.steps.iter().for_each(|step| board.play(turn(step.played).into()));
    let mut offer = |board: &mut Board, value, policy: &[(Cell, f32)], played| {
        if !board.faces_five() && wants_board(board) {
            let moves = candidates(board);
            let policy = among(&moves, policy.iter().map(|&(cell, weight)| (turn(cell).into(), weight)));
            visit(Sample { board, moves, targets: Targets { value, policy, played } });
        }
    };

    // Backwards, so that each target can blend the search's score with what followed.
    let mut result = game.winner.map_or(0.5, |winner| f32::from(winner == board.to_move()));
    let (mut value, mut only_fours_follow, mut continuation) = (result, true, Played::default().continuation);
    for (index, step) in game.steps.iter().enumerate().rev() {
        board.undo();
        (value, result) = (1.0 - value, 1.0 - result);
        continuation.rotate_right(1);
        continuation[0] = turn(step.played).into();
        if board.faces_five() {
            continue;
        }
        only_fours_follow &= game.winner == Some(board.to_move());
        let lambda = if step.played == step.best && !score::is_decisive(step.score) { lambda } else { 0.0 };
        value = lambda * value + (1.0 - lambda) * win_rate(step.score);
        if !wants_step(index) {
            continue;
        }
        // A leaf finds a run of fours by itself, so the network need only value the positions without one.
        let mut own_value = (!only_fours_follow).then_some(value);
        // Where every move loses, the choice says little.
        let mut own_policy = vec![(step.best, f32::from(step.score > -score::NEARLY_WON))];
        for soft in game.soft_targets.get(&index).into_iter().flatten() {
            if soft.side_line.is_empty() {
                own_value = soft.value.map(|soft| value + soft_share * (soft - value)).or(own_value);
                own_policy[0].1 *= if soft.policy.is_empty() { 1.0 } else { 1.0 - soft_share };
                own_policy.extend(soft.policy.iter().map(|&(cell, weight)| (cell, soft_share * weight)));
            } else {
                soft.side_line.iter().for_each(|&cell| board.play(turn(cell).into()));
                offer(&mut board, soft.value, &soft.policy, None);
                soft.side_line.iter().for_each(|_| board.undo());
            }
        }
        let played = Played { score: step.score as f32 / VALUE_SCALE as f32, result, continuation };
        offer(&mut board, own_value, &own_policy, Some(played));
    }
}

/// The `weights` of those points that are among `moves`, by their index there, and scaled to a sum of 1.
fn among(moves: &PointSet, weights: impl Iterator<Item = (Point, f32)>) -> Vec<(usize, f32)> {
    let (points, mut policy) = (Vec::from_iter(moves.iter()), Vec::<(usize, f32)>::new());
    for (point, weight) in weights.filter(|&(_, weight)| weight > 0.0) {
        let Ok(index) = points.binary_search(&point) else { continue };
        match policy.iter_mut().find(|(other, _)| *other == index) {
            Some((_, sum)) => *sum += weight,
            None => policy.push((index, weight)),
        }
    }
    let sum: f32 = policy.iter().map(|(_, weight)| weight).sum();
    policy.iter_mut().for_each(|(_, weight)| *weight /= sum);
    policy
}
