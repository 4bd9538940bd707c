//! The kernels in ARM's 128-bit registers.

use std::arch::aarch64::{
    int8x16_t, int16x8_t, int32x4_t, vaddq_s16, vaddq_s32, vdupq_n_s16, vdupq_n_s32, vget_low_s8, vget_low_s16,
    vmaxq_s16, vmlal_high_s16, vmlal_s16, vpaddq_s32, vqrdmulhq_s16, vshll_high_n_s8, vshll_n_s8,
};

use bytemuck::cast;

use super::kernels::{CellView, GATE_SHIFT, Kernels, Lanes, Matrix};
use crate::nnue::spec::{CHANNELS, FEATURES, NODE};

/// This file is compiled only for targets that always have NEON, which is what makes the calls below sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Native;

impl Native {
    pub fn detect() -> Option<Self> {
        Some(Self)
    }
}

impl Kernels for Native {
    #[inline(always)]
    fn multiply<const P: usize, const O: usize>(
        self,
        matrix: &Matrix<P, O>,
        inputs: &[i16],
        mut sums: [i32; O],
    ) -> [i32; O] {
        const { assert!(O.is_multiple_of(16)) };
        // Sixteen outputs at a time, so that their sums stay in registers. The two of a pair meet only at the end.
        for (group, sums) in sums.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            // SAFETY: the target has NEON, and no pointer is involved.
            unsafe {
                let mut halves = [[vdupq_n_s32(0); 2]; 4];
                for (weights, &pair) in matrix.0.iter().zip(inputs.as_chunks::<2>().0) {
                    let weights: [int16x8_t; 4] = cast(weights.as_chunks::<16>().0[group]);
                    let pairs: int16x8_t = cast(vdupq_n_s32(cast(pair)));
                    for ([low, high], weights) in halves.iter_mut().zip(weights) {
                        *low = vmlal_s16(*low, vget_low_s16(weights), vget_low_s16(pairs));
                        *high = vmlal_high_s16(*high, weights, pairs);
                    }
                }
                for (sums, [low, high]) in sums.as_chunks_mut::<4>().0.iter_mut().zip(halves) {
                    *sums = cast(vaddq_s32(cast(*sums), vpaddq_s32(low, high)));
                }
            }
        }
        sums
    }

    #[inline(always)]
    fn features(self, CellView { cell, gates, lines }: CellView) -> Lanes<FEATURES> {
        // SAFETY: the target has NEON, and no pointer is involved.
        unsafe {
            let mut inputs = [vdupq_n_s16(0); FEATURES / 8];
            for (input, &channels) in inputs.iter_mut().zip(cell.0.as_chunks::<8>().0) {
                *input = vmaxq_s16(*input, cast(channels));
            }
            let gated = &mut inputs[CHANNELS / 8..];
            for direction in 0..4 {
                let (gates, line): (int8x16_t, [int16x8_t; 2]) = (cast(*gates[direction]), cast(lines[direction].0));
                gated[0] = vaddq_s16(gated[0], vqrdmulhq_s16(vshll_n_s8::<GATE_SHIFT>(vget_low_s8(gates)), line[0]));
                gated[1] = vaddq_s16(gated[1], vqrdmulhq_s16(vshll_high_n_s8::<GATE_SHIFT>(gates), line[1]));
            }
            Lanes(cast(inputs))
        }
    }

    #[inline(always)]
    fn scale(self, weights: &Lanes<NODE>, values: &Lanes<NODE>) -> Lanes<NODE> {
        let [weights, values]: [[int16x8_t; 2]; 2] = cast([weights.0, values.0]);
        // SAFETY: the target has NEON, and no pointer is involved.
        Lanes(cast(unsafe { [vqrdmulhq_s16(weights[0], values[0]), vqrdmulhq_s16(weights[1], values[1])] }))
    }

    #[inline(always)]
    fn dots<'a>(self, weights: &Lanes<FEATURES>, view: impl Fn(usize) -> CellView<'a>) -> [i32; 4] {
        // SAFETY: the target has NEON, and no pointer is involved.
        unsafe {
            let mut sums = [vdupq_n_s32(0); 4];
            for (index, sum) in sums.iter_mut().enumerate() {
                let inputs = self.features(view(index));
                for (&weights, &inputs) in weights.0.as_chunks::<8>().0.iter().zip(inputs.0.as_chunks::<8>().0) {
                    *sum = add_products(*sum, cast(weights), cast(inputs));
                }
            }
            cast(vpaddq_s32(vpaddq_s32(sums[0], sums[1]), vpaddq_s32(sums[2], sums[3])))
        }
    }
}

#[inline]
#[target_feature(enable = "neon")]
fn add_products(sums: int32x4_t, left: int16x8_t, right: int16x8_t) -> int32x4_t {
    vmlal_high_s16(vmlal_s16(sums, vget_low_s16(left), vget_low_s16(right)), left, right)
}
