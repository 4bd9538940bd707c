//! The state of one search thread.

use super::{
    budget::{Meter, NodePool},
    history::{Histories, SideHistories},
    keys::Keys,
    node::{MAX_PLY, Node},
    params::Params,
    score::loss_at,
    task::Task,
    tt::Table,
};
use crate::{
    nnue::{Evaluator, Ranked, Simd},
    threats::{Board, POINTS, Point},
};

pub struct Worker<'a> {
    pub board: Board,
    pub evaluator: Evaluator<'a>,
    pub simd: Simd,
    pub table: &'a Table,
    pub params: &'a Params,
    /// By the colour to move.
    pub histories: &'a mut [SideHistories],
    /// By ply.
    pub stack: Vec<Frame>,
    pub meter: Meter,
    pub seldepth: i32,
    pub last_ply: i32,
    /// Room for a list of moves, kept to spare clearing it.
    pub points: [Point; POINTS],
}

/// One ply of the search stack.
#[derive(Clone, Default)]
pub struct Frame {
    pub pv: Vec<Point>,
    pub killer: Point,
    pub static_eval: i32,
    pub keys: Keys,
    /// The move picker's list, kept to spare an allocation.
    pub moves: Vec<Ranked>,
}

impl<'a> Worker<'a> {
    pub fn new(task: &Task<'a>, histories: &'a mut Histories, pool: NodePool) -> Self {
        let mut stack = vec![Frame::default(); MAX_PLY as usize + 2];
        stack[0].keys = Keys::of(task.board);
        Self {
            board: task.board.clone(),
            evaluator: Evaluator::new(task.network, task.board, task.simd),
            simd: task.simd,
            table: task.table,
            params: task.params,
            histories: histories.for_root(task.board),
            stack,
            meter: Meter::sharing(task.budget.clone(), pool),
            seldepth: 0,
            last_ply: task.last_ply,
            points: [Point::NONE; POINTS],
        }
    }

    pub fn play(&mut self, point: Point) {
        self.meter.count();
        self.board.play(point);
    }

    /// The score of the side that loses to a five at `ply`, unless the game is drawn before that.
    pub fn loss_by(&self, ply: i32) -> i32 {
        if ply <= self.last_ply { loss_at(ply) } else { 0 }
    }

    /// Makes a PV node's line `point`, followed by its child's.
    pub fn update_pv(&mut self, node: Node, point: Point) {
        if let (true, [frame, child, ..]) = (node.is_pv, &mut self.stack[node.ply as usize..]) {
            frame.pv.clear();
            frame.pv.push(point);
            frame.pv.extend(&child.pv);
        }
    }
}
