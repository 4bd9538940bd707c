//! One game on its way through the teacher. Each position gets a small tree, whose nodes become soft targets.

use guzhi::{
    game::{Cell, Colour},
    nnue::{MAX_VALUE, VALUE_SCALE},
    random::Random,
    threats::{Board, Point, PointSet},
};

use super::{server::Answer, tree::Node};
use crate::{
    data::{
        SoftTargets,
        record::{Game, Step},
    },
    playout,
};

/// Values and probabilities are written in these parts of one, to keep the files small.
const VALUE_PARTS: f32 = 1000.0;
const POLICY_PARTS: f32 = 50.0;
/// Where every move loses, the choice says little.
const HOPELESS: f32 = 0.01;
/// The share of the teacher's own moves that are drawn as a descent is, in place of the best.
const EXPLORATION: f32 = 0.06;

pub struct Labelling {
    pub game: Game,
    /// Whether the teacher plays the moves too.
    is_own_game: bool,
    board: Board,
    step: usize,
    /// That of the board. There is none before the first descent, or after the last step of a given game.
    root: Option<Node>,
    /// Those for each position, and those that this one has had.
    descents: u32,
    done: u32,
    random: Random,
}

impl Labelling {
    pub fn new(mut game: Game, is_own_game: bool, descents: u32, random: Random) -> Self {
        game.soft_targets.clear();
        let board = Board::new(&game.opening);
        Self { game, is_own_game, board, step: 0, root: None, descents, done: 0, random }
    }

    /// Works on until it has shown `ask` a board for the teacher. It returns false once the game is labelled.
    pub fn advance(&mut self, ask: &mut impl FnMut(&Board, &PointSet)) -> bool {
        loop {
            let Some(root) = self.root.take().or_else(|| self.next_root()) else { return false };
            if self.is_over(&root) {
                return false;
            }
            if root.is_evaluated() && self.done == self.descents {
                self.finish_step(root);
                continue;
            }
            self.done += u32::from(root.is_evaluated());
            if self.root.insert(root).descend(&mut self.board, &mut self.random, ask) {
                return true;
            }
        }
    }

    pub fn absorb(&mut self, answer: &Answer) {
        self.root.as_mut().expect("it has asked").absorb(answer, self.board.size());
    }

    /// Plays the forced blocks. A game that was given may end with them.
    fn next_root(&mut self) -> Option<Node> {
        loop {
            if !self.is_own_game && self.step == self.game.steps.len() {
                return None;
            }
            match Node::forced_block(&mut self.board) {
                Some(block) if self.is_own_game => self.add_step(block, 0, block),
                Some(_) => (),
                None => return Some(Node::new(&mut self.board)),
            }
            self.play();
        }
    }

    /// Judges a game of the teacher's own.
    fn is_over(&mut self, root: &Node) -> bool {
        if self.is_own_game && root.is_exact {
            let us = self.board.to_move();
            let value_to = |colour| if colour == us { root.value } else { 1.0 - root.value };
            self.game.winner = Colour::BOTH.into_iter().find(|&colour| value_to(colour) == 1.0);
        }
        self.is_own_game && (root.is_exact || playout::is_drawn(&self.board, &self.game.steps))
    }

    /// Writes out the tree, but for the part that the game goes into.
    fn finish_step(&mut self, mut root: Node) {
        let (step, mut targets) = (self.step, Vec::from_iter(soft_targets(&root, &[], &mut self.random)));
        if self.is_own_game {
            let best = root.best();
            let played = if self.random.unit() < EXPLORATION { root.draw(&mut self.random) } else { best };
            let score = ((root.value / (1.0 - root.value)).ln() * VALUE_SCALE as f32) as i32;
            self.add_step(best, score.clamp(-MAX_VALUE, MAX_VALUE), played);
            // The score has it, and is blended with the later ones.
            targets[0].value = None;
        }
        self.play();
        (self.root, self.done) = (self.next_root(), 0);
        if let Some(next) = &mut self.root
            && let Some(index) = root.children.iter().position(|child| child.key == next.key)
        {
            *next = root.children.swap_remove(index);
        }
        add_side_lines(&mut targets, &root, &[], &mut self.random);
        self.game.soft_targets.insert(step, targets);
    }

    fn add_step(&mut self, best: Point, score: i32, played: Point) {
        self.game.steps.push(Step { best: best.cell(), score, played: played.cell() });
    }

    fn play(&mut self) {
        self.board.play(self.game.steps[self.step].played.into());
        self.step += 1;
    }
}

fn add_side_lines(targets: &mut Vec<SoftTargets>, node: &Node, side_line: &[Cell], random: &mut Random) {
    for child in &node.children {
        let side_line = Vec::from_iter(side_line.iter().copied().chain(child.line.iter().map(|point| point.cell())));
        targets.extend(soft_targets(child, &side_line, random));
        add_side_lines(targets, child, &side_line, random);
    }
}

fn soft_targets(node: &Node, side_line: &[Cell], random: &mut Random) -> Option<SoftTargets> {
    if node.is_exact {
        return None;
    }
    let policy = node.policy().filter(|_| node.value >= HOPELESS);
    Some(SoftTargets {
        side_line: side_line.into(),
        value: Some((node.value * VALUE_PARTS).round() / VALUE_PARTS),
        policy: rounded(policy.map(|(point, probability)| (point.cell(), probability)), random),
    })
}

/// Rounds at random and without bias. Plain rounding would teach that no rare move is ever the best.
fn rounded(policy: impl Iterator<Item = (Cell, f32)>, random: &mut Random) -> Vec<(Cell, f32)> {
    let mut parts = random.unit();
    let round = |(cell, probability): (Cell, f32)| {
        parts += probability * POLICY_PARTS;
        let whole = (parts as u8 as f32).min(POLICY_PARTS);
        parts -= whole;
        (whole > 0.0).then_some((cell, whole / POLICY_PARTS))
    };
    policy.filter_map(round).collect()
}
