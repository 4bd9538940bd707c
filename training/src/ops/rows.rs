//! Arithmetic on one row, in forms that the compiler vectorises.

/// The floats in one register.
const LANES: usize = 8;

/// Works on copies of whole registers, which leaves the compiler no doubt about overlap.
#[inline(always)]
pub fn zip<const N: usize>(left: &[f32; N], right: &[f32; N], combine: impl Fn(f32, f32) -> f32) -> [f32; N] {
    let mut result = [0.0; N];
    for register in 0..N / LANES {
        let (mut left, right) = (left.as_chunks::<LANES>().0[register], right.as_chunks::<LANES>().0[register]);
        for lane in 0..LANES {
            left[lane] = combine(left[lane], right[lane]);
        }
        result.as_chunks_mut().0[register] = left;
    }
    for rest in N / LANES * LANES..N {
        result[rest] = combine(left[rest], right[rest]);
    }
    result
}

#[inline(always)]
pub fn add<const N: usize>(sum: &mut [f32; N], terms: &[f32; N], factor: f32) {
    *sum = zip(sum, terms, |sum, term| sum + factor * term);
}

#[inline(always)]
pub fn add_product<const N: usize>(sum: &mut [f32; N], left: &[f32; N], right: &[f32; N]) {
    add(sum, &zip(left, right, |left, right| left * right), 1.0);
}

/// Sums in lanes, as the compiler may not reorder a plain sum to vectorise it.
#[inline(always)]
pub fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    const { assert!(N.is_multiple_of(LANES)) };
    let mut lanes = [0.0; LANES];
    for (left, right) in left.as_chunks::<LANES>().0.iter().zip(right.as_chunks::<LANES>().0) {
        add_product(&mut lanes, left, right);
    }
    // Or the compiler cuts the registers into pairs to suit this last sum.
    let lanes = std::hint::black_box(lanes);
    ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) + ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]))
}

#[inline(always)]
pub fn is_zero<const N: usize>(row: &[f32; N]) -> bool {
    row.iter().fold(0, |bits, number| bits | number.to_bits()) << 1 == 0
}

/// Unlike `f32::max`, this is one instruction.
#[inline(always)]
pub fn max<const N: usize>(left: &[f32; N], right: &[f32; N]) -> [f32; N] {
    zip(left, right, |left, right| if left > right { left } else { right })
}

#[inline(always)]
pub fn relu_backward<const N: usize>(gradients: &[f32; N], outputs: &[f32; N]) -> [f32; N] {
    zip(gradients, outputs, |gradient, output| if output > 0.0 { gradient } else { 0.0 })
}

/// The `N` numbers from `start` on.
#[inline(always)]
pub fn at<const N: usize>(numbers: &[f32], start: usize) -> &[f32; N] {
    numbers[start..].first_chunk().expect("the row is wide enough")
}

#[inline(always)]
pub fn at_mut<const N: usize>(numbers: &mut [f32], start: usize) -> &mut [f32; N] {
    numbers[start..].first_chunk_mut().expect("the row is wide enough")
}
