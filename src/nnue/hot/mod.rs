//! A closer look at the last two stones and the cells where a colour could make a threat. Sums blur these few.

mod layer;
mod speakers;

use self::speakers::{BATCH, Offsets, STEP, Speakers};
pub use self::{
    layer::HotLayer,
    speakers::{LinkWeights, VOICE_GAIN},
};
use super::{
    Network,
    accumulator::Accumulator,
    kernels::{Kernels, Lanes},
    layout::{self, HOT, HOT_GAIN, HOT_KINDS, HOT_POOLED, LAST_STONE, ROW, STONE_OUTPUTS},
    links::{Grades, Site},
};
use crate::{
    game::Colour,
    threats::{Board, Point},
};

#[derive(Clone, Default)]
pub struct HotCell {
    pub point: Point,
    kind: usize,
    site: Site,
    states: [usize; 2],
    inputs: Lanes<ROW>,
    sums: [i32; HOT],
    news: Lanes<HOT>,
    pub outputs: Lanes<HOT>,
}

/// Those of one position, in the order of their kinds. The lists only grow, to spare clearing them.
#[derive(Default)]
pub struct HotCells {
    cells: Vec<HotCell>,
    /// Where each kind ends.
    ends: [usize; HOT_KINDS],
    speakers: Vec<Speakers>,
    /// Each cell's links to one batch of speakers.
    links: Vec<Offsets>,
}

impl HotCells {
    #[inline(always)]
    pub fn of_kind(&self, kind: usize) -> &[HotCell] {
        &self.cells[if kind == 0 { 0 } else { self.ends[kind - 1] }..self.ends[kind]]
    }

    /// Finds those of `board`, whose threat `states` are given, and returns what the trunk takes from them.
    #[inline(always)]
    pub fn refresh(
        &mut self,
        kernels: impl Kernels,
        network: &Network,
        accumulator: &Accumulator,
        board: &Board,
        states: [usize; 2],
    ) -> [i16; HOT_POOLED + STONE_OUTPUTS] {
        let head = &network.heads[board.to_move() as usize];
        // Loops of their own, so that a layer finds its inputs in memory and need not pick them out of registers.
        let count = self.list(board, states);
        self.gather(kernels, network, accumulator, board.to_move(), count);
        for (cells, speakers) in self.cells[..count].chunks_mut(BATCH).zip(&mut self.speakers) {
            speakers.voices[(cells.len() - 1) / STEP * STEP..][..STEP].fill(Lanes::ZERO);
            for (cell, voice) in cells.iter_mut().zip(&mut speakers.voices) {
                cell.sums = head.hot[cell.kind % HOT_KINDS].sums(kernels, &cell.inputs.0, cell.states);
                *voice = Lanes(amplified(kernels.narrow(cell.sums, 0), VOICE_GAIN));
            }
        }
        self.listen(kernels, network.links(board.to_move()), count);
        for cell in &mut self.cells[..count] {
            let sums = kernels.multiply(&head.news[cell.kind % HOT_KINDS], &cell.news.0, cell.sums);
            cell.outputs = Lanes(kernels.narrow(sums, 0));
        }
        self.pool()
    }

    /// Lets the cells tell their outputs from now on, which hold what they have heard themselves.
    #[inline(always)]
    pub fn voice_outputs(&mut self) {
        for (cells, speakers) in self.cells[..self.ends[HOT_KINDS - 1]].chunks(BATCH).zip(&mut self.speakers) {
            for (cell, voice) in cells.iter().zip(&mut speakers.voices) {
                *voice = Lanes(amplified(cell.outputs.0, VOICE_GAIN));
            }
        }
    }

    /// What a finalist at `site` hears of them all.
    #[inline(always)]
    pub fn heard_from(&self, kernels: impl Kernels, weights: &LinkWeights, kind: usize, site: Site) -> Lanes<HOT> {
        let (count, mut news) = (self.ends[HOT_KINDS - 1], Lanes::ZERO);
        for (first, speakers) in (0..count).step_by(BATCH).zip(&self.speakers) {
            let mut offsets = [0; BATCH];
            speakers.find_links(site, &mut offsets);
            news = weights.hear(kernels, HOT_KINDS + kind, &offsets, speakers.voices(count - first), news);
        }
        news
    }

