//! Changing the tree by hand. Each edit is made at the shown position, so it first keeps any trial that leads there.

use guzhi::game::{Cell, Colour, Position, Rule, Size};
use guzhi_study::NodeId;

use super::{Desk, refusal::Refusal};

impl Desk {
    pub(super) fn play(&mut self, cell: Option<Cell>) -> Result<(), Refusal> {
        self.try_move(cell)?;
        self.keep();
        Ok(())
    }

    pub(super) fn comment(&mut self, text: String) {
        self.keep();
        let cursor = self.cursor();
        self.record_mut().details_mut(cursor).comment = text;
        // A node that held only a comment must not vanish from under the cursor.
        if self.is_end_mark(cursor) {
            self.record.details_mut(cursor).to_move = self.shown().ok().map(|(position, _)| position.to_move());
        }
    }

    pub(super) fn set_up(&mut self, cell: Cell, stone: Option<Colour>) -> Result<(), Refusal> {
        let position = self.shown()?.0;
        position.size().cell(cell.x.into(), cell.y.into())?;
        if position.at(cell).stone() == stone {
            return Ok(());
        }
        self.keep();
        let erased_move = self.record.played(self.cursor()).filter(|last| last.cell == Some(cell) && stone.is_none());
        let node = self.set_up_node(&position, Some(cell));
        let before = self.record.parent(node).map(|parent| self.position_at(parent)).transpose()?;
        let details = self.record_mut().details_mut(node);
        details.to_move = erased_move.map(|last| last.colour).or(details.to_move);
        details.set_up.retain(|&(other, _)| other != cell);
        if before.and_then(|(before, _)| before.at(cell).stone()) != stone {
            details.set_up.push((cell, stone));
        }
        // The order in which SGF keeps them, so that a reload gives the same position.
        details.set_up.sort_by_key(|&(_, stone)| stone.map(|colour| colour as u8));
        Ok(())
    }

    pub(super) fn give_turn(&mut self, colour: Colour) -> Result<(), Refusal> {
        let position = self.shown()?.0;
        self.keep();
        let node = self.set_up_node(&position, None);
        self.record_mut().details_mut(node).to_move = Some(colour);
        Ok(())
    }

    /// The node in which to change `cell`, or else the turn. It is a new one, unless the one on the board sets stones
    /// up and nothing after it depends on the change. So a puzzle can be corrected under its solution.
    fn set_up_node(&mut self, position: &Position, cell: Option<Cell>) -> NodeId {
        let mut node = self.cursor();
        let is_free = self.ways_on(node).next().is_none()
            || !self.record.details(node).set_up.is_empty() && cell.is_some_and(|cell| !self.is_used_after(node, cell));
        if self.record.played(node).is_some() || !is_free || self.is_fact(node) || self.is_in_game(node) {
            node = self.add_node(node, None);
        }
        self.record_mut().details_mut(node).to_move = Some(position.to_move());
        self.go_to(node);
        node
    }

    fn is_used_after(&self, node: NodeId, cell: Cell) -> bool {
        let mut later: Vec<NodeId> = self.record.children(node).collect();
        while let Some(node) = later.pop() {
            let is_set_up = self.record.details(node).set_up.iter().any(|&(other, _)| other == cell);
            if is_set_up || self.record.played(node).is_some_and(|played| played.cell == Some(cell)) {
                return true;
            }
            later.extend(self.record.children(node));
        }
        false
    }

    fn is_in_game(&self, node: NodeId) -> bool {
        self.game.as_ref().is_some_and(|game| self.record.ancestry(game.tip).any(|other| other == node))
    }

    pub(super) fn can_delete(&self) -> bool {
        match &self.trial {
            Some(trial) => trial.count > 0,
            None => self.depth > 0 && !self.is_fact(self.cursor()) && !self.is_in_game(self.cursor()),
        }
    }

    /// Removes the move on the board and all that follows it, from the trial if there is one.
    pub(super) fn delete(&mut self) -> Result<(), Refusal> {
        if !self.can_delete() {
            return Err(if self.trial.is_none() && self.depth > 0 { Refusal::GameStands } else { Refusal::NoSuchMove });
        }
        if let Some(mut trial) = self.trial.take() {
            trial.count -= 1;
            trial.moves.truncate(trial.count);
            self.trial = Some(trial).filter(|trial| trial.count > 0);
            return Ok(());
        }
        let (doomed, parent) = (self.cursor(), self.line[self.depth - 1]);
        self.record_mut().remove(doomed);
        if self.ways_on(parent).next().is_none() {
            self.unmark_end(parent);
        }
        self.go_afresh_to(parent);
        Ok(())
    }

    /// Makes the line the main line.
    pub(super) fn promote(&mut self) -> Result<(), Refusal> {
        if self.is_game() {
            return Err(Refusal::GameStands);
        }
        self.keep();
        for node in self.line.clone() {
            self.record_mut().promote(node);
        }
        Ok(())
    }

    pub(super) fn set_rule(&mut self, rule: Rule) -> Result<(), Refusal> {
        self.drop_unplayed_game()?;
        (self.rule, self.is_rule_assumed, self.record_mut().rule, self.trial) = (rule, false, Some(rule), None);
        Ok(())
    }

    pub(super) fn resize(&mut self, size: Size) -> Result<(), Refusal> {
        if !self.is_empty() {
            return Err(Refusal::NotEmpty);
        }
        self.drop_unplayed_game()?;
        (self.record_mut().size, self.trial) = (size, None);
        Ok(())
    }

    fn drop_unplayed_game(&mut self) -> Result<(), Refusal> {
        if self.game.is_some() && !self.is_empty() {
            return Err(Refusal::GameStands);
        }
        self.game = None;
        Ok(())
    }
}
