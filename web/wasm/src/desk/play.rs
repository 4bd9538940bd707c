//! The desk's commands for a game against the engine.

use guzhi::game::{Act, Colour, Opening, OpeningRule, Position, Step};
use guzhi_study::{Move, NodeId};

use super::{Desk, game::Game, refusal::Refusal};
use crate::words::options_of;

impl Desk {
    pub(super) fn start(&mut self, colour: Colour, opponent: String, rule: Option<OpeningRule>) -> Result<(), Refusal> {
        options_of(&opponent).map_err(Refusal::other)?;
        let (start, owns_record) = (self.cursor(), self.is_empty());
        if self.position_at(start)?.1.is_some() {
            return Err(Refusal::GameOver);
        }
        let rule = rule.filter(|_| owns_record);
        let opening = rule.map(|rule| Opening::new(rule, self.record.size, self.rule)).transpose()?;
        self.leave_game();
        if owns_record && self.record.details(start).to_move.is_some() {
            self.record_mut().details_mut(start).to_move = None;
        }
        self.game = Some(Game { start, tip: start, colour, opponent, opening, has_resigned: false, owns_record });
        Ok(())
    }

    /// The record takes over the game's names, opening and result.
    pub(super) fn leave_game(&mut self) {
        if self.game.is_some() && !self.is_empty() {
            *self.record_mut() = self.whole_record().into_owned();
        }
        self.game = None;
    }

    pub(super) fn set_opponent(&mut self, opponent: String) -> Result<(), Refusal> {
        options_of(&opponent).map_err(Refusal::other)?;
        self.game_mut()?.opponent = opponent;
        Ok(())
    }

    pub(super) fn resume(&mut self) {
        if let Some(tip) = self.game.as_ref().map(|game| game.tip) {
            self.go_to(tip);
        }
    }

    pub(super) fn resign(&mut self) -> Result<(), Refusal> {
        self.game_mut()?.has_resigned = true;
        Ok(())
    }

    pub(super) fn act(&mut self, act: Act) -> Result<(), Refusal> {
        let position = self.position_for_turn(true)?;
        let act = match (self.game_mut()?.open_opening().map(Opening::step), act) {
            (Some(Some(Step::Offer)), Act::Place(cell)) => Act::Offer(cell),
            (Some(Some(Step::Keep)), Act::Place(cell)) => Act::Keep(cell),
            // A foul is allowed only when nothing else is left.
            (None, Act::Place(cell))
                if position.is_foul(cell, position.to_move()) && !position.legal_moves().is_empty() =>
            {
                return Err(Refusal::Foul { cell: cell.pos() });
            }
            _ => act,
        };
        self.advance(position, act)
    }

    pub(super) fn reply(&mut self, act: Act) -> Result<(), Refusal> {
        let position = self.position_for_turn(false)?;
        self.advance(position, act)
    }

    fn position_for_turn(&self, is_humans: bool) -> Result<Position, Refusal> {
        let game = self.game.as_ref().ok_or(Refusal::GameOver)?;
        match self.position_at(game.tip)? {
            (_, outcome) if game.result(outcome).is_some() => Err(Refusal::GameOver),
            (position, _) if game.is_humans_turn(&position) == is_humans => Ok(position),
            _ => Err(Refusal::NotYourTurn),
        }
    }

    fn advance(&mut self, mut position: Position, act: Act) -> Result<(), Refusal> {
        let (colour, game) = (position.to_move(), self.game_mut()?);
        match (game.opening.as_mut().filter(|opening| opening.step().is_some()), act) {
            (Some(opening), _) => opening.apply(act)?,
            (None, Act::Place(cell)) => drop(position.play(cell)?),
            (None, _) => return Err(Refusal::OutOfStep),
        }
        if let Act::Place(cell) | Act::Keep(cell) = act {
            let (parent, owns_record) = (game.tip, game.owns_record);
            let tip = self.child(parent, Move::new(colour, cell));
            if owns_record {
                self.record_mut().promote(tip);
            }
            self.game_mut()?.tip = tip;
        }
        self.resume();
        Ok(())
    }

    /// The node and the opening that undoing returns to: those before the person's last move or act.
    pub(super) fn undone(&self, game: &Game) -> Option<(NodeId, Option<Opening>)> {
        let path = self.path_to(game.tip);
        let dealt = game.opening.as_ref().map_or(0, |opening| opening.position().filled().len());
        let first_free = self.record.ancestry(game.start).count() + dealt;
        let is_humans =
            |&depth: &usize| self.record.played(path[depth]).is_some_and(|last| last.colour == game.human());
        match (first_free..path.len()).rfind(is_humans) {
            Some(depth) => Some((path[depth - 1], game.opening.clone())),
            None => game.opening_undone().map(|opening| (path[opening.position().filled().len()], Some(opening))),
        }
    }

    /// Takes back a resignation, or else the person's last move with any reply to it.
    pub(super) fn undo(&mut self) -> Result<(), Refusal> {
        if std::mem::take(&mut self.game_mut()?.has_resigned) {
            return Ok(());
        }
        let Some((tip, opening)) = self.game.as_ref().and_then(|game| self.undone(game)) else { return Ok(()) };
        let game = self.game_mut()?;
        let (mut last, owns_record) = (std::mem::replace(&mut game.tip, tip), game.owns_record);
        game.opening = opening;
        // What the person has studied or commented stays as a variation.
        while let Some(parent) = self.record.parent(last).filter(|_| owns_record && last != tip) {
            if self.record.children(last).next().is_none() && self.record.details(last).comment.is_empty() {
                self.record_mut().remove(last);
            }
            last = parent;
        }
        self.go_afresh_to(tip);
        Ok(())
    }

    fn game_mut(&mut self) -> Result<&mut Game, Refusal> {
        self.game.as_mut().ok_or(Refusal::GameOver)
    }
}
