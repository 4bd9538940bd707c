//! The kernels in 256-bit registers.

use std::arch::x86_64::{
    _MM_HINT_T0, _mm_add_epi32, _mm_prefetch, _mm256_add_epi16, _mm256_add_epi32, _mm256_castsi256_si128,
    _mm256_cvtepi8_epi16, _mm256_extracti128_si256, _mm256_hadd_epi32, _mm256_madd_epi16, _mm256_max_epi16,
    _mm256_mulhrs_epi16, _mm256_set1_epi32, _mm256_setzero_si256, _mm256_slli_epi16,
};

use bytemuck::cast;

use super::{GATE_SHIFT, Kernels, Lanes, Listener, Matrix, ROW, Signals};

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
    fn prefetch<T>(self, item: *const T) {
        // SAFETY: a prefetch only hints, whatever the address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(item.cast()) }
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
    fn hear(self, Listener { gates, lines, .. }: Listener) -> Signals {
        // SAFETY: `self` proves the features, and no pointer is involved.
        unsafe {
            let mut heard = _mm256_setzero_si256();
            for direction in 0..4 {
                let gates = _mm256_slli_epi16::<GATE_SHIFT>(_mm256_cvtepi8_epi16(cast(*gates[direction])));
                heard = _mm256_add_epi16(heard, _mm256_mulhrs_epi16(gates, cast(lines[direction].0)));
            }
            Lanes(cast(heard))
        }
    }

    #[inline(always)]
    fn dots<'a>(self, weights: &Lanes<ROW>, listener: impl Fn(usize) -> Listener<'a>) -> [i32; 4] {
        let (heard_weights, cell_weights) = weights.0.as_chunks::<16>().0.split_last().expect("there are weights");
        // SAFETY: `self` proves the features, and no pointer is involved.
        unsafe {
            let zero = _mm256_setzero_si256();
            let dot = {
                #[inline(always)]
                |index| {
                    let listener = listener(index);
                    let mut sum = _mm256_madd_epi16(cast(*heard_weights), cast(self.hear(listener).0));
                    for (&weights, &inputs) in cell_weights.iter().zip(listener.cell.0.as_chunks::<16>().0) {
                        let products = _mm256_madd_epi16(cast(weights), _mm256_max_epi16(cast(inputs), zero));
                        sum = _mm256_add_epi32(sum, products);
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
