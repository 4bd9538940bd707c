//! Proves forced wins: by continuous fours (VCF), or by continuous threats (VCT).
//!
//! It searches an AND/OR tree to the end, so a win that it reports is a proof.
//!
//! ```
//! use guzhi::engine::Limits;
//! use guzhi::game::{Position, Rule, Size};
//! use guzhi::solve::{Kind, Verdict, solve};
//!
//! // Black has an open three, and white has nothing.
//! let mut position = Position::from_pos(Size::square(15)?, Rule::Standard, "h8 a1 i8 a8 j8 a15")?;
//! let verdict = solve(&position, Kind::Vct, &Limits::nodes(10_000));
//! assert!(matches!(verdict, Verdict::Win(Kind::Vcf, line) if line.len() == 3));
//! position.pass();
//! assert_eq!(solve(&position, Kind::Vcf, &Limits::nodes(10_000)), Verdict::None);
//! # Ok::<(), guzhi::game::Error>(())
//! ```

pub(crate) mod fours;
pub(crate) mod table;
#[cfg(test)]
mod tests;
mod threats;

use self::{fours::Fours, table::SPARE_BYTES, threats::ThreatTree};
use crate::{
    engine::{Limits, Line, Score},
    game::{Cell, Position},
    nnue::Network,
    search::{Budget, Meter, has_room, short_win},
    threats::{Board, Point, Threats, Win},
};

/// The network and the line tables, which abort the process if they cannot be allocated.
const START_BYTES: usize = 12 << 20;

/// What the attacker may play. The narrower kind is the lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Only fours.
    Vcf,
    /// Fours, and moves that threaten a VCF.
    Vct,
}

/// What the solver found out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The kind found, and the attacker's moves with the most stubborn replies, up to the five or the forced foul.
    Win(Kind, Vec<Cell>),
    /// There is no win of this kind. There may be one that needs a quieter move.
    None,
    /// A limit was reached, or memory ran out.
    Unknown,
}

/// A win that [`prove`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// What the attacker plays in it.
    pub kind: Kind,
    /// The play up to the five or the forced foul. Its score is a [`Score::Win`] that holds against every defence.
    pub line: Line,
}

/// Why [`prove`] found no win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unproven {
    /// There is no win of this kind. There may be one that needs a quieter move.
    RuledOut,
    /// One of the limits was reached, or the solver's own limit on positions.
    Limit,
    /// The system refused the memory.
    NoMemory,
}

/// Looks for a win for the side to move, on one thread and in up to about 600 MB. A finished game has none.
///
/// It obeys the time, the nodes and the stop of `limits`. It has no depth, so with only that it takes a second.
/// It ends at its first proof, which need not be the shortest win.
pub fn prove(position: &Position, widest: Kind, limits: &Limits) -> Result<Proof, Unproven> {
    if position.is_full() || position.five_on_board().is_some() {
        return Err(Unproven::RuledOut);
    }
    if !has_room(START_BYTES + SPARE_BYTES) {
        return Err(Unproven::NoMemory);
    }
    let network = Network::embedded(position.rule());
    Solver::new(position, &network).prove(widest, limits.solving_budget(position))
}

/// [`prove`], without the win's length or the reason for an unknown answer.
pub fn solve(position: &Position, widest: Kind, limits: &Limits) -> Verdict {
    match prove(position, widest, limits) {
        Ok(Proof { kind, line }) => Verdict::Win(kind, line.moves().into()),
        Err(Unproven::RuledOut) => Verdict::None,
        Err(Unproven::Limit | Unproven::NoMemory) => Verdict::Unknown,
    }
}

/// Whether the mover wins by a run of fours of the kind that a leaf of the search finds.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub fn wins_by_fours(board: &mut Board) -> bool {
    Fours::new().connected(board, 0, crate::search::LEAF_FOURS as usize).is_some()
}

struct Solver<'a> {
    board: Board,
    fours: Fours,
    tree: ThreatTree<'a>,
    /// What the attacker may play in the search under way, or in the proof found.
    kind: Kind,
}

impl<'a> Solver<'a> {
    fn new(position: &Position, network: &'a Network) -> Self {
        let board = Board::new(position);
        Self { fours: Fours::new(), tree: ThreatTree::new(network, &board), board, kind: Kind::Vcf }
    }

