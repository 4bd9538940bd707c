//! For tests: brute force without zones, and boards that are small enough for it.

use std::collections::HashMap;

use super::{
    Certificate,
    certificate::{Answers, Link, Node},
};
use crate::{
    game::{Cell, Colour, Content, DIRECTIONS, Outcome, Position, Rule, Size, Symmetry, samples},
    random::Random,
    threats::{Board, Point, Threats},
};

/// A board with at most `most_empty` empty cells, which lie on a few crossing lines that one side has begun.
pub fn nearly_full(rule: Rule, most_empty: usize, random: &mut Random) -> Position {
    loop {
        let size = Size::new(random.between(5, 9).into(), random.between(5, 9).into()).unwrap();
        let cells: Vec<Cell> = size.cells().collect();
        let (mut contents, mut open) = (HashMap::new(), vec![size.centre()]);
        let black_share = random.pick(&[25, 50, 75, 90]);
        let colour = |random: &mut Random| Colour::BOTH[usize::from(random.between(0, 99) >= black_share)];
        for _ in 0..random.between(2, 6) {
            let (through, direction, stone) = (random.pick(&open), random.pick(&DIRECTIONS), colour(random));
            let first = random.between(-4, -1);
            contents.entry(through).or_insert(Content::Empty);
            for cell in (first..first + random.between(5, 7)).filter_map(|steps| size.step(through, direction, steps)) {
                let content = if random.below(100) < 48 { Content::Stone(stone) } else { Content::Empty };
                if *contents.entry(cell).or_insert(content) == Content::Empty {
                    open.push(cell);
                }
            }
        }
        if !(most_empty / 2..=most_empty)
            .contains(&contents.values().filter(|&&content| content == Content::Empty).count())
        {
            continue;
        }
        let mut position = Position::new(size, rule);
        for &cell in &cells {
            let filler = if random.below(3) == 0 { Content::Dead } else { Content::Stone(random.pick(&Colour::BOTH)) };
            position.put(cell, contents.get(&cell).copied().unwrap_or(filler)).unwrap();
        }
        position.set_to_move(colour(random));
        let mover = position.to_move();
        let is_trivial = position.empty_cells().any(|cell| position.makes_five(cell, mover));
        if position.outcome().is_none() && !is_trivial {
            return position;
        }
    }
}

/// Such a board, on which one side seems to win by two threats or more. Few do, so the fast board picks them out.
pub fn promising(rule: Rule, most_empty: usize, random: &mut Random) -> Position {
    fn attacks(board: &mut Board, depth: u32) -> bool {
        let mover = board.to_move();
        board.has(mover, Threats::FIVE)
            || depth > 0 && { *board.threatening(mover) }
                .iter()
                .any(|point| board.is_legal(point) && after(board, point, |board| loses(board, depth - 1)))
    }
    fn loses(board: &mut Board, depth: u32) -> bool {
        !board.has(board.to_move(), Threats::FIVE)
            && board.defences().is_some_and(|defences| {
                defences
                    .moves
                    .iter()
                    .all(|point| !board.is_legal(point) || after(board, point, |board| attacks(board, depth)))
            })
    }
    fn after(board: &mut Board, point: Point, holds: impl Fn(&mut Board) -> bool) -> bool {
        board.play(point);
        let result = holds(board);
        board.undo();
        result
    }
    loop {
        let position = nearly_full(rule, most_empty, random);
        let board = &mut Board::new(&position);
        if attacks(board, 5) && !attacks(board, 1) || loses(board, 5) && !loses(board, 1) {
            return position;
        }
    }
}

/// The position after each legal reply, and after a pass, or `None` if a reply makes five.
fn replies(position: &Position) -> Option<Vec<(Option<Cell>, Position)>> {
    let mut passed = position.clone();
    passed.pass();
    let legal = position.empty_cells().filter(|&cell| !position.is_foul(cell, position.to_move()));
    let played = legal.map(|cell| match samples::after(position, cell) {
        (_, Some(Outcome::Five(_))) => None,
        (next, _) => Some((Some(cell), next)),
    });
    played.chain([Some((None, passed))]).collect()
}

/// Whether `winner` can force a five, though the other side may pass.
pub fn minimax(position: &Position, winner: Colour, known: &mut HashMap<u64, bool>) -> bool {
    if let Some(&wins) = known.get(&position.key()) {
        return wins;
    }
    let wins = if position.to_move() == winner {
        let legal = || position.empty_cells().filter(|&cell| !position.is_foul(cell, winner));
        legal().any(|cell| position.makes_five(cell, winner))
            || legal().any(|cell| minimax(&samples::after(position, cell).0, winner, known))
    } else {
        replies(position).is_some_and(|replies| replies.iter().rev().all(|(_, next)| minimax(next, winner, known)))
    };
    known.insert(position.key(), wins);
    wins
}

/// Plays a strategy against every line, as the manual defines it.
pub struct Replay<'a> {
    nodes: &'a [Node],
    known: HashMap<(Link, u64), bool>,
}

impl<'a> Replay<'a> {
    /// Whether the strategy of `certificate` wins `position`, which need not be its own.
    pub fn wins(certificate: &'a Certificate, position: &Position) -> bool {
        let mut replay = Self { nodes: &certificate.nodes, known: HashMap::new() };
        if position.to_move() == certificate.winner {
            replay.attack(position, certificate.root.default)
        } else {
            replay.defend(position, &certificate.root)
        }
    }

    fn attack(&mut self, position: &Position, link: Link) -> bool {
        let winner = position.to_move();
        let Link::Node(index) = link else {
            return position.empty_cells().any(|cell| position.makes_five(cell, winner));
        };
        if let Some(&wins) = self.known.get(&(link, position.key())) {
            return wins;
        }
        let (node, mut next) = (&self.nodes[index as usize], position.clone());
        let wins = match next.play(node.attack) {
            Ok(None) => self.defend(&next, &node.answers),
            played => played == Ok(Some(Outcome::Five(winner))),
        };
        self.known.insert((link, position.key()), wins);
        wins
    }

    fn defend(&mut self, position: &Position, answers: &Answers) -> bool {
        let is_answered = |(reply, next): (Option<Cell>, Position)| match reply.and_then(|reply| answers.branch(reply))
        {
            Some(branch) if branch.symmetry != Symmetry::IDENTITY => {
                self.attack(&branch.symmetry.apply(&next).unwrap(), branch.link)
            }
            branch => self.attack(&next, branch.map_or(answers.default, |branch| branch.link)),
        };
        replies(position).is_some_and(|replies| replies.into_iter().all(is_answered))
    }
}
