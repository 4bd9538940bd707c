//! The products that compilers do not vectorise well, in AVX2, NEON, SIMD128 and plain Rust.
//!
//! All wrap on overflow, so they agree bit for bit on any input but a signal or voice of `i16::MIN`. None is negative.

#[cfg_attr(target_arch = "x86_64", path = "avx2.rs")]
#[cfg_attr(all(target_arch = "aarch64", target_feature = "neon"), path = "neon.rs")]
#[cfg_attr(target_feature = "simd128", path = "simd128.rs")]
mod native;

use self::native::Native;
use super::layout::{CHANNELS, GATE_DIVISOR, HOT, ROW, SIGNALS, WEIGHT_ONE};

/// A rounded multiplication divides by 2 to the 15th. Shifting a gate by this leaves [`GATE_DIVISOR`].
#[allow(dead_code, reason = "a target without kernels of its own has no such multiplication")]
const GATE_SHIFT: i32 = 15 - GATE_DIVISOR.ilog2() as i32;

/// Numbers that fill whole registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub struct Lanes<const N: usize>(pub [i16; N]);

/// The numbers of one cell or one sum of cells.
pub type Vector = Lanes<CHANNELS>;
pub type Signals = Lanes<SIGNALS>;
pub type Gates = [i8; SIGNALS];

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

impl Vector {
    #[inline(always)]
    pub fn signals(&self) -> Signals {
        Lanes(*self.0.last_chunk().expect("the signals come last"))
    }
}

#[inline(always)]
pub fn dot<const N: usize>(left: &[i16; N], right: &[i16; N]) -> i32 {
    let mut sum = 0i32;
    for lane in 0..N {
        sum = sum.wrapping_add(i32::from(left[lane]) * i32::from(right[lane]));
    }
    sum
}

/// All that a move's policy is read from.
#[derive(Clone, Copy)]
pub struct Listener<'a> {
    /// Negatives included.
    pub cell: &'a Vector,
    pub gates: [&'a Gates; 4],
    pub lines: [&'a Signals; 4],
}

/// The weights of a layer, for each pair of inputs and each output.
#[repr(align(64))]
pub struct Matrix<const PAIRS: usize, const OUTPUTS: usize>(pub [[[i16; 2]; OUTPUTS]; PAIRS]);

impl<const PAIRS: usize, const OUTPUTS: usize> Matrix<PAIRS, OUTPUTS> {
    /// `weight` takes an input and an output.
    pub fn new(weight: impl Fn(usize, usize) -> i16) -> Self {
        let pair = |pair| std::array::from_fn(|output| [weight(2 * pair, output), weight(2 * pair + 1, output)]);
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

    /// A cell's positive parts, then what it hears: the signals on its four lines, through its gates.
    fn inputs(self, listener: Listener) -> Lanes<ROW>;

    /// The products of `weights` with the inputs of four cells.
    fn dots<'a>(self, weights: &Lanes<ROW>, listener: impl Fn(usize) -> Listener<'a>) -> [i32; 4];

    /// The products of `weights` and `voice`, divided by 2 to the 15th and rounded.
    fn scale(self, weights: &Lanes<HOT>, voice: &Lanes<HOT>) -> Lanes<HOT>;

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

/// A choice of kernels that this CPU can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Simd {
    Portable,
    Native(Native),
}

impl Simd {
    pub fn fastest() -> Self {
        Native::detect().map_or(Self::Portable, Self::Native)
    }

    /// Runs `work`, and lets the compiler use these instructions on all that it inlines.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self {
            Self::Portable => work(),
            Self::Native(native) => native.run(work),
        }
    }
}

/// Evaluates `$body` with `$kernels` bound, compiled once for each instruction set.
macro_rules! with_kernels {
    ($simd:expr, |$kernels:ident| $body:expr) => {
        match $simd {
            Simd::Portable => {
                let $kernels = super::kernels::Portable;
                $body
            }
            Simd::Native($kernels) => $kernels.run(
                #[inline(always)]
                || $body,
            ),
        }
    };
}
pub(super) use with_kernels;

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
    fn inputs(self, Listener { cell, gates, lines }: Listener) -> Lanes<ROW> {
        let mut inputs = Lanes::ZERO;
        inputs.0[..CHANNELS].copy_from_slice(&cell.0.map(|channel| channel.max(0)));
        for (gates, line) in gates.into_iter().zip(lines) {
            for ((heard, &gate), signal) in inputs.0[CHANNELS..].iter_mut().zip(gates).zip(line.0) {
                let product = i32::from(gate) * i32::from(signal) + GATE_DIVISOR / 2;
                *heard = heard.wrapping_add((product >> GATE_DIVISOR.ilog2()) as i16);
            }
        }
        inputs
    }

    #[inline]
    fn scale(self, weights: &Lanes<HOT>, voice: &Lanes<HOT>) -> Lanes<HOT> {
        weights.zip(voice, |weight, voice| ((i32::from(weight) * i32::from(voice) + (1 << 14)) >> 15) as i16)
    }

    #[inline]
    fn dots<'a>(self, weights: &Lanes<ROW>, listener: impl Fn(usize) -> Listener<'a>) -> [i32; 4] {
        std::array::from_fn(|index| dot(&weights.0, &self.inputs(listener(index)).0))
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;
    use crate::random::Random;

    /// One number in four is at an end of the range, where sums wrap.
    fn number(random: &mut Random) -> i16 {
        let any = random.bits() as i16;
        random.pick(&[i16::MIN, i16::MAX, any, any, any, any, any / 64, any / 64])
    }

    #[test]
    fn native_equals_portable_on_any_numbers() {
        let (Some(native), random) = (Native::detect(), &mut Random::new(1)) else { return };
        for _ in 0..300 {
            let matrix = Matrix::<8, 32>(from_fn(|_| from_fn(|_| from_fn(|_| number(random)))));
            let (inputs, sums): ([i16; 16], _) = (from_fn(|_| number(random)), from_fn(|_| random.bits() as i32));
            assert_eq!(
                native.run(|| native.multiply(&matrix, &inputs, sums)),
                Portable.multiply(&matrix, &inputs, sums)
            );
            let (sums, floor) = (sums.map(|sum| sum >> random.below(12)), number(random));
            assert_eq!(native.narrow(sums, floor), Portable.narrow(sums, floor));

            let weights = Lanes(from_fn(|_| number(random)));
            let cells: [Vector; 4] = from_fn(|_| Lanes(from_fn(|_| number(random))));
            let gates: [Gates; 7] = from_fn(|_| from_fn(|_| (number(random) >> 8) as i8));
            let lines: [Signals; 7] = from_fn(|_| Lanes(from_fn(|_| number(random).max(-i16::MAX))));
            let listener = |index: usize| Listener {
                cell: &cells[index],
                gates: from_fn(|direction| &gates[index + direction]),
                lines: from_fn(|direction| &lines[index + direction]),
            };
            let link = Lanes(from_fn(|_| number(random)));
            assert_eq!(native.run(|| native.scale(&link, &lines[0])), Portable.scale(&link, &lines[0]));
            assert_eq!(native.run(|| native.inputs(listener(0))), Portable.inputs(listener(0)));
            assert_eq!(native.run(|| native.dots(&weights, listener)), Portable.dots(&weights, listener));
        }
    }
}
