//! VCT: a depth-first proof-number search, with first guesses from the network.
//!
//! The network only orders the work. Every reply that could stop the threat is in the tree.

use super::{
    ByKey,
    fours::{Fours, THREAT_FOURS, still_wins},
};
use crate::{
    eval::{Evaluator, Network, POLICY_SCALE, Simd, win_rate},
    game::Colour,
    threats::{Board, POINTS, Point, PointSet, Threats},
};

/// A new node is first tried for a win by this many fours. Longer wins are found through the tree.
const QUICK_ATTACKING_FOURS: u8 = 4;
const QUICK_DEFENDING_FOURS: u8 = 1;
/// How much less promising a move is than its policy says, if it is [`is_idle`].
const IDLE_DOUBT: f32 = 7.0;
/// About 500 MB.
const MOST_NODES: usize = 2_000_000;
/// Staying with a move until it is this much worse than the next saves much going back and forth.
const PATIENCE: f32 = 1.3;

/// The estimated work to show that the side to move gets its way, and to show that it does not.
#[derive(Clone, Copy, PartialEq)]
struct Work {
    succeed: f32,
    fail: f32,
}

impl Work {
    const SUCCESS: Self = Self { succeed: 0.0, fail: f32::INFINITY };
    const FAILURE: Self = Self { succeed: f32::INFINITY, fail: 0.0 };
}

struct Node {
    work: Work,
    /// Each move, with a guess at the work after it.
    moves: Box<[(Point, Work)]>,
    /// Of a finished node: the plies of its longest branch.
    plies: u16,
}

pub struct ThreatTree<'a> {
    attacker: Colour,
    evaluator: Evaluator<'a>,
    nodes: ByKey<Node>,
}

impl<'a> ThreatTree<'a> {
    pub fn new(network: &'a Network, board: &Board) -> Self {
        let evaluator = Evaluator::new(network, board, Simd::fastest());
        Self { attacker: board.to_move(), evaluator, nodes: ByKey::default() }
    }

    pub fn prove(&mut self, board: &mut Board, fours: &mut Fours) -> bool {
        self.search(board, fours, Work { succeed: f32::MAX, fail: f32::MAX });
        self.nodes.get(&board.key()).is_some_and(|root| root.work == Work::SUCCESS)
    }

    /// The move that the proof has for the attacker here, unless fours alone win.
    pub fn proving_move(&self, board: &Board) -> Option<Point> {
        let wins = self.children(board).filter(|(_, child)| child.work == Work::FAILURE);
        wins.min_by_key(|(_, child)| child.plies).map(|(point, _)| point)
    }

    pub fn stubborn_reply(&self, board: &Board) -> Option<Point> {
        self.children(board).max_by_key(|(_, child)| child.plies).map(|(point, _)| point)
    }

