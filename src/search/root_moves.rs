//! The list of root moves, best first. Its first move is always sound to play, however early the search is stopped.

use std::cmp::Reverse;

use super::{
    node::Node,
    score::{INFINITE, NEARLY_WON, PROVEN, biased, loss_at},
    task::Task,
    worker::Worker,
};
use crate::{
    random::mix,
    threats::{Board, Point, PointSet, Threats},
};

#[derive(Clone)]
pub struct RootMove {
    pub point: Point,
    /// How far its policy is below the best.
    pub gap: i32,
    /// Its random noise, which counts in comparisons but is not reported.
    pub bias: i32,
    /// Far from all stones, and so searched only when all else loses.
    pub far: bool,
    /// The last score that was more than an upper bound.
    pub score: i32,
    /// The best that the move can score, once it is known to lose.
    pub ceiling: i32,
    pub pv: Vec<Point>,
    /// The nodes spent on it so far.
    pub nodes: u64,
}

impl RootMove {
    pub fn loses(&self) -> bool {
        self.ceiling <= -NEARLY_WON
    }

    /// Records a search in the window of `node`. One that fails high returns no `continuation`, so the old one stays,
    /// unless the move is now proven to win.
    pub fn update(&mut self, score: i32, continuation: &[Point], node: Node) {
        if score <= -NEARLY_WON && score < node.beta {
            (self.ceiling, self.score) = (score, score);
        }
        if score > node.alpha {
            self.score = score;
            if score < node.beta || score >= PROVEN || !continuation.is_empty() {
                self.pv.truncate(1);
                self.pv.extend(continuation);
            }
        }
    }
}

/// The moves that the task allows, in the order of their policy. Each starts with the root's static evaluation.
pub fn generate(worker: &mut Worker, task: &Task) -> Vec<RootMove> {
    let (empty, nearby, noise) = (*task.board.empty(), task.board.nearby(), task.noise);
    let legal: PointSet = empty.iter().filter(|&point| worker.board.is_legal(point)).collect();
    let allowed = [legal.without(&task.banned), legal].into_iter().find(|moves| !moves.is_empty()).unwrap_or(empty);
    let mut ranked = Vec::new();
    worker.score_moves(Some(&allowed), 0, &mut ranked);
    let top_policy = ranked.iter().max().map_or(0, |top| top.policy());
    let mut moves = Vec::from_iter(ranked.into_iter().map(|ranked| {
        let point = ranked.point();
        let random = mix(mix(noise.seed ^ task.board.key()) + point.index() as u64);
        RootMove {
            point,
            gap: top_policy - ranked.policy(),
            bias: (random % (2 * noise.amplitude as u64 + 1)) as i32 - noise.amplitude,
            far: !nearby.contains(point),
            score: worker.stack[0].static_eval,
            ceiling: if legal.contains(point) { INFINITE } else { loss_at(2) },
            pv: vec![point],
            nodes: 0,
        }
    }));
    moves.sort_by_key(|&RootMove { gap, bias, far, .. }| (far, gap - bias));
    moves
}

/// Gives the moves that fail to meet a threat their losing scores, and puts them last.
pub fn mark_losers(moves: &mut [RootMove], board: &mut Board, last_ply: i32) {
    let us = board.to_move();
    let defences = if board.has(us, Threats::FIVE) { None } else { board.defences() };
    let defends = |point| defences.as_ref().is_some_and(|defences| defences.moves.contains(point));
    for root_move in moves.iter_mut() {
        let mut plies = defences.as_ref().map(|defences| defences.plies);
        if defends(root_move.point) {
            board.play(root_move.point);
            plies = board.static_win().or_else(|| board.win_by_a_block()).map(|win| win.plies + 1);
            board.undo();
            root_move.far = false;
        }
        root_move.ceiling = plies.filter(|&plies| plies <= last_ply).map_or(INFINITE, loss_at).min(root_move.ceiling);
        root_move.score = root_move.score.min(root_move.ceiling);
    }
    // Of moves that lose equally fast, a defence at least asks the opponent to find the win.
    let resists = |point| board.threats(!us, point).any(Threats::FIVE) || defends(point);
    moves.sort_by_key(|root_move| (Reverse(root_move.score), !resists(root_move.point)));
}

/// Gives a move its proven `score`, unless it is banned or has a better one, and puts the wins first.
pub fn mark_win(moves: &mut [RootMove], point: Point, score: i32) {
    if let Some(root_move) = moves.iter_mut().find(|root_move| root_move.point == point && root_move.score < score) {
        (root_move.score, root_move.far) = (score, false);
        root_move.pv.truncate(1);
        moves.sort_by_key(|root_move| Reverse(root_move.score.max(PROVEN - 1)));
    }
}

pub fn sort(moves: &mut [RootMove]) {
    moves.sort_by_key(|root_move| Reverse(biased(root_move.score, root_move.bias)));
}

/// A first move just shown to lose must not be played because time ran out before a better was found.
pub fn demote_loser(moves: &mut [RootMove]) {
    let ceiling = |root_move: &RootMove| root_move.ceiling.min(if root_move.far { -NEARLY_WON } else { INFINITE });
    let best = (0..moves.len()).min_by_key(|&index| Reverse(ceiling(&moves[index])));
    if let Some(index) = best.filter(|_| moves[0].loses()) {
        moves[..=index].rotate_right(1);
    }
}

/// Goes back to the last `complete` iteration of a MultiPV search, as scores of two depths cannot be ranked together.
/// Only the decisive results of the unfinished one are kept.
pub fn roll_back(moves: &mut Vec<RootMove>, complete: Vec<RootMove>, lines: usize) {
    for newer in std::mem::replace(moves, complete) {
        let older = moves.iter_mut().find(|older| older.point == newer.point);
        if let Some(older) = older.filter(|_| newer.loses() || newer.score >= NEARLY_WON) {
            *older = newer;
        }
    }
    moves.sort_by_key(|root_move| Reverse(root_move.score.max(NEARLY_WON - 1)));
    sort(&mut moves[..lines]);
    demote_loser(moves);
    sort(&mut moves[..lines]);
}
