//! The part of a pass between the rows and the dense layers: cells, their sums, and what they hear.

use guzhi::nnue::layout::{CELL_ONE, CHANNELS, GATE_DIVISOR, LAYER_ONE, ROW, SIGNALS};

use super::{
    maths::{add, at, at_mut, gated, product, rectified, refill},
    model::Model,
    sample::{ActiveCell, Sample},
};

pub type Channels = [f32; CHANNELS];
pub type Signals = [f32; SIGNALS];

/// Scales a sum of cells on its way into a layer.
pub const POOLING: f32 = CELL_ONE as f32 / LAYER_ONE as f32;
/// Scales what a cell hears.
const HEARING: f32 = LAYER_ONE as f32 / GATE_DIVISOR as f32;
const FIRST_SIGNAL: usize = CHANNELS - SIGNALS;

/// Cells are numbered as a sample's active ones are.
#[derive(Default)]
pub struct Cells {
    pub outputs: Vec<Channels>,
    /// Their sums, and on the way back the gradients of those.
    pub blocks: Vec<Channels>,
    pub lines: Vec<Signals>,
    /// The gradients of each cell's policy, and of each line.
    pub move_errors: Vec<f32>,
    pub line_errors: Vec<Signals>,
    /// Those that the finalists give the cells on their lines.
    pub arm_errors: Vec<Channels>,
}

impl Cells {
    #[inline(always)]
    pub fn forward(&mut self, model: &Model, sample: &Sample) {
        refill(&mut self.blocks, sample.blocks.0 * sample.blocks.1, [0.0; CHANNELS]);
        refill(&mut self.lines, sample.line_count, [0.0; SIGNALS]);
        refill(&mut self.move_errors, sample.cells.len(), 0.0);
        refill(&mut self.line_errors, sample.line_count, [0.0; SIGNALS]);
        refill(&mut self.arm_errors, sample.cells.len(), [0.0; CHANNELS]);
        self.outputs.resize(sample.cells.len(), [0.0; CHANNELS]);
        for (output, cell) in self.outputs.iter_mut().zip(&sample.cells) {
            let mut sum: Channels = *at(&model.rows[usize::from(cell.rows[0])].0, 0);
            for &row in &cell.rows[1..] {
                add(&mut sum, at(&model.rows[usize::from(row)].0, 0), 1.0);
            }
            let sum = rectified(&sum);
            *output = sum;
            add(&mut self.blocks[usize::from(cell.block)], &sum, POOLING);
            for line in cell.lines {
                add(&mut self.lines[usize::from(line)], at(&sum, FIRST_SIGNAL), POOLING);
            }
        }
    }

    /// A cell's channels, then what it hears.
    #[inline(always)]
    pub fn features(&self, model: &Model, sample: &Sample, number: usize) -> [f32; ROW] {
        let (cell, mut features) = (&sample.cells[number], [0.0; ROW]);
        *at_mut(&mut features, 0) = self.outputs[number];
        for direction in 0..4 {
            let gates = at(&model.rows[usize::from(cell.rows[direction])].0, CHANNELS);
            let line = &self.lines[usize::from(cell.lines[direction])];
            add(at_mut(&mut features, CHANNELS), &product(gates, line), HEARING);
        }
        features
    }

    /// Passes on the gradients of a cell's [`Cells::features`].
    #[inline(always)]
    pub fn features_back(
        &mut self,
        model: &Model,
        sample: &Sample,
        sums: &mut Model,
        number: usize,
        errors: &[f32; ROW],
    ) {
        let (cell, own) = (&sample.cells[number], gated(at(errors, 0), &self.outputs[number]));
        for row in cell.rows {
            add(at_mut(&mut sums.rows[usize::from(row)].0, 0), &own, 1.0);
        }
        self.heard_back(model, sums, cell, at(errors, CHANNELS), 1.0);
    }

    /// Passes on the gradients of what a cell hears, which are `errors` times `factor`.
    #[inline(always)]
    pub fn heard_back(&mut self, model: &Model, sums: &mut Model, cell: &ActiveCell, errors: &Signals, factor: f32) {
        let heard = product(errors, &[factor * HEARING; SIGNALS]);
        for direction in 0..4 {
            let (row, line) = (usize::from(cell.rows[direction]), usize::from(cell.lines[direction]));
            add(at_mut(&mut sums.rows[row].0, CHANNELS), &product(&heard, &self.lines[line]), 1.0);
            add(&mut self.line_errors[line], &product(&heard, at(&model.rows[row].0, CHANNELS)), 1.0);
        }
    }

    /// Takes the gradients of blocks, lines, moves and arms into the rows.
    #[inline(always)]
    pub fn backward(&self, sample: &Sample, sums: &mut Model, policy_weights: &Channels) {
        for (number, (cell, output)) in sample.cells.iter().zip(&self.outputs).enumerate() {
            let mut errors = self.arm_errors[number];
            add(&mut errors, &self.blocks[usize::from(cell.block)], POOLING);
            add(&mut errors, policy_weights, self.move_errors[number]);
            for line in cell.lines {
                add(at_mut(&mut errors, FIRST_SIGNAL), &self.line_errors[usize::from(line)], POOLING);
            }
            let errors = gated(&errors, output);
            for row in cell.rows {
                add(at_mut(&mut sums.rows[usize::from(row)].0, 0), &errors, 1.0);
            }
        }
    }
}
