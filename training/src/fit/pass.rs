//! One sample's way through the network, forwards and backwards.

use guzhi::nnue::{
    Uncertainty,
    layout::{
        self, CHANNELS, OFFSET_CLASSES, REGION_OUTPUTS, ROW, SECOND, SIGNALS, THREAT_STATES, TRUNK, TRUNK_INPUTS,
    },
};

use super::{
    cells::{Cells, Channels, Signals},
    finalists::Finalists,
    hot::HotCells,
    maths::{add, at, at_mut, dot, gated, larger, pool, pool_back, product, rectified, sigmoid, zip},
    model::{Model, POLICY, REGION, SECOND_LAYER, TRUNK_LAYER},
    sample::{Candidate, NO_CELL, Sample},
};

/// The weight of the uncertainty's loss beside the policy's.
pub const SWING_SHARE: f32 = 0.5;
/// A search that moves the log-odds further than this has decided the game, and by how much does not matter.
const LARGEST_SWING: f32 = 4.0;
/// Where the regions and the lines enter the trunk.
const OF_REGIONS: usize = CHANNELS;
const OF_LINES: usize = CHANNELS + 2 * REGION_OUTPUTS;

/// Cross-entropies in nats, and for the uncertainty a quantile loss.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    pub value: f32,
    pub policy: f32,
    pub uncertainty: f32,
}

