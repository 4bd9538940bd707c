//! The products that compilers do not vectorise well, in AVX2, NEON, SIMD128 and plain Rust.

mod kernels;
#[cfg_attr(target_arch = "x86_64", path = "avx2.rs")]
#[cfg_attr(all(target_arch = "aarch64", target_feature = "neon"), path = "neon.rs")]
#[cfg_attr(target_feature = "simd128", path = "simd128.rs")]
mod native;

pub use self::kernels::{CellView, Channels, Gates, Kernels, Lanes, LineChannels, Matrix, Portable};
use self::native::Native;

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
                let $kernels = super::simd::Portable;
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
            let cells: [Channels; 4] = from_fn(|_| Lanes(from_fn(|_| number(random))));
            let gates: [Gates; 7] = from_fn(|_| from_fn(|_| (number(random) >> 8) as i8));
            let lines: [LineChannels; 7] = from_fn(|_| Lanes(from_fn(|_| number(random).max(-i16::MAX))));
            let view = |index: usize| CellView {
                cell: &cells[index],
                gates: from_fn(|direction| &gates[index + direction]),
                lines: from_fn(|direction| &lines[index + direction]),
            };
            assert_eq!(native.dot(&cells[0].0, &cells[1].0), Portable.dot(&cells[0].0, &cells[1].0));
            let factors = Lanes(from_fn(|_| number(random)));
            assert_eq!(native.run(|| native.scale(&factors, &lines[0])), Portable.scale(&factors, &lines[0]));
            assert_eq!(native.run(|| native.features(view(0))), Portable.features(view(0)));
            assert_eq!(native.run(|| native.dots(&weights, view)), Portable.dots(&weights, view));
        }
    }
}
