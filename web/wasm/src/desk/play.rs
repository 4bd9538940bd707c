//! The desk's commands for a game against the engine.

use guzhi::game::{Act, Colour, Opening, OpeningRule, Position, Step};
use guzhi_study::{Move, NodeId};

use super::{Desk, game::Game, refusal::Refusal};
use crate::{json::foul_name, opponent::Opponent};

impl Desk {
    pub(super) fn start(
        &mut self,
        colour: Colour,
        opponent: Opponent,
        rule: Option<OpeningRule>,
        date: String,
    ) -> Result<(), Refusal> {
        if self.shown()?.1.is_some() {
            return Err(Refusal::GameOver);
        }
        let mut record = self.shown_record();
        let is_fresh = self.is_empty() && record.nodes().nth(1).is_none();
        let opening = rule.filter(|_| is_fresh).map(|rule| Opening::new(rule, record.size, self.rule)).transpose()?;
        if is_fresh {
            record.details_mut(NodeId::ROOT).to_move = None;
        } else {
            (record.names, record.remark) = Default::default();
        }
        (record.result, record.names_are_brains) = (None, false);
        record.dealt = record.nodes().filter(|&node| record.played(node).is_some()).count();
        record.details_mut(NodeId::ROOT).properties = vec![("DT".into(), date)];
        *self = Self { revision: self.revision + 1, ..Self::at_root(record) };
        let start = self.leaf();
        self.game = Some(Game { start, tip: start, colour, opponent, opening, has_resigned: false, owns_record: true });
        self.resume();
        Ok(())
    }

    pub(super) fn resume(&mut self) {
        if let Some(tip) = self.game.as_ref().map(|game| game.tip) {
            self.go_afresh_to(tip);
        }
    }

    pub(super) fn resign(&mut self) -> Result<(), Refusal> {
        self.running_game()?;
        self.game_mut()?.has_resigned = true;
        self.revision += 1;
        self.resume();
        Ok(())
    }

    pub(super) fn act(&mut self, act: Act) -> Result<(), Refusal> {
        let position = self.position_for_turn(true)?;
        let act = match (self.game_mut()?.open_opening().map(Opening::step), act) {
            (Some(Some(Step::Offer)), Act::Place(cell)) => Act::Offer(cell),
            (Some(Some(Step::Keep)), Act::Place(cell)) => Act::Keep(cell),
            (None, Act::Place(cell)) => match position.foul(cell, position.to_move()) {
                // A foul is allowed only when nothing else is left.
                Some(foul) if !position.legal_moves().is_empty() => {
                    return Err(Refusal::Foul { cell: cell.pos(), foul: foul_name(foul) });
                }
                _ => act,
            },
            _ => act,
        };
        self.advance(position, act)
    }

    pub(super) fn reply(&mut self, act: Act) -> Result<(), Refusal> {
        let position = self.position_for_turn(false)?;
        self.advance(position, act)
    }

    /// The game and its position, unless it is over.
    fn running_game(&self) -> Result<(&Game, Position), Refusal> {
        let game = self.game.as_ref().ok_or(Refusal::GameOver)?;
        let (position, outcome) = self.position_at(game.tip)?;
        if game.result(outcome).is_some() { Err(Refusal::GameOver) } else { Ok((game, position)) }
    }

    fn position_for_turn(&self, is_humans: bool) -> Result<Position, Refusal> {
        let (game, position) = self.running_game()?;
        if game.is_humans_turn(&position) == is_humans { Ok(position) } else { Err(Refusal::NotYourTurn) }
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
                self.unmark_end(parent);
                self.record_mut().promote(tip);
                self.end_line_at(tip);
            }
            self.game_mut()?.tip = tip;
        }
        // An act that sets no stone is a change too.
        self.revision += 1;
        self.resume();
        Ok(())
    }

    /// The node and the opening that taking back returns to: those before the person's last move or act.
    pub(super) fn taken_back(&self, game: &Game) -> Option<(NodeId, Option<Opening>)> {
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

    /// Takes back the person's last move with any reply to it.
    pub(super) fn take_back(&mut self) -> Result<(), Refusal> {
        let (tip, opening) = self.taken_back(self.running_game()?.0).ok_or(Refusal::NoSuchMove)?;
        let game = self.game_mut()?;
        let (mut last, owns_record) = (std::mem::replace(&mut game.tip, tip), game.owns_record);
        game.opening = opening;
        self.revision += 1;
        // What the person has studied or commented stays as a variation.
        while let Some(parent) = self.record.parent(last).filter(|_| owns_record && last != tip) {
            self.unmark_end(last);
            if self.record.children(last).next().is_none() && self.record.details(last).comment.is_empty() {
                self.record_mut().remove(last);
            }
            last = parent;
        }
        if owns_record {
            self.end_line_at(tip);
        }
        self.go_afresh_to(tip);
        Ok(())
    }

    fn game_mut(&mut self) -> Result<&mut Game, Refusal> {
        self.game.as_mut().ok_or(Refusal::GameOver)
    }
}
