//! One line of play through a record, and the positions along it.

use guzhi::game::{Cell, Colour, Content, Outcome, Position, Rule};

use crate::{
    error::{Error, Result},
    record::{Move, NodeId, Record},
    says,
};

/// The line from a record's root to one of its nodes.
///
/// Set-up stones at the start count as dealt moves if they could have been played in turn.
///
/// ```
/// use guzhi::game::{Colour, Rule};
/// use guzhi_study::{Branch, read_position};
///
/// let record = read_position("1. h8 h9 2. j10", None)?;
/// let branch = Branch::main(&record);
/// assert_eq!(branch.plies()[2].played.to_string(), "j10");
/// let (position, outcome) = branch.position(Rule::Renju, 2)?;
/// assert_eq!((position.to_move(), outcome), (Colour::Black, None));
/// # Ok::<(), guzhi_study::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Branch<'a> {
    record: &'a Record,
    plies: Vec<Ply>,
    /// Each with the number of moves before it.
    edits: Vec<(usize, Edit)>,
    /// How many of the plies are set-up stones.
    set_up: usize,
    dealt: usize,
}

/// A move of a [`Branch`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ply {
    /// The move.
    pub played: Move,
    /// The node that holds it.
    pub node: NodeId,
    /// The comments from that node up to the next move.
    pub comment: String,
}

/// A change to the position that is no move.
#[derive(Clone, Copy, Debug)]
enum Edit {
    Put(Cell, Option<Colour>),
    GiveTurn(Colour),
}

impl<'a> Branch<'a> {
    /// The main line, which always takes the first child.
    pub fn main(record: &'a Record) -> Self {
        Self::new(record, record.leaves().next().unwrap_or(NodeId::ROOT))
    }

    /// The line that ends at `last`, such as one of [`Record::leaves`].
    pub fn new(record: &'a Record, last: NodeId) -> Self {
        let mut branch = Self { record, plies: Vec::new(), edits: Vec::new(), set_up: 0, dealt: record.dealt };
        let mut set_up_node = NodeId::ROOT;
        for node in record.ancestry(last).collect::<Vec<_>>().into_iter().rev() {
            let (details, count) = (record.details(node), branch.plies.len());
            branch.edits.extend(details.set_up.iter().map(|&(cell, stone)| (count, Edit::Put(cell, stone))));
            branch.edits.extend(details.to_move.map(|colour| (count, Edit::GiveTurn(colour))));
            branch.plies.extend(record.played(node).map(|played| Ply { played, node, comment: String::new() }));
            match branch.plies.last_mut() {
                Some(Ply { comment, .. }) if !details.comment.is_empty() => {
                    *comment += if comment.is_empty() { "" } else { "\n" };
                    *comment += &details.comment;
                }
                Some(_) => {}
                None => set_up_node = node,
            }
        }
        branch.count_set_up_as_moves(set_up_node);
        branch
    }

