//! The checker: it plays a certificate's strategy against every reply, with the plain referee.
//!
//! Each check of a node also yields a [`Zone`], a set of positions in which the same check would pass. A position in a
//! known zone needs no second check, so one check after a pass covers every distant reply.

mod spans;
mod zone;

use std::{collections::HashMap, mem, rc::Rc};

pub(crate) use self::{spans::SpanBoard, zone::Zone};
use super::{
    certificate::{Answers, Certificate, Link, Node},
    flaw::{Cause, Flaw},
};
use crate::game::{Cell, Content, Symmetry};

/// For each of the two generations of remembered zones. Forgetting one costs only time. A browser has less room.
const GENERATION_BYTES: usize = if cfg!(target_arch = "wasm32") { 48 << 20 } else { 300 << 20 };
const MOST_ZONES_OF_A_NODE: usize = 32;

impl Certificate {
    /// Checks that the winner wins against every legal reply and every pass, or gives a line in which it does not.
    pub fn verify(&self) -> Result<(), Flaw> {
        self.verify_with_progress(&mut |_| ())
    }

    /// As [`verify`](Self::verify). After each check of a node, `progress` gets the number of different nodes that have
    /// been checked, which is at most the [`node_count`](Self::node_count).
    pub fn verify_with_progress(&self, progress: &mut dyn FnMut(usize)) -> Result<(), Flaw> {
        if self.position.outcome().is_some() {
            return Err(Cause::GameOver.into());
        }
        let (mut is_checked, mut count) = (vec![false; self.nodes.len()], 0);
        let mut watch = |index: u32| {
            count += usize::from(!mem::replace(&mut is_checked[index as usize], true));
            progress(count);
        };
        let mut checker = Checker { watch: Some(&mut watch), ..Checker::new(&self.nodes) };
        let mut board = SpanBoard::new(&self.position, self.winner);
        if self.position.to_move() == self.winner {
            checker.attack(&mut board, self.root.default).map(drop)
        } else {
            checker.defend(&mut board, &self.root).map(drop)
        }
    }
}

pub(crate) struct Checker<'a> {
    nodes: &'a [Node],
    /// The zones found for each node, lately and before that.
    young: HashMap<u32, Vec<Rc<Zone>>>,
    old: HashMap<u32, Vec<Rc<Zone>>>,
    young_bytes: usize,
    /// Is told each node that passes a check.
    watch: Option<&'a mut dyn FnMut(u32)>,
}

impl<'a> Checker<'a> {
    pub fn new(nodes: &'a [Node]) -> Self {
        Self { nodes, young: HashMap::new(), old: HashMap::new(), young_bytes: 0, watch: None }
    }

    /// Checks that `link` wins with the winner to move. The loser must have no five on the board.
    pub fn attack(&mut self, board: &mut SpanBoard, link: Link) -> Result<Rc<Zone>, Flaw> {
        let index = match link {
            Link::Five => return Ok(Zone::of_five(board, board.five().ok_or(Cause::NoFive)?).into()),
            Link::Node(index) => index,
        };
        if let Some(zone) = self.recall(index, board) {
            return Ok(zone);
        }
        let (node, winner) = (&self.nodes[index as usize], board.winner());
        let cell = node.attack;
        if board.position().at(cell) != Content::Empty {
            return Err(Cause::Occupied(cell).into());
        }
        if board.position().makes_five(cell, winner) {
            return Ok(Zone::of_five(board, cell).into());
        }
        if board.position().is_foul(cell, winner) {
            return Err(Cause::Foul(cell).into());
        }
        board.put(cell, winner);
        let after = self.defend(board, &node.answers);
        board.lift(cell);
        let zone = Rc::new(after.map_err(|flaw| flaw.after(Some(cell)))?.before_attack(board, cell));
        self.remember(index, zone.clone());
        self.watch.iter_mut().for_each(|watch| watch(index));
        Ok(zone)
    }

    /// Checks that `answers` win with the loser to move.
    fn defend(&mut self, board: &mut SpanBoard, answers: &Answers) -> Result<Zone, Flaw> {
        let after_pass = self.attack(board, answers.default).map_err(|flaw| flaw.after(None))?;
        let (mut zone, relevant) = after_pass.before_distant_replies(board);
        let listed = answers.branches.iter().map(|branch| (branch.reply, branch.symmetry, branch.link));
        let unlisted = relevant.into_iter().filter(|&reply| answers.branch(reply).is_none());
        for (reply, symmetry, link) in listed.chain(unlisted.map(|reply| (reply, Symmetry::IDENTITY, answers.default)))
        {
            if board.position().at(reply) != Content::Empty {
                zone.keep_filled(board, reply);
            } else if board.position().is_foul(reply, !board.winner()) {
                zone.keep_foul(board, reply);
            } else {
                board.put(reply, !board.winner());
                let after = self.answer(board, reply, symmetry, link);
                board.lift(reply);
                zone.cover_reply(board, reply, &*after.map_err(|flaw| flaw.after(Some(reply)))?);
            }
        }
        Ok(zone)
    }

    fn answer(&mut self, board: &mut SpanBoard, reply: Cell, symmetry: Symmetry, link: Link) -> Result<Rc<Zone>, Flaw> {
        if board.position().makes_five(reply, !board.winner()) {
            return Err(Cause::ReplyWins.into());
        }
        if symmetry == Symmetry::IDENTITY {
            return self.attack(board, link);
        }
        let size = board.position().size();
        let checked = self.attack(&mut board.image(symmetry), link);
        checked.map_err(|flaw| flaw.map_cells(|cell| symmetry.inverse().image(cell, size)))?;
        Ok(Zone::only(board).into())
    }

    fn recall(&mut self, index: u32, board: &SpanBoard) -> Option<Rc<Zone>> {
        let find = |zones: &HashMap<u32, Vec<Rc<Zone>>>| {
            zones.get(&index)?.iter().rev().find(|zone| zone.contains(board)).cloned()
        };
        find(&self.young).or_else(|| find(&self.old).inspect(|zone| self.remember(index, zone.clone())))
    }

    fn remember(&mut self, index: u32, zone: Rc<Zone>) {
        if self.young_bytes > GENERATION_BYTES {
            (self.old, self.young_bytes) = (mem::take(&mut self.young), 0);
        }
        let zones = self.young.entry(index).or_default();
        if zones.len() == MOST_ZONES_OF_A_NODE {
            zones.remove(0);
        } else {
            self.young_bytes += zone.bytes();
        }
        zones.push(zone);
    }
}
