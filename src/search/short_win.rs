//! Wins within five plies, found by trying every move. The main search may prune one that has a low policy.

use crate::threats::{Board, Point, PointSet, Threats};

/// The lengths of the wins that are found here.
pub const PLIES: [i32; 3] = [1, 3, MAX_PLIES];
pub const MAX_PLIES: i32 = 5;

/// The first of `moves` to start the quickest such win.
pub fn quickest(board: &mut Board, moves: &PointSet) -> Option<Point> {
    PLIES.into_iter().find_map(|plies| moves.iter().find(|&point| wins(board, point, plies)))
}

/// Whether playing `point` forces a five within `plies`, by a threat at each move.
pub fn wins(board: &mut Board, point: Point, plies: i32) -> bool {
    let threats = board.threats(board.to_move(), point);
    if threats.any(Threats::FIVE) {
        return true;
    }
    if plies < 3 || !board.is_legal(point) {
        return false;
    }
    board.play(point);
    let wins = every_reply_loses(board, plies - 2);
    board.undo();
    wins
}

/// `plies` is what the attacker has left after the reply.
fn every_reply_loses(board: &mut Board, plies: i32) -> bool {
    if board.has(board.to_move(), Threats::FIVE) {
        return false;
    }
    let loses = |board: &mut Board, reply| {
        if !board.is_legal(reply) {
            return true;
        }
        board.play(reply);
        let loses = finishing_move(board, plies).is_some();
        board.undo();
        loses
    };
    if board.faces_five() {
        return board.blocks().all(|block| loses(board, block));
    }
    if plies < 3 || !board.has(!board.to_move(), Threats::FOUR) {
        return false;
    }
    board.pass();
    let threat = finishing_move(board, plies);
    board.pass();
    // Taking the threatened cell refutes nearly every move, and spares the walk over the board.
    threat.is_some_and(|threat| loses(board, threat) && { *board.empty() }.iter().all(|reply| loses(board, reply)))
}

/// A five, or a four that cannot be stopped. `plies` is 1 or 3.
fn finishing_move(board: &mut Board, plies: i32) -> Option<Point> {
    { *board.all_forcing(board.to_move()) }.iter().find(|&point| wins(board, point, plies))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{
        Cell, Position,
        samples::{self, after},
    };

    /// The reference: minimax over every cell, by the referee.
    fn plainly_wins(position: &Position, cell: Cell, plies: i32) -> bool {
        let us = Some(position.to_move());
        let (next, outcome) = after(position, cell);
        let loses = |reply| match after(&next, reply) {
            (_, Some(outcome)) => outcome.winner() == us,
            (last, None) => last.empty_cells().any(|cell| plainly_wins(&last, cell, plies - 2)),
        };
        outcome.map_or_else(|| plies > 1 && next.empty_cells().all(loses), |outcome| outcome.winner() == us)
    }

    #[test]
    fn the_wins_are_those_of_plain_minimax() {
        let mut beyond_static_wins = 0;
        // With hardly a cell left, black may have to foul though nothing is threatened.
        let roomy = samples::many(31, 600, 7).filter(|position| position.empty_cells().count() > 8);
        for (index, position) in roomy.enumerate() {
            let mut board = Board::new(&position);
            let empty = *board.empty();
            // The reference is slow, so it gets all of the rare cases and some of the rest.
            let is_rare = quickest(&mut board, &empty).is_some() && board.static_win().is_none();
            if !is_rare && index % 25 != 0 {
                continue;
            }
            for (cell, plies) in position.empty_cells().flat_map(|cell| PLIES.map(|plies| (cell, plies))) {
                let expected = plainly_wins(&position, cell, plies);
                assert_eq!(wins(&mut board, cell.into(), plies), expected, "{cell} in {plies} in {position:?}");
            }
            beyond_static_wins += usize::from(is_rare);
        }
        assert!(beyond_static_wins >= 10, "only {beyond_static_wins}");
    }
}
