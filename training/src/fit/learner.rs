//! The numbers that are really trained, and the optimiser.
//!
//! A weight is its starting value, plus a change common to all sides, plus its own side's change.
//! A row's changes are in turn sums over coarser views of its window. So a rare window or a rule
//! with few games borrows from its neighbours, and all is folded into plain weights at the end.

use std::collections::HashMap;

use guzhi::{
    nnue::{
        Side, SideWeights, Weights,
        layout::{self, CELL_ONE, HEAD_LENGTH, SIGNALS, VIEW, WEIGHT_ONE},
        window::{self, CENTRE, ENEMY, LENGTH, OWN, outline},
    },
    threats::WALL,
};

use super::{
    maths::{add, larger, smaller, zip},
    model::{Model, Row},
    soap::Soap,
};
use crate::seed;

type View = [f32; VIEW];
const FACTORS: usize = 6;
/// The changes of the five sides come first, then the common ones.
const COMMON: usize = Side::ALL.len();
const LARGEST_ENTRY: f32 = 127.0 / CELL_ONE as f32;

/// Trained numbers and Adam's averages for them.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Trained {
    values: View,
    momentum: View,
    second_moment: View,
}

/// How far one step goes.
#[derive(Clone, Copy)]
struct Pace {
    rate: f32,
    /// The pull towards zero, as a share of the rate.
    decay: f32,
}

impl Pace {
    fn at(self, learning_rate: f32) -> Self {
        Self { rate: self.rate * learning_rate, ..self }
    }
}

// The paces of what all sides share, then of a side's own. The fewer samples a number sees, the harder it is held back.
const WINDOW_PACES: [Pace; 2] = [Pace { rate: 0.5, decay: 0.075 }, Pace { rate: 0.1, decay: 0.45 }];
const COARSE_PACES: [Pace; 2] = [Pace { rate: 0.7, decay: 0.003 }, Pace { rate: 0.15, decay: 0.15 }];
const HEAD_PACES: [Pace; 2] = [Pace { rate: 1.0, decay: 0.003 }, Pace { rate: 0.16, decay: 0.045 }];
/// That of the layers that all sides share. Here the decay pulls on the whole weight.
const LAYER_PACE: Pace = Pace { rate: 2.0, decay: 0.01 };

impl Trained {
    #[inline(always)]
    fn step(&mut self, gradient: &View, Pace { rate, decay }: Pace) {
        // Gradients are sums over a batch. This floor keeps one stray sample from making a full step.
        const FLOOR: f32 = 0.02;
        // The newest gradient's part in each average: one less Adam's betas.
        const MOMENTUM_SHARE: f32 = 0.2;
        const SECOND_MOMENT_SHARE: f32 = 0.01;
        // The tiny term keeps idle averages from sinking into slow subnormal numbers.
        let average = |old: f32, new: f32, share: f32| (1.0 - share) * old + share * new + 1e-20;
        let momentum = zip(&self.momentum, gradient, |old, gradient| average(old, gradient, MOMENTUM_SHARE));
        let second_moment =
            zip(&self.second_moment, gradient, |old, gradient| average(old, gradient * gradient, SECOND_MOMENT_SHARE));
        let direction = zip(&momentum, &second_moment, |momentum, square| momentum / (square.sqrt() + FLOOR));
        let values = zip(&self.values, &direction, |value, direction| value - rate * (direction + decay * value));
        *self = Self { values, momentum, second_moment };
    }
}

#[inline(always)]
fn step_head(head: &mut [Trained], gradients: &[f32], pace: Pace) {
    for (trained, chunk) in head.iter_mut().zip(gradients.chunks(VIEW)) {
        let mut gradient = [0.0; VIEW];
        gradient[..chunk.len()].copy_from_slice(chunk);
        trained.step(&gradient, pace);
    }
}

/// A batch's gradient for one factor: as the mover's, and as the enemy's if that is another side.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Pending([View; 2]);

