//! Sums and maxima over groups of rows.

use std::ops::Range;

use super::{
    gather::{gather_row, scatter_row},
    rows::{add, at, at_mut, max, zip},
    tape::{Matrix, inlined},
};

impl<'t, const W: usize> Matrix<'t, W> {
    /// The sums of `count` groups. Each row adds its last `C` columns to the `K` groups that its entry of `groups`
    /// names.
    pub fn pool<const C: usize, const K: usize>(self, groups: &[[u16; K]], count: usize) -> Matrix<'t, C> {
        let groups = self.tape.keep(groups);
        let result = self.tape.sums(
            count,
            inlined!(|sums| {
                for (groups, row) in groups.iter().zip(self.rows) {
                    scatter_row(sums, groups, *at(row, W - C));
                }
            }),
        );
        result.with_backward(inlined!(move |gradients| {
            for (sum, groups) in self.gradients().iter_mut().zip(groups) {
                add(at_mut(sum, W - C), &gather_row(gradients, groups), 1.0);
            }
        }))
    }

    /// The sum of each run of rows.
    pub fn sum(self, runs: &[Range<usize>]) -> Self {
        self.reduce::<false>(runs)
    }

    /// The maximum of each run of rows, and at least zero.
    pub fn max(self, runs: &[Range<usize>]) -> Self {
        self.reduce::<true>(runs)
    }

    fn reduce<const IS_MAX: bool>(self, runs: &[Range<usize>]) -> Self {
        let runs = self.tape.keep(&Vec::from_iter(runs.iter().map(|run| (run.start, run.end))));
        let reduced = self.tape.rows(
            runs.len(),
            inlined!(|run| {
                let mut result = [0.0; W];
                for row in &self.rows[runs[run].0..runs[run].1] {
                    result = if IS_MAX { max(&result, row) } else { zip(&result, row, |sum, term| sum + term) };
                }
                result
            }),
        );
        reduced.with_backward(inlined!(move |gradients| {
            let sums = &mut *self.gradients();
            for ((&(start, end), result), mut left) in runs.iter().zip(reduced.rows).zip(gradients.iter().copied()) {
                for (sum, row) in sums[start..end].iter_mut().zip(&self.rows[start..end]) {
                    let mut taken = left;
                    if IS_MAX {
                        // Of rows that tie, the first takes the gradient.
                        let is_maximum = zip(row, result, |value, maximum| if value >= maximum { 1.0 } else { 0.0 });
                        taken = zip(&left, &is_maximum, |gradient, factor| gradient * factor);
                        add(&mut left, &taken, -1.0);
                    }
                    add(sum, &taken, 1.0);
                }
            }
        }))
    }
}
