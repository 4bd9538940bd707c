//! The kernels in WebAssembly's 128-bit registers.

use std::arch::wasm32::{
    i8x16_shuffle, i16x8_add, i16x8_max, i16x8_narrow_i32x4, i16x8_q15mulr_sat, i16x8_splat, i32x4_add,
    i32x4_dot_i16x8, i32x4_shr, i32x4_shuffle, i32x4_splat, v128,
};

use bytemuck::cast;

use super::kernels::{CellView, GATE_SHIFT, Kernels, Lanes, Matrix};
use crate::nnue::spec::{CHANNELS, FEATURES, NODE, WEIGHT_ONE};

/// The whole module is compiled for SIMD128, so a browser without it refuses to load it.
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
        if O.is_multiple_of(32) {
            multiply_in_groups::<P, O, 8>(matrix, inputs, &mut sums);
        } else {
            multiply_in_groups::<P, O, 4>(matrix, inputs, &mut sums);
        }
        sums
    }

    #[inline(always)]
    fn narrow<const O: usize>(self, sums: [i32; O], floor: i16) -> [i16; O] {
        let mut outputs = [0; O];
        for (outputs, &sums) in outputs.as_chunks_mut::<8>().0.iter_mut().zip(sums.as_chunks::<8>().0) {
            let [low, high]: [v128; 2] = cast(sums);
            let narrowed = i16x8_narrow_i32x4(i32x4_shr(low, WEIGHT_ONE.ilog2()), i32x4_shr(high, WEIGHT_ONE.ilog2()));
            *outputs = cast(i16x8_max(narrowed, i16x8_splat(floor)));
        }
        outputs
    }

    /// A plain copy would become `memory.copy`, which is a call into the browser.
    #[inline(always)]
    fn copy<const N: usize>(self, to: &mut Lanes<N>, from: &Lanes<N>) {
        for (to, &from) in to.0.as_chunks_mut::<8>().0.iter_mut().zip(from.0.as_chunks::<8>().0) {
            // SAFETY: `Lanes` is aligned for registers, and the chunk is as long as one.
            unsafe { std::ptr::from_mut(to).cast::<v128>().write_volatile(cast(from)) };
        }
    }

    #[inline(always)]
    fn features(self, CellView { cell, gates, lines }: CellView) -> Lanes<FEATURES> {
        // The shuffles put each gate in a high byte.
        const { assert!(GATE_SHIFT == 8) };
        let zero = i16x8_splat(0);
        let mut inputs = [zero; FEATURES / 8];
        for (input, &channels) in inputs.iter_mut().zip(cell.0.as_chunks::<8>().0) {
            *input = i16x8_max(zero, cast(channels));
        }
        let gated = &mut inputs[CHANNELS / 8..];
        for direction in 0..4 {
            let (gates, line): (v128, [v128; 2]) = (cast(*gates[direction]), cast(lines[direction].0));
            let low = i8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(zero, gates);
            let high = i8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(zero, gates);
            gated[0] = i16x8_add(gated[0], i16x8_q15mulr_sat(low, line[0]));
            gated[1] = i16x8_add(gated[1], i16x8_q15mulr_sat(high, line[1]));
        }
        Lanes(cast(inputs))
    }

    #[inline(always)]
    fn scale(self, weights: &Lanes<NODE>, values: &Lanes<NODE>) -> Lanes<NODE> {
        let [weights, values]: [[v128; 2]; 2] = cast([weights.0, values.0]);
        Lanes(cast([i16x8_q15mulr_sat(weights[0], values[0]), i16x8_q15mulr_sat(weights[1], values[1])]))
    }

    #[inline(always)]
    fn dot<const N: usize>(self, left: &[i16; N], right: &[i16; N]) -> i32 {
        cast::<_, [i32; 4]>(partial_dots(left, right)).into_iter().fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn dots<'a>(self, weights: &Lanes<FEATURES>, view: impl Fn(usize) -> CellView<'a>) -> [i32; 4] {
        let mut sums = [i32x4_splat(0); 4];
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum = partial_dots(&weights.0, &self.features(view(index)).0);
        }
        cast(add_pairs(add_pairs(sums[0], sums[1]), add_pairs(sums[2], sums[3])))
    }
}

/// Four numbers whose sum is the dot product.
#[inline(always)]
fn partial_dots<const N: usize>(left: &[i16; N], right: &[i16; N]) -> v128 {
    const { assert!(N.is_multiple_of(8)) };
    let mut sums = i32x4_splat(0);
    for (&left, &right) in left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0) {
        sums = i32x4_add(sums, i32x4_dot_i16x8(cast(left), cast(right)));
    }
    sums
}

#[inline(always)]
fn add_pairs(left: v128, right: v128) -> v128 {
    i32x4_add(i32x4_shuffle::<0, 2, 4, 6>(left, right), i32x4_shuffle::<1, 3, 5, 7>(left, right))
}

/// Takes as many outputs at a time as `REGISTERS` hold, so that their sums never go to memory.
#[inline(always)]
fn multiply_in_groups<const P: usize, const O: usize, const REGISTERS: usize>(
    matrix: &Matrix<P, O>,
    inputs: &[i16],
    sums: &mut [i32; O],
) {
    for (group, sums) in sums.as_chunks_mut::<4>().0.as_chunks_mut::<REGISTERS>().0.iter_mut().enumerate() {
        let mut registers: [v128; REGISTERS] = sums.map(cast);
        for (weights, &pair) in matrix.0.iter().zip(inputs.as_chunks::<2>().0) {
            let weights = &weights.as_chunks::<4>().0.as_chunks::<REGISTERS>().0[group];
            for (sum, &weights) in registers.iter_mut().zip(weights) {
                *sum = i32x4_add(*sum, i32x4_dot_i16x8(cast(weights), i32x4_splat(cast(pair))));
            }
        }
        *sums = registers.map(cast);
    }
}
