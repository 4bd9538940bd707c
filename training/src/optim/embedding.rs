//! The optimiser of the embedding, with feature factorisation.
//!
//! A rare pattern would be noise if it were trained alone. So its row is a sum of factors: one of its own, and others
//! that it shares with the patterns which look the same in some coarser view. The weights file holds only the sums.

use std::collections::HashMap;

use guzhi::{
    nnue::{
        Side, Simd,
        embedding::{PARTS, split},
        features::patterns::{self, CENTRE, ENEMY, LENGTH, OWN, PATTERNS, shape},
        spec::{EMBEDDING, PERSPECTIVE},
    },
    threats::WALL,
};
use rayon::prelude::*;

use super::adam::{Deltas, ParameterGroup, within_bounds};
use crate::{
    ops::{
        Floats, inlined,
        rows::{add, at, is_zero, max, zip},
    },
    parameters::embedding_gradient,
    quantise::{FloatWeights, bounds},
};

type Row = [f32; PERSPECTIVE];
type Cells = [u64; LENGTH];

pub const FACTORS: [&str; 6] = ["pattern", "own_stones", "enemy_stones", "seven_cells", "five_cells", "shapes"];
// Those of what all sides share, then of a side's own. The fewer positions a number sees, the harder it is held back.
const PATTERN_GROUPS: [ParameterGroup; 2] =
    [ParameterGroup { rate: 0.5, decay: 0.075 }, ParameterGroup { rate: 0.1, decay: 0.45 }];
const COARSE_GROUPS: [ParameterGroup; 2] =
    [ParameterGroup { rate: 0.7, decay: 0.003 }, ParameterGroup { rate: 0.15, decay: 0.15 }];
/// The patterns that a thread takes at a time.
const CHUNK: usize = 512;

/// For each of the [`FACTORS`], a number that patterns which look the same to it have in common.
fn views(cells: Cells) -> [usize; FACTORS.len()] {
    let walled = |hidden: &dyn Fn(usize) -> bool| {
        patterns::number_of(std::array::from_fn(|at| if hidden(at) { WALL } else { cells[at] }))
    };
    let shapes = [OWN, ENEMY].map(|colour| shape(cells, colour));
    [
        patterns::number_of(cells),
        walled(&|at| cells[at] == ENEMY),
        walled(&|at| cells[at] == OWN),
        walled(&|at| at.abs_diff(CENTRE) > 3),
        walled(&|at| at.abs_diff(CENTRE) > 2),
        shapes
            .iter()
            .fold(cells[CENTRE] as usize, |number, shape| 64 * number + usize::from(8 * shape.stones + shape.spans)),
    ]
}

struct PatternGradient {
    /// 0 for the mover's side, and 1 for the enemy's.
    whose: usize,
    pattern: usize,
    gradient: Row,
}

struct Factor {
    /// Each pattern's row.
    row_of: Vec<usize>,
    deltas: Deltas,
    groups: [ParameterGroup; 2],
    /// Each row's gradient in this step, if it has any: as the mover's, and as the enemy's if that is another side.
    gradients: [Vec<Option<Row>>; 2],
}

impl Factor {
    fn new(views: impl Iterator<Item = usize>, groups: [ParameterGroup; 2]) -> Self {
        let mut rows = HashMap::new();
        let row_of = Vec::from_iter(views.map(|view| {
            let next = rows.len();
            *rows.entry(view).or_insert(next)
        }));
        Self {
            row_of,
            deltas: Deltas::new(rows.len() * PERSPECTIVE),
            groups,
            gradients: [0, 1].map(|_| vec![None; rows.len()]),
        }
    }

    /// Steps only the rows that have a gradient, as sparse Adam does.
    #[inline(always)]
    fn step(&mut self, sides: [Side; 2], by_pattern: &[Vec<PatternGradient>], rate: f32) {
        for PatternGradient { whose, pattern, gradient } in by_pattern.iter().flatten() {
            add(self.gradients[*whose][self.row_of[*pattern]].get_or_insert_default(), gradient, 1.0);
        }
        let [shared, own] = self.groups.map(|group| group.at(rate));
        for row in 0..self.gradients[0].len() {
            let mut sum = None;
            for (side, gradients) in sides.into_iter().zip(&mut self.gradients) {
                if let Some(gradient) = gradients[row].take() {
                    self.deltas.own[side as usize].step(row * PERSPECTIVE, &gradient, own);
                    add(sum.get_or_insert_default(), &gradient, 1.0);
                }
            }
            if let Some(sum) = sum {
                self.deltas.shared.step(row * PERSPECTIVE, &sum, shared);
            }
        }
    }
}

