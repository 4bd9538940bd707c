//! History heuristics: statistics of the search so far, which adjust the network's policy and value.

use super::{
    keys::{CORRECTION_KEYS, COUNTERMOVE_KEYS, Keys, SLOTS, slot},
    node::PLY,
    params::Params,
    predictor::CutPredictor,
    simulation::Twins,
};
use crate::threats::{Board, POINTS, Point, PointSet};

/// The history tables of both colours. They last through a game, as most of what they hold is true a move later.
#[derive(Clone, Default)]
pub struct Histories {
    sides: Vec<SideHistories>,
    /// The empty cells of the last root.
    empty: PointSet,
}

impl Histories {
    /// The tables for a search from `root`. They are cleared if it has a newly empty cell, and so is of another game.
    pub(super) fn for_root(&mut self, root: &Board) -> &mut [SideHistories] {
        if !root.empty().without(&self.empty).is_empty() {
            let moves = MoveHistory { butterfly: [0; POINTS], countermoves: [[Point::NONE; SLOTS]; COUNTERMOVE_KEYS] };
            let correction = CorrectionHistory([[0; SLOTS]; CORRECTION_KEYS]);
            let (twins, predictor) = (Twins::EMPTY, CutPredictor::EMPTY);
            self.sides = vec![SideHistories { moves, correction, twins, predictor }; 2];
        }
        self.empty = *root.empty();
        &mut self.sides
    }
}

#[derive(Clone)]
pub struct SideHistories {
    pub moves: MoveHistory,
    pub correction: CorrectionHistory,
    pub twins: Twins,
    pub predictor: CutPredictor,
}

/// Which moves have caused beta cutoffs.
#[derive(Clone)]
pub struct MoveHistory {
    /// The main history: a policy bonus for each cell.
    pub butterfly: [i16; POINTS],
    /// The latest move to cause a cutoff under each key.
    countermoves: [[Point; SLOTS]; COUNTERMOVE_KEYS],
}

impl MoveHistory {
    pub fn countermoves(&self, keys: &Keys) -> [Point; COUNTERMOVE_KEYS] {
        std::array::from_fn(|table| self.countermoves[table][slot(keys.countermove[table])])
    }

    /// Gives a bonus to the move that caused a cutoff, and a malus to those that `failed` before it. An entry moves
    /// less as it nears the limit (history gravity).
    pub fn update(&mut self, keys: &Keys, depth: i32, cutoff: Point, failed: &[Point], params: &Params) {
        for (table, key) in self.countermoves.iter_mut().zip(keys.countermove) {
            table[slot(key)] = cutoff;
        }
        let limit = params.history_limit.max(1);
        let step = (params.history_per_ply * (depth + PLY) / PLY).clamp(0, limit / 2);
        let mut move_towards = |point: Point, target: i32| {
            let bonus = &mut self.butterfly[point.index()];
            *bonus += ((target - i32::from(*bonus)) * step / limit) as i16;
        };
        move_towards(cutoff, limit);
        failed.iter().for_each(|&point| move_towards(point, -limit));
    }
}

/// Under each key, a moving average of the search's score less the static evaluation.
#[derive(Clone)]
pub struct CorrectionHistory([[i16; SLOTS]; CORRECTION_KEYS]);

impl CorrectionHistory {
    /// An entry counts in these parts of a value unit.
    const GRAIN: i32 = 32;
    /// A deeper search weighs no more.
    const MAX_DEPTH: i32 = 7 * PLY;

    /// What to add to the network's value.
    pub fn get(&self, keys: &Keys, params: &Params) -> i32 {
        let (local, other) = (params.correction_local, params.correction_other);
        let percents = [params.correction_last, other, local, local, other, other];
        let terms = self.0.iter().zip(keys.correction).zip(percents);
        terms.map(|((table, key), percent)| i32::from(table[slot(key)]) * percent).sum::<i32>() / (100 * Self::GRAIN)
    }

    pub fn update(&mut self, keys: &Keys, depth: i32, error: i32, params: &Params) {
        let limit = params.correction_limit.clamp(0, i32::from(i16::MAX) / Self::GRAIN);
        let target = error.clamp(-limit, limit) * Self::GRAIN;
        let thousandths = ((depth.min(Self::MAX_DEPTH) + PLY) * params.correction_rate / PLY).clamp(0, 1000);
        for (table, key) in self.0.iter_mut().zip(keys.correction) {
            table[slot(key)] += ((target - i32::from(table[slot(key)])) * thousandths / 1000) as i16;
        }
    }
}
