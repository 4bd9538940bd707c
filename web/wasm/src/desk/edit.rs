//! Changing the tree by hand.

use guzhi::game::{Cell, Colour, Position, Rule};
use guzhi_study::{Move, NodeId};

use super::{Desk, refusal::Refusal};

impl Desk {
    /// A foul is played like any move, as it is worth studying.
    pub(super) fn add(&mut self, first: Colour, cells: &[Cell]) -> Result<(), Refusal> {
        let (mut position, mut outcome) = self.position_at(self.cursor())?;
        let mut moves = Vec::new();
        if position.to_move() != first {
            moves.push(Move { colour: !first, cell: None });
            position.pass();
        }
        for &cell in cells {
            if outcome.is_some() {
                return Err(Refusal::GameOver);
            }
            moves.push(Move::new(position.to_move(), cell));
            outcome = position.play(cell)?;
        }
        let last = moves.into_iter().fold(self.cursor(), |parent, played| self.child(parent, played));
        self.go_to(last);
        Ok(())
    }

    pub(super) fn pass(&mut self) -> Result<(), Refusal> {
        let (position, None) = self.position_at(self.cursor())? else { return Err(Refusal::GameOver) };
        self.add(!position.to_move(), &[])
    }

    pub(super) fn set_up(&mut self, cell: Cell, stone: Option<Colour>) -> Result<(), Refusal> {
        let position = self.position_at(self.cursor())?.0;
        position.size().cell(cell.x.into(), cell.y.into())?;
        if position.at(cell).stone() == stone {
            return Ok(());
        }
        let node = self.set_up_node(&position);
        let before = self.record.parent(node).map(|parent| self.position_at(parent)).transpose()?;
        let set_up = &mut self.record_mut().details_mut(node).set_up;
        set_up.retain(|&(other, _)| other != cell);
        if before.and_then(|(before, _)| before.at(cell).stone()) != stone {
            set_up.push((cell, stone));
        }
        // The order in which SGF keeps them, so that a reload gives the same position.
        set_up.sort_by_key(|&(_, stone)| stone.map(|colour| colour as u8));
        Ok(())
    }

    pub(super) fn give_turn(&mut self, colour: Colour) -> Result<(), Refusal> {
        let node = self.set_up_node(&self.position_at(self.cursor())?.0);
        self.record_mut().details_mut(node).to_move = Some(colour);
        Ok(())
    }

    /// The node to set stones up in: a new one, unless no move depends on the one on the board.
    fn set_up_node(&mut self, position: &Position) -> NodeId {
        let mut node = self.cursor();
        if self.record.played(node).is_some() || self.record.children(node).next().is_some() {
            node = self.record_mut().add(node, None);
            self.go_to(node);
        } else if self.game.as_ref().is_some_and(|game| game.tip == node) {
            self.game = None;
        }
        self.record_mut().details_mut(node).to_move = Some(position.to_move());
        node
    }

    /// Removes the move on the board and all that follows it.
    pub(super) fn delete(&mut self) {
        let doomed = self.cursor();
        let Some(parent) = self.record.parent(doomed) else { return };
        if self.game.as_ref().is_some_and(|game| self.record.ancestry(game.tip).any(|node| node == doomed)) {
            self.game = None;
        }
        self.record_mut().remove(doomed);
        self.go_afresh_to(parent);
    }

    /// Makes the line the main line.
    pub(super) fn promote(&mut self) {
        self.line.clone().into_iter().for_each(|node| self.record_mut().promote(node));
    }

    pub(super) fn set_rule(&mut self, rule: Rule) {
        self.leave_game();
        (self.rule, self.is_rule_assumed, self.record_mut().rule) = (rule, false, Some(rule));
    }
}
