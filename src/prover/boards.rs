//! The fast board and the checker's, kept on the same position, and the lemmas that are derived on them.

use std::sync::Arc;

use super::{
    node::{Closed, DefenceNode},
    plan::{Branch, Lemma, Plan, Step},
};
use crate::{
    game::{Cell, Colour, Position, Symmetry},
    proof::check::{SpanBoard, Zone},
    random::mix,
    threats::{Board, Point, PointSet, Threats},
};

pub struct Boards {
    pub fast: Board,
    pub plain: SpanBoard,
    /// The moves since the root. `None` is a pass.
    pub line: Vec<Option<Cell>>,
}

/// A strategy with the loser to move, and the positions in which it wins.
pub struct Answered {
    pub default: Step,
    pub branches: Vec<Branch>,
    pub zone: Zone,
}

impl Boards {
    pub fn new(position: &Position, winner: Colour) -> Self {
        Self { fast: Board::new(position), plain: SpanBoard::new(position, winner), line: Vec::new() }
    }

    /// Both sides' attempts share one table.
    pub fn key(&self) -> u64 {
        self.fast.key() ^ mix(self.plain.winner() as u64)
    }

    pub fn play(&mut self, played: Option<Cell>) {
        if let Some(cell) = played {
            self.plain.put(cell, self.fast.to_move());
            self.fast.play(cell.into());
        } else {
            self.fast.pass();
        }
        self.line.push(played);
    }

    pub fn undo(&mut self) {
        if let Some(cell) = self.line.pop().expect("a move was played") {
            self.plain.lift(cell);
            self.fast.undo();
        } else {
            self.fast.pass();
        }
    }

    /// The symmetries that spare work here. A line after a pass must serve distant replies, which would break them.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        /// With more stones, a position is too seldom symmetric to look.
        const MOST_STONES: usize = 8;
        let position = self.plain.position();
        let is_early = position.filled().len() <= MOST_STONES && !self.line.contains(&None);
        if is_early { Symmetry::all_of(position).split_off(1) } else { Vec::new() }
    }

    /// Those of `moves` that are no image of an earlier one.
    pub fn distinct(&self, moves: &PointSet) -> PointSet {
        self.symmetries().into_iter().fold(*moves, |distinct, symmetry| {
            let has_earlier_image = |point: &Point| {
                let image = symmetry.image(point.cell(), self.fast.size());
                image < point.cell() && moves.contains(image.into())
            };
            distinct.without(&moves.iter().filter(has_earlier_image).collect())
        })
    }

    /// The legal moves that do not lose at once. The mover must have no five to make.
    pub fn playable(&mut self) -> PointSet {
        let board = &mut self.fast;
        let mut moves = board.defences().map_or(*board.empty(), |defences| defences.moves);
        for point in { *board.threatening(board.to_move()) }.iter() {
            moves.toggle_if(point, moves.contains(point) && !board.is_legal(point));
        }
        moves
    }

    pub fn makes_four(&self, cell: Cell) -> bool {
        self.fast.threats(self.fast.to_move(), cell.into()).any(Threats::FOUR)
    }

    pub fn five(&self) -> Option<Lemma> {
        let cell = self.fast.forcing(self.plain.winner(), Threats::FIVE).next()?.cell();
        Some(Lemma { step: Step::Five, zone: Zone::of_five(&self.plain, cell).into() })
    }

    /// `plan` as a lemma, if it is known to win here.
    pub fn lemma(&self, plan: &Arc<Plan>) -> Option<Lemma> {
        let zone = plan.zone.upgrade().filter(|zone| zone.contains(&self.plain))?;
        Some(Lemma { step: Step::Plan(plan.clone()), zone })
    }

    /// The same after a reply.
    pub fn lemma_after(&mut self, reply: Cell, plan: &Arc<Plan>) -> Option<Lemma> {
        self.plain.put(reply, !self.plain.winner());
        let lemma = self.lemma(plan);
        self.plain.lift(reply);
        lemma
    }

    /// The legal replies that a lemma for the pass does not cover.
    pub fn relevant_replies(&mut self, pass: &Lemma) -> PointSet {
        let cells = pass.zone.before_distant_replies(&self.plain).1;
        cells.into_iter().map(Point::from).filter(|&point| self.fast.is_legal(point)).collect()
    }

    /// The legal replies that `node` has no answer to, nor to an image of theirs. The dearest come first.
    pub fn unanswered_replies(&mut self, node: &DefenceNode) -> Vec<Option<Cell>> {
        let replies = match &node.pass {
            Some(pass) => self.relevant_replies(pass),
            None => { *self.fast.empty() }.iter().filter(|&point| self.fast.is_legal(point)).collect(),
        };
        let mut answered = node.closed_replies();
        for symmetry in self.symmetries() {
            answered
                .extend(node.closed.iter().map(|closed| Point::from(symmetry.image(closed.reply, self.fast.size()))));
        }
        let mut open: Vec<_> = replies.without(&answered).iter().map(|point| Some(point.cell())).collect();
        open.extend(node.pass.is_none().then_some(None));
        let cost =
            |&cell: &Option<Cell>| node.open.iter().find(|reply| reply.cell == cell).map_or(0.0, |reply| reply.cost);
        open.sort_by(|one, other| cost(other).total_cmp(&cost(one)));
        open
    }

    /// Joins the lemmas of the pass and of all its [relevant replies](Self::relevant_replies), as the checker will.
    pub fn join(&self, pass: &Lemma, closed: &[Closed]) -> Answered {
        let (mut zone, relevant) = pass.zone.before_distant_replies(&self.plain);
        let mut branches = Vec::new();
        for reply in relevant {
            let Some(Closed { symmetry, lemma, .. }) = closed.iter().find(|closed| closed.reply == reply) else {
                assert!(self.plain.position().is_foul(reply, !self.plain.winner()), "each legal reply is closed");
                zone.keep_foul(&self.plain, reply);
                continue;
            };
            zone.cover_reply(&self.plain, reply, &lemma.zone);
            if *symmetry != Symmetry::IDENTITY || !lemma.step.is_same(&pass.step) {
                branches.push(Branch { reply, symmetry: *symmetry, step: lemma.step.clone() });
            }
        }
        Answered { default: pass.step.clone(), branches, zone }
    }

    /// The lemma for playing `attack`, given the strategy after it.
    pub fn conclude(&self, attack: Point, Answered { default, branches, zone }: Answered) -> Lemma {
        let zone = Arc::new(zone.before_attack(&self.plain, attack.cell()));
        debug_assert!(zone.contains(&self.plain));
        Lemma { step: Step::new(attack, default, branches, Arc::downgrade(&zone)), zone }
    }
}
