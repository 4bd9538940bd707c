//! VCT: a depth-first proof-number search, with first guesses from the network.
//!
//! The network only orders the search. Every reply that could stop the threat is in the tree.

use super::{
    ByKey,
    fours::{Fours, THREAT_FOURS, still_wins},
};
use crate::{
    eval::{Evaluator, Network, POLICY_SCALE, Simd, scaled_win_rate},
    game::Colour,
    threats::{Board, POINTS, Point, PointSet, Threats},
};

/// A new node is first tried for a win by this many connected fours. Other wins are found through the tree.
const QUICK_ATTACKING_FOURS: usize = 4;
const QUICK_DEFENDING_FOURS: usize = 2;
/// The attacker's value from which a proof is at hand.
const SURE_LEAD: i32 = 1000;
/// Below that, the effort of a proof grows by a factor of e for each of these.
const EFFORT_SCALE: i32 = 270;
/// The powers to which the policy is raised. A proof's attack is often unlikely, and its hardest defence seldom is.
const ATTACKING_TRUST: f32 = 0.45;
const DEFENDING_TRUST: f32 = 1.15;
/// How much less promising a move is than its policy says, if it is [`is_idle`].
const IDLE_COST: f32 = 5.0;
/// About 500 MB.
const MOST_NODES: usize = 2_000_000;
/// Staying with a move until it is this much worse than the next saves much going back and forth. It is
/// known as the 1+ε trick.
const PATIENCE: f32 = 1.15;

/// The proof and disproof numbers, as in df-pn: the estimated effort to show that the side to move gets its way, and
/// to show that it does not. They are from the mover's view, so a child's proof is its parent's disproof.
#[derive(Clone, Copy, PartialEq)]
struct ProofNumbers {
    proof: f32,
    disproof: f32,
}

impl ProofNumbers {
    const PROVEN: Self = Self { proof: 0.0, disproof: f32::INFINITY };
    const DISPROVEN: Self = Self { proof: f32::INFINITY, disproof: 0.0 };
    /// Below any limit, so that the search goes straight on.
    const UNSEEN: Self = Self { proof: f32::MIN_POSITIVE, disproof: f32::MIN_POSITIVE };
}

struct Node {
    numbers: ProofNumbers,
    /// Each move, with a guess at the numbers after it.
    moves: Box<[(Point, ProofNumbers)]>,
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
        self.search(board, fours, ProofNumbers { proof: f32::MAX, disproof: f32::MAX });
        self.nodes.get(&board.key()).is_some_and(|root| root.numbers == ProofNumbers::PROVEN)
    }

    /// The move that the proof has for the attacker here, unless fours alone win.
    pub fn proving_move(&self, board: &Board) -> Option<Point> {
        let wins = self.children(board).filter(|(_, child)| child.numbers == ProofNumbers::DISPROVEN);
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
    fn search(&mut self, board: &mut Board, fours: &mut Fours, limit: ProofNumbers) {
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
    fn update(&mut self, board: &Board, limit: ProofNumbers) -> Option<(Point, ProofNumbers)> {
        let moves = &self.nodes[&board.key()].moves;
        let (mut best, mut second, mut disproof) = ((moves.first()?.0, ProofNumbers::PROVEN), f32::INFINITY, 0.0);
        for &(point, guess) in moves {
            let child = self.nodes.get(&board.key_after(point)).map_or(guess, |child| child.numbers);
            // Transpositions are counted many times over, which must not add up to infinity.
            disproof = if child == ProofNumbers::DISPROVEN {
                f32::INFINITY
            } else {
                (disproof + child.proof).min(1e30).max(disproof)
            };
            second = second.min(child.disproof.max(best.1.disproof));
            if child.disproof < best.1.disproof {
                best = (point, child);
            }
        }
        let numbers = ProofNumbers { proof: best.1.disproof, disproof };
        let plies = match numbers {
            ProofNumbers::PROVEN => self.nodes[&board.key_after(best.0)].plies,
            ProofNumbers::DISPROVEN => self.children(board).map(|(_, child)| child.plies).max().unwrap_or(0),
            _ => 0,
        };
        let node = self.nodes.get_mut(&board.key())?;
        (node.numbers, node.plies) = (numbers, plies + 1);
        // The factor makes the limit exceed the child's number whatever the rounding.
        let child_limit = ProofNumbers {
            proof: (limit.disproof - disproof + best.1.proof).max(best.1.proof * 1.001).min(f32::MAX),
            disproof: limit.proof.min(second * PATIENCE),
        };
        (numbers.proof < limit.proof && numbers.disproof < limit.disproof).then_some((best.0, child_limit))
    }

    fn expand(&mut self, board: &mut Board, fours: &mut Fours) -> Node {
        let leaf = |numbers, plies| Node { numbers, moves: Box::default(), plies };
        let attacks = board.to_move() == self.attacker;
        let limit = if attacks { QUICK_ATTACKING_FOURS } else { QUICK_DEFENDING_FOURS };
        if let Some(moves) = fours.connected(board, 0, limit) {
            return leaf(ProofNumbers::PROVEN, 2 * moves as u16);
        }
        let moves = if attacks { Some(playable(board)) } else { replies(board, fours) };
        let Some(moves) = moves else { return leaf(ProofNumbers::PROVEN, 0) };
        let moves: PointSet = moves.iter().filter(|&point| board.is_legal(point)).collect();
        if moves.is_empty() {
            return leaf(ProofNumbers::DISPROVEN, 0);
        }
        // The network has never learned a position with a five to block.
        if board.faces_five() {
            let moves = moves.iter().map(|block| (block, ProofNumbers::UNSEEN)).collect();
            return Node { numbers: ProofNumbers::UNSEEN, moves, plies: 0 };
        }
        self.guess(board, &moves)
    }

    /// A node with the network's guesses. The value tells how hard a win is to prove, but little of a disproof.
    fn guess(&mut self, board: &Board, moves: &PointSet) -> Node {
        let (attacks, value) = (board.to_move() == self.attacker, self.evaluator.value(board));
        let effort = |lead: i32| scaled_win_rate(lead - SURE_LEAD, EFFORT_SCALE).recip();
        let (numbers, trust) = if attacks {
            (ProofNumbers { proof: effort(value), disproof: 1.0 }, ATTACKING_TRUST)
        } else {
            (ProofNumbers { proof: 1.0, disproof: effort(-value) }, DEFENDING_TRUST)
        };
        let mut ranked = Vec::new();
        self.evaluator.rank(board, moves, &[0; POINTS], &mut ranked);
        let top = ranked.iter().map(|ranked| ranked.policy()).max().unwrap_or(0);
        let moves = ranked.iter().map(|ranked| {
            let cost = (((top - ranked.policy()) as f32 / POLICY_SCALE as f32).min(12.0) * trust).exp();
            let cost = if is_idle(board, ranked.point(), attacks) { cost * IDLE_COST } else { cost };
            (ranked.point(), ProofNumbers { proof: numbers.disproof / cost, disproof: numbers.proof * cost })
        });
        Node { numbers, moves: moves.collect(), plies: 0 }
    }
}

/// Good in a game, but seldom in a race of threats: an attack that makes no three, or a four that only delays.
fn is_idle(board: &Board, point: Point, attacks: bool) -> bool {
    let threats = board.threats(board.to_move(), point);
    if attacks { threats == Threats::NONE } else { threats.any(Threats::FOUR) }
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