    /// The record that the line runs through.
    pub fn record(&self) -> &'a Record {
        self.record
    }

    /// The moves, in order.
    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    /// The cells of the moves, without the passes.
    pub fn cells(&self) -> Vec<Cell> {
        self.plies.iter().filter_map(|ply| ply.played.cell).collect()
    }

    /// How many of the first moves no player chose.
    pub fn dealt(&self) -> usize {
        self.dealt.min(self.plies.len())
    }

    /// Overrides the record on how many moves were dealt.
    pub fn set_dealt(&mut self, count: usize) {
        self.dealt = count;
    }

    /// Whether there are set-up stones and no moves after them.
    pub fn is_puzzle(&self) -> bool {
        self.plies.len() == self.set_up && (self.set_up > 0 || !self.edits.is_empty())
    }

    /// Whether black and white put stones down in turn and nothing else happens, so that the cells tell it all.
    pub fn is_plain(&self) -> bool {
        let is_in_turn = |(index, ply): (usize, &Ply)| {
            ply.played.cell.is_some() && ply.played.colour == Colour::to_move_after(index)
        };
        self.edits.is_empty() && self.plies.iter().enumerate().all(is_in_turn)
    }

    /// Ends the line after `length` moves.
    pub fn truncate(&mut self, length: usize) {
        if let Some(next) = self.plies.get(length).map(|ply| ply.played.colour) {
            self.plies.truncate(length);
            self.edits.retain(|&(count, _)| count <= length);
            self.edits.extend(
                (next != Colour::to_move_after(length) || !self.is_plain()).then_some((length, Edit::GiveTurn(next))),
            );
            self.set_up = self.set_up.min(length);
        }
    }

    /// The rule to assume: the record's own if the game does not end before its last move under it, or else the
    /// first of freestyle, standard and caro for which that holds.
    pub fn likely_rule(&self) -> Rule {
        let mut rules = self.record.rule.into_iter().chain([Rule::Freestyle, Rule::Standard, Rule::Caro9]);
        rules.find(|&rule| self.end(rule).is_ok()).or(self.record.rule).unwrap_or_default()
    }

    /// The position after all moves, and how the game ended there if it did.
    pub fn end(&self, rule: Rule) -> Result<(Position, Option<Outcome>)> {
        self.position(rule, self.plies.len())
    }

    /// The position after `length` moves, and how the game ended there if it did.
    /// It is an error if the line is shorter, or if the game ends earlier under `rule`.
    pub fn position(&self, rule: Rule, length: usize) -> Result<(Position, Option<Outcome>)> {
        if length > self.plies.len() {
            return Err(Error::new(says::too_few_moves(self.plies.len())));
        }
        let (mut position, mut outcome) = (Position::new(self.record.size, rule), None);
        let mut edits = self.edits.iter().peekable();
        for count in 0..=length {
            while let Some(&(_, edit)) = edits.next_if(|&&(before, _)| before == count) {
                apply(edit, &mut position)?;
                outcome = outcome.and_then(|_| position.outcome());
            }
            let Some(&Ply { played, .. }) = self.plies.get(count) else { break };
            position.set_to_move(played.colour);
            if self.record.is_continuous && outcome.take().is_some() {
                use_up_last_row(&mut position)?;
            }
            if count == length {
                break;
            }
            match played.cell {
                None => position.pass(),
                Some(_) if outcome.is_some() => {
                    return Err(Error::new(says::moves_after_end(rule, count)));
                }
                Some(cell) => {
                    let refusal = |error| Error::new(says::refused_move(count + 1, played, error));
                    outcome = position.play(cell).map_err(refusal)?;
                    // Set-up stones have no true order, so only all of them together can end the game.
                    if count < self.set_up {
                        outcome = outcome.filter(|&outcome| outcome == Outcome::Full);
                        if count + 1 == self.set_up {
                            outcome = position.five_on_board().map(Outcome::Five).or(outcome);
                        }
                    }
                }
            }
        }
        // Set-up stones can make a five that no move announced.
        let set_up_five = || position.five_on_board().map(Outcome::Five);
        let outcome = outcome.or_else(|| if self.edits.is_empty() { None } else { set_up_five() });
        Ok((position, outcome))
    }

    fn count_set_up_as_moves(&mut self, node: NodeId) {
        let first_edits = self.edits.iter().take_while(|&&(count, _)| count == 0).count();
        let (mut stones, mut next) = ([Vec::new(), Vec::new()], None);
        for &(_, edit) in &self.edits[..first_edits] {
            match edit {
                Edit::Put(cell, Some(colour)) if !stones.iter().any(|cells| cells.contains(&cell)) => {
                    stones[colour as usize].push(cell);
                }
                Edit::Put(..) => return,
                Edit::GiveTurn(colour) => next = Some(colour),
            }
        }
        let count = stones[0].len() + stones[1].len();
        let next = self.plies.first().map(|ply| ply.played.colour).or(next);
        if stones[1].len() == count / 2 && next.is_none_or(|colour| colour == Colour::to_move_after(count)) {
            let played = |index: usize| Move::new(Colour::to_move_after(index), stones[index % 2][index / 2]);
            self.plies.splice(..0, (0..count).map(|index| Ply { played: played(index), node, comment: String::new() }));
            self.edits.drain(..first_edits);
            self.edits.iter_mut().for_each(|(before, _)| *before += count);
            (self.set_up, self.dealt) = (count, self.dealt + count);
        }
    }
}

fn apply(edit: Edit, position: &mut Position) -> Result<()> {
    match edit {
        Edit::Put(cell, stone) => refill(position, cell, stone.map_or(Content::Empty, Content::Stone))?,
        Edit::GiveTurn(colour) => position.set_to_move(colour),
    }
    Ok(())
}

/// In a continuous game a winning row dies, and so does a foul.
fn use_up_last_row(position: &mut Position) -> Result<()> {
    let Some(&last) = position.filled().last() else { return Ok(()) };
    let cells = position.winning_row(last).unwrap_or(vec![last]);
    cells.into_iter().try_for_each(|cell| refill(position, cell, Content::Dead))
}

fn refill(position: &mut Position, cell: Cell, content: Content) -> Result<()> {
    let to_move = position.to_move();
    if position.at(cell) != Content::Empty {
        position.take_back(cell)?;
    }
    position.set_to_move(to_move);
    Ok(position.put(cell, content)?)
}