    /// Returns their number.
    #[inline(always)]
    fn list(&mut self, board: &Board, states: [usize; 2]) -> usize {
        let mut count = 0;
        self.ends = [0; HOT_KINDS];
        layout::each_hot_cell(
            board,
            states,
            #[inline(always)]
            |point, kind, states| {
                if count >= self.cells.len() {
                    self.grow();
                }
                let cell = &mut self.cells[count];
                (cell.point, cell.kind, cell.states) = (point, kind, states);
                count += 1;
                self.ends[kind] = count;
            },
        );
        // A kind with no cell ends where the one before does.
        (1..HOT_KINDS).for_each(|kind| self.ends[kind] = self.ends[kind].max(self.ends[kind - 1]));
        count
    }

    /// Gives each cell its inputs and its site.
    #[inline(always)]
    fn gather(
        &mut self,
        kernels: impl Kernels,
        network: &Network,
        accumulator: &Accumulator,
        us: Colour,
        count: usize,
    ) {
        let grades = Grades::get();
        for (cells, speakers) in self.cells[..count].chunks_mut(BATCH).zip(&mut self.speakers) {
            for (at, cell) in cells.iter_mut().enumerate() {
                let (point, kind) = (cell.point, cell.kind % HOT_KINDS);
                cell.site = grades.site(point, kind, layout::hot_colour(kind, us), accumulator.rows(point));
                speakers.set_site(at % BATCH, cell.site);
                (cell.inputs, cell.news) = (kernels.inputs(accumulator.listener(network, point)), Lanes::ZERO);
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.speakers.push(Speakers::default());
        self.cells.resize(self.speakers.len() * BATCH, HotCell::default());
        self.links.resize(self.cells.len(), [0; BATCH]);
    }

    /// Every cell adds up the voices of all, each through the weights of their link.
    #[inline(always)]
    fn listen(&mut self, kernels: impl Kernels, weights: &LinkWeights, count: usize) {
        for (first, speakers) in (0..count).step_by(BATCH).zip(&self.speakers) {
            for (cell, links) in self.cells[..count].iter().zip(&mut self.links) {
                speakers.find_links(cell.site, links);
            }
            let voices = speakers.voices(count - first);
            for (cell, links) in self.cells[..count].iter_mut().zip(&self.links) {
                cell.news = weights.hear(kernels, cell.kind, links, voices, cell.news);
            }
        }
    }

    #[inline(always)]
    fn pool(&self) -> [i16; HOT_POOLED + STONE_OUTPUTS] {
        let mut pooled = [Lanes::<HOT>::ZERO.0; (HOT_POOLED + STONE_OUTPUTS) / HOT];
        for kind in 0..LAST_STONE {
            let (mut sums, mut maxima) = (Lanes::ZERO, Lanes::ZERO);
            for cell in self.of_kind(kind) {
                (sums, maxima) = (sums.zip(&cell.outputs, i16::saturating_add), maxima.zip(&cell.outputs, i16::max));
            }
            (pooled[2 * kind], pooled[2 * kind + 1]) = (sums.0, maxima.0);
        }
        let stones = &self.cells[self.ends[LAST_STONE - 1]..self.ends[HOT_KINDS - 1]];
        for (slot, stone) in pooled[HOT_POOLED / HOT..].iter_mut().zip(stones) {
            *slot = stone.outputs.0;
        }
        amplified(bytemuck::cast(pooled), HOT_GAIN)
    }
}

/// No output is negative.
#[inline(always)]
fn amplified<const N: usize>(mut outputs: [i16; N], gain: i16) -> [i16; N] {
    outputs.iter_mut().for_each(|output| *output = (*output).min(i16::MAX / gain) * gain);
    outputs
}
