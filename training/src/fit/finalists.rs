//! The finalists' part of a pass.

use std::ops::Range;

use guzhi::nnue::{
    layout::{self, CHANNELS, FINALIST_GAP, FINALIST_INPUTS, FINALISTS, HOT, LAST_STONE, ROW, TRUNK},
    links::{self, Grades, LINKS},
    pairings::{ARM_STEPS, Pairings},
    window::RowIndex,
};

use super::{
    cells::{Cells, Channels},
    hot::{self, HotCells},
    maths::{add, at, at_mut, dot, gated, larger, product, rectified},
    model::{FINALIST_LAYER, FINALIST_TRUNK, Model},
    sample::{Candidate, NO_CELL, Sample},
};

/// Where the news start among the inputs.
const NEWS: usize = ROW + CHANNELS;

struct Finalist {
    /// An index into the candidates.
    candidate: usize,
    inputs: [f32; FINALIST_INPUTS],
    outputs: [f32; HOT],
    /// Its stretches of those lists.
    arms: Range<usize>,
    links: Range<usize>,
}

/// An active cell on a finalist's line.
struct Arm {
    cell: usize,
    /// Where the weights of the mover's grade start in a head, and those of the enemy's.
    weights: [Option<usize>; 2],
}

impl Arm {
    #[inline(always)]
    fn sum_of_weights(&self, model: &Model) -> Channels {
        let mut sum = [0.0; CHANNELS];
        for start in self.weights.into_iter().flatten() {
            add(&mut sum, at(&model.head, start), 1.0);
        }
        sum
    }
}

/// A hot cell that a finalist hears as one `kind` of move.
struct Link {
    speaker: usize,
    kind: usize,
    weights: usize,
}

#[derive(Default)]
pub struct Finalists {
    /// They are the moves whose policy was above this.
    pub floor: f32,
    contenders: Vec<f32>,
    list: Vec<Finalist>,
    arms: Vec<Arm>,
    links: Vec<Link>,
    /// More biases for their layer, then the worth of each output.
    from_trunk: [f32; 2 * HOT],
}

#[inline(always)]
fn state_biases(candidate: &Candidate) -> [usize; 2] {
    hot::state_biases(&layout::FINALIST_LAYER, candidate.threats.map(layout::threat_state))
}

impl Finalists {
    /// Picks them by `policy`, and corrects it.
    #[inline(always)]
    pub fn forward(
        &mut self,
        model: &Model,
        sample: &Sample,
        (cells, hot): (&Cells, &HotCells),
        trunk: &[f32; TRUNK],
        policy: &mut [f32],
    ) {
        self.list.clear();
        self.arms.clear();
        self.links.clear();
        self.floor = if sample.has_finalists { self.find_floor(policy) } else { f32::MAX };
        self.from_trunk = FINALIST_TRUNK.forward(model, trunk);
        for (number, (candidate, policy)) in sample.candidates.iter().zip(policy).enumerate() {
            if *policy <= self.floor {
                continue;
            }
            let (mut inputs, first_arm, first_link) = ([0.0; FINALIST_INPUTS], self.arms.len(), self.links.len());
            if candidate.cell != NO_CELL {
                *at_mut(&mut inputs, 0) = cells.features(model, sample, candidate.cell.into());
            }
            *at_mut(&mut inputs, ROW) = self.sum_arms(model, sample, cells, candidate);
            for kind in 0..LAST_STONE {
                *at_mut(&mut inputs, NEWS + kind * HOT) = self.listen(model, sample, hot, candidate, kind);
            }
            let mut sums = FINALIST_LAYER.forward(model, &inputs);
            add(&mut sums, at(&self.from_trunk, 0), 1.0);
            for biases in state_biases(candidate) {
                add(&mut sums, at(&model.head, biases), 1.0);
            }
            let (outputs, arms, links) = (rectified(&sums), first_arm..self.arms.len(), first_link..self.links.len());
            *policy += dot(&outputs, at(&self.from_trunk, HOT));
            self.list.push(Finalist { candidate: number, inputs, outputs, arms, links });
        }
    }

