//! Move ordering, in stages: the transposition table's move, and only if that causes no cutoff, the rest by policy.

use super::worker::{Frame, Worker};
use crate::{
    nnue::{Ranked, Simd},
    threats::{Point, PointSet},
};

impl Worker<'_> {
    /// Fills `ranked` with `moves`, or else the nearby ones. A move's score is its policy, plus bonuses from the
    /// history, the killer and the countermoves.
    pub fn score_moves(&mut self, moves: Option<&PointSet>, ply: i32, ranked: &mut Vec<Ranked>) {
        let Self { histories, evaluator, simd, table, board, params, stack, points, .. } = self;
        let (history, Frame { killer, keys, .. }) = (&mut histories[board.to_move() as usize], &stack[ply as usize]);
        let [counter, follow_up, counter_same_threats] = history.moves.countermoves(keys);
        let killers = [*killer, counter, follow_up, counter_same_threats];
        // Adding their bonuses to the history and taking them out again is cheaper than a copy of it.
        let bonuses = &mut history.moves.butterfly;
        killers.iter().for_each(|point| bonuses[point.index()] += params.killer_bonus as i16);
        simd.run(
            #[inline(always)]
            || {
                let moves = moves.copied().unwrap_or_else(|| board.nearby());
                if !table.policies.recall(board, &moves, points, ranked) {
                    evaluator.rank(board, &moves, ranked);
                    table.policies.store(board, &moves, ranked);
                }
                for ranked in ranked {
                    *ranked = Ranked::new(ranked.point(), ranked.policy() + i32::from(bonuses[ranked.point().index()]));
                }
            },
        );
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
    pub ranked: Vec<Ranked>,
    /// The best of them that has not been picked yet.
    upcoming: Option<Ranked>,
    simd: Simd,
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
    pub fn new(tt_move: Point, moves: Option<PointSet>, ranked: Vec<Ranked>, simd: Simd) -> Self {
        let usable = tt_move != Point::NONE && moves.as_ref().is_none_or(|moves| moves.contains(tt_move));
        let stage = if usable { Stage::TtMove } else { Stage::Score };
        Self { tt_move, moves, stage, ranked, upcoming: None, simd, top_policy: 0 }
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
            self.upcoming = self.best_below(Ranked::HIGHEST);
            self.top_policy = self.upcoming?.policy();
        }
        loop {
            let ranked = self.upcoming?;
            let gap = self.top_policy - ranked.policy();
            if gap > max_gap {
                return None;
            }
            self.upcoming = self.best_below(ranked);
            if ranked.point() != self.tt_move {
                return Some(Pick { point: ranked.point(), gap });
            }
        }
    }

    /// Most nodes play only two or three of their moves, so a pass in SIMD for each is quicker than any sort.
    fn best_below(&self, limit: Ranked) -> Option<Ranked> {
        self.simd.run(
            #[inline(always)]
            || limit.next_in(&self.ranked),
        )
    }

    /// The move that is likely to come next, once the moves are scored.
    pub fn upcoming(&self) -> Option<Point> {
        self.upcoming.map(Ranked::point)
    }

    pub fn omits_far_moves(&self) -> bool {
        self.moves.is_none()
    }

    /// Goes on with `moves`, after all others.
    pub fn continue_with(&mut self, moves: PointSet) {
        (self.moves, self.stage) = (Some(moves), Stage::Score);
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

            let mut picker = MovePicker::new(first, Some(moves), Vec::new(), Simd::fastest());
            let picks = std::iter::from_fn(|| picker.next(max_gap, |_, ranked| ranked.clone_from(&all)));
            assert_eq!(Vec::from_iter(picks.map(|pick| (pick.point, pick.gap))), expected);
        }
    }

    #[test]
    fn the_tt_move_needs_no_scoring() {
        let first = Point::from_index(300);
        let pick =
            MovePicker::new(first, None, Vec::new(), Simd::fastest()).next(0, |_, _| panic!("the moves were scored"));
        assert_eq!(pick.map(|pick| pick.point), Some(first));
    }
}
