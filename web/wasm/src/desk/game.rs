//! A game against the engine, played along one line of the tree.

use guzhi::game::{Colour, Opening, Outcome, Player, Position};
use guzhi_study::{GameResult, NodeId};

use crate::opponent::Opponent;

pub struct Game {
    /// The node that it started from, and that of its last move.
    pub start: NodeId,
    pub tip: NodeId,
    /// The person's colour at the start.
    pub colour: Colour,
    pub opponent: Opponent,
    /// It stays after its last step, for undoing and saving.
    pub opening: Option<Opening>,
    pub has_resigned: bool,
    /// Whether it is the main line. Only a game that version 1 of the storage holds can be a mere variation.
    pub owns_record: bool,
}

impl Game {
    pub fn seat(&self) -> Player {
        if self.colour == Colour::Black { Player::Opener } else { Player::Responder }
    }

    /// The person's colour now.
    pub fn human(&self) -> Colour {
        self.opening.as_ref().map_or(self.colour, |opening| opening.colour_of(self.seat()))
    }

    /// The opening, while it has steps left.
    pub fn open_opening(&self) -> Option<&Opening> {
        self.opening.as_ref().filter(|opening| opening.step().is_some())
    }

    pub fn is_humans_turn(&self, position: &Position) -> bool {
        self.open_opening().map_or(position.to_move() == self.human(), |opening| opening.actor() == self.seat())
    }

    pub fn result(&self, outcome: Option<Outcome>) -> Option<GameResult> {
        let on_board = outcome.map(|outcome| outcome.winner().map_or(GameResult::Draw, GameResult::Win));
        on_board.or(self.has_resigned.then(|| GameResult::WinByResignation(!self.human())))
    }

    /// The opening as it stood before the person's last act in it.
    pub fn opening_undone(&self) -> Option<Opening> {
        let opening = self.opening.as_ref()?;
        (0..opening.acts().len())
            .rev()
            .map(|count| opening.rewound(count))
            .find(|earlier| earlier.actor() == self.seat())
    }
}
