//! VCT: a depth-first proof-number search, with first guesses from the network.
//!
//! The network only orders the search. Every reply that could stop the threat is in the tree.

use super::{
    fours::{Fours, THREAT_FOURS, most_plies, relevance_zone, replay},
    table::{ByKey, SPARE_BYTES, can_insert},
};
use crate::{
    game::Colour,
    nnue::{Estimate, Evaluator, Network, POLICY_SCALE, Simd, scaled_win_rate},
    search::has_room,
    threats::{Board, Defences, Point, PointSet, Threats, Win},
};

/// A new node is first tried for a win by this many connected fours. Other wins are found through the tree.
const QUICK_ATTACKING_FOURS: usize = 7;
const QUICK_DEFENDING_FOURS: usize = 2;
/// The attacker's value from which a proof is at hand.
const SURE_LEAD: i32 = 1000;
/// Below that, the effort of a proof grows by a factor of e for each of these.
const EFFORT_SCALE: i32 = 270;
/// It does so for each of this many plies from the root too, which keeps the search out of endless chases.
const DEPTH_SCALE: f32 = 25.0;
/// It grows with this power of the defender's fours.
const DELAY_POWER: f32 = 0.7;
/// It falls with the root of the uncertainty in the attacker's favour, to which the least is added.
const SHARP_UNCERTAINTY: f32 = 340.0;
const LEAST_UNCERTAINTY: f32 = 30.0;
/// The powers to which the policy is raised. A proof's attack is often unlikely, and its hardest defence seldom is.
const ATTACKING_POLICY_POWER: f32 = 0.45;
const DEFENDING_POLICY_POWER: f32 = 1.15;
/// How much less promising a move is than its policy says, if it is [`is_idle`].
const IDLE_COST: f32 = 5.0;
/// About 500 MB.
const MOST_NODES: usize = 2_000_000;
/// The moves of so many nodes fit in the spare bytes on the largest board.
const NODES_BETWEEN_MEMORY_CHECKS: usize = 512;
/// Staying with a move until it is this much worse than the next saves much going back and forth. It is
/// known as the 1+ε trick.
const ONE_PLUS_EPSILON: f32 = 1.15;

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
    /// Each move, with a guess at the numbers after it. The most promising come first.
    moves: Box<[(Point, ProofNumbers)]>,
    /// How many of those are looked up. An attacker has some 200 moves, and tries few.
    width: u16,
    /// The sum of the guessed proofs after the others.
    rest: f32,
    /// The most plies that the attacker's win takes. Until the node is finished, it counts only the replies that are
    /// left out of `moves`.
    plies: u16,
}

impl Node {
    fn finished(numbers: ProofNumbers, plies: u16) -> Self {
        Self { numbers, moves: Box::default(), width: 0, rest: 0.0, plies }
    }

    fn new(numbers: ProofNumbers, mut moves: Box<[(Point, ProofNumbers)]>) -> Self {
        // The bits of positive numbers are in their order.
        moves.sort_unstable_by_key(|(point, guess)| (guess.disproof.to_bits(), point.index()));
        let mut node = Self { numbers, moves, width: 0, rest: 0.0, plies: 0 };
        node.widen();
        node
    }

    fn widen(&mut self) {
        const FIRST_WIDTH: usize = 4;
        let width = (usize::from(self.width) * 3 / 2).max(FIRST_WIDTH).min(self.moves.len());
        (self.width, self.rest) = (width as u16, self.moves[width..].iter().map(|(_, guess)| guess.proof).sum());
    }
}

pub struct ThreatTree<'a> {
    attacker: Colour,
    root_stones: usize,
    evaluator: Evaluator<'a>,
    nodes: ByKey<Node>,
    pub is_out_of_memory: bool,
}

impl<'a> ThreatTree<'a> {
    pub fn new(network: &'a Network, board: &Board) -> Self {
        let evaluator = Evaluator::new(network, board, Simd::fastest());
        let (attacker, root_stones) = (board.to_move(), board.history().len());
        Self { attacker, root_stones, evaluator, nodes: ByKey::default(), is_out_of_memory: false }
    }

    pub fn prove(&mut self, board: &mut Board, fours: &mut Fours) -> bool {
        self.search(board, fours, ProofNumbers { proof: f32::MAX, disproof: f32::MAX });
        self.nodes.get(&board.key()).is_some_and(|root| root.numbers == ProofNumbers::PROVEN)
    }

