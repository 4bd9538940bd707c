//! How hot cells hear each other, many at a time.

use crate::eval::{
    kernels::{Kernels, Lanes},
    layout::{HOT, WEIGHT_ONE},
    links::{self, LINKS, Site},
};

/// The sites whose links are found at once.
pub const BATCH: usize = 32;
/// The voices that are heard in one turn of a loop. Silent ones fill up the last.
pub const STEP: usize = 4;
/// A power of two spares the test of an index.
const LINK_SLOTS: usize = LINKS.next_power_of_two();
/// An output times this, times a link's weight, is in a cell's units again after [`Kernels::scale`].
pub const VOICE_GAIN: i16 = ((1 << 15) / WEIGHT_ONE) as i16;

/// What some hot cells tell the others. The sites are kept field by field, so that their links are found together.
#[derive(Clone, Default)]
pub struct Speakers {
    pub voices: [Lanes<HOT>; BATCH],
    x: [u8; BATCH],
    y: [u8; BATCH],
    first_links: [u16; BATCH],
    grades: [[u8; BATCH]; 4],
}

impl Speakers {
    #[inline(always)]
    pub fn set_site(&mut self, at: usize, site: Site) {
        (self.x[at], self.y[at], self.first_links[at]) = (site.x, site.y, site.first_link);
        (0..4).for_each(|direction| self.grades[direction][at] = site.grades[direction]);
    }

    #[inline(always)]
    pub fn site(&self, at: usize) -> Site {
        let [a, b, c, d] = &self.grades;
        Site { x: self.x[at], y: self.y[at], first_link: self.first_links[at], grades: [a[at], b[at], c[at], d[at]] }
    }

    /// Those of the first `count`, or of all.
    #[inline(always)]
    pub fn voices(&self, count: usize) -> &[[Lanes<HOT>; STEP]] {
        &self.voices.as_chunks().0[..count.min(BATCH).div_ceil(STEP)]
    }

    #[inline(always)]
    pub fn links(&self, listener: Site) -> [u16; BATCH] {
        let mut links = [0; BATCH];
        for (at, link) in links.iter_mut().enumerate() {
            *link = listener.link(self.site(at));
        }
        links
    }
}

/// By the listener's kind, then by the link.
pub struct LinkWeights<const KINDS: usize>(Box<[[Lanes<HOT>; LINK_SLOTS]; KINDS]>);

impl<const KINDS: usize> LinkWeights<KINDS> {
    pub fn new(weights: &[i16]) -> Self {
        let mut slots = vec![[Lanes::ZERO; LINK_SLOTS]; KINDS];
        for (number, &weights) in weights.as_chunks().0.iter().enumerate() {
            if !links::is_far(number) {
                slots[number / LINKS][number % LINKS] = Lanes(weights);
            }
        }
        Self(slots.try_into().expect("the length was given above"))
    }

    /// `news`, and what a listener of this `kind` hears of `voices` by its `links` to them.
    #[inline(always)]
    pub(super) fn hear(
        &self,
        kernels: impl Kernels,
        kind: usize,
        links: &[u16; BATCH],
        voices: &[[Lanes<HOT>; STEP]],
        mut news: Lanes<HOT>,
    ) -> Lanes<HOT> {
        let weights = &self.0[kind % KINDS];
        for (voices, links) in voices.iter().zip(links.as_chunks::<STEP>().0) {
            for (voice, &link) in voices.iter().zip(links) {
                let heard = kernels.scale(&weights[usize::from(link) % LINK_SLOTS], voice);
                news = news.zip(&heard, i16::wrapping_add);
            }
        }
        news
    }
}
