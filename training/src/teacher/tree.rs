//! The teacher's own search: a Monte Carlo tree that is grown one position at a time.
//!
//! A node's policy is the teacher's, shifted towards the moves whose values turn out well. Descents are drawn from a
//! flatter form of it, so they also meet the poor moves that fill a real search. That does not bias the values, which
//! are means over the policy and not over the visits.

use guzhi::{
    game::Size,
    random::Random,
    solve::wins_by_fours,
    threats::{Board, Point, PointSet},
};

use super::{planes, server::Answer};
use crate::data::candidates;

/// A move's weight is multiplied by the odds of its value, to this power.
const SHARPNESS: f32 = 2.0;
/// The part of a node's value that stays the teacher's own estimate, which averages out some of its noise.
const OWN_SHARE: f32 = 0.25;
/// Less likely moves are dropped, and values are kept this far from 0 and 1 in their odds.
const LEAST_PROBABILITY: f32 = 2e-4;
const LEAST_DOUBT: f32 = 0.005;

#[derive(Default)]
pub struct Node {
    /// The move from its parent, and the forced blocks after that.
    pub line: Vec<Point>,
    pub key: u64,
    /// For its mover.
    pub value: f32,
    /// A run of fours or the rules decide it, or the teacher sees nothing but fouls.
    pub is_exact: bool,
    estimate: f32,
    moves: Vec<Move>,
    /// The network ranks these too, but they are never played.
    fouls: Vec<Point>,
    pub children: Vec<Node>,
    /// The move of the last descent.
    latest: usize,
}

struct Move {
    point: Point,
    prior: f32,
    /// For the side that plays it. Until it is tried, it is taken to be as good as the position.
    value: f32,
    /// Its share of the node's policy.
    weight: f32,
    visits: u16,
    child: Option<u16>,
}

impl Node {
    /// The node of a `board` that has no [`Node::forced_block`].
    pub fn new(board: &mut Board) -> Self {
        let exact = exact_value(board);
        Self { key: board.key(), value: exact.unwrap_or(0.5), is_exact: exact.is_some(), ..Self::default() }
    }

    pub fn forced_block(board: &mut Board) -> Option<Point> {
        let must_block = board.faces_five() && board.static_win().is_none();
        must_block.then(|| board.blocks().find(|&block| board.is_legal(block))).flatten()
    }

    /// Plays the line of the new node.
    fn after(board: &mut Board, point: Point) -> Self {
        let mut line = vec![point];
        board.play(point);
        while let Some(block) = Self::forced_block(board) {
            board.play(block);
            line.push(block);
        }
        Self { line, ..Self::new(board) }
    }

    pub fn is_evaluated(&self) -> bool {
        self.is_exact || !self.moves.is_empty()
    }

    /// Goes down to a new node. Unless that is exact, it returns true and has shown `ask` the board and its moves.
    pub fn descend(&mut self, board: &mut Board, random: &mut Random, ask: &mut impl FnMut(&Board, &PointSet)) -> bool {
        if self.moves.is_empty() {
            if !self.is_exact {
                let moves = candidates(board);
                self.fouls = fouls(board, &moves);
                ask(board, &moves);
            }
            return !self.is_exact;
        }
        self.latest = self.draw_index(random);
        let drawn = &mut self.moves[self.latest];
        drawn.visits += 1;
        if let Some(child) = drawn.child {
            self.children[usize::from(child)].line.iter().for_each(|&point| board.play(point));
        } else {
            drawn.child = Some(self.children.len() as u16);
            self.children.push(Self::after(board, drawn.point));
        }
        let child = self.latest_child();
        let has_asked = child.descend(board, random, ask);
        child.line.iter().for_each(|_| board.undo());
        if !has_asked {
            self.back_up();
        }
        has_asked
    }

    /// Takes in the answer to the last descent.
    pub fn absorb(&mut self, answer: &Answer, size: Size) {
        if self.moves.is_empty() {
            let is_legal = |&(place, _): &(usize, &f32)| !self.fouls.contains(&planes::point(place, size));
            let likely =
                answer.policy.iter().enumerate().filter(|&(_, &prior)| prior >= LEAST_PROBABILITY).filter(is_legal);
            let untried = |(place, &prior)| Move {
                point: planes::point(place, size),
                prior,
                value: answer.value,
                weight: prior,
                visits: 0,
                child: None,
            };
            (self.moves, self.estimate, self.value) = (likely.map(untried).collect(), answer.value, answer.value);
            if self.moves.is_empty() {
                (self.is_exact, self.value) = (true, 0.0);
            }
        } else {
            self.latest_child().absorb(answer, size);
            self.back_up();
        }
    }

    fn latest_child(&mut self) -> &mut Self {
        &mut self.children[usize::from(self.moves[self.latest].child.expect("the move was tried"))]
    }

    fn back_up(&mut self) {
        let odds = |value: f32| (value + LEAST_DOUBT) / (1.0 + LEAST_DOUBT - value);
        let child = self.latest_child();
        let value = if child.line.len().is_multiple_of(2) { child.value } else { 1.0 - child.value };
        let tried = &mut self.moves[self.latest];
        (tried.value, tried.weight) = (value, tried.prior * (odds(value) / odds(self.estimate)).powf(SHARPNESS));
        let mean = self.moves.iter().map(|one| one.weight * one.value).sum::<f32>() / self.total_weight();
        self.value = (OWN_SHARE * self.estimate + (1.0 - OWN_SHARE) * mean).min(1.0);
    }

    fn total_weight(&self) -> f32 {
        self.moves.iter().map(|one| one.weight).sum()
    }

    pub fn policy(&self) -> impl Iterator<Item = (Point, f32)> {
        let total = self.total_weight();
        self.moves.iter().map(move |one| (one.point, one.weight / total))
    }

    pub fn best(&self) -> Point {
        self.policy().max_by(|a, b| a.1.total_cmp(&b.1)).expect("the node is evaluated").0
    }

    pub fn draw(&self, random: &mut Random) -> Point {
        self.moves[self.draw_index(random)].point
    }

    fn draw_index(&self, random: &mut Random) -> usize {
        // The weight to the power of 3/4, without the cost of a power.
        let chance = |one: &Move| (one.weight * one.weight.sqrt()).sqrt() / f32::from(1 + one.visits);
        let mut left = random.unit() * self.moves.iter().map(chance).sum::<f32>();
        let is_drawn = |one: &Move| {
            left -= chance(one);
            left <= 0.0
        };
        self.moves.iter().position(is_drawn).unwrap_or(0)
    }
}

fn fouls(board: &mut Board, moves: &PointSet) -> Vec<Point> {
    let us = board.to_move();
    let suspects = *board.threatening(us);
    suspects.iter().filter(|&point| moves.contains(point) && !board.is_legal(point)).collect()
}

/// A five that the mover faces here is one that it cannot block.
fn exact_value(board: &mut Board) -> Option<f32> {
    if board.static_win().is_some() || wins_by_fours(board) {
        Some(1.0)
    } else if board.empty().is_empty() {
        Some(0.5)
    } else {
        (board.faces_five() || candidates(board).is_empty()).then_some(0.0)
    }
}
