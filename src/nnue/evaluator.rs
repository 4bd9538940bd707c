//! The network applied to a board as a search moves around on it.

use super::{
    Estimate, Network, POLICY_SCALE, Simd,
    accumulator::Accumulator,
    finalists::{Finalists, Scene},
    hot::{HotCell, HotCells},
    kernels::{Kernels, dot, with_kernels},
    layout::{CELL_ONE, LAST_STONE, LAYER_ONE, TRUNK, WEIGHT_ONE, offset, threat_state},
    policies::PolicyCache,
};
use crate::{
    random::mix,
    threats::{Board, POINTS, Point, PointSet},
};

/// A move and its policy in one number, so that sorting is quick and has no ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranked(i32);

impl Ranked {
    const SHIFT: u32 = POINTS.ilog2();

    #[inline(always)]
    pub const fn new(point: Point, policy: i32) -> Self {
        Self(policy << Self::SHIFT | point.index() as i32)
    }

    #[inline(always)]
    pub const fn point(self) -> Point {
        Point::from_index(self.0 as usize)
    }

    #[inline(always)]
    pub const fn policy(self) -> i32 {
        self.0 >> Self::SHIFT
    }
}

/// Serves one board, and any position reached from it by adding stones.
pub struct Evaluator<'a> {
    network: &'a Network,
    accumulator: Accumulator,
    simd: Simd,
    /// The trunk's last output and the key of its position: the policy often follows the value.
    trunk: ([i16; TRUNK], Option<u64>),
    /// Those of the same position.
    hot: HotCells,
    /// What being hot adds to each move's policy. It is all zeros between rankings.
    heat: [i32; POINTS],
    /// The moves being ranked, and their policies. They are kept to spare clearing them.
    points: [Point; POINTS],
    policies: [i32; POINTS],
    finalists: Finalists,
    cache: PolicyCache,
}

impl<'a> Evaluator<'a> {
    pub fn new(network: &'a Network, board: &Board, simd: Simd) -> Self {
        Self {
            network,
            accumulator: Accumulator::new(network, board),
            simd,
            trunk: ([0; TRUNK], None),
            hot: HotCells::default(),
            heat: [0; POINTS],
            points: [Point::NONE; POINTS],
            policies: [0; POINTS],
            finalists: Finalists::new(),
            cache: PolicyCache::new(),
        }
    }

    /// The value of the position to the side to move.
    pub fn value(&mut self, board: &Board) -> i32 {
        self.estimate(board).value
    }

    /// The value, and how sure it is.
    pub fn estimate(&mut self, board: &Board) -> Estimate {
        with_kernels!(self.simd, |kernels| {
            self.refresh(kernels, board);
            let head = &self.network.heads[board.to_move() as usize];
            Estimate { value: head.value(kernels, &self.trunk.0), uncertainty: head.uncertainty(&self.trunk.0) }
        })
    }

    /// Replaces `ranked` with `moves`, unsorted, each with its policy plus its bonus.
    pub fn rank(&mut self, board: &Board, moves: &PointSet, bonuses: &[i16; POINTS], ranked: &mut Vec<Ranked>) {
        with_kernels!(self.simd, |kernels| {
            let (position, count) = (Self::key(board), moves.list(&mut self.points));
            let key = position ^ mix(moves.fingerprint());
            if !self.cache.recall(key, &mut self.policies[..count]) {
                if self.trunk.1 != Some(position) {
                    self.estimate(board);
                }
                self.find_policies(kernels, board, count);
                if !board.is_threatened() {
                    self.judge_finalists(kernels, board, count);
                }
                self.cache.store(key, &self.policies[..count]);
            }
            ranked.resize(count, Ranked(0));
            for (slot, (&point, &policy)) in ranked.iter_mut().zip(self.points.iter().zip(&self.policies)) {
                *slot = Ranked::new(point, policy + i32::from(bonuses[point.index()]));
            }
        });
    }

    /// A hash of all that the network sees.
    #[inline(always)]
    fn key(board: &Board) -> u64 {
        board.key() ^ mix((board.recent(0).index() << 16 | board.recent(1).index()) as u64)
    }

    /// Those of the first `count` points. The trunk must be this position's.
    #[inline(always)]
    fn find_policies(&mut self, kernels: impl Kernels, board: &Board, count: usize) {
        let (us, recent) = (board.to_move(), [board.recent(0), board.recent(1)]);
        let head = &self.network.heads[us as usize];
        let weights = head.policy_weights(kernels, &self.trunk.0);
        for (kind, weights) in head.hot_policy_weights(kernels, &self.trunk.0).iter().enumerate() {
            for HotCell { point, outputs, .. } in self.hot.of_kind(kind) {
                self.heat[point.index()] = self.heat[point.index()].wrapping_add(dot(&outputs.0, weights));
            }
        }
        // The last four are filled up with any cell of the board.
        let (points, policies) = (&mut self.points, &mut self.policies[..count.next_multiple_of(4)]);
        let filler = points[0];
        points[count..][..3].fill(filler);
        for (four, points) in policies.as_chunks_mut::<4>().0.iter_mut().zip(points.as_chunks::<4>().0) {
            let dots = kernels.dots(
                &weights,
                #[inline(always)]
                |index| self.accumulator.listener(self.network, points[index]),
            );
            for ((slot, dot), &point) in four.iter_mut().zip(dots).zip(points) {
                let policy = (dot.wrapping_add(self.heat[point.index()])
                    >> (CELL_ONE * LAYER_ONE / WEIGHT_ONE).ilog2())
                    + i32::from(head.threat_bonuses[0][usize::from(board.threats(us, point).bits())])
                    + i32::from(head.threat_bonuses[1][usize::from(board.threats(!us, point).bits())])
                    + i32::from(head.offset_bonuses[0][offset(point, recent[0])])
                    + i32::from(head.offset_bonuses[1][offset(point, recent[1])]);
                *slot = policy >> (WEIGHT_ONE / POLICY_SCALE).ilog2();
            }
        }
        (0..LAST_STONE).flat_map(|kind| self.hot.of_kind(kind)).for_each(|cell| self.heat[cell.point.index()] = 0);
    }

    #[inline(always)]
    fn judge_finalists(&mut self, kernels: impl Kernels, board: &Board, count: usize) {
        self.hot.voice_outputs();
        let Self { network, accumulator, hot, trunk: (trunk, _), .. } = self;
        let scene = Scene { board, network, accumulator, hot, trunk };
        self.finalists.judge(kernels, &scene, &self.points, &mut self.policies[..count]);
    }

    #[inline(always)]
    fn refresh(&mut self, kernels: impl Kernels, board: &Board) {
        let us = board.to_move();
        self.accumulator.follow(kernels, self.network, board);
        let states = [threat_state(board.classes(us)), threat_state(board.classes(!us))];
        let hot = self.hot.refresh(kernels, self.network, &self.accumulator, board, states);
        let trunk = self.network.heads[us as usize].trunk(kernels, &mut self.accumulator, &hot, states);
        self.trunk = (trunk, Some(Self::key(board)));
    }
}
