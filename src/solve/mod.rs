//! The article's AND/OR tree, searched to the end: wins by continuous fours or continuous threats.

mod fours;
#[cfg(test)]
mod tests;
mod threats;

use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
    time::Duration,
};

use self::{fours::Fours, threats::ThreatTree};
use crate::{
    eval::Network,
    game::{Cell, Position},
    search::{Budget, Meter},
    threats::{Board, Point},
};

/// What the attacker may play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Only fours.
    Vcf,
    /// Fours, and moves that threaten a VCF.
    Vct,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The attacker's moves and the most stubborn replies, up to the five or the forced foul.
    Win(Vec<Cell>),
    /// There is no win of this kind.
    None,
    /// The time, or the room for positions, ran out.
    Unknown,
}

/// Looks for a win for the side to move. No five may be on the board.
pub fn solve(position: &Position, kind: Kind, time: Duration) -> Verdict {
    let network = Network::embedded(position.rule());
    Solver::new(position, &network, Budget { deadline: time, ..Budget::nodes(u64::MAX) }).solve(kind)
}

struct Solver<'a> {
    board: Board,
    fours: Fours,
    tree: ThreatTree<'a>,
}

impl<'a> Solver<'a> {
    fn new(position: &Position, network: &'a Network, budget: Budget) -> Self {
        let board = Board::new(position);
        Self { fours: Fours::new(Meter::new(budget)), tree: ThreatTree::new(network, &board), board }
    }

    fn solve(&mut self, kind: Kind) -> Verdict {
        let Self { board, fours, tree } = self;
        let wins = fours.shortest(board).is_some() || (kind == Kind::Vct && tree.prove(board, fours));
        match (wins, fours.meter.spent) {
            (true, _) => Verdict::Win(self.main_line().into_iter().map(Point::cell).collect()),
            (false, false) => Verdict::None,
            (false, true) => Verdict::Unknown,
        }
    }

    /// The attacker's move anywhere in a finished proof. Fours that were found once are found again.
    fn winning_move(&mut self) -> Option<Point> {
        self.tree.proving_move(&self.board).or_else(|| Some(self.fours.shortest(&mut self.board)?[0]))
    }

    fn main_line(&mut self) -> Vec<Point> {
        // Reading a proof back takes less than finding it did, so it needs no limit.
        self.fours.meter = Meter::new(Budget::nodes(u64::MAX));
        let mut line = Vec::new();
        while let Some(attack) = self.winning_move() {
            let (mover, board) = (self.board.to_move(), &mut self.board);
            let is_five = board.threats(mover, attack).any(crate::threats::Threats::FIVE);
            line.push(attack);
            if is_five {
                line.iter().skip(1).for_each(|_| board.undo());
                return line;
            }
            board.play(attack);
            let Some(reply) = self.tree.stubborn_reply(&self.board).or_else(|| self.futile_reply()) else { break };
            line.push(reply);
            let is_foul = !self.board.is_legal(reply);
            self.board.play(reply);
            if is_foul {
                break;
            }
        }
        line.iter().for_each(|_| self.board.undo());
        line
    }

    /// Where every reply loses to fours: a block, or else the cell that the attacker wants next.
    fn futile_reply(&mut self) -> Option<Point> {
        let board = &mut self.board;
        let block = board.blocks().find(|&block| board.is_legal(block));
        block.or_else(|| {
            board.pass();
            let wanted = self.fours.shortest(board).map(|fours| fours[0]);
            board.pass();
            wanted
        })
    }
}

/// A map from the keys of positions, which are hashes already.
type ByKey<T> = HashMap<u64, T, BuildHasherDefault<KeyHasher>>;

#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
