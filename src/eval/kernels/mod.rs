//! The two products that compilers do not vectorise well, in AVX2 and in plain Rust.
//!
//! Both wrap on overflow, so they agree bit for bit on any input.

#[cfg(target_arch = "x86_64")]
mod avx2;

use super::layout::CHANNELS;

/// The numbers of one cell or one sum of cells, on a cache line of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Vector(pub [i16; CHANNELS]);

impl Vector {
    pub const ZERO: Self = Self([0; CHANNELS]);

    #[inline(always)]
    pub fn zip(&self, other: &Self, combine: impl Fn(i16, i16) -> i16) -> Self {
        let mut result = *self;
        for channel in 0..CHANNELS {
            result.0[channel] = combine(self.0[channel], other.0[channel]);
        }
        result
    }
}

/// The weights of a layer, for each pair of inputs and each output.
#[repr(align(64))]
pub struct Matrix<const PAIRS: usize, const OUTPUTS: usize>(pub [[[i16; 2]; OUTPUTS]; PAIRS]);

pub trait Kernels: Copy {
    /// Adds `inputs` times `matrix` to `sums`.
    fn multiply<const P: usize, const O: usize>(
        self,
        matrix: &Matrix<P, O>,
        inputs: &[i16],
        sums: [i32; O],
    ) -> [i32; O];

    /// The products of `weights` with the positive parts of four cells.
    fn dots(self, weights: &Vector, cells: [&Vector; 4]) -> [i32; 4];
}

/// A choice of kernels that this CPU can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Simd {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Simd {
    pub fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Portable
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
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2($kernels) => $kernels.run(
                #[inline(always)]
                || $body,
            ),
        }
    };
}
pub(super) use with_kernels;

#[derive(Clone, Copy)]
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
    fn dots(self, weights: &Vector, cells: [&Vector; 4]) -> [i32; 4] {
        cells.map(|cell| {
            let products =
                weights.0.iter().zip(cell.0).map(|(&weight, input)| i32::from(weight) * i32::from(input.max(0)));
            products.fold(0, i32::wrapping_add)
        })
    }
}
