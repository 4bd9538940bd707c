//! One sample's way through the network, forwards and backwards.

use guzhi::eval::Swing;
use guzhi::eval::layout::{
    self, CELL_ONE, CHANNELS, GATE_DIVISOR, LAYER_ONE, OFFSET_CLASSES, REGION_OUTPUTS, ROW, SIGNALS, THREAT_STATES,
    TRUNK, TRUNK_INPUTS,
};

use super::{
    maths::{add, at, at_mut, dot, gated, larger, product, rectified, sigmoid, zip},
    model::{Model, POLICY, REGION, TRUNK_LAYER},
    sample::{ActiveCell, Candidate, Sample},
};

type Channels = [f32; CHANNELS];
type Signals = [f32; SIGNALS];

/// Scales a sum of cells on its way into a layer.
const POOLING: f32 = CELL_ONE as f32 / LAYER_ONE as f32;
/// Scales what a cell hears.
const HEARING: f32 = LAYER_ONE as f32 / GATE_DIVISOR as f32;
/// The weight of the policy's loss beside the value's.
pub const POLICY_SHARE: f32 = 0.3;
/// The same for the swing's.
pub const SWING_SHARE: f32 = 0.15;
/// A search that moves the log-odds further than this has decided the game, and by how much does not matter.
const LARGEST_SWING: f32 = 4.0;
const FIRST_SIGNAL: usize = CHANNELS - SIGNALS;
/// Where the regions and the lines enter the trunk.
const OF_REGIONS: usize = CHANNELS;
const OF_LINES: usize = CHANNELS + 2 * REGION_OUTPUTS;

/// Cross-entropies in nats, and for the swing a quantile loss.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    pub value: f32,
    pub policy: f32,
    pub swing: f32,
}

pub struct Pass {
    cells: Vec<Channels>,
    blocks: Vec<Channels>,
    lines: Vec<Signals>,
    /// The inputs and outputs of each region.
    regions: Vec<(Channels, [f32; REGION_OUTPUTS])>,
    pooled: [f32; TRUNK_INPUTS],
    trunk: [f32; TRUNK],
    policy_weights: [f32; ROW],
    /// The gradients of each cell's policy, and of each line.
    move_errors: Vec<f32>,
    line_errors: Vec<Signals>,
    /// The log-odds of winning.
    pub value: f32,
    /// How far they may fall and rise.
    pub swing: [f32; 2],
    /// The candidates' log-probabilities, up to a constant.
    pub policy: Vec<f32>,
}

/// The four blocks of each region.
#[inline(always)]
fn regions((across, down): (usize, usize)) -> impl Iterator<Item = [usize; 4]> {
    (0..(across - 1) * (down - 1)).map(move |region| {
        let first = region + region / (across - 1);
        [first, first + 1, first + across, first + across + 1]
    })
}

#[inline(always)]
fn bonuses(&Candidate { threats: [own, enemy], offsets: [last, before], .. }: &Candidate) -> [usize; 4] {
    let (threats, offsets) = (layout::THREAT_BONUSES.start, layout::OFFSET_BONUSES.start);
    [
        threats + own as usize,
        threats + 256 + enemy as usize,
        offsets + last as usize,
        offsets + OFFSET_CLASSES + before as usize,
    ]
}

#[inline(always)]
fn state_biases(sample: &Sample) -> [usize; 2] {
    [sample.states[0], THREAT_STATES + sample.states[1]].map(|state| layout::STATE_BIASES.start + state * TRUNK)
}

#[inline(always)]
fn swing_weights(way: usize) -> usize {
    layout::SWING_WEIGHTS.start + way * TRUNK
}

/// The slope of the loss whose minimum is the swing's quantile.
#[inline(always)]
fn quantile_slope(overshoot: f32) -> f32 {
    (Swing::ODDS as f32).recip() - f32::from(overshoot < 0.0)
}

/// Takes `outputs` into the sums at the start of `pooled`, and the maxima after them.
#[inline(always)]
fn pool<const N: usize>(pooled: &mut [f32], outputs: &[f32; N]) {
    add(at_mut(pooled, 0), outputs, 1.0);
    *at_mut(pooled, N) = zip(at(pooled, N), outputs, larger);
}

/// The gradients of rectified `outputs`, from the `errors` of their [`pool`].
#[inline(always)]
fn pool_back<const N: usize>(pooled: &[f32], errors: &[f32], outputs: &[f32; N]) -> [f32; N] {
    let is_maximum = zip(outputs, at(pooled, N), |output, maximum| if output >= maximum { 1.0 } else { 0.0 });
    let mut gradients = product(&is_maximum, at(errors, N));
    add(&mut gradients, at(errors, 0), 1.0);
    gated(&gradients, outputs)
}

#[inline(always)]
fn excess(model: &Model, line: &Signals) -> Signals {
    rectified(&zip(line, at(&model.head, layout::LINE_BIASES.start), |line, bias| line + bias))
}

