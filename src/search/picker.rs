//! Hands out a node's moves, best first, and ranks them only if the table's move is not enough.

use crate::{
    nnue::Ranked,
    threats::{Point, PointSet},
};

/// A move, and how far its policy is below the best.
#[derive(Clone, Copy)]
pub struct Pick {
    pub point: Point,
    pub gap: i32,
}

pub struct Picker {
    first: Point,
    /// The moves not yet ranked. With none given, those near the stones.
    moves: Option<PointSet>,
    stage: Stage,
    /// The likely moves in order, then the others.
    ranked: Vec<Ranked>,
    sorted: usize,
    next: usize,
    top_policy: i32,
    /// A move whose policy is yet to be raised, and by how much.
    promotion: Option<(Point, i32)>,
}

#[derive(PartialEq)]
enum Stage {
    First,
    Rank,
    Ranked,
}

impl Picker {
    /// `first` is an empty cell or [`Point::NONE`], and `buffer` any list to write over.
    pub fn new(first: Point, moves: Option<PointSet>, buffer: Vec<Ranked>) -> Self {
        let usable = first != Point::NONE && moves.as_ref().is_none_or(|moves| moves.contains(first));
        let stage = if usable { Stage::First } else { Stage::Rank };
        Self { first, moves, stage, ranked: buffer, sorted: 0, next: 0, top_policy: 0, promotion: None }
    }

    pub fn into_buffer(self) -> Vec<Ranked> {
        self.ranked
    }

    /// The next move, unless its gap is over `widest_gap`. `rank` fills a list with the given moves, or the nearby ones.
    #[inline]
    pub fn next(&mut self, widest_gap: i32, rank: impl FnOnce(Option<&PointSet>, &mut Vec<Ranked>)) -> Option<Pick> {
        if self.stage == Stage::First {
            self.stage = Stage::Rank;
            return Some(Pick { point: self.first, gap: 0 });
        }
        if self.stage == Stage::Rank {
            self.stage = Stage::Ranked;
            rank(self.moves.as_ref(), &mut self.ranked);
            self.top_policy = self.ranked.iter().max()?.policy();
        }
        if let Some((point, bonus)) = self.promotion.take()
            && let Some(ranked) = self.ranked[self.next..].iter_mut().find(|ranked| ranked.point() == point)
        {
            *ranked = Ranked::new(point, (ranked.policy() + bonus).min(self.top_policy));
            self.sorted = self.next;
        }
        loop {
            if self.next == self.sorted {
                self.sort_more(widest_gap)?;
            }
            let ranked = self.ranked[self.next];
            let gap = self.top_policy - ranked.policy();
            if gap > widest_gap {
                return None;
            }
            self.next += 1;
            if ranked.point() != self.first {
                return Some(Pick { point: ranked.point(), gap });
            }
        }
    }

    /// Raises the policy of a move that is still to come.
    pub fn promote(&mut self, point: Point, bonus: i32) {
        self.promotion = Some((point, bonus));
    }

    /// Most moves are never played, so they are sorted a batch at a time.
    fn sort_more(&mut self, widest_gap: i32) -> Option<()> {
        const FIRST_BATCH_GAP: i32 = 1000;
        let gap = if self.sorted == 0 { widest_gap.min(FIRST_BATCH_GAP) } else { widest_gap };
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

    /// Goes on with `moves`, after all others.
    pub fn widen(&mut self, moves: PointSet) {
        (self.moves, self.stage, self.sorted, self.next) = (Some(moves), Stage::Rank, 0, 0);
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
            let (first, widest_gap) = (Point::from_index(200 + random.below(120)), random.between(0, 4500));

            let mut sorted = all.clone();
            sorted.sort_by_key(|&ranked| Reverse(ranked));
            let gaps = sorted.iter().map(|ranked| (ranked.point(), sorted[0].policy() - ranked.policy()));
            let later = gaps.filter(|&(point, gap)| point != first && gap <= widest_gap);
            let expected: Vec<_> = moves.contains(first).then_some((first, 0)).into_iter().chain(later).collect();

            let mut picker = Picker::new(first, Some(moves), Vec::new());
            let picks = std::iter::from_fn(|| picker.next(widest_gap, |_, ranked| ranked.clone_from(&all)));
            assert_eq!(Vec::from_iter(picks.map(|pick| (pick.point, pick.gap))), expected);
        }
    }

    #[test]
    fn a_promoted_move_comes_earlier_and_only_once() {
        let points = [300, 301, 302, 303].map(Point::from_index);
        let all =
            Vec::from_iter(points.into_iter().zip([0, -100, -200, -900]).map(|(at, policy)| Ranked::new(at, policy)));
        let mut picker = Picker::new(Point::NONE, None, Vec::new());
        let picks = [points[3], points[3], points[0], points[0], points[0]].map(|promoted| {
            let pick = picker.next(500, |_, ranked| ranked.clone_from(&all));
            picker.promote(promoted, 850);
            pick.map(|pick| (pick.point.index(), pick.gap))
        });
        assert_eq!(picks, [Some((300, 0)), Some((303, 50)), Some((301, 100)), Some((302, 200)), None]);
    }

    #[test]
    fn the_table_move_needs_no_ranking() {
        let first = Point::from_index(300);
        let pick = Picker::new(first, None, Vec::new()).next(0, |_, _| panic!("the moves were ranked"));
        assert_eq!(pick.map(|pick| pick.point), Some(first));
    }
}