    /// Fours go first. They can be too many to finish, so they leave half of the budget to any threats.
    fn prove(&mut self, widest: Kind, budget: Budget) -> Result<Proof, Unproven> {
        let shares = if widest == Kind::Vct { 2 } else { 1 };
        let (nodes, deadline) = (budget.nodes / u64::from(shares), budget.deadline / shares);
        self.fours.meter = Meter::new(Budget { nodes, deadline, ..budget.clone() });
        if self.fours.find(&mut self.board).is_some() {
            return Ok(self.proof());
        }
        if widest == Kind::Vct {
            let nodes = budget.nodes.saturating_sub(self.fours.meter.nodes);
            self.fours.meter = Meter::new(Budget { nodes, ..budget });
            self.kind = Kind::Vct;
            let is_short = !self.fours.meter.spent && self.short_win().is_some();
            if is_short || self.tree.prove(&mut self.board, &mut self.fours) {
                return Ok(self.proof());
            }
        }
        Err(match self.fours.meter.spent {
            true if self.tree.is_out_of_memory => Unproven::NoMemory,
            true => Unproven::Limit,
            // A four is a threat too, so a finished tree answers for both kinds.
            false => Unproven::RuledOut,
        })
    }

    /// The attacker's move anywhere in a finished proof. Fours that were found once are found again.
    fn winning_move(&mut self) -> Option<Win> {
        self.short_win().or_else(|| self.tree.proving_move(&self.board)).or_else(|| {
            let run = self.fours.find(&mut self.board)?;
            Some(Win { first: run[0], plies: fours::most_plies(&mut self.board, &run) })
        })
    }

    /// The searches end at their first proof, which may be far longer than a win that is at hand.
    fn short_win(&mut self) -> Option<Win> {
        let moves = match self.kind {
            Kind::Vcf => *self.board.all_forcing(self.board.to_move()),
            Kind::Vct => *self.board.empty(),
        };
        let first = short_win::quickest(&mut self.board, &moves)?;
        let plies = short_win::PLIES.into_iter().find(|&plies| short_win::wins(&mut self.board, first, plies))?;
        Some(Win { first, plies })
    }

    fn proof(&mut self) -> Proof {
        // Reading a proof back takes less than finding it did, so it needs no limit.
        self.fours.meter = Meter::new(Budget::nodes(u64::MAX));
        let win = self.winning_move().expect("a finished proof has a first move");
        let moves = self.main_line();
        // The fours that end the line are found anew, and may be more. A foul counts as the five after it.
        let plies = (win.plies as u32).max(moves.len() as u32 | 1);
        Proof { kind: self.kind, line: Line::new(Score::Win(plies), moves[0], &moves[1..]) }
    }

    fn main_line(&mut self) -> Vec<Cell> {
        let mut line = Vec::new();
        while let Some(Win { first: attack, .. }) = self.winning_move() {
            line.push(attack);
            let is_five = self.board.threats(self.board.to_move(), attack).any(Threats::FIVE);
            self.board.play(attack);
            if is_five {
                break;
            }
            let Some(reply) = self.tree.stubborn_reply(&self.board).or_else(|| self.futile_reply()) else { break };
            line.push(reply);
            let is_foul = !self.board.is_legal(reply);
            self.board.play(reply);
            if is_foul {
                break;
            }
        }
        line.iter().for_each(|_| self.board.undo());
        line.into_iter().map(Point::cell).collect()
    }

    /// Where every reply loses to fours: a block, or else the cell that the attacker wants next.
    /// It is a foul only if a five must be blocked there, or no cell is legal.
    fn futile_reply(&mut self) -> Option<Point> {
        let board = &mut self.board;
        if let Some(block) = board.blocks().find(|&block| board.is_legal(block)) {
            return Some(block);
        }
        board.pass();
        let wanted = self.fours.find(board);
        board.pass();
        let wanted = wanted?;
        if board.faces_five() {
            return Some(wanted[0]);
        }
        let (nearby, empty) = (board.nearby(), *board.empty());
        let mut replies = wanted.iter().copied().chain(nearby.iter()).chain(empty.iter());
        replies.find(|&reply| empty.contains(reply) && board.is_legal(reply)).or(Some(wanted[0]))
    }
}
