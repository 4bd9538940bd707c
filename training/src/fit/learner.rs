//! The numbers that are really trained, and the optimiser.
//!
//! A weight is its starting value, plus a change common to all sides, plus its own side's change.
//! A row's changes are in turn sums over coarser views of its window. So a rare window or a rule
//! with few games borrows from its neighbours, and all is folded into plain weights at the end.

use std::collections::HashMap;

use guzhi::{
    eval::{
        Side, SideWeights, Weights,
        layout::{self, CELL_ONE, HEAD_LENGTH, VIEW, WEIGHT_ONE},
        window::{self, LENGTH},
    },
    threats::WALL,
};

use super::model::{Model, add};
use crate::shapes::{CENTRE, ENEMY, OWN, has_stones, outline};

type View = [f32; VIEW];
const FACTORS: usize = 6;
/// The changes of the five sides come first, then the common ones.
const COMMON: usize = Side::ALL.len();
const LARGEST_ENTRY: f32 = 127.0 / CELL_ONE as f32;

/// Sixteen trained numbers and Adam's averages for them.
#[derive(Clone, Copy, Default)]
struct Trained {
    values: View,
    momentum: View,
    energy: View,
}

/// How far one step goes.
#[derive(Clone, Copy)]
struct Pace {
    rate: f32,
    /// The pull towards zero, as a share of the rate.
    decay: f32,
}

impl Trained {
    #[inline]
    fn step(&mut self, gradient: &View, Pace { rate, decay }: Pace) {
        // Gradients are sums over a batch. This floor keeps one stray sample from making a full step.
        const FLOOR: f32 = 0.02;
        for (index, &gradient) in gradient.iter().enumerate() {
            // The tiny terms keep idle averages from sinking into slow subnormal numbers.
            self.momentum[index] = 0.8 * self.momentum[index] + 0.2 * gradient + 1e-20;
            self.energy[index] = 0.99 * self.energy[index] + 0.01 * gradient * gradient + 1e-20;
            let direction = self.momentum[index] / (self.energy[index].sqrt() + FLOOR);
            self.values[index] -= rate * (direction + decay * self.values[index]);
        }
    }
}

/// Gradients for the few factors that a batch touches.
struct Pending {
    gradients: Vec<Option<View>>,
    touched: Vec<usize>,
}

impl Pending {
    fn add(&mut self, factor: usize, gradient: &View) {
        let sum = self.gradients[factor].get_or_insert_with(|| {
            self.touched.push(factor);
            [0.0; VIEW]
        });
        add(sum, gradient, 1.0);
    }

    fn apply(&mut self, trained: &mut [Trained], pace: impl Fn(usize) -> Pace) {
        for factor in self.touched.drain(..) {
            trained[factor].step(&self.gradients[factor].take().unwrap_or_default(), pace(factor));
        }
    }
}

pub struct Learner {
    start: [SideWeights; 5],
    factors: Vec<[u32; FACTORS]>,
    swapped: Vec<usize>,
    has_stones: Vec<bool>,
    rows: [Vec<Trained>; COMMON + 1],
    heads: [Vec<Trained>; COMMON + 1],
    pending: [Pending; COMMON + 1],
}

/// The views of a window that have trained numbers. The first is the window itself.
fn views(cells: [u64; LENGTH]) -> [usize; FACTORS] {
    let walled = |hidden: &dyn Fn(usize) -> bool| {
        window::row_of(std::array::from_fn(|at| if hidden(at) { WALL } else { cells[at] }))
    };
    let outlines = [OWN, ENEMY].map(|colour| outline(cells, colour));
    [
        window::row_of(cells),
        walled(&|at| cells[at] == ENEMY),
        walled(&|at| cells[at] == OWN),
        walled(&|at| at.abs_diff(CENTRE) > 3),
        walled(&|at| at.abs_diff(CENTRE) > 2),
        outlines
            .iter()
            .fold(cells[CENTRE] as usize, |number, outline| 64 * number + 8 * outline.stones + outline.spans),
    ]
}

impl Learner {
    pub fn new(start: Weights) -> Self {
        let mut numbers = HashMap::new();
        let views: Vec<_> = window::windows().map(views).collect();
        let mut factors = vec![[0; FACTORS]; views.len()];
        for kind in 0..FACTORS {
            for (factors, views) in factors.iter_mut().zip(&views) {
                let next = numbers.len() as u32;
                factors[kind] = *numbers.entry((kind, views[kind])).or_insert(next);
            }
        }
        Self {
            start: Side::ALL.map(|side| start.side(side)),
            factors,
            swapped: window::swapped_rows().collect(),
            has_stones: window::windows().map(has_stones).collect(),
            rows: std::array::from_fn(|_| vec![Trained::default(); numbers.len()]),
            heads: std::array::from_fn(|_| vec![Trained::default(); HEAD_LENGTH.div_ceil(VIEW)]),
            pending: std::array::from_fn(|_| Pending { gradients: vec![None; numbers.len()], touched: Vec::new() }),
        }
    }

