//! The notes of an unfinished proof, as a file.
//!
//! After its first line it has a position and nodes as a certificate does, and then the count of notes. A note has
//! its winner, its work, the count of its moves, and each move as 0 for a pass or 1 and a cell. Then come 0 and a link
//! for a win, or the count of attacks, each one's cell and cost, and the position's least cost. A cost is stored as
//! its logarithm.

use std::{collections::HashSet, fmt, sync::Arc};

use super::{
    boards::Boards,
    graph::{self, Numbering},
    plan::Lemma,
    table::{Costs, Finding, Note, Table},
};
use crate::{
    game::{Cell, Colour, Position},
    proof::{
        Flaw, FormatError,
        certificate::{Link, Node},
        check::Checker,
        file::{Format, Read, Reader, Writer},
    },
    threats::Point,
};

const FORMAT: Format = Format { name: "guzhi-unfinished-proof", version: "1" };
/// The steps of a stored logarithm in a factor of two.
const LOG_STEPS: f64 = 16.0;
/// The largest number that a file can hold.
const MOST_WORK: u64 = (1 << 28) - 1;

/// What a [`Prover`](super::Prover) has found so far: the positions that it has won, and how dear its attacks are.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    position: Position,
    nodes: Vec<Node>,
    notes: Vec<StoredNote>,
}

#[derive(Clone, Debug)]
struct StoredNote {
    winner: Colour,
    line: Vec<Option<Cell>>,
    work: u64,
    /// A win, or the costs of one attack or more.
    finding: Result<Link, Costs>,
}

/// Why a prover refuses a [`Checkpoint`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResumeError {
    /// It has other stones, or another size, rule or side to move.
    OtherPosition,
    /// It has a line that cannot be played.
    IllegalLine,
    /// It claims a win that does not hold.
    Flaw(Flaw),
}

impl fmt::Display for ResumeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherPosition => write!(f, "it is about another position or rule"),
            Self::IllegalLine => write!(f, "it is damaged, as it has a line that cannot be played"),
            Self::Flaw(flaw) => write!(f, "it is damaged: {flaw}"),
        }
    }
}

impl std::error::Error for ResumeError {}

impl Checkpoint {
    pub(super) fn new(position: &Position, mut notes: Vec<Note>) -> Self {
        // In this order, a win comes before the notes that it makes needless.
        notes.sort_unstable_by(|one, other| (one.winner as u8, &one.line).cmp(&(other.winner as u8, &other.line)));
        let (mut numbering, mut won, mut stored) = (Numbering::default(), HashSet::new(), Vec::new());
        for Note { winner, line, work, finding } in &notes {
            let finding = match finding {
                _ if (0..line.len()).any(|length| won.contains(&(*winner, &line[..length]))) => continue,
                Finding::Won(lemma) => {
                    won.insert((*winner, line.as_slice()));
                    Ok(numbering.link(&lemma.step))
                }
                Finding::Open(costs) if !costs.attacks.is_empty() => Err(costs.clone()),
                _ => continue,
            };
            stored.push(StoredNote { winner: *winner, line: line.clone(), work: *work, finding });
        }
        Self { position: position.clone(), nodes: numbering.into_nodes(), notes: stored }
    }

    /// Checks its wins, which also gives them their zones again, and adds all its notes to `table`.
    pub(super) fn restore(&self, position: &Position, table: &Table<Note>) -> Result<(), ResumeError> {
        if position.key() != self.position.key() {
            return Err(ResumeError::OtherPosition);
        }
        let (step, mut notes) = (graph::steps(&self.nodes), Vec::new());
        for winner in Colour::BOTH {
            // A zone holds for one winner only.
            let (mut checker, mut boards) = (Checker::new(&self.nodes), Boards::new(position, winner));
            for StoredNote { line, work, finding, .. } in self.notes.iter().filter(|note| note.winner == winner) {
                let mut note = |boards: &Boards, finding| {
                    notes.push((boards.key(), Note { winner, line: boards.line.clone(), work: *work, finding }));
                };
                for (index, &played) in line.iter().enumerate() {
                    let (position, mover) = (boards.plain.position(), boards.fast.to_move());
                    if played.is_some_and(|cell| !position.is_legal(cell, mover) || position.makes_five(cell, mover)) {
                        return Err(ResumeError::IllegalLine);
                    }
                    if index + 1 == line.len() {
                        note(&boards, Finding::NotedReplies);
                    }
                    boards.play(played);
                }
                let finding = match finding {
                    _ if boards.fast.to_move() != winner => return Err(ResumeError::IllegalLine),
                    Ok(link) => {
                        let in_full = |flaw: Flaw| line.iter().rfold(flaw, |flaw, &played| flaw.after(played));
                        let zone =
                            checker.attack(&mut boards.plain, *link).map_err(in_full).map_err(ResumeError::Flaw)?;
                        Finding::Won(Lemma { step: step(*link), zone: Arc::new((*zone).clone()) })
                    }
                    Err(costs) => Finding::Open(costs.clone()),
                };
                note(&boards, finding);
                line.iter().for_each(|_| boards.undo());
            }
        }
        notes.into_iter().for_each(|(key, note)| table.add(key, note));
        Ok(())
    }

    /// The position that it is about.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Whether a file that starts with these bytes is meant as a checkpoint, of any version.
    pub fn is_start_of_file(bytes: &[u8]) -> bool {
        FORMAT.starts(bytes)
    }

    /// The content of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let logarithm = |number: f64| (number.clamp(1.0, f64::MAX).log2() * LOG_STEPS).round() as usize;
        let mut writer = Writer::new(&FORMAT, &self.position, &self.nodes);
        writer.number(self.notes.len());
        for note in &self.notes {
            writer.number(note.winner as usize);
            writer.number(note.work.min(MOST_WORK) as usize);
            writer.number(note.line.len());
            for &played in &note.line {
                writer.number(played.is_some().into());
                played.into_iter().for_each(|cell| writer.cell(cell));
            }
            writer.number(note.finding.as_ref().map_or_else(|costs| costs.attacks.len(), |_| 0));
            match &note.finding {
                Ok(link) => writer.link(*link, self.nodes.len()),
                Err(Costs { attacks, least }) => {
                    for &(point, cost) in attacks {
                        writer.cell(point.cell());
                        writer.number(logarithm(cost));
                    }
                    writer.number(logarithm(*least));
                }
            }
        }
        writer.bytes
    }

    /// Reads a file's content.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        FORMAT.read(bytes, |reader, position, nodes| {
            let notes = (0..reader.number()?).map(|_| read_note(reader, nodes.len())).collect::<Read<_>>()?;
            Ok(Self { position, nodes, notes })
        })
    }
}

fn read_note(reader: &mut Reader, nodes: usize) -> Read<StoredNote> {
    let power = |reader: &mut Reader| reader.number().map(|steps| (steps as f64 / LOG_STEPS).exp2());
    let (winner, work) = (reader.colour()?, reader.number()? as u64);
    let line = (0..reader.number()?).map(|_| (reader.number()? != 0).then(|| reader.cell()).transpose());
    let line = line.collect::<Read<_>>()?;
    let finding = match reader.number()? {
        0 => Ok(reader.link(nodes)?),
        count => {
            let attacks = (0..count).map(|_| Ok((Point::from(reader.cell()?), power(reader)?))).collect::<Read<_>>()?;
            Err(Costs { attacks, least: power(reader)? })
        }
    };
    Ok(StoredNote { winner, line, work, finding })
}
