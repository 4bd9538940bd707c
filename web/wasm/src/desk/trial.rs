//! A line that is on the board but not in the record, and the one position that every command works on.

use guzhi::game::{Cell, Colour, Outcome, Position};
use guzhi_study::{Error, Move, NodeId, Record};

use super::{Desk, refusal::Refusal};

pub struct Trial {
    /// The place in the desk's line that it starts from. Closing it returns to the desk's own place.
    pub from: usize,
    pub moves: Vec<Move>,
    /// How many of them are on the board.
    pub count: usize,
}

impl Desk {
    /// The place in the line that the shown position is, or starts from.
    pub(super) fn base_depth(&self) -> usize {
        self.trial.as_ref().map_or(self.depth, |trial| trial.from)
    }

    pub(super) fn tried(&self) -> &[Move] {
        self.trial.as_ref().map_or(&[], |trial| &trial.moves[..trial.count])
    }

    pub(super) fn shown(&self) -> Result<(Position, Option<Outcome>), Error> {
        let (mut position, mut outcome) = self.position_at(self.line[self.base_depth()])?;
        for played in self.tried() {
            match played.cell {
                Some(cell) => outcome = position.play(cell)?,
                None => position.pass(),
            }
        }
        Ok((position, outcome))
    }

    /// The node of the shown position, if the record has one.
    pub(super) fn shown_node(&self) -> Option<NodeId> {
        self.tried().iter().try_fold(self.line[self.base_depth()], |node, &played| self.known_child(node, played))
    }

    /// A record of the line to the shown position alone.
    pub(super) fn shown_record(&self) -> Record {
        let mut record = self.record.only_line_to(self.line[self.base_depth()]);
        let last = record.leaves().next().expect("a tree has a leaf");
        self.tried().iter().fold(last, |parent, &played| record.add(parent, Some(played)));
        record
    }

    /// Shows `count` moves of a line that starts with a move of `first`, after a pass if the other side is to move.
    /// It goes on from the place `from`, or else from the shown position. A foul is played, as it is worth studying.
    pub(super) fn show(
        &mut self,
        from: Option<usize>,
        first: Colour,
        cells: &[Option<Cell>],
        count: usize,
    ) -> Result<(), Refusal> {
        let (from, mut moves, (mut position, mut outcome)) = match from {
            Some(from) => (from, Vec::new(), self.position_at(*self.line.get(from).ok_or(Refusal::NoSuchMove)?)?),
            None => (self.base_depth(), self.tried().to_vec(), self.shown()?),
        };
        let pass = (position.to_move() != first).then_some(None);
        let count = moves.len() + usize::from(pass.is_some()) + count.min(cells.len());
        for cell in pass.into_iter().chain(cells.iter().copied()) {
            if outcome.is_some() {
                return Err(Refusal::GameOver);
            }
            moves.push(Move { colour: position.to_move(), cell });
            match cell {
                Some(cell) => outcome = position.play(cell)?,
                None => position.pass(),
            }
        }
        self.trial = Some(Trial { from, moves, count });
        Ok(())
    }

    /// Plays a move or a pass in the shown position, without adding it to the record.
    pub(super) fn try_move(&mut self, cell: Option<Cell>) -> Result<(), Refusal> {
        match self.trial.as_mut().filter(|trial| trial.moves.get(trial.count).is_some_and(|next| next.cell == cell)) {
            Some(trial) => trial.count += 1,
            None => self.show(None, self.shown()?.0.to_move(), &[cell], 1)?,
        }
        Ok(())
    }

    /// Adds the moves of the trial that are on the board to the record, and goes to the last.
    pub(super) fn keep(&mut self) {
        let (start, moves) = (self.line[self.base_depth()], self.tried().to_vec());
        let last = moves.into_iter().fold(start, |parent, played| self.child(parent, played));
        self.go_to(last);
    }

    /// Keeps the trial as a variation, and stays on the line.
    pub(super) fn keep_aside(&mut self) {
        let (line, depth) = (self.line.clone(), self.depth);
        self.keep();
        self.end_line_at(line[line.len() - 1]);
        (self.line, self.depth) = (line, depth);
    }
}