    /// Far from any stone a cell must come to zero, so that the board's size does not matter.
    fn ceiling(&self, row: usize) -> f32 {
        if self.has_stones[row] { LARGEST_ENTRY } else { 0.0 }
    }

    fn view(&self, side: Side, row: usize) -> View {
        let mut view = self.start[side as usize].rows[row].map(|entry| f32::from(entry) / CELL_ONE as f32);
        for factor in self.factors[row] {
            add(&mut view, &self.rows[COMMON][factor as usize].values, 1.0);
            add(&mut view, &self.rows[side as usize][factor as usize].values, 1.0);
        }
        let ceiling = self.ceiling(row);
        view.map(|entry| entry.clamp(-LARGEST_ENTRY, ceiling))
    }

    fn head(&self, side: Side) -> Vec<f32> {
        let mut head: Vec<f32> =
            self.start[side as usize].head.iter().map(|&weight| f32::from(weight) / WEIGHT_ONE as f32).collect();
        for changes in [COMMON, side as usize] {
            for (weights, trained) in head.chunks_mut(VIEW).zip(&self.heads[changes]) {
                weights.iter_mut().zip(trained.values).for_each(|(weight, change)| *weight += change);
            }
        }
        head[layout::REGION_BIASES].iter_mut().for_each(|bias| *bias = bias.min(0.0));
        head
    }

    /// Brings the head and the given rows of `model` up to date for `side`.
    pub fn compose(&self, side: Side, rows: &[usize], model: &mut Model) {
        model.head = self.head(side);
        for &row in rows {
            model.rows[row]
                .copy_from_slice([self.view(side, row), self.view(side.enemy(), self.swapped[row])].as_flattened());
        }
    }

    /// Takes one step down `gradients`, and zeroes them.
    pub fn learn(&mut self, side: Side, rows: &[usize], model: &Model, gradients: &mut Model, rate: f32) {
        for &row in rows {
            let ceiling = self.ceiling(row);
            let mut gradient = std::mem::take(&mut gradients.rows[row]);
            for (gradient, &entry) in gradient.iter_mut().zip(&model.rows[row]) {
                if (entry >= ceiling && *gradient < 0.0) || (entry <= -LARGEST_ENTRY && *gradient > 0.0) {
                    *gradient = 0.0;
                }
            }
            for (gradient, (side, row)) in
                gradient.as_chunks().0.iter().zip([(side, row), (side.enemy(), self.swapped[row])])
            {
                self.factors[row].iter().for_each(|&factor| self.pending[side as usize].add(factor as usize, gradient));
            }
        }
        let [sides @ .., common] = &mut self.pending;
        for side in sides {
            side.touched.iter().for_each(|&factor| common.add(factor, &side.gradients[factor].unwrap_or_default()));
        }
        for (changes, (pending, trained)) in self.pending.iter_mut().zip(&mut self.rows).enumerate() {
            pending.apply(trained, |factor| match (changes == COMMON, factor < window::ROWS) {
                (true, false) => Pace { rate: rate * 0.7, decay: 0.02 },
                (true, true) => Pace { rate: rate * 0.5, decay: 0.5 },
                (false, false) => Pace { rate: rate * 0.15, decay: 1.0 },
                (false, true) => Pace { rate: rate * 0.1, decay: 3.0 },
            });
        }

        for at in layout::REGION_BIASES.filter(|&at| model.head[at] >= 0.0) {
            gradients.head[at] = gradients.head[at].max(0.0);
        }
        for (index, chunk) in gradients.head.chunks_mut(VIEW).enumerate() {
            let gradient = std::array::from_fn(|at| chunk.get_mut(at).map_or(0.0, std::mem::take));
            self.heads[COMMON][index].step(&gradient, Pace { rate, decay: 0.02 });
            self.heads[side as usize][index].step(&gradient, Pace { rate: rate * 0.4, decay: 0.3 });
        }
    }

    /// The bytes of a weights file.
    pub fn export(&self) -> Vec<u8> {
        Weights::file(|side| SideWeights {
            rows: (0..window::ROWS)
                .map(|row| self.view(side, row).map(|entry| (entry * CELL_ONE as f32).round() as i8))
                .collect(),
            head: self.head(side).iter().map(|weight| (weight * WEIGHT_ONE as f32).round() as i16).collect(),
        })
    }
}
