//! How hot cells are heard, many at a time.

use crate::nnue::{
    kernels::{Kernels, Lanes},
    layout::{self, HOT, HOT_KINDS, LAST_STONE, WEIGHT_ONE},
    links::{self, LINKS, Site},
};

/// The sites whose links are found at once.
pub const BATCH: usize = 32;
/// The voices that are heard in one turn of a loop. Silent ones fill up the last.
pub const STEP: usize = 4;
/// An output times this, times a link's weight, is in a cell's units again after [`Kernels::scale`].
pub const VOICE_GAIN: i16 = ((1 << 15) / WEIGHT_ONE) as i16;
/// Those of one link's weights.
const LINK_BYTES: usize = size_of::<Lanes<HOT>>();
/// With so many bytes ahead, no offset needs a test.
const ANY_OFFSET: usize = u16::MAX as usize + LINK_BYTES;
/// The kinds of hot cell, then the finalists as the mover's cells and as the enemy's.
const LISTENER_KINDS: usize = HOT_KINDS + LAST_STONE;

/// A listener's links to one batch of speakers, as offsets in bytes into its weights.
pub type Offsets = [u16; BATCH];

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
        (0..4).for_each(|direction| self.grades[direction][at] = site.as_speaker[direction]);
    }

    /// Those of the first `count`, or of all.
    #[inline(always)]
    pub fn voices(&self, count: usize) -> &[[Lanes<HOT>; STEP]] {
        &self.voices.as_chunks().0[..count.min(BATCH).div_ceil(STEP)]
    }

    #[inline(always)]
    pub fn find_links(&self, listener: Site, offsets: &mut Offsets) {
        let (mut classes, [a, b, c, d]) = ([0; BATCH], &self.grades);
        for (at, class) in classes.iter_mut().enumerate() {
            let as_speaker = [a[at], b[at], c[at], d[at]];
            *class = listener.class(Site { x: self.x[at], y: self.y[at], as_speaker, ..Site::default() });
        }
        // Or the compiler works on half as many bytes at a time, to suit the wider numbers below.
        let classes = std::hint::black_box(&classes);
        for at in 0..BATCH {
            offsets[at] = self.first_links[at].wrapping_add(classes[at].into()).wrapping_mul(LINK_BYTES as u16);
        }
    }
}

/// By the listener's kind, then by the link.
#[repr(align(64))]
pub struct LinkWeights([u8; (LISTENER_KINDS - 1) * LINKS * LINK_BYTES + ANY_OFFSET]);

impl LinkWeights {
    pub fn new(head: &[i16]) -> Box<Self> {
        let mut table = Box::new(Self([0; _]));
        let weights = [layout::LINK_WEIGHTS, layout::FINALIST_LINK_WEIGHTS].map(|part| head[part].chunks(HOT));
        for (number, (slot, weights)) in table.0.chunks_mut(LINK_BYTES).zip(weights.into_iter().flatten()).enumerate() {
            if !links::is_far(number) {
                slot.copy_from_slice(bytemuck::cast_slice(weights));
            }
        }
        table
    }

    /// `news`, and what a listener of this `kind` hears of `voices` by its links to them.
    #[inline(always)]
    pub(super) fn hear(
        &self,
        kernels: impl Kernels,
        kind: usize,
        offsets: &Offsets,
        voices: &[[Lanes<HOT>; STEP]],
        mut news: Lanes<HOT>,
    ) -> Lanes<HOT> {
        let bytes = &self.0[kind * LINKS * LINK_BYTES..][..ANY_OFFSET];
        for (voices, offsets) in voices.iter().zip(offsets.as_chunks::<STEP>().0) {
            for (voice, &offset) in voices.iter().zip(offsets) {
                let weights = Lanes(bytemuck::pod_read_unaligned(&bytes[offset.into()..][..LINK_BYTES]));
                news = news.zip(&kernels.scale(&weights, voice), i16::wrapping_add);
            }
        }
        news
    }
}