#[inline(always)]
fn refill<T: Clone>(list: &mut Vec<T>, length: usize, item: T) {
    list.clear();
    list.resize(length, item);
}

impl Pass {
    pub fn new() -> Self {
        Self {
            cells: Vec::new(),
            blocks: Vec::new(),
            lines: Vec::new(),
            regions: Vec::new(),
            pooled: [0.0; TRUNK_INPUTS],
            trunk: [0.0; TRUNK],
            policy_weights: [0.0; ROW],
            move_errors: Vec::new(),
            line_errors: Vec::new(),
            value: 0.0,
            swing: [0.0; 2],
            policy: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn forward(&mut self, model: &Model, sample: &Sample) {
        self.add_up_cells(model, sample);
        self.pool(model, sample);
        let mut trunk = TRUNK_LAYER.forward(model, &self.pooled);
        for biases in state_biases(sample) {
            add(&mut trunk, at(&model.head, biases), 1.0);
        }
        self.trunk = rectified(&trunk);
        self.value =
            model.head[layout::VALUE_BIAS.start] + dot(at(&model.head, layout::VALUE_WEIGHTS.start), &self.trunk);
        for way in 0..2 {
            self.swing[way] =
                model.head[layout::SWING_BIASES.start + way] + dot(at(&model.head, swing_weights(way)), &self.trunk);
        }

        self.policy_weights = POLICY.forward(model, &self.trunk);
        self.policy.clear();
        for candidate in &sample.candidates {
            let mut policy = bonuses(candidate).iter().map(|&bonus| model.head[bonus]).sum();
            if let Some(cell) = sample.cells.get(usize::from(candidate.cell)) {
                policy += dot(&self.features(model, cell, candidate), &self.policy_weights);
            }
            self.policy.push(policy);
        }
    }

    #[inline(always)]
    fn add_up_cells(&mut self, model: &Model, sample: &Sample) {
        refill(&mut self.blocks, sample.blocks.0 * sample.blocks.1, [0.0; CHANNELS]);
        refill(&mut self.lines, sample.line_count, [0.0; SIGNALS]);
        self.cells.resize(sample.cells.len(), [0.0; CHANNELS]);
        for (output, cell) in self.cells.iter_mut().zip(&sample.cells) {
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

    #[inline(always)]
    fn pool(&mut self, model: &Model, sample: &Sample) {
        let mut pooled = [0.0; TRUNK_INPUTS];
        for block in &self.blocks {
            add(at_mut(&mut pooled, 0), block, 1.0);
        }
        self.regions.clear();
        for blocks in regions(sample.blocks) {
            let mut inputs = [0.0; CHANNELS];
            for block in blocks {
                add(&mut inputs, &self.blocks[block], 1.0);
            }
            let outputs = rectified(&REGION.forward(model, &inputs));
            pool(&mut pooled[OF_REGIONS..], &outputs);
            self.regions.push((inputs, outputs));
        }
        for line in &self.lines {
            pool(&mut pooled[OF_LINES..], &excess(model, line));
        }
        self.pooled = pooled;
    }

    /// A candidate's cell, then what it hears.
    #[inline(always)]
    fn features(&self, model: &Model, cell: &ActiveCell, candidate: &Candidate) -> [f32; ROW] {
        let mut features = [0.0; ROW];
        *at_mut(&mut features, 0) = self.cells[usize::from(candidate.cell)];
        for direction in 0..4 {
            let gates = at(&model.rows[usize::from(cell.rows[direction])].0, CHANNELS);
            add(
                at_mut(&mut features, CHANNELS),
                &product(gates, &self.lines[usize::from(cell.lines[direction])]),
                HEARING,
            );
        }
        features
    }

    /// The loss, after which `policy` holds probabilities.
    #[inline(always)]
    pub fn score(&mut self, sample: &Sample) -> Loss {
        let top = self.policy.iter().copied().fold(f32::MIN, larger);
        self.policy.iter_mut().for_each(|policy| *policy = larger(*policy - top, -30.0).exp());
        let share = self.policy.iter().sum::<f32>().recip();
        self.policy.iter_mut().for_each(|policy| *policy *= share);
        let surprise = |value: f32| self.value.max(0.0) - self.value * value + (-self.value.abs()).exp().ln_1p();
        Loss {
            value: sample.value.map_or(0.0, surprise),
            policy: sample.best.map_or(0.0, |best| -self.policy[best].ln()),
            swing: self.overshoots(sample).into_iter().flatten().map(|over| over * quantile_slope(over)).sum(),
        }
    }

    /// How far the swing's fall and rise exceed the search's. The value counts as given, and learns nothing from this.
    #[inline(always)]
    fn overshoots(&self, sample: &Sample) -> Option<[f32; 2]> {
        let rise = (sample.score - self.value).clamp(-LARGEST_SWING, LARGEST_SWING);
        sample.value.map(|_| [self.swing[0] + rise, self.swing[1] - rise])
    }

    /// Adds the gradient of the loss to `sums`. It follows [`Pass::score`], and spoils the pass.
    #[inline(always)]
    pub fn backward(&mut self, model: &Model, sample: &Sample, sums: &mut Model) {
        let value_error = sample.value.map_or(0.0, |value| sigmoid(self.value) - value);
        sums.head[layout::VALUE_BIAS.start] += value_error;
        add(at_mut(&mut sums.head, layout::VALUE_WEIGHTS.start), &self.trunk, value_error);
        let weight_errors = self.policy_back(model, sample, sums);
        let mut trunk = POLICY.backward(model, sums, &self.trunk, &weight_errors);
        add(&mut trunk, at(&model.head, layout::VALUE_WEIGHTS.start), value_error);
        for (way, overshoot) in self.overshoots(sample).into_iter().flatten().enumerate() {
            let error = SWING_SHARE * quantile_slope(overshoot);
            sums.head[layout::SWING_BIASES.start + way] += error;
            add(at_mut(&mut sums.head, swing_weights(way)), &self.trunk, error);
            add(&mut trunk, at(&model.head, swing_weights(way)), error);
        }
        let trunk = gated(&trunk, &self.trunk);
        for biases in state_biases(sample) {
            add(at_mut(&mut sums.head, biases), &trunk, 1.0);
        }
        let pooled = TRUNK_LAYER.backward(model, sums, &self.pooled, &trunk);
        self.pool_back(model, sample, sums, &pooled);

        for ((cell, output), &move_error) in sample.cells.iter().zip(&self.cells).zip(&self.move_errors) {
            let mut errors = product(&self.blocks[usize::from(cell.block)], &[POOLING; CHANNELS]);
            add(&mut errors, at(&self.policy_weights, 0), move_error);
            for line in cell.lines {
                add(at_mut(&mut errors, FIRST_SIGNAL), &self.line_errors[usize::from(line)], POOLING);
            }
            let errors = gated(&errors, output);
            for row in cell.rows {
                add(at_mut(&mut sums.rows[usize::from(row)].0, 0), &errors, 1.0);
            }
        }
    }

    /// Returns the gradients of the policy's weights.
    #[inline(always)]
    fn policy_back(&mut self, model: &Model, sample: &Sample, sums: &mut Model) -> [f32; ROW] {
        /// Most moves are so unlikely that their gradient is not worth its cost.
        const NEGLIGIBLE: f32 = 2e-5;
        refill(&mut self.move_errors, self.cells.len(), 0.0);
        refill(&mut self.line_errors, self.lines.len(), [0.0; SIGNALS]);
        let mut weight_errors = [0.0; ROW];
        let Some(best) = sample.best else { return weight_errors };
        self.policy[best] -= 1.0;
        for (candidate, error) in sample.candidates.iter().zip(&self.policy) {
            let error = error * POLICY_SHARE;
            if error.abs() < NEGLIGIBLE {
                continue;
            }
            for bonus in bonuses(candidate) {
                sums.head[bonus] += error;
            }
            let Some(cell) = sample.cells.get(usize::from(candidate.cell)) else { continue };
            add(&mut weight_errors, &self.features(model, cell, candidate), error);
            self.move_errors[usize::from(candidate.cell)] = error;
            let heard = product(at(&self.policy_weights, CHANNELS), &[error * HEARING; SIGNALS]);
            for direction in 0..4 {
                let (row, line) = (usize::from(cell.rows[direction]), usize::from(cell.lines[direction]));
                add(at_mut(&mut sums.rows[row].0, CHANNELS), &product(&heard, &self.lines[line]), 1.0);
                add(&mut self.line_errors[line], &product(&heard, at(&model.rows[row].0, CHANNELS)), 1.0);
            }
        }
        weight_errors
    }

    /// After this, `blocks` holds gradients.
    #[inline(always)]
    fn pool_back(&mut self, model: &Model, sample: &Sample, sums: &mut Model, errors: &[f32; TRUNK_INPUTS]) {
        let mut bias_errors = [0.0; SIGNALS];
        for (line, line_errors) in self.lines.iter().zip(&mut self.line_errors) {
            let errors = pool_back(&self.pooled[OF_LINES..], &errors[OF_LINES..], &excess(model, line));
            add(line_errors, &errors, 1.0);
            add(&mut bias_errors, &errors, 1.0);
        }
        add(at_mut(&mut sums.head, layout::LINE_BIASES.start), &bias_errors, 1.0);
        self.blocks.fill(*at(errors, 0));
        for (blocks, (inputs, outputs)) in regions(sample.blocks).zip(&self.regions) {
            let errors = pool_back(&self.pooled[OF_REGIONS..], &errors[OF_REGIONS..], outputs);
            let errors = REGION.backward(model, sums, inputs, &errors);
            for block in blocks {
                add(&mut self.blocks[block], &errors, 1.0);
            }
        }
    }
}
