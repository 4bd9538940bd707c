//! Arithmetic on short arrays of floats, in forms that the compiler vectorises.

/// The floats in one register.
const LANES: usize = 8;

#[inline(always)]
pub fn add<const N: usize>(sum: &mut [f32; N], terms: &[f32; N], factor: f32) {
    *sum = zip(sum, terms, |sum, term| sum + factor * term);
}

/// Works on copies of whole registers, which leaves the compiler no doubt about overlap.
#[inline(always)]
pub fn zip<const N: usize>(left: &[f32; N], right: &[f32; N], combine: impl Fn(f32, f32) -> f32) -> [f32; N] {
    const { assert!(N.is_multiple_of(LANES)) };
    let mut result = [0.0; N];
    for register in 0..N / LANES {
        let (mut left, right) = (left.as_chunks::<LANES>().0[register], right.as_chunks::<LANES>().0[register]);
        for lane in 0..LANES {
            left[lane] = combine(left[lane], right[lane]);
        }
        result.as_chunks_mut().0[register] = left;
    }
    result
}

#[inline(always)]
pub fn product<const N: usize>(left: &[f32; N], right: &[f32; N]) -> [f32; N] {
    zip(left, right, |left, right| left * right)
}

/// Sums in lanes, as the compiler may not reorder a plain sum to vectorise it.
#[inline(always)]
pub fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    let mut lanes = [0.0; LANES];
    for (left, right) in left.as_chunks::<LANES>().0.iter().zip(right.as_chunks::<LANES>().0) {
        add(&mut lanes, &product(left, right), 1.0);
    }
    // Or the compiler cuts the registers into pairs to suit this last sum.
    let lanes = std::hint::black_box(lanes);
    ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) + ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]))
}

/// Unlike `f32::max`, this is one instruction.
#[inline(always)]
pub fn larger(left: f32, right: f32) -> f32 {
    if left > right { left } else { right }
}

#[inline(always)]
pub fn smaller(left: f32, right: f32) -> f32 {
    if left < right { left } else { right }
}

#[inline(always)]
pub fn rectified<const N: usize>(numbers: &[f32; N]) -> [f32; N] {
    zip(numbers, &[0.0; N], larger)
}

/// The gradients of the outputs that the rectifier let through.
#[inline(always)]
pub fn gated<const N: usize>(gradients: &[f32; N], outputs: &[f32; N]) -> [f32; N] {
    zip(gradients, outputs, |gradient, output| if output > 0.0 { gradient } else { 0.0 })
}

/// Takes `outputs` into the sums at the start of `pooled`, and the maxima after them.
#[inline(always)]
pub fn pool<const N: usize>(pooled: &mut [f32], outputs: &[f32; N]) {
    add(at_mut(pooled, 0), outputs, 1.0);
    *at_mut(pooled, N) = zip(at(pooled, N), outputs, larger);
}

/// The gradients of rectified `outputs`, from the `errors` of their [`pool`].
#[inline(always)]
pub fn pool_back<const N: usize>(pooled: &[f32], errors: &[f32], outputs: &[f32; N]) -> [f32; N] {
    let is_maximum = zip(outputs, at(pooled, N), |output, maximum| if output >= maximum { 1.0 } else { 0.0 });
    let mut gradients = product(&is_maximum, at(errors, N));
    add(&mut gradients, at(errors, 0), 1.0);
    gated(&gradients, outputs)
}

#[inline(always)]
pub fn refill<T: Clone>(list: &mut Vec<T>, length: usize, item: T) {
    list.clear();
    list.resize(length, item);
}

/// The `N` numbers from `start` on.
#[inline(always)]
pub fn at<const N: usize>(numbers: &[f32], start: usize) -> &[f32; N] {
    numbers[start..].first_chunk().expect("the layout has room")
}

#[inline(always)]
pub fn at_mut<const N: usize>(numbers: &mut [f32], start: usize) -> &mut [f32; N] {
    numbers[start..].first_chunk_mut().expect("the layout has room")
}

pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
