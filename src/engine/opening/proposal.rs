//! The stones to set under a renju opening rule.
//!
//! Whoever sets a stone before a swap gets the worse colour, and so wants it even. Both players want that in turn, so
//! a first stone is as good as the most even line that starts with it.

use super::scout::{Candidate, Scout};
use crate::game::{Act, Cell, Opening, OpeningRule, Position, RenjuOpening, Step};

/// The most offers that the engine declares. The scores of later moves are too rough to pick from.
const MOST_DECLARED: usize = 8;
/// Fourth moves that are weighed when that stone is the next.
const FOURTH_MOVES: usize = 16;
/// Those that stand for all, while an earlier stone is chosen.
const LIKELY_FOURTH_MOVES: usize = 6;

/// The best line of stones from here, of which the actor sets only the first few.
pub fn best_line(scout: &mut Scout, opening: &Opening) -> Candidate {
    const NEAR_EQUAL: i32 = 16;
    let stones = opening.position().filled().len();
    let positions = match stones {
        3 => next_stones(scout, opening, FOURTH_MOVES),
        4 => next_stones(scout, opening, usize::MAX),
        _ => named_openings(scout, opening),
    };
    let mut candidates: Vec<Candidate> = positions.into_iter().map(Candidate::new).collect();
    if scout.is_seeded() {
        candidates.iter_mut().for_each(|candidate| candidate.distaste = scout.random.between(0, NEAR_EQUAL));
    }
    let first_nodes = if stones == 4 { 100 } else { 600 };
    scout.sift(candidates, first_nodes, |scout, position, nodes| appraise(scout, opening, position, nodes))
}

/// The number of offers that leaves the stones on the board most even.
pub fn best_count(scout: &mut Scout, opening: &Opening) -> usize {
    let only = vec![Candidate::new(opening.position().clone())];
    scout.sift(only, 600, |scout, position, nodes| appraise(scout, opening, position, nodes)).offers
}

/// The actor's own part of `line`.
pub fn acts_towards(opening: &Opening, line: &Candidate) -> Vec<Act> {
    let mut after = opening.clone();
    loop {
        let act = match (after.step(), line.position.filled().get(after.position().filled().len())) {
            (Some(Step::Place(_)), Some(&cell)) => Act::Place(cell),
            (Some(Step::Declare), _) => Act::Declare(line.offers),
            _ => return after.acts()[opening.acts().len()..].to_vec(),
        };
        after.apply(act).expect("a line is drawn from legal acts");
    }
}

/// What `position` gives the other player, and the number of offers that gives least.
fn appraise(scout: &mut Scout, opening: &Opening, position: &Position, nodes: u64) -> (i32, usize) {
    let most_even = |scores: &[i32]| scores.iter().map(|score| score.abs()).zip(1..).min().unwrap_or((0, 1));
    match (position.filled().len(), opening.rule(), opening.declared()) {
        (3, _, Some(count)) => (after_best_fourth(scout, position, count, nodes)[count - 1].abs(), count),
        (3, ..) => most_even(&after_best_fourth(scout, position, MOST_DECLARED, nodes)),
        // No swap follows, so white just wants the worst offer to be bad.
        (4, _, Some(count)) => (fifth_scores(scout, position, count, nodes)[count - 1], count),
        // Black takes ten offers if all are good, and else makes us look for an even fifth stone.
        (4, OpeningRule::Taraguchi10, _) => most_even(&fifth_scores(scout, position, opening.most_offers(), nodes)),
        (4, ..) => most_even(&fifth_scores(scout, position, MOST_DECLARED, nodes)),
        _ => (scout.score(position, nodes).abs(), 1),
    }
}

/// White keeps the worst offer, so entry `n - 1` is black's score with `n` offers.
fn fifth_scores(scout: &mut Scout, position: &Position, count: usize, nodes: u64) -> Vec<i32> {
    scout.offers(position, count, nodes, &mut |_| ()).into_iter().map(|(_, score)| score).collect()
}

/// [`fifth_scores`], with white's best fourth move for each number of offers.
fn after_best_fourth(scout: &mut Scout, position: &Position, count: usize, nodes: u64) -> Vec<i32> {
    let mut lowest = vec![i32::MAX; count];
    for fourth in scout.likely_moves(position).into_iter().take(LIKELY_FOURTH_MOVES) {
        let scores = fifth_scores(scout, &with_stone(position, fourth), count, nodes / 2);
        lowest.iter_mut().zip(scores).for_each(|(lowest, score)| *lowest = score.min(*lowest));
    }
    lowest
}

/// The positions after the likeliest legal stones.
fn next_stones(scout: &mut Scout, opening: &Opening, most: usize) -> Vec<Position> {
    let (legal, cells) = (opening.legal_acts(), scout.likely_moves(opening.position()));
    let cells = cells.into_iter().filter(|&cell| legal.contains(&Act::Place(cell)));
    cells.take(most).map(|cell| with_stone(opening.position(), cell)).collect()
}

/// Each of the 26 that can still arise, turned at random, and with a likely fourth stone if a swap follows that.
fn named_openings(scout: &mut Scout, opening: &Opening) -> Vec<Position> {
    const DRAWS: usize = 150;
    let (mut names, mut positions) = (Vec::new(), Vec::new());
    for _ in 0..DRAWS {
        let mut line = opening.clone();
        while line.position().filled().len() < 3 {
            line.apply(scout.random.pick(&line.legal_acts())).expect("the act is legal");
        }
        let name = RenjuOpening::of(line.position().filled(), line.position().size());
        if names.contains(&name) {
            continue;
        }
        names.push(name);
        positions.push(if matches!(opening.rule(), OpeningRule::Rif | OpeningRule::Yamaguchi) {
            line.position().clone()
        } else {
            line.apply(Act::Stay).expect("a swap follows the third stone");
            let mut fourths = next_stones(scout, &line, LIKELY_FOURTH_MOVES);
            fourths.swap_remove(scout.random.below(fourths.len()))
        });
    }
    positions
}

pub fn with_stone(position: &Position, cell: Cell) -> Position {
    let mut after = position.clone();
    after.play(cell).expect("the cell is empty");
    after
}
