//! A closer look at the last two stones and the cells where a colour could make a threat. Sums blur these few.

use super::{
    Network,
    accumulator::Accumulator,
    kernels::{Kernels, Lanes, Matrix},
    layout::{
        self, CELL_ONE, HOT, HOT_GAIN, HOT_KINDS, HOT_POOLED, ROW, STONE_OUTPUTS, THREAT_STATES, WEIGHT_ONE,
        threat_state,
    },
    links::{self, Grades, LINKS, Site},
};
use crate::{
    game::Colour,
    threats::{Board, Point},
};

/// The sites whose links are found at once.
const BATCH: usize = 32;
/// The voices that are heard in one turn of a loop. Silent ones fill up the last.
const STEP: usize = 4;
/// A power of two spares the test of an index.
const LINK_SLOTS: usize = LINKS.next_power_of_two();
/// An output times this, times a link's weight, is in a cell's units again after [`Kernels::scale`].
const VOICE_GAIN: i16 = ((1 << 15) / WEIGHT_ONE) as i16;

struct HotLayer {
    matrix: Matrix<{ ROW / 2 }, HOT>,
    /// By the mover's threats, then by the enemy's.
    biases: Box<[[[i32; HOT]; THREAT_STATES]; 2]>,
    news: Matrix<{ HOT / 2 }, HOT>,
}

impl HotLayer {
    fn new(head: &[i16], kind: usize, mover: Colour) -> Self {
        let (parts, news) = (layout::HOT_LAYERS[kind].clone(), &head[layout::news_weights(kind)]);
        let (weights, mut biases) = (&head[parts.weights], Box::new([[[0; HOT]; THREAT_STATES]; 2]));
        let weight = |input: usize, output: usize| weights[layout::channel(input, mover) * HOT + output];
        for (bias, &weight) in biases.as_flattened_mut().as_flattened_mut().iter_mut().zip(&head[parts.state_biases]) {
            *bias = i32::from(weight) * CELL_ONE;
        }
        for (bias, &common) in biases[0].as_flattened_mut().iter_mut().zip(head[parts.biases].iter().cycle()) {
            // A cell's units are coarse, so the outputs are rounded and not cut.
            *bias += i32::from(common) * CELL_ONE + WEIGHT_ONE / 2;
        }
        Self { matrix: Matrix::new(weight), biases, news: Matrix::new(|input, output| news[input * HOT + output]) }
    }

    #[inline(always)]
    fn sums(&self, kernels: impl Kernels, cell: &HotCell) -> [i32; HOT] {
        let (mut biases, more) =
            (self.biases[0][cell.states[0] % THREAT_STATES], &self.biases[1][cell.states[1] % THREAT_STATES]);
        for output in 0..HOT {
            biases[output] += more[output];
        }
        kernels.multiply(&self.matrix, &cell.inputs.0, biases)
    }
}

pub struct HotLayers([HotLayer; HOT_KINDS]);

impl HotLayers {
    pub fn new(head: &[i16], mover: Colour) -> Self {
        Self(std::array::from_fn(|kind| HotLayer::new(head, kind, mover)))
    }
}

/// By the listener's kind, then by the link.
pub struct LinkWeights(Box<[[Lanes<HOT>; LINK_SLOTS]; HOT_KINDS]>);

impl LinkWeights {
    pub fn new(head: &[i16]) -> Self {
        let mut slots = vec![[Lanes::ZERO; LINK_SLOTS]; HOT_KINDS];
        for (number, &weights) in head[layout::LINK_WEIGHTS].as_chunks().0.iter().enumerate() {
            if !links::is_far(number) {
                slots[number / LINKS][number % LINKS] = Lanes(weights);
            }
        }
        Self(slots.try_into().expect("the length was given above"))
    }
}

#[derive(Clone, Default)]
pub struct HotCell {
    pub point: Point,
    kind: usize,
    states: [usize; 2],
    inputs: Lanes<ROW>,
    sums: [i32; HOT],
    news: Lanes<HOT>,
    pub outputs: Lanes<HOT>,
}

/// What some hot cells tell the others. The sites are kept field by field, so that their links are found together.
#[derive(Clone, Default)]
struct Speakers {
    voices: [Lanes<HOT>; BATCH],
    x: [u8; BATCH],
    y: [u8; BATCH],
    first_links: [u16; BATCH],
    grades: [[u8; BATCH]; 4],
}

impl Speakers {
    #[inline(always)]
    fn set_site(&mut self, at: usize, site: Site) {
        (self.x[at], self.y[at], self.first_links[at]) = (site.x, site.y, site.first_link);
        (0..4).for_each(|direction| self.grades[direction][at] = site.grades[direction]);
    }

    #[inline(always)]
    fn site(&self, at: usize) -> Site {
        let [a, b, c, d] = &self.grades;
        Site { x: self.x[at], y: self.y[at], first_link: self.first_links[at], grades: [a[at], b[at], c[at], d[at]] }
    }

    #[inline(always)]
    fn links(&self, listener: Site) -> [u16; BATCH] {
        let mut links = [0; BATCH];
        for (at, link) in links.iter_mut().enumerate() {
            *link = listener.link(self.site(at));
        }
        links
    }
}

/// Those of one position, in the order of their kinds. The lists only grow, to spare clearing them.
#[derive(Default)]
pub struct HotCells {
    cells: Vec<HotCell>,
    /// Where each kind ends.
    ends: [usize; HOT_KINDS],
    speakers: Vec<Speakers>,
    /// Each cell's links to one batch of speakers.
    links: Vec<[u16; BATCH]>,
}

