//! Following a certificate's strategy through a game.

use std::cmp::Reverse;

use super::certificate::{Answers, Certificate, Link};
use crate::game::{Cell, Position, Symmetry};

/// A position that a certificate's strategy reaches, and the strategy from there on.
///
/// It takes the certificate's word, so [verify](Certificate::verify) that first.
#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    certificate: &'a Certificate,
    position: Position,
    /// These, in order, take a cell of the game to the cell that the strategy means.
    symmetries: Vec<Symmetry>,
    turn: Turn<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Turn<'a> {
    Winner(Link),
    Loser(&'a Answers),
    Over,
}

impl Certificate {
    /// A cursor at its position.
    pub fn start(&self) -> Cursor<'_> {
        let is_winners = self.position.to_move() == self.winner;
        let turn = if is_winners { Turn::Winner(self.root.default) } else { Turn::Loser(&self.root) };
        Cursor { certificate: self, position: self.position.clone(), symmetries: Vec::new(), turn }
    }
}

impl Cursor<'_> {
    /// The position, with the moves that led to it.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The winner's move. There is none on the loser's turn, or after the five.
    pub fn attack(&self) -> Option<Cell> {
        let position = &self.position;
        match self.turn {
            Turn::Winner(Link::Five) => {
                position.empty_cells().find(|&cell| position.makes_five(cell, position.to_move()))
            }
            Turn::Winner(Link::Node(index)) => Some(self.in_game(self.certificate.nodes[index as usize].attack)),
            _ => None,
        }
    }

    /// The strategy makes five within this many plies. A shorter win may exist.
    pub fn plies(&self) -> u32 {
        match self.turn {
            Turn::Winner(link) => self.certificate.plies_of(link),
            Turn::Loser(answers) => self.certificate.plies_of_answers(answers),
            Turn::Over => 0,
        }
    }

    /// The cursor after a move, or with `None` after a pass. The loser may play any legal move, and the winner only
    /// its [`attack`](Cursor::attack).
    pub fn after(&self, played: Option<Cell>) -> Option<Self> {
        let mut next = self.clone();
        next.turn = match self.turn {
            Turn::Over => return None,
            Turn::Winner(_) if played.is_none() || played != self.attack() => return None,
            Turn::Winner(Link::Node(index)) => Turn::Loser(&self.certificate.nodes[index as usize].answers),
            Turn::Winner(_) => Turn::Over,
            Turn::Loser(answers) => {
                let (symmetry, link) = self.answer(answers, played);
                next.symmetries.extend((symmetry != Symmetry::IDENTITY).then_some(symmetry));
                Turn::Winner(link)
            }
        };
        match played {
            None => next.position.pass(),
            Some(cell) if !self.position.is_legal(cell, self.position.to_move()) => return None,
            Some(cell) => next.turn = next.position.play(cell).ok()?.map_or(next.turn, |_| Turn::Over),
        }
        Some(next)
    }

    /// On the loser's turn, the legal replies that are not answered as a pass is. Those in one group get the same
    /// answer, or its mirror image. The longest defences come first.
    pub fn defences(&self) -> Vec<Vec<Cell>> {
        let Turn::Loser(answers) = self.turn else { return Vec::new() };
        let mut groups = Vec::<(Link, Vec<Cell>)>::new();
        for branch in &answers.branches {
            let reply = self.in_game(branch.reply);
            if self.position.is_legal(reply, self.position.to_move()) {
                match groups.iter_mut().find(|(link, _)| *link == branch.link) {
                    Some((_, replies)) => replies.push(reply),
                    None => groups.push((branch.link, vec![reply])),
                }
            }
        }
        groups.sort_by_key(|&(link, _)| Reverse(self.certificate.plies_of(link)));
        groups.into_iter().map(|(_, replies)| replies).collect()
    }

    fn in_game(&self, meant: Cell) -> Cell {
        self.symmetries.iter().rfold(meant, |cell, symmetry| symmetry.inverse().image(cell, self.position.size()))
    }

    fn answer(&self, answers: &Answers, reply: Option<Cell>) -> (Symmetry, Link) {
        let turned = |cell| self.symmetries.iter().fold(cell, |cell, turn| turn.image(cell, self.position.size()));
        let branch = reply.and_then(|reply| answers.branch(turned(reply)));
        branch.map_or((Symmetry::IDENTITY, answers.default), |branch| (branch.symmetry, branch.link))
    }
}