    #[inline(always)]
    fn find_floor(&mut self, policy: &[f32]) -> f32 {
        let floor = policy.iter().copied().fold(f32::MIN, larger) - FINALIST_GAP as f32;
        self.contenders.clear();
        self.contenders.extend(policy.iter().filter(|&&policy| policy > floor));
        match self.contenders.len() {
            ..=FINALISTS => floor,
            _ => *self.contenders.select_nth_unstable_by(FINALISTS, |a, b| b.total_cmp(a)).1,
        }
    }

    #[inline(always)]
    fn sum_arms(&mut self, model: &Model, sample: &Sample, cells: &Cells, candidate: &Candidate) -> Channels {
        let mut sum = [0.0; CHANNELS];
        for (direction, line) in candidate.lines.into_iter().enumerate() {
            for (&pairing, steps) in Pairings::get().along(line).iter().zip(ARM_STEPS) {
                let cell = sample.places[candidate.point.step(direction, steps).index()];
                if cell != NO_CELL && pairing != Default::default() {
                    let weights = layout::arm_weights(pairing, sample.mover, steps.unsigned_abs() as usize);
                    let arm = Arm { cell: cell.into(), weights };
                    add(&mut sum, &product(&arm.sum_of_weights(model), &cells.outputs[arm.cell]), 1.0);
                    self.arms.push(arm);
                }
            }
        }
        sum
    }

    #[inline(always)]
    fn listen(
        &mut self,
        model: &Model,
        sample: &Sample,
        hot: &HotCells,
        candidate: &Candidate,
        kind: usize,
    ) -> [f32; HOT] {
        let rows = candidate.lines.map(|line| RowIndex::get().row(line, 0) as u16);
        let site = Grades::get().site(candidate.point, kind, layout::hot_colour(kind, sample.mover), rows);
        let mut news = [0.0; HOT];
        for (speaker, (cell, outputs)) in sample.hot.iter().zip(&hot.outputs).enumerate() {
            let link = usize::from(site.link(cell.site));
            if !links::is_far(link) {
                let weights = layout::FINALIST_LINK_WEIGHTS.start + (kind * LINKS + link) * HOT;
                add(&mut news, &product(at(&model.head, weights), outputs), 1.0);
                self.links.push(Link { speaker, kind, weights });
            }
        }
        news
    }

    /// Passes on the gradients of their policies, which are among `errors`, and returns those of the trunk.
    #[inline(always)]
    pub fn backward(
        &self,
        model: &Model,
        sample: &Sample,
        sums: &mut Model,
        (cells, hot): (&mut Cells, &mut HotCells),
        trunk: &[f32; TRUNK],
        errors: &[f32],
    ) -> [f32; TRUNK] {
        let mut trunk_errors = [0.0; 2 * HOT];
        for finalist in &self.list {
            let (candidate, error) = (&sample.candidates[finalist.candidate], errors[finalist.candidate]);
            add(at_mut(&mut trunk_errors, HOT), &finalist.outputs, error);
            let errors = gated(&product(at(&self.from_trunk, HOT), &[error; HOT]), &finalist.outputs);
            add(at_mut(&mut trunk_errors, 0), &errors, 1.0);
            for biases in state_biases(candidate) {
                add(at_mut(&mut sums.head, biases), &errors, 1.0);
            }
            let errors = FINALIST_LAYER.backward(model, sums, &finalist.inputs, &errors);
            if candidate.cell != NO_CELL {
                cells.features_back(model, sample, sums, candidate.cell.into(), at(&errors, 0));
            }
            for arm in &self.arms[finalist.arms.clone()] {
                let weight_errors: Channels = product(at(&errors, ROW), &cells.outputs[arm.cell]);
                for start in arm.weights.into_iter().flatten() {
                    add(at_mut(&mut sums.head, start), &weight_errors, 1.0);
                }
                add(&mut cells.arm_errors[arm.cell], &product(at(&errors, ROW), &arm.sum_of_weights(model)), 1.0);
            }
            for &Link { speaker, kind, weights } in &self.links[finalist.links.clone()] {
                let errors = at(&errors, NEWS + kind * HOT);
                add(at_mut(&mut sums.head, weights), &product(errors, &hot.outputs[speaker]), 1.0);
                add(&mut hot.output_errors[speaker], &product(errors, at(&model.head, weights)), 1.0);
            }
        }
        FINALIST_TRUNK.backward(model, sums, trunk, &trunk_errors)
    }
}