    /// The move that the proof has for the attacker here, unless fours alone win.
    pub fn proving_move(&self, board: &Board) -> Option<Win> {
        let wins = self.children(board).filter(|(_, child)| child.numbers == ProofNumbers::DISPROVEN);
        wins.map(|(first, child)| Win { first, plies: i32::from(child.plies) + 1 }).min_by_key(|win| win.plies)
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
            let is_check_due = self.nodes.len().is_multiple_of(NODES_BETWEEN_MEMORY_CHECKS);
            self.is_out_of_memory = !can_insert(&self.nodes) || is_check_due && !has_room(SPARE_BYTES);
            fours.meter.spent |= self.nodes.len() >= MOST_NODES || self.is_out_of_memory;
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
        let Node { moves, width, rest, .. } = &self.nodes[&board.key()];
        let (moves, others) = moves.split_at(usize::from(*width));
        let (mut best, mut second, mut disproof) = ((moves.first()?.0, ProofNumbers::PROVEN), f32::INFINITY, *rest);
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
        if others.first().is_some_and(|(_, guess)| guess.disproof < second) {
            self.nodes.get_mut(&board.key())?.widen();
            return self.update(board, limit);
        }
        let numbers = ProofNumbers { proof: best.1.disproof, disproof };
        let plies = match numbers {
            ProofNumbers::PROVEN => self.nodes[&board.key_after(best.0)].plies + 1,
            ProofNumbers::DISPROVEN => self.children(board).map(|(_, child)| child.plies + 1).max().unwrap_or(0),
            _ => 0,
        };
        let node = self.nodes.get_mut(&board.key())?;
        (node.numbers, node.plies) = (numbers, node.plies.max(plies));
        // The factor makes the limit exceed the child's number whatever the rounding.
        let child_limit = ProofNumbers {
            proof: (limit.disproof - disproof + best.1.proof).max(best.1.proof * 1.001).min(f32::MAX),
            disproof: limit.proof.min(second * ONE_PLUS_EPSILON),
        };
        (numbers.proof < limit.proof && numbers.disproof < limit.disproof).then_some((best.0, child_limit))
    }

    fn expand(&mut self, board: &mut Board, fours: &mut Fours) -> Node {
        let attacks = board.to_move() == self.attacker;
        let limit = if attacks { QUICK_ATTACKING_FOURS } else { QUICK_DEFENDING_FOURS };
        if let Some(Win { plies, .. }) = fours.connected(board, 0, limit) {
            return Node::finished(ProofNumbers::PROVEN, plies as u16);
        }
        let (moves, plies) = if attacks {
            (playable(board), 0)
        } else {
            let Some(defences) = replies(board, fours) else { return Node::finished(ProofNumbers::PROVEN, 0) };
            (defences.moves, defences.plies as u16)
        };
        let moves: PointSet = moves.iter().filter(|&point| board.is_legal(point)).collect();
        if moves.is_empty() {
            return Node::finished(ProofNumbers::DISPROVEN, plies);
        }
        // The network has never learned a position with a five to block.
        let node = if board.faces_five() {
            Node::new(ProofNumbers::UNSEEN, moves.iter().map(|block| (block, ProofNumbers::UNSEEN)).collect())
        } else {
            self.guess(board, &moves)
        };
        Node { plies, ..node }
    }

    /// How hard the attacker's win may be to prove from here.
    fn effort(&mut self, board: &Board) -> f32 {
        let Estimate { value, uncertainty } = self.evaluator.estimate(board);
        let (lead, hope) =
            if board.to_move() == self.attacker { (value, uncertainty.rise) } else { (-value, uncertainty.fall) };
        // Each of the defender's fours is one more reply at every turn, and a calm position hides no quick win.
        let delays = (board.all_forcing(!self.attacker).iter().count() as f32 / 4.0 + 0.5).powf(DELAY_POWER);
        let calm = (SHARP_UNCERTAINTY / (hope as f32 + LEAST_UNCERTAINTY)).sqrt();
        let depth = (board.history().len() - self.root_stones) as f32;
        delays * calm * (depth / DEPTH_SCALE).exp() / scaled_win_rate(lead - SURE_LEAD, EFFORT_SCALE)
    }

    /// A node with the network's guesses. They tell how hard a win is to prove, but little of a disproof.
    fn guess(&mut self, board: &Board, moves: &PointSet) -> Node {
        let (attacks, effort) = (board.to_move() == self.attacker, self.effort(board));
        let (numbers, power) = if attacks {
            (ProofNumbers { proof: effort, disproof: 1.0 }, ATTACKING_POLICY_POWER)
        } else {
            (ProofNumbers { proof: 1.0, disproof: effort }, DEFENDING_POLICY_POWER)
        };
        let mut ranked = Vec::new();
        self.evaluator.rank(board, moves, &mut ranked);
        let top = ranked.iter().map(|ranked| ranked.policy()).max().unwrap_or(0);
        let moves = ranked.iter().map(|ranked| {
            let cost = (((top - ranked.policy()) as f32 / POLICY_SCALE as f32).min(12.0) * power).exp();
            let cost = if is_idle(board, ranked.point(), attacks) { cost * IDLE_COST } else { cost };
            (ranked.point(), ProofNumbers { proof: numbers.disproof / cost, disproof: numbers.proof * cost })
        });
        Node::new(numbers, moves.collect())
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

/// The moves that spoil the run of fours that the attacker threatens, if it threatens one, and the plies within which
/// any other move loses.
fn replies(board: &mut Board, fours: &mut Fours) -> Option<Defences> {
    if board.faces_five() {
        return board.defences();
    }
    board.pass();
    let threat = fours.within(board, THREAT_FOURS);
    let threat = threat.map(|run| (relevance_zone(board, &run), 1 + most_plies(board, &run), run));
    board.pass();
    let (zone, mut plies, run) = threat?;
    let mut candidates = *board.empty();
    if let Some(defences) = board.defences() {
        (candidates, plies) = (defences.moves, plies.max(defences.plies));
    }
    if let Some(zone) = zone {
        candidates &= &zone;
    }
    let spoils = |&point: &Point| {
        fours.meter.count();
        board.play(point);
        let win = replay(board, &run);
        board.undo();
        win.inspect(|&after| plies = plies.max(1 + after)).is_none()
    };
    let moves = candidates.iter().filter(spoils).collect();
    Some(Defences { moves, plies })
}
