//! Move ordering, in stages: the transposition table's move, and only if that causes no cutoff, the rest by policy.

use super::worker::{Frame, Worker};
use crate::{
    nnue::Ranked,
    threats::{Point, PointSet},
};

impl Worker<'_> {
    /// Fills `ranked` with `moves`, or else the nearby ones. A move's score is its policy, plus bonuses from the
    /// history, the killer and the countermoves.
    pub fn score_moves(&mut self, moves: Option<&PointSet>, ply: i32, ranked: &mut Vec<Ranked>) {
        let Self { histories, evaluator, board, params, stack, .. } = self;
        let (history, Frame { killer, keys, .. }) = (&mut histories[board.to_move() as usize], &stack[ply as usize]);
        let [counter, follow_up, counter_same_threats] = history.moves.countermoves(keys);
        let killers = [*killer, counter, follow_up, counter_same_threats];
        // Adding their bonuses to the history and taking them out again is cheaper than a copy of it.
        let bonuses = &mut history.moves.butterfly;
        killers.iter().for_each(|point| bonuses[point.index()] += params.killer_bonus as i16);
        evaluator.rank(board, &moves.copied().unwrap_or_else(|| board.nearby()), bonuses, ranked);
        killers.iter().for_each(|point| bonuses[point.index()] -= params.killer_bonus as i16);
    }
}

/// A move, and how far its policy is below the best.
#[derive(Clone, Copy)]
pub struct Pick {
    pub point: Point,
    pub gap: i32,
}

pub struct MovePicker {
    tt_move: Point,
    /// The moves to score. With none given, those near the stones.
    moves: Option<PointSet>,
    stage: Stage,
    /// The likely moves in order, then the others.
    pub ranked: Vec<Ranked>,
    sorted: usize,
    next: usize,
    top_policy: i32,
}

#[derive(PartialEq)]
enum Stage {
    TtMove,
    Score,
    Scored,
}

impl MovePicker {
    /// `tt_move` is an empty cell or [`Point::NONE`], and `ranked` any list to write over.
    pub fn new(tt_move: Point, moves: Option<PointSet>, ranked: Vec<Ranked>) -> Self {
        let usable = tt_move != Point::NONE && moves.as_ref().is_none_or(|moves| moves.contains(tt_move));
        let stage = if usable { Stage::TtMove } else { Stage::Score };
        Self { tt_move, moves, stage, ranked, sorted: 0, next: 0, top_policy: 0 }
    }

    /// The next move, unless its gap is over `max_gap`. `score` does the work of [`Worker::score_moves`].
    pub fn next(&mut self, max_gap: i32, score: impl FnOnce(Option<&PointSet>, &mut Vec<Ranked>)) -> Option<Pick> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::Score;
            return Some(Pick { point: self.tt_move, gap: 0 });
        }
        if self.stage == Stage::Score {
            self.stage = Stage::Scored;
            score(self.moves.as_ref(), &mut self.ranked);
            self.top_policy = self.ranked.iter().max()?.policy();
        }
        loop {
            if self.next == self.sorted {
                self.sort_more(max_gap)?;
            }
            let ranked = self.ranked[self.next];
            let gap = self.top_policy - ranked.policy();
            if gap > max_gap {
                return None;
            }
            self.next += 1;
            if ranked.point() != self.tt_move {
                return Some(Pick { point: ranked.point(), gap });
            }
        }
    }

    /// A partial sort: most moves are never played, so they are sorted a batch at a time.
    fn sort_more(&mut self, max_gap: i32) -> Option<()> {
        const FIRST_BATCH_GAP: i32 = 1000;
        let gap = if self.sorted == 0 { max_gap.min(FIRST_BATCH_GAP) } else { max_gap };
        let rest = &mut self.ranked[self.sorted..];
        let (floor, mut count) = (self.top_policy - gap, 0);
        for index in 0..rest.len() {
            let likely = rest[index].policy() >= floor;
            rest.swap(index, count);
            count += usize::from(likely);
        }
        rest[..count].sort_unstable_by(|a, b| b.cmp(a));
        self.sorted += count;
        (count > 0).then_some(())
    }

    pub fn omits_far_moves(&self) -> bool {
        self.moves.is_none()
    }

    /// Goes on with `moves`, after all others.
    pub fn continue_with(&mut self, moves: PointSet) {
        (self.moves, self.stage, self.sorted, self.next) = (Some(moves), Stage::Score, 0, 0);
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::*;
    use crate::random::Random;

    #[test]
    fn moves_come_once_each_as_a_plain_sort_gives_them() {
        let mut random = Random::new(1);
        for _ in 0..300 {
            let points = (200..200 + random.below(80)).map(Point::from_index);
            let all: Vec<Ranked> = points.map(|point| Ranked::new(point, random.between(-2000, 2000))).collect();
            let moves: PointSet = all.iter().map(|ranked| ranked.point()).collect();
            let (first, max_gap) = (Point::from_index(200 + random.below(120)), random.between(0, 4500));

            let mut sorted = all.clone();
            sorted.sort_by_key(|&ranked| Reverse(ranked));
            let gaps = sorted.iter().map(|ranked| (ranked.point(), sorted[0].policy() - ranked.policy()));
            let later = gaps.filter(|&(point, gap)| point != first && gap <= max_gap);
            let expected: Vec<_> = moves.contains(first).then_some((first, 0)).into_iter().chain(later).collect();

            let mut picker = MovePicker::new(first, Some(moves), Vec::new());
            let picks = std::iter::from_fn(|| picker.next(max_gap, |_, ranked| ranked.clone_from(&all)));
            assert_eq!(Vec::from_iter(picks.map(|pick| (pick.point, pick.gap))), expected);
        }
    }

    #[test]
    fn the_tt_move_needs_no_scoring() {
        let first = Point::from_index(300);
        let pick = MovePicker::new(first, None, Vec::new()).next(0, |_, _| panic!("the moves were scored"));
        assert_eq!(pick.map(|pick| pick.point), Some(first));
    }
}
