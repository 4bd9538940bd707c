//! The kernels in 256-bit registers.

use std::arch::x86_64::{
    __m256i, _mm_add_epi32, _mm256_add_epi16, _mm256_add_epi32, _mm256_castsi256_si128, _mm256_cvtepi8_epi16,
    _mm256_extracti128_si256, _mm256_hadd_epi32, _mm256_madd_epi16, _mm256_max_epi16, _mm256_mulhrs_epi16,
    _mm256_packs_epi32, _mm256_permute4x64_epi64, _mm256_set1_epi16, _mm256_set1_epi32, _mm256_setzero_si256,
    _mm256_slli_epi16, _mm256_srai_epi32,
};

use bytemuck::cast;

use super::kernels::{CellView, GATE_SHIFT, Kernels, Lanes, Matrix};
use crate::nnue::spec::{FEATURES, NODE, WEIGHT_ONE};

/// Exists only on a CPU that has AVX2 and BMI, which is what makes the calls below sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Native(());

impl Native {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }
}

impl Kernels for Native {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn widened<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves the features.
        unsafe { widened(work) }
    }

    #[inline(always)]
    fn multiply<const P: usize, const O: usize>(
        self,
        matrix: &Matrix<P, O>,
        inputs: &[i16],
        mut sums: [i32; O],
    ) -> [i32; O] {
        for (weights, &pair) in matrix.0.iter().zip(inputs.as_chunks::<2>().0) {
            for (sums, &weights) in sums.as_chunks_mut::<8>().0.iter_mut().zip(weights.as_chunks::<8>().0) {
                // SAFETY: `self` proves the features, and no pointer is involved.
                *sums = cast(unsafe {
                    _mm256_add_epi32(cast(*sums), _mm256_madd_epi16(cast(weights), _mm256_set1_epi32(cast(pair))))
                });
            }
        }
        sums
    }

    #[inline(always)]
    fn narrow<const O: usize>(self, sums: [i32; O], floor: i16) -> [i16; O] {
        const { assert!(O.is_multiple_of(16)) };
        const SHIFT: i32 = WEIGHT_ONE.ilog2() as i32;
        let mut outputs = [0; O];
        for (outputs, &sums) in outputs.as_chunks_mut::<16>().0.iter_mut().zip(sums.as_chunks::<16>().0) {
            let [low, high]: [__m256i; 2] = cast(sums);
            // SAFETY: `self` proves the features, and no pointer is involved.
            *outputs = cast(unsafe {
                let packed = _mm256_packs_epi32(_mm256_srai_epi32::<SHIFT>(low), _mm256_srai_epi32::<SHIFT>(high));
                _mm256_max_epi16(_mm256_permute4x64_epi64::<0b11_01_10_00>(packed), _mm256_set1_epi16(floor))
            });
        }
        outputs
    }

    #[inline(always)]
    fn features(self, CellView { cell, gates, lines }: CellView) -> Lanes<FEATURES> {
        // SAFETY: `self` proves the features, and no pointer is involved.
        unsafe {
            let mut gated = _mm256_setzero_si256();
            for direction in 0..4 {
                let gates = _mm256_slli_epi16::<GATE_SHIFT>(_mm256_cvtepi8_epi16(cast(*gates[direction])));
                gated = _mm256_add_epi16(gated, _mm256_mulhrs_epi16(gates, cast(lines[direction].0)));
            }
            let (cell, zero) = (cast::<_, [__m256i; 3]>(cell.0), _mm256_setzero_si256());
            let inputs = [
                _mm256_max_epi16(cell[0], zero),
                _mm256_max_epi16(cell[1], zero),
                _mm256_max_epi16(cell[2], zero),
                gated,
            ];
            Lanes(cast(inputs))
        }
    }

    #[inline(always)]
    fn scale(self, weights: &Lanes<NODE>, values: &Lanes<NODE>) -> Lanes<NODE> {
        // SAFETY: `self` proves the features, and no pointer is involved.
        Lanes(cast(unsafe { _mm256_mulhrs_epi16(cast(weights.0), cast(values.0)) }))
    }

    #[inline(always)]
    fn dots<'a>(self, weights: &Lanes<FEATURES>, view: impl Fn(usize) -> CellView<'a>) -> [i32; 4] {
        // SAFETY: `self` proves the features, and no pointer is involved.
        unsafe {
            let dot = {
                #[inline(always)]
                |index| {
                    let (inputs, mut sum) = (self.features(view(index)), _mm256_setzero_si256());
                    for (&weights, &inputs) in weights.0.as_chunks::<16>().0.iter().zip(inputs.0.as_chunks::<16>().0) {
                        sum = _mm256_add_epi32(sum, _mm256_madd_epi16(cast(weights), cast(inputs)));
                    }
                    sum
                }
            };
            let sums = [dot(0), dot(1), dot(2), dot(3)];
            let halves = _mm256_hadd_epi32(_mm256_hadd_epi32(sums[0], sums[1]), _mm256_hadd_epi32(sums[2], sums[3]));
            cast(_mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256::<1>(halves)))
        }
    }
}
