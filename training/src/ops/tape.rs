//! The record of one forward pass, and the matrices on it.

use std::{
    alloc::Layout,
    cell::{Cell, RefCell, RefMut},
    sync::OnceLock,
};

use aligned_vec::{AVec, avec};
use bumpalo::Bump;
use guzhi::nnue::{Simd, spec::Tensor};

/// Only code that is inlined into [`Simd::run`] gets its instructions.
macro_rules! inlined {
    ($closure:expr) => {
        #[inline(always)]
        $closure
    };
}
pub(crate) use inlined;

/// They start on a cache line, so that no register straddles two.
pub type Floats = AVec<f32>;

pub fn zeros(length: usize) -> Floats {
    avec![0.0; length]
}

/// The values of a trained tensor, which all threads share.
pub struct Parameter {
    values: Floats,
    transposed: OnceLock<Floats>,
}

impl Parameter {
    pub fn zeros(length: usize) -> Self {
        Self { values: zeros(length), transposed: OnceLock::new() }
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        self.transposed.take();
        &mut self.values
    }
}

type Gradients<'t> = RefCell<&'t mut [f32]>;

struct Step<'t> {
    backward: &'t dyn Fn(),
    previous: Option<&'t Step<'t>>,
}

/// All that a pass computes lies in one arena, which is reset for the next.
pub struct Tape<'t> {
    arena: &'t Bump,
    parameters: &'t [Parameter],
    gradients: &'t [Gradients<'t>],
    last_step: Cell<Option<&'t Step<'t>>>,
    simd: Simd,
}

/// Rows of `W` numbers, and the loss's gradient with respect to each.
#[derive(Clone, Copy)]
pub struct Matrix<'t, const W: usize> {
    pub(super) tape: &'t Tape<'t>,
    pub rows: &'t [[f32; W]],
    pub(super) gradients: &'t Gradients<'t>,
}

impl<'t, const W: usize> Matrix<'t, W> {
    #[inline(always)]
    pub fn gradients(self) -> RefMut<'t, [[f32; W]]> {
        RefMut::map(self.gradients.borrow_mut(), |gradients| gradients.as_chunks_mut().0)
    }

    /// Records the backward pass of the operation that made this matrix. It takes this matrix's gradients, and adds to
    /// those of the operation's inputs. The arena drops nothing, so it may own nothing.
    #[inline(always)]
    pub(super) fn with_backward(self, backward: impl Fn(&[[f32; W]]) + Copy + 't) -> Self {
        let Tape { arena, last_step, simd, .. } = self.tape;
        let backward = arena.alloc(move || simd.run(inlined!(|| backward(&self.gradients()))));
        last_step.set(Some(arena.alloc(Step { backward, previous: last_step.get() })));
        self
    }

    /// The same numbers in rows of another width.
    pub fn reshape<const NEW: usize>(self) -> Matrix<'t, NEW> {
        Matrix { tape: self.tape, rows: bytemuck::cast_slice(self.rows), gradients: self.gradients }
    }
}

impl<'t> Tape<'t> {
    /// [`Tape::backward`] adds to `gradients`, which has an entry for each parameter.
    pub fn new(arena: &'t mut Bump, parameters: &'t [Parameter], gradients: &'t mut [Floats]) -> &'t Self {
        arena.reset();
        let arena = &*arena;
        let gradients = arena.alloc_slice_fill_iter(gradients.iter_mut().map(|sums| RefCell::new(&mut sums[..])));
        arena.alloc(Self { arena, parameters, gradients, last_step: Cell::new(None), simd: Simd::fastest() })
    }

    /// The rows of all its matrices.
    pub fn tensor<const R: usize, const C: usize>(&'t self, Tensor(id): Tensor<R, C>) -> Matrix<'t, C> {
        Matrix { tape: self, rows: self.parameters[id].values.as_chunks().0, gradients: &self.gradients[id] }
    }

    /// The columns of all its matrices.
    pub(super) fn transposed<const R: usize, const C: usize>(&self, Tensor(id): Tensor<R, C>) -> &'t [[f32; R]] {
        let Parameter { values, transposed } = &self.parameters[id];
        let entry = |at: usize| values[at - at % (R * C) + at % R * C + at / R % C];
        transposed.get_or_init(|| Floats::from_iter(0, (0..values.len()).map(entry))).as_chunks().0
    }

    /// Runs the recorded steps in reverse. The loss has set the gradients of the outputs.
    pub fn backward(&self) {
        std::iter::successors(self.last_step.get(), |step| step.previous).for_each(|step| (step.backward)());
    }

    /// A copy that lasts until the backward pass.
    pub(super) fn keep<T: Copy>(&self, items: &[T]) -> &'t [T] {
        self.arena.alloc_slice_copy(items)
    }

    /// A new matrix, each of whose rows is made by `row` from its index.
    #[inline(always)]
    pub(super) fn rows<const W: usize>(&'t self, count: usize, row: impl Fn(usize) -> [f32; W]) -> Matrix<'t, W> {
        self.matrix(self.allocate(count, row))
    }

    /// A new matrix that starts as zeros, and that `forward` adds to.
    #[inline(always)]
    pub(super) fn sums<const W: usize>(&'t self, count: usize, forward: impl FnOnce(&mut [[f32; W]])) -> Matrix<'t, W> {
        let rows = self.allocate(count, |_| [0.0; W]);
        self.simd.run(inlined!(|| forward(rows)));
        self.matrix(rows)
    }

    fn matrix<const W: usize>(&'t self, rows: &'t [[f32; W]]) -> Matrix<'t, W> {
        let gradients = self.allocate(rows.len(), |_| [0.0; W]).as_flattened_mut();
        Matrix { tape: self, rows, gradients: self.arena.alloc(RefCell::new(gradients)) }
    }

    #[inline(always)]
    fn allocate<const W: usize>(&self, count: usize, row: impl Fn(usize) -> [f32; W]) -> &'t mut [[f32; W]] {
        self.arena.alloc_layout(Layout::new::<[CacheLine; 0]>());
        self.simd.run(inlined!(|| self.arena.alloc_slice_fill_with(count, row)))
    }
}

/// Allocating none of these aligns what the arena gives next.
#[repr(align(64))]
struct CacheLine;