    fn children<'b>(&'b self, board: &'b Board) -> impl Iterator<Item = (Point, &'b Node)> {
        let moves = self.nodes.get(&board.key()).into_iter().flat_map(|node| &node.moves);
        moves.filter_map(|&(point, _)| Some((point, self.nodes.get(&board.key_after(point))?)))
    }

    /// Works below this node until one of its numbers reaches its `limit`.
    fn search(&mut self, board: &mut Board, fours: &mut Fours, limit: Work) {
        if !self.nodes.contains_key(&board.key()) {
            let node = self.expand(board, fours);
            fours.meter.spent |= self.nodes.len() >= MOST_NODES;
            if fours.meter.spent {
                return;
            }
            self.nodes.insert(board.key(), node);
        }
        while let Some((point, child_limit)) = self.update(board, limit).filter(|_| !fours.meter.spent) {
            fours.meter.count();
            board.play(point);
            self.search(board, fours, child_limit);
            board.undo();
        }
    }

    /// Sums up the node's children, and picks the next to search unless a limit is reached.
    fn update(&mut self, board: &Board, limit: Work) -> Option<(Point, Work)> {
        let moves = &self.nodes[&board.key()].moves;
        let (mut best, mut second, mut fail) = ((moves.first()?.0, Work::SUCCESS), f32::INFINITY, 0.0);
        for &(point, guess) in moves {
            let child = self.nodes.get(&board.key_after(point)).map_or(guess, |child| child.work);
            // Transpositions are counted many times over, which must not add up to infinity.
            fail = if child == Work::FAILURE { f32::INFINITY } else { (fail + child.succeed).min(1e30).max(fail) };
            second = second.min(child.fail.max(best.1.fail));
            if child.fail < best.1.fail {
                best = (point, child);
            }
        }
        let work = Work { succeed: best.1.fail, fail };
        let plies = match work {
            Work::SUCCESS => self.nodes[&board.key_after(best.0)].plies,
            Work::FAILURE => self.children(board).map(|(_, child)| child.plies).max().unwrap_or(0),
            _ => 0,
        };
        let node = self.nodes.get_mut(&board.key())?;
        (node.work, node.plies) = (work, plies + 1);
        // The factor makes the limit exceed the child's number whatever the rounding.
        let child_limit = Work {
            succeed: (limit.fail - fail + best.1.succeed).max(best.1.succeed * 1.001).min(f32::MAX),
            fail: limit.succeed.min(second * PATIENCE),
        };
        (work.succeed < limit.succeed && work.fail < limit.fail).then_some((best.0, child_limit))
    }

    fn expand(&mut self, board: &mut Board, fours: &mut Fours) -> Node {
        let leaf = |work, plies| Node { work, moves: Box::default(), plies };
        let attacks = board.to_move() == self.attacker;
        if let Some(run) = fours.within(board, if attacks { QUICK_ATTACKING_FOURS } else { QUICK_DEFENDING_FOURS }) {
            return leaf(Work::SUCCESS, 2 * run.len() as u16);
        }
        let moves = if attacks { Some(playable(board)) } else { replies(board, fours) };
        let Some(moves) = moves else { return leaf(Work::SUCCESS, 0) };
        let moves: PointSet = moves.iter().filter(|&point| board.is_legal(point)).collect();
        if moves.is_empty() {
            return leaf(Work::FAILURE, 0);
        }
        let (mut ranked, chance) = (Vec::new(), win_rate(self.evaluator.value(board)).clamp(0.03, 0.97));
        self.evaluator.rank(board, &moves, &[0; POINTS], &mut ranked);
        let top = ranked.iter().map(|ranked| ranked.policy()).max().unwrap_or(0);
        let guess = |doubt: f32| Work { succeed: 1.0 / (1.0 - chance) / doubt, fail: doubt / chance };
        let moves = ranked.iter().map(|ranked| {
            let doubt = ((top - ranked.policy()) as f32 / POLICY_SCALE as f32).min(12.0).exp().sqrt();
            (ranked.point(), guess(if is_idle(board, ranked.point(), attacks) { doubt * IDLE_DOUBT } else { doubt }))
        });
        Node { work: guess(1.0), moves: moves.collect(), plies: 0 }
    }
}

/// Good in a game, but seldom in a race of threats: an attack that makes no three, or a four that only delays.
fn is_idle(board: &Board, point: Point, attacks: bool) -> bool {
    let threats = board.threats(board.to_move(), point);
    if attacks { threats == Threats::NONE && !board.faces_five() } else { threats.any(Threats::FOUR) }
}

/// The moves that do not lose at once. Any may be a threat or a defence, even one that builds no shape.
fn playable(board: &mut Board) -> PointSet {
    board.defences().map_or(*board.empty(), |defences| defences.moves)
}

/// The moves that spoil the run of fours that the attacker threatens, if it threatens one.
fn replies(board: &mut Board, fours: &mut Fours) -> Option<PointSet> {
    if board.faces_five() {
        return Some(board.blocks().collect());
    }
    board.pass();
    let threat = fours.within(board, THREAT_FOURS);
    board.pass();
    let threat = threat?;
    let candidates = playable(board);
    let spoils = |&point: &Point| {
        fours.meter.count();
        board.play(point);
        let spoils = !still_wins(board, &threat);
        board.undo();
        spoils
    };
    Some(candidates.iter().filter(spoils).collect())
}
