//! The operations that each instruction set provides, and their plain twins.
//!
//! All wrap on overflow, so they agree bit for bit unless a line's sum or a scaled value is `i16::MIN`. Neither is ever
//! negative.

use crate::nnue::spec::{CHANNELS, FEATURES, GATE_DIVISOR, LINE, NODE, WEIGHT_ONE};

/// A rounded multiplication divides by 2 to the 15th. Shifting a gate by this leaves [`GATE_DIVISOR`].
#[allow(dead_code, reason = "a target without kernels of its own has no such multiplication")]
pub(super) const GATE_SHIFT: i32 = 15 - GATE_DIVISOR.ilog2() as i32;

/// Numbers that fill whole registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub struct Lanes<const N: usize>(pub [i16; N]);

/// The numbers of one cell or one sum of cells.
pub type Channels = Lanes<CHANNELS>;
pub type LineChannels = Lanes<LINE>;
pub type Gates = [i8; LINE];

impl<const N: usize> Lanes<N> {
    pub const ZERO: Self = Self([0; N]);

    #[inline(always)]
    pub fn zip(&self, other: &Self, combine: impl Fn(i16, i16) -> i16) -> Self {
        let mut result = *self;
        for lane in 0..N {
            result.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        result
    }
}

impl<const N: usize> Default for Lanes<N> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Channels {
    #[inline(always)]
    pub fn line_channels(&self) -> LineChannels {
        Lanes(*self.0.last_chunk().expect("the line channels come last"))
    }
}

/// All that a cell's features are computed from.
#[derive(Clone, Copy)]
pub struct CellView<'a> {
    /// Negatives included.
    pub cell: &'a Channels,
    pub gates: [&'a Gates; 4],
    pub lines: [&'a LineChannels; 4],
}

/// The weights of a layer, for each pair of inputs and each output.
#[repr(align(64))]
pub struct Matrix<const PAIRS: usize, const OUTPUTS: usize>(pub [[[i16; 2]; OUTPUTS]; PAIRS]);

impl<const PAIRS: usize, const OUTPUTS: usize> Matrix<PAIRS, OUTPUTS> {
    /// `rows` has one for each input.
    pub fn new(rows: &[[i16; OUTPUTS]]) -> Self {
        assert_eq!(rows.len(), 2 * PAIRS);
        let pair = |pair: usize| std::array::from_fn(|output| [rows[2 * pair][output], rows[2 * pair + 1][output]]);
        Self(std::array::from_fn(pair))
    }
}

pub trait Kernels: Copy {
    /// Adds `inputs` times `matrix` to `sums`.
    fn multiply<const P: usize, const O: usize>(
        self,
        matrix: &Matrix<P, O>,
        inputs: &[i16],
        sums: [i32; O],
    ) -> [i32; O];

    /// A cell's channels after the ReLU, then the sums of its four lines, each multiplied by its gates there.
    fn features(self, view: CellView) -> Lanes<FEATURES>;

    /// The products of `weights` with the features of four cells.
    fn dots<'a>(self, weights: &Lanes<FEATURES>, view: impl Fn(usize) -> CellView<'a>) -> [i32; 4];

    /// The products of `weights` and `values`, divided by 2 to the 15th and rounded.
    fn scale(self, weights: &Lanes<NODE>, values: &Lanes<NODE>) -> Lanes<NODE>;

    #[inline(always)]
    fn dot<const N: usize>(self, left: &[i16; N], right: &[i16; N]) -> i32 {
        let mut sum = 0i32;
        for lane in 0..N {
            sum = sum.wrapping_add(i32::from(left[lane]) * i32::from(right[lane]));
        }
        sum
    }

    /// A layer's outputs from its sums, none below `floor`.
    #[inline(always)]
    fn narrow<const O: usize>(self, sums: [i32; O], floor: i16) -> [i16; O] {
        let mut outputs = [0; O];
        for (output, sum) in outputs.iter_mut().zip(sums) {
            *output = ((sum >> WEIGHT_ONE.ilog2()).clamp(i16::MIN.into(), i16::MAX.into()) as i16).max(floor);
        }
        outputs
    }

    #[inline(always)]
    fn copy<const N: usize>(self, to: &mut Lanes<N>, from: &Lanes<N>) {
        *to = *from;
    }

    /// Runs `work`, and lets the compiler use these instructions on all that it inlines.
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portable;

impl Kernels for Portable {
    #[inline]
    fn multiply<const P: usize, const O: usize>(
        self,
        matrix: &Matrix<P, O>,
        inputs: &[i16],
        mut sums: [i32; O],
    ) -> [i32; O] {
        for (weights, pair) in matrix.0.iter().zip(inputs.as_chunks::<2>().0) {
            for (sum, weights) in sums.iter_mut().zip(weights) {
                let product = |input: usize| i32::from(weights[input]) * i32::from(pair[input]);
                *sum = sum.wrapping_add(product(0)).wrapping_add(product(1));
            }
        }
        sums
    }

    #[inline]
    fn features(self, CellView { cell, gates, lines }: CellView) -> Lanes<FEATURES> {
        let mut features = Lanes::ZERO;
        features.0[..CHANNELS].copy_from_slice(&cell.0.map(|channel| channel.max(0)));
        for (gates, line) in gates.into_iter().zip(lines) {
            for ((gated, &gate), sum) in features.0[CHANNELS..].iter_mut().zip(gates).zip(line.0) {
                let product = i32::from(gate) * i32::from(sum) + GATE_DIVISOR / 2;
                *gated = gated.wrapping_add((product >> GATE_DIVISOR.ilog2()) as i16);
            }
        }
        features
    }

    #[inline]
    fn scale(self, weights: &Lanes<NODE>, values: &Lanes<NODE>) -> Lanes<NODE> {
        weights.zip(values, |weight, value| ((i32::from(weight) * i32::from(value) + (1 << 14)) >> 15) as i16)
    }

    #[inline]
    fn dots<'a>(self, weights: &Lanes<FEATURES>, view: impl Fn(usize) -> CellView<'a>) -> [i32; 4] {
        std::array::from_fn(|index| self.dot(&weights.0, &self.features(view(index)).0))
    }
}