impl HotCells {
    #[inline(always)]
    pub fn of_kind(&self, kind: usize) -> &[HotCell] {
        &self.cells[if kind == 0 { 0 } else { self.ends[kind - 1] }..self.ends[kind]]
    }

    /// Finds those of `board`, and returns what the trunk takes from them.
    #[inline(always)]
    pub fn refresh(
        &mut self,
        kernels: impl Kernels,
        network: &Network,
        accumulator: &Accumulator,
        board: &Board,
    ) -> [i16; HOT_POOLED + STONE_OUTPUTS] {
        let HotLayers(layers) = &network.heads[board.to_move() as usize].hot;
        // Loops of their own, so that a layer finds its inputs in memory and need not pick them out of registers.
        let count = self.gather(kernels, network, accumulator, board);
        for (cells, speakers) in self.cells[..count].chunks_mut(BATCH).zip(&mut self.speakers) {
            speakers.voices[(cells.len() - 1) / STEP * STEP..][..STEP].fill(Lanes::ZERO);
            for (cell, voice) in cells.iter_mut().zip(&mut speakers.voices) {
                cell.sums = layers[cell.kind % HOT_KINDS].sums(kernels, cell);
                *voice = Lanes(amplified(kernels.narrow(cell.sums, 0), VOICE_GAIN));
            }
        }
        self.listen(kernels, network.links(board.to_move()), count);
        for cell in &mut self.cells[..count] {
            let sums = kernels.multiply(&layers[cell.kind % HOT_KINDS].news, &cell.news.0, cell.sums);
            cell.outputs = Lanes(kernels.narrow(sums, 0));
        }
        self.pool()
    }

    /// Lists the cells with their inputs, and counts them.
    #[inline(always)]
    fn gather(&mut self, kernels: impl Kernels, network: &Network, accumulator: &Accumulator, board: &Board) -> usize {
        let (us, mut count) = (board.to_move(), 0);
        for (kind, colour) in [us, !us].into_iter().enumerate() {
            for point in board.threatening(colour).iter() {
                let cell = self.start(count, kind, point);
                cell.states = [threat_state(board.threats(us, point)), threat_state(board.threats(!us, point))];
                count += 1;
            }
            self.ends[kind] = count;
        }
        for ago in 0..2 {
            let point = board.recent(ago);
            if point != Point::NONE {
                let cell = self.start(count, 2 + ago, point);
                cell.states = [threat_state(board.classes(us)), threat_state(board.classes(!us))];
                count += 1;
            }
            self.ends[2 + ago] = count;
        }
        let grades = Grades::get();
        for (cells, speakers) in self.cells[..count].chunks_mut(BATCH).zip(&mut self.speakers) {
            for (at, cell) in cells.iter_mut().enumerate() {
                let (point, kind) = (cell.point, cell.kind % HOT_KINDS);
                speakers.set_site(
                    at % BATCH,
                    grades.site(point, kind, layout::hot_colour(kind, us), accumulator.rows(point)),
                );
                (cell.inputs, cell.news) = (kernels.inputs(accumulator.listener(network, point)), Lanes::ZERO);
            }
        }
        count
    }

    #[inline(always)]
    fn start(&mut self, number: usize, kind: usize, point: Point) -> &mut HotCell {
        if number >= self.cells.len() {
            self.grow();
        }
        let cell = &mut self.cells[number];
        (cell.kind, cell.point) = (kind, point);
        cell
    }

    #[cold]
    fn grow(&mut self) {
        self.speakers.push(Speakers::default());
        self.cells.resize(self.speakers.len() * BATCH, HotCell::default());
        self.links.resize(self.cells.len(), [0; BATCH]);
    }

    /// Every cell adds up the voices of all, each through the weights of their link.
    #[inline(always)]
    fn listen(&mut self, kernels: impl Kernels, LinkWeights(weights): &LinkWeights, count: usize) {
        for (first, speakers) in (0..count).step_by(BATCH).zip(&self.speakers) {
            for (links, listeners) in self.links[..count].chunks_mut(BATCH).zip(&self.speakers) {
                for (at, links) in links.iter_mut().enumerate() {
                    *links = speakers.links(listeners.site(at % BATCH));
                }
            }
            let voices = &speakers.voices.as_chunks::<STEP>().0[..(count - first).min(BATCH).div_ceil(STEP)];
            for (cell, links) in self.cells[..count].iter_mut().zip(&self.links) {
                let (weights, mut news) = (&weights[cell.kind % HOT_KINDS], cell.news);
                for (voices, links) in voices.iter().zip(links.as_chunks::<STEP>().0) {
                    for (voice, &link) in voices.iter().zip(links) {
                        news = news
                            .zip(&kernels.scale(&weights[usize::from(link) % LINK_SLOTS], voice), i16::wrapping_add);
                    }
                }
                cell.news = news;
            }
        }
    }

    #[inline(always)]
    fn pool(&self) -> [i16; HOT_POOLED + STONE_OUTPUTS] {
        let mut pooled = [Lanes::<HOT>::ZERO.0; (HOT_POOLED + STONE_OUTPUTS) / HOT];
        for kind in 0..2 {
            let (mut sums, mut maxima) = (Lanes::ZERO, Lanes::ZERO);
            for cell in self.of_kind(kind) {
                (sums, maxima) = (sums.zip(&cell.outputs, i16::saturating_add), maxima.zip(&cell.outputs, i16::max));
            }
            (pooled[2 * kind], pooled[2 * kind + 1]) = (sums.0, maxima.0);
        }
        for (slot, stone) in pooled[HOT_POOLED / HOT..].iter_mut().zip(&self.cells[self.ends[1]..self.ends[3]]) {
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
