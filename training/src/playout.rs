//! One game between two players, with exploration and adjudication.

use guzhi::{
    game::{Colour, Position},
    random::Random,
    search::{Variation, score},
    threats::Board,
};

use crate::{data::record::Step, player::Player};

/// A game this long is adjudicated a draw.
const MAX_STONES: usize = 150;

#[derive(Clone, Copy, Default)]
pub struct Playout {
    /// The share of moves that are sampled from the policy, in place of the search's best.
    pub exploration: f32,
    pub resigns: bool,
}

/// Plays on from `start` with black's player first in the list. Returns the moves and the winner.
pub fn play(
    start: &Position,
    mut players: [Player; 2],
    Playout { exploration, resigns }: Playout,
    random: &mut Random,
) -> (Vec<Step>, Option<Colour>) {
    let mut board = Board::new(start);
    let mut steps = Vec::new();
    loop {
        let us = board.to_move();
        if board.static_win().is_some() {
            return (steps, Some(us));
        }
        if resigns && is_resigned(&steps) {
            return (steps, Some(!us));
        }
        if is_drawn(&board, &steps) {
            return (steps, None);
        }
        let player = &mut players[us as usize];
        let Variation { score, moves } = match board.blocks().collect::<Vec<_>>()[..] {
            // A forced block is not a training sample, so it needs no score.
            [block] if board.faces_five() => Variation { score: 0, moves: vec![block] },
            _ => player.think(&board),
        };
        let best = moves[0];
        if !board.is_legal(best) {
            return (steps, Some(!us));
        }
        let explores = !board.faces_five() && !score::is_decisive(score) && random.unit() < exploration;
        let played = if explores { player.sample_policy(&mut board, random).unwrap_or(best) } else { best };
        steps.push(Step { best: best.cell(), score, played: played.cell() });
        board.play(played);
    }
}

/// Draw adjudication.
pub fn is_drawn(board: &Board, steps: &[Step]) -> bool {
    board.history().len() >= MAX_STONES || board.empty().is_empty() || has_stayed_level(steps)
}

/// The scores have been level for so long that only one such game in 50 would still be won.
fn has_stayed_level(steps: &[Step]) -> bool {
    const FEWEST_STEPS: usize = 40;
    const LEVEL_STEPS: usize = 10;
    const LEVEL: i32 = 20;
    steps.len() > FEWEST_STEPS && steps.iter().rev().take(LEVEL_STEPS).all(|step| step.score.abs() < LEVEL)
}

/// Win adjudication: the last two scores agree that the last mover has all but won.
fn is_resigned(steps: &[Step]) -> bool {
    const LEAD: i32 = 600;
    matches!(steps, [.., loser, winner] if loser.score <= -LEAD && winner.score >= LEAD)
}

#[cfg(test)]
mod tests {
    use guzhi::{
        game::{Cell, Rule, Size},
        nnue::Network,
        search::Params,
    };

    use super::*;
    use crate::time_control::TimeControl;

    fn is_drawn_after(stretches: &[(usize, i32)]) -> bool {
        let cell = Cell::new(0, 0);
        let step = |&(length, score)| (0..length).map(move |_| Step { best: cell, score, played: cell });
        has_stayed_level(&stretches.iter().flat_map(step).collect::<Vec<_>>())
    }

    #[test]
    fn only_a_long_game_that_has_stayed_level_is_drawn() {
        assert!(is_drawn_after(&[(31, 300), (10, -19)]));
        assert!(!is_drawn_after(&[(40, 0)]));
        assert!(!is_drawn_after(&[(50, -20), (9, 0)]));
        assert!(!is_drawn_after(&[(50, 0), (1, 20)]));
    }

    #[test]
    fn a_resigned_game_is_the_start_of_the_whole_one_and_goes_to_the_leader() {
        let start = Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, "h8a1i9").unwrap();
        let network = Network::embedded(start.rule());
        let [(whole, winner), (resigned, leader)] = [false, true].map(|resigns| {
            let players = [(); 2].map(|()| Player::new(&network, &Params::TUNED, TimeControl::Nodes(200)));
            play(&start, players, Playout { exploration: 0.0, resigns }, &mut Random::new(1))
        });
        assert!(resigned.len() < whole.len() && whole.starts_with(&resigned));
        assert_eq!([winner, leader], [Some(Colour::Black); 2]);
    }
}
