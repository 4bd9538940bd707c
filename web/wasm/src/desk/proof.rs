//! Following a certificate along the desk's moves.

use guzhi::{
    game::Position,
    proof::{Certificate, Cursor},
};
use guzhi_study::{Move, NodeId};

use super::Desk;

impl Desk {
    /// The cursor in the shown position, or with `is_for_game` after the game's last move, unless the moves leave the
    /// strategy. Beside it is the last place in the line that keeps to it.
    pub(crate) fn follow_proof<'a>(
        &self,
        certificate: &'a Certificate,
        is_for_game: bool,
    ) -> (Option<Cursor<'a>>, Option<usize>) {
        let (path, tried) = match self.game.as_ref().filter(|_| is_for_game) {
            Some(game) => (self.path_to(game.tip), &[][..]),
            None => (self.line[..=self.base_depth()].to_vec(), self.tried()),
        };
        let is_at =
            |node: NodeId, wanted: &Position| self.position_at(node).is_ok_and(|(own, _)| is_same(&own, wanted));
        let Some(start) = path.iter().position(|&node| is_at(node, certificate.position())) else {
            return (None, None);
        };
        let mut cursor = certificate.start();
        for (depth, &node) in path.iter().enumerate().skip(start + 1) {
            let next = match self.record.played(node) {
                Some(played) => after(&cursor, played),
                None => Some(cursor).filter(|cursor| is_at(node, cursor.position())),
            };
            let Some(next) = next else { return (None, Some(depth - 1)) };
            cursor = next;
        }
        (tried.iter().try_fold(cursor, |cursor, &played| after(&cursor, played)), Some(path.len() - 1))
    }
}

fn after<'a>(cursor: &Cursor<'a>, played: Move) -> Option<Cursor<'a>> {
    cursor.after(played.cell).filter(|_| played.colour == cursor.position().to_move())
}

/// The order of the stones does not matter.
fn is_same(one: &Position, other: &Position) -> bool {
    (one.size(), one.rule(), one.to_move()) == (other.size(), other.rule(), other.to_move())
        && one.size().cells().all(|cell| one.at(cell) == other.at(cell))
}