pub struct FactorisedEmbedding {
    factors: Vec<Factor>,
    swapped: Vec<usize>,
    has_stones: Vec<bool>,
    /// The least and the most that a row may hold, without stones and with. Far from any stone a cell must come
    /// to zero and have closed gates, so that the board's size does not matter.
    bounds: [[Row; 2]; 2],
}

impl FactorisedEmbedding {
    pub fn new() -> Self {
        let (views, [least, most]) = (Vec::from_iter(patterns::all().map(views)), bounds(EMBEDDING.spec()));
        let factor = |kind: usize| {
            Factor::new(views.iter().map(|views| views[kind]), [PATTERN_GROUPS, COARSE_GROUPS][kind.min(1)])
        };
        let without_stones =
            [std::array::from_fn(|at| if PARTS[2].contains(&at) { 0.0 } else { least }), [0.0; PERSPECTIVE]];
        Self {
            factors: (0..FACTORS.len()).map(factor).collect(),
            swapped: patterns::with_colours_swapped().collect(),
            has_stones: patterns::all().map(patterns::has_stones).collect(),
            bounds: [without_stones, [[least; PERSPECTIVE], [most; PERSPECTIVE]]],
        }
    }

    /// Adds a side's deltas to its starting `weights`, and clips them.
    pub fn add_to(&self, weights: &mut FloatWeights, side: Side) {
        let rows: &mut [Row] = weights[EMBEDDING.0].as_chunks_mut().0;
        rows.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, rows)| {
            Simd::fastest().run(inlined!(|| {
                for (pattern, slot) in (chunk * CHUNK..).zip(rows) {
                    let mut row = *slot;
                    for factor in &self.factors {
                        let ([shared, own], start) = (factor.deltas.of(side), factor.row_of[pattern] * PERSPECTIVE);
                        add(&mut row, at(shared, start), 1.0);
                        add(&mut row, at(own, start), 1.0);
                    }
                    // Unlike `f32::max`, these keep a NaN, for the export to find.
                    let [least, most] = &self.bounds[usize::from(self.has_stones[pattern])];
                    *slot = zip(&max(least, &row), most, |weight, most| if weight > most { most } else { weight });
                }
            }))
        });
    }

    /// `weights` are the mover's and the enemy's, from which the model's `gradients` were taken.
    pub fn step(&mut self, side: Side, weights: [&FloatWeights; 2], gradients: &[Floats], rate: f32) {
        let of_chunk = |chunk: usize| {
            let mut by_pattern = Vec::new();
            Simd::fastest().run(inlined!(|| {
                for pattern in chunk * CHUNK..PATTERNS.min((chunk + 1) * CHUNK) {
                    self.collect_gradients(side, pattern, weights, gradients, &mut by_pattern);
                }
            }));
            by_pattern
        };
        let by_pattern: Vec<_> = (0..PATTERNS.div_ceil(CHUNK)).into_par_iter().map(of_chunk).collect();
        let step = |factor: &mut Factor| {
            Simd::fastest().run(inlined!(|| factor.step([side, side.enemy()], &by_pattern, rate)))
        };
        self.factors.par_iter_mut().with_max_len(1).for_each(step);
    }

    /// Lists a pattern's gradients unless they are zero.
    #[inline(always)]
    fn collect_gradients(
        &self,
        side: Side,
        pattern: usize,
        weights: [&FloatWeights; 2],
        gradients: &[Floats],
        list: &mut Vec<PatternGradient>,
    ) {
        let mut own = split(&embedding_gradient(gradients, pattern))[0];
        let mut enemy = split(&embedding_gradient(gradients, self.swapped[pattern]))[1];
        if side == side.enemy() {
            add(&mut own, &std::mem::take(&mut enemy), 1.0);
        }
        for (whose, mut row) in [own, enemy].into_iter().enumerate() {
            if !is_zero(&row) {
                let weights = &weights[whose][EMBEDDING.0][pattern * PERSPECTIVE..][..PERSPECTIVE];
                let [least, most] = &self.bounds[usize::from(self.has_stones[pattern])];
                (0..PERSPECTIVE).for_each(|at| row[at] = within_bounds(row[at], weights[at], [least[at], most[at]]));
                list.push(PatternGradient { whose, pattern, gradient: row });
            }
        }
    }

    /// All of its state, by name.
    pub fn state(&mut self) -> impl Iterator<Item = (String, &mut [f32])> {
        self.factors.iter_mut().zip(FACTORS).flat_map(|(factor, name)| factor.deltas.state(format!("embedding.{name}")))
    }
}
