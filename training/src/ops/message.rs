//! Products along the edges of a graph.

use super::{
    rows::{add, add_product, dot, is_zero},
    tape::{Matrix, inlined},
};

/// Row `from` of the input times row `weight` of the weights is added to row `to` of the result.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: u16,
    pub weight: u16,
    pub to: u16,
}

impl Edge {
    #[inline(always)]
    pub fn new(from: usize, weight: usize, to: usize) -> Self {
        Self { from: from as u16, weight: weight as u16, to: to as u16 }
    }

    #[inline(always)]
    fn indices(&self) -> [usize; 3] {
        [self.from.into(), self.weight.into(), self.to.into()]
    }
}

impl<'t, const W: usize> Matrix<'t, W> {
    /// `count` rows, each the sum of the products on its edges, column by column. It is quickest if the edges to one
    /// row follow each other.
    pub fn message(self, weights: Self, edges: &[Edge], count: usize) -> Self {
        let edges = self.tape.keep(edges);
        let runs = move || edges.chunk_by(|edge, next| edge.to == next.to).map(|run| (usize::from(run[0].to), run));
        let result = self.tape.sums(
            count,
            inlined!(|sums| {
                for (to, run) in runs() {
                    let mut sum = sums[to];
                    for [from, weight, _] in run.iter().map(Edge::indices) {
                        add_product(&mut sum, &self.rows[from], &weights.rows[weight]);
                    }
                    sums[to] = sum;
                }
            }),
        );
        result.with_backward(inlined!(move |gradients| {
            let (own_sums, weight_sums) = (&mut *self.gradients(), &mut *weights.gradients());
            for (to, run) in runs() {
                let gradient = gradients[to];
                for [from, weight, _] in if is_zero(&gradient) { &[] } else { run }.iter().map(Edge::indices) {
                    let (input, factors) = (self.rows[from], weights.rows[weight]);
                    add_product(&mut own_sums[from], &gradient, &factors);
                    add_product(&mut weight_sums[weight], &gradient, &input);
                }
            }
        }))
    }

    /// The same with dot products.
    pub fn dot(self, weights: Self, edges: &[Edge], count: usize) -> Matrix<'t, 1> {
        let edges = self.tape.keep(edges);
        let result = self.tape.sums(
            count,
            inlined!(|sums: &mut [[f32; 1]]| {
                for [from, weight, to] in edges.iter().map(Edge::indices) {
                    sums[to][0] += dot(&self.rows[from], &weights.rows[weight]);
                }
            }),
        );
        result.with_backward(inlined!(move |gradients| {
            let (own_sums, weight_sums) = (&mut *self.gradients(), &mut *weights.gradients());
            for [from, weight, to] in edges.iter().map(Edge::indices).filter(|&[.., to]| gradients[to] != [0.0]) {
                add(&mut own_sums[from], &weights.rows[weight], gradients[to][0]);
                add(&mut weight_sums[weight], &self.rows[from], gradients[to][0]);
            }
        }))
    }
}