pub struct Pass {
    cells: Cells,
    hot: HotCells,
    pub finalists: Finalists,
    /// The inputs and outputs of each region.
    regions: Vec<(Channels, [f32; REGION_OUTPUTS])>,
    pooled: [f32; TRUNK_INPUTS],
    trunk: [f32; TRUNK],
    second: [f32; SECOND],
    policy_weights: [f32; ROW],
    /// The log-odds of winning.
    pub value: f32,
    /// How far they may fall and rise.
    pub uncertainty: [f32; 2],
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
        threats + own.bits() as usize,
        threats + 256 + enemy.bits() as usize,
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

/// The slope of the loss whose minimum is the uncertainty's quantile.
#[inline(always)]
fn quantile_slope(overshoot: f32) -> f32 {
    (Uncertainty::ODDS as f32).recip() - f32::from(overshoot < 0.0)
}

#[inline(always)]
fn excess(model: &Model, line: &Signals) -> Signals {
    rectified(&zip(line, at(&model.head, layout::LINE_BIASES.start), |line, bias| line + bias))
}

impl Pass {
    pub fn new() -> Self {
        Self {
            cells: Cells::default(),
            hot: HotCells::new(),
            finalists: Finalists::default(),
            regions: Vec::new(),
            pooled: [0.0; TRUNK_INPUTS],
            trunk: [0.0; TRUNK],
            second: [0.0; SECOND],
            policy_weights: [0.0; ROW],
            value: 0.0,
            uncertainty: [0.0; 2],
            policy: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn forward(&mut self, model: &Model, sample: &Sample) {
        self.cells.forward(model, sample);
        self.pool(model, sample);
        let mut trunk = TRUNK_LAYER.forward(model, &self.pooled);
        add(&mut trunk, &self.hot.forward(model, sample, &self.cells), 1.0);
        for biases in state_biases(sample) {
            add(&mut trunk, at(&model.head, biases), 1.0);
        }
        self.trunk = rectified(&trunk);
        self.second = rectified(&SECOND_LAYER.forward(model, &self.trunk));
        self.value = model.head[layout::VALUE_BIAS.start]
            + dot(at(&model.head, layout::VALUE_WEIGHTS.start), &self.trunk)
            + dot(at(&model.head, layout::SECOND_VALUE_WEIGHTS.start), &self.second);
        for way in 0..2 {
            self.uncertainty[way] =
                model.head[layout::SWING_BIASES.start + way] + dot(at(&model.head, swing_weights(way)), &self.trunk);
        }

        self.policy_weights = POLICY.forward(model, &self.trunk);
        self.hot.policy(model, sample, &self.trunk);
        self.policy.clear();
        for candidate in &sample.candidates {
            let mut policy = bonuses(candidate).iter().map(|&bonus| model.head[bonus]).sum();
            if candidate.cell != NO_CELL {
                let number = usize::from(candidate.cell);
                policy +=
                    dot(&self.cells.features(model, sample, number), &self.policy_weights) + self.hot.heat[number];
            }
            self.policy.push(policy);
        }
        self.finalists.forward(model, sample, (&self.cells, &self.hot), &self.trunk, &mut self.policy);
    }

    #[inline(always)]
    fn pool(&mut self, model: &Model, sample: &Sample) {
        let mut pooled = [0.0; TRUNK_INPUTS];
        for block in &self.cells.blocks {
            add(at_mut(&mut pooled, 0), block, 1.0);
        }
        self.regions.clear();
        for blocks in regions(sample.blocks) {
            let mut inputs = [0.0; CHANNELS];
            for block in blocks {
                add(&mut inputs, &self.cells.blocks[block], 1.0);
            }
            let outputs = rectified(&REGION.forward(model, &inputs));
            pool(&mut pooled[OF_REGIONS..], &outputs);
            self.regions.push((inputs, outputs));
        }
        for line in &self.cells.lines {
            pool(&mut pooled[OF_LINES..], &excess(model, line));
        }
        self.pooled = pooled;
    }

    /// The loss, after which `policy` holds probabilities.
    #[inline(always)]
    pub fn score(&mut self, sample: &Sample) -> Loss {
        let top = self.policy.iter().copied().fold(f32::MIN, larger);
        self.policy.iter_mut().for_each(|policy| *policy = larger((*policy - top) * sample.scales.policy, -30.0).exp());
        let share = self.policy.iter().sum::<f32>().recip();
        self.policy.iter_mut().for_each(|policy| *policy *= share);
        let surprise = |value: f32| self.value.max(0.0) - self.value * value + (-self.value.abs()).exp().ln_1p();
        Loss {
            value: sample.value.map_or(0.0, surprise),
            policy: sample.best.map_or(0.0, |best| -self.policy[best].ln()),
            uncertainty: self.overshoots(sample).into_iter().flatten().map(|over| over * quantile_slope(over)).sum(),
        }
    }

    /// How far the uncertainty's fall and rise exceed the search's. The value counts as given, and learns nothing from this.
    #[inline(always)]
    fn overshoots(&self, sample: &Sample) -> Option<[f32; 2]> {
        let rise = ((sample.score - self.value) * sample.scales.uncertainty).clamp(-LARGEST_SWING, LARGEST_SWING);
        sample.value.map(|_| [self.uncertainty[0] + rise, self.uncertainty[1] - rise])
    }

    /// Adds the gradient of the loss to `sums`. It follows [`Pass::score`], and spoils the pass. `policy_share` is the
    /// weight of the policy's loss beside the value's.
    #[inline(always)]
    pub fn backward(&mut self, model: &Model, sample: &Sample, policy_share: f32, sums: &mut Model) {
        let value_error = sample.value.map_or(0.0, |value| sigmoid(self.value) - value);
        sums.head[layout::VALUE_BIAS.start] += value_error;
        add(at_mut(&mut sums.head, layout::VALUE_WEIGHTS.start), &self.trunk, value_error);
        let weight_errors = self.policy_back(model, sample, policy_share, sums);
        let mut trunk = POLICY.backward(model, sums, &self.trunk, &weight_errors);
        add(&mut trunk, at(&model.head, layout::VALUE_WEIGHTS.start), value_error);
        for (way, overshoot) in self.overshoots(sample).into_iter().flatten().enumerate() {
            let error = policy_share * SWING_SHARE * quantile_slope(overshoot);
            sums.head[layout::SWING_BIASES.start + way] += error;
            add(at_mut(&mut sums.head, swing_weights(way)), &self.trunk, error);
            add(&mut trunk, at(&model.head, swing_weights(way)), error);
        }
        add(at_mut(&mut sums.head, layout::SECOND_VALUE_WEIGHTS.start), &self.second, value_error);
        let second = product(at(&model.head, layout::SECOND_VALUE_WEIGHTS.start), &[value_error; SECOND]);
        add(&mut trunk, &SECOND_LAYER.backward(model, sums, &self.trunk, &gated(&second, &self.second)), 1.0);
        add(&mut trunk, &self.hot.policy_back(model, sample, sums, &self.cells, &self.trunk), 1.0);
        if sample.best.is_some() {
            let sources = (&mut self.cells, &mut self.hot);
            add(&mut trunk, &self.finalists.backward(model, sample, sums, sources, &self.trunk, &self.policy), 1.0);
        }

        let trunk = gated(&trunk, &self.trunk);
        for biases in state_biases(sample) {
            add(at_mut(&mut sums.head, biases), &trunk, 1.0);
        }
        self.hot.backward(model, sample, sums, &mut self.cells, &trunk);
        let pooled = TRUNK_LAYER.backward(model, sums, &self.pooled, &trunk);
        self.pool_back(model, sample, sums, &pooled);
        self.cells.backward(sample, sums, at(&self.policy_weights, 0));
    }

    /// Returns the gradients of the policy's weights, and leaves those of the candidates in `policy`.
    #[inline(always)]
    fn policy_back(&mut self, model: &Model, sample: &Sample, share: f32, sums: &mut Model) -> [f32; ROW] {
        /// Most moves are so unlikely that their gradient is not worth its cost.
        const NEGLIGIBLE: f32 = 7e-5;
        let mut weight_errors = [0.0; ROW];
        let Some(best) = sample.best else { return weight_errors };
        self.policy[best] -= 1.0;
        for (candidate, slot) in sample.candidates.iter().zip(&mut self.policy) {
            *slot *= share * sample.scales.policy;
            let error = *slot;
            if error.abs() <= share * NEGLIGIBLE {
                continue;
            }
            for bonus in bonuses(candidate) {
                sums.head[bonus] += error;
            }
            let number = usize::from(candidate.cell);
            let Some(cell) = sample.cells.get(number) else { continue };
            add(&mut weight_errors, &self.cells.features(model, sample, number), error);
            self.cells.move_errors[number] = error;
            self.cells.heard_back(model, sums, cell, at(&self.policy_weights, CHANNELS), error);
        }
        weight_errors
    }

    /// After this, the cells' blocks hold gradients.
    #[inline(always)]
    fn pool_back(&mut self, model: &Model, sample: &Sample, sums: &mut Model, errors: &[f32; TRUNK_INPUTS]) {
        let mut bias_errors = [0.0; SIGNALS];
        for (line, line_errors) in self.cells.lines.iter().zip(&mut self.cells.line_errors) {
            let errors = pool_back(&self.pooled[OF_LINES..], &errors[OF_LINES..], &excess(model, line));
            add(line_errors, &errors, 1.0);
            add(&mut bias_errors, &errors, 1.0);
        }
        add(at_mut(&mut sums.head, layout::LINE_BIASES.start), &bias_errors, 1.0);
        self.cells.blocks.fill(*at(errors, 0));
        for (blocks, (inputs, outputs)) in regions(sample.blocks).zip(&self.regions) {
            let errors = pool_back(&self.pooled[OF_REGIONS..], &errors[OF_REGIONS..], outputs);
            let errors = REGION.backward(model, sums, inputs, &errors);
            for block in blocks {
                add(&mut self.cells.blocks[block], &errors, 1.0);
            }
        }
    }
}