pub struct Learner {
    start: [SideWeights; 5],
    factors: Vec<[u32; FACTORS]>,
    swapped: Vec<usize>,
    has_stones: Vec<bool>,
    rows: [Vec<Trained>; COMMON + 1],
    heads: [Vec<Trained>; COMMON + 1],
    /// They train the common changes of the layers, in place of Adam.
    soaps: Vec<Soap>,
    pending: Vec<Pending>,
    is_pending: Vec<[bool; 2]>,
    pub steps: u64,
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
        let mut start = Side::ALL.map(|side| start.side(side));
        start.iter_mut().for_each(seed::sprout);
        Self {
            start,
            factors,
            swapped: window::swapped_rows().collect(),
            has_stones: window::windows().map(window::has_stones).collect(),
            rows: std::array::from_fn(|_| vec![Trained::default(); numbers.len()]),
            heads: std::array::from_fn(|_| vec![Trained::default(); HEAD_LENGTH.div_ceil(VIEW)]),
            soaps: Soap::of_each_layer(),
            pending: vec![Pending::default(); numbers.len()],
            is_pending: vec![[false; 2]; numbers.len()],
            steps: 0,
        }
    }

    /// The weights that all changes are counted from, as a file.
    pub fn start(&self) -> Vec<u8> {
        Weights::file(|side| self.start[side as usize].clone())
    }

    /// All that training has changed, in a fixed order. Older designs had shorter heads, and before the hot
    /// layers no [`Soap`].
    pub fn numbers(&mut self, head_length: usize) -> impl Iterator<Item = &mut f32> {
        let is_stored =
            move |soap: &&mut Soap| head_length >= layout::HOT_POLICY_BIASES.end && soap.places[0] < head_length;
        let soaps = self.soaps.iter_mut().filter(is_stored).flat_map(Soap::numbers);
        let heads = self.heads.iter_mut().flat_map(move |head| &mut head[..head_length.div_ceil(VIEW)]);
        let trained = self.rows.iter_mut().flatten().chain(heads);
        let adam = trained.flat_map(|trained| [&mut trained.values, &mut trained.momentum, &mut trained.second_moment]);
        adam.flatten().chain(soaps)
    }

    /// The least and the most that a view may hold. Far from any stone a cell must come to zero and hear nothing, so
    /// that the board's size does not matter.
    #[inline(always)]
    fn bounds(&self, row: usize) -> (View, View) {
        let (mut least, mut most) = ([-LARGEST_ENTRY; VIEW], [LARGEST_ENTRY; VIEW]);
        if !self.has_stones[row] {
            least[VIEW - SIGNALS / 2..].fill(0.0);
            most.fill(0.0);
        }
        (least, most)
    }

    #[inline(always)]
    fn view(&self, side: Side, row: usize) -> View {
        let mut view = [0.0; VIEW];
        for (entry, &start) in view.iter_mut().zip(&self.start[side as usize].rows[row]) {
            *entry = f32::from(start) / CELL_ONE as f32;
        }
        for factor in self.factors[row] {
            add(&mut view, &self.rows[COMMON][factor as usize].values, 1.0);
            add(&mut view, &self.rows[side as usize][factor as usize].values, 1.0);
        }
        let (least, most) = self.bounds(row);
        zip(&zip(&view, &least, larger), &most, smaller)
    }

    fn head(&self, side: Side) -> Vec<f32> {
        let mut head: Vec<f32> =
            self.start[side as usize].head.iter().map(|&weight| f32::from(weight) / WEIGHT_ONE as f32).collect();
        for changes in [COMMON, side as usize] {
            for (weights, trained) in head.chunks_mut(VIEW).zip(&self.heads[changes]) {
                weights.iter_mut().zip(trained.values).for_each(|(weight, change)| *weight += change);
            }
        }
        head[layout::THRESHOLDS].iter_mut().for_each(|bias| *bias = bias.min(0.0));
        head
    }

    /// Brings the head and the given rows of `model` up to date for `side`.
    #[inline(always)]
    pub fn compose(&self, side: Side, rows: &[usize], model: &mut Model) {
        model.set_head(self.head(side));
        for &row in rows {
            let views = [&self.view(side, row), &self.view(side.enemy(), self.swapped[row])];
            model.rows[row] = Row(layout::row_of_views(views));
        }
    }

    /// Takes one step down `gradients`, and zeroes them.
    #[inline(always)]
    pub fn learn(&mut self, side: Side, rows: &[usize], model: &Model, gradients: &mut Model, rate: f32) {
        // Adam's first steps are too long, until it has seen how large gradients are.
        const WARM_UP: f32 = 60.0;
        self.steps += 1;
        let rate = rate * (self.steps as f32 / WARM_UP).min(1.0);
        self.gather(side, rows, model, gradients);
        self.step_rows(side, rate);
        self.step_heads(side, model, gradients, rate);
    }

    /// Hands the gradients of rows to their factors, except where they press against a bound.
    #[inline(always)]
    fn gather(&mut self, side: Side, rows: &[usize], model: &Model, gradients: &mut Model) {
        for &row in rows {
            let ((least, most), views) = (self.bounds(row), layout::views_of_row(&model.rows[row].0));
            let pulls = layout::views_of_row(&gradients.rows[row].0);
            gradients.rows[row].0.fill(0.0);
            for (whose, row) in [row, self.swapped[row]].into_iter().enumerate() {
                let rising = zip(&views[whose], &most, |entry, most| if entry < most { f32::MIN } else { 0.0 });
                let falling = zip(&views[whose], &least, |entry, least| if entry > least { f32::MAX } else { 0.0 });
                let pull = &zip(&zip(&pulls[whose], &rising, larger), &falling, smaller);
                let whose = if side == side.enemy() { 0 } else { whose };
                for factor in self.factors[row] {
                    add(&mut self.pending[factor as usize].0[whose], pull, 1.0);
                    self.is_pending[factor as usize][whose] = true;
                }
            }
        }
    }

    #[inline(always)]
    fn step_rows(&mut self, side: Side, rate: f32) {
        for factor in 0..self.pending.len() {
            if self.is_pending[factor] == [false; 2] {
                continue;
            }
            let [common, own] =
                if factor < window::ROWS { WINDOW_PACES } else { COARSE_PACES }.map(|pace| pace.at(rate));
            let mut sum = [0.0; VIEW];
            for (whose, side) in [side, side.enemy()].into_iter().enumerate() {
                if std::mem::take(&mut self.is_pending[factor][whose]) {
                    let gradient = std::mem::take(&mut self.pending[factor].0[whose]);
                    add(&mut sum, &gradient, 1.0);
                    self.rows[side as usize][factor].step(&gradient, own);
                }
            }
            self.rows[COMMON][factor].step(&sum, common);
        }
    }

    #[inline(always)]
    fn step_heads(&mut self, side: Side, model: &Model, gradients: &mut Model, rate: f32) {
        for at in layout::THRESHOLDS.filter(|&at| model.head[at] >= 0.0) {
            gradients.head[at] = gradients.head[at].max(0.0);
        }
        step_head(&mut self.heads[side as usize], &gradients.head, HEAD_PACES[1].at(rate));
        let Pace { rate: layer_rate, decay } = LAYER_PACE.at(rate);
        for soap in &mut self.soaps {
            soap.take_in(&mut gradients.head);
            for (&at, direction) in soap.places.iter().zip(soap.direction()) {
                self.heads[COMMON][at / VIEW].values[at % VIEW] -= layer_rate * (direction + decay * model.head[at]);
            }
        }
        step_head(&mut self.heads[COMMON], &gradients.head, HEAD_PACES[0].at(rate));
        gradients.head.fill(0.0);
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
