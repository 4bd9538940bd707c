//! Message passing, arranged for SIMD: a receiver's edge types are found for many senders at once.

use std::sync::Arc;

use super::{
    features::{
        edges::{self, BATCH, EDGE_TYPES, Endpoint, Endpoints},
        nodes::{NODE_KINDS, THREAT_KINDS},
    },
    side::SideWeights,
    simd::{Kernels, Lanes},
    spec::{EDGE_WEIGHT, NODE, RERANK_EDGE_WEIGHT, WEIGHT_ONE},
};

/// The messages that are added in one turn of a loop. Zeros fill up the last.
const UNROLL: usize = 4;
/// A number in a cell's units, times this, times a weight, is in those units again after [`Kernels::scale`].
pub const MESSAGE_GAIN: i16 = ((1 << 15) / WEIGHT_ONE) as i16;
/// Those of one edge type's weights.
const EDGE_BYTES: usize = size_of::<Lanes<NODE>>();
/// With so many bytes ahead, no offset needs a test.
const ANY_OFFSET: usize = u16::MAX as usize + EDGE_BYTES;
/// The kinds of node, then a re-ranked move as the mover's threat and as the enemy's.
const RECEIVER_KINDS: usize = NODE_KINDS + THREAT_KINDS;

/// The types of a receiver's edges from one batch of senders, as offsets in bytes into its weights.
pub type Offsets = [u16; BATCH];

/// A batch of nodes and what they send.
#[derive(Clone, Default)]
pub struct Senders {
    messages: [Lanes<NODE>; BATCH],
    pub endpoints: Endpoints,
}

impl Senders {
    /// The places for the messages of `count` senders, each to be multiplied by [`MESSAGE_GAIN`].
    #[inline(always)]
    pub fn messages_mut(&mut self, count: usize) -> &mut [Lanes<NODE>; BATCH] {
        self.messages[(count - 1) / UNROLL * UNROLL..][..UNROLL].fill(Lanes::ZERO);
        &mut self.messages
    }

    /// Those of the first `count`, or of all.
    #[inline(always)]
    pub fn messages(&self, count: usize) -> &[[Lanes<NODE>; UNROLL]] {
        &self.messages.as_chunks().0[..count.min(BATCH).div_ceil(UNROLL)]
    }

    #[inline(always)]
    pub fn find_edges(&self, receiver: Endpoint, offsets: &mut Offsets) {
        self.endpoints.edge_types(receiver, EDGE_BYTES as u16, offsets);
    }
}

/// By the receiver's kind, then by the edge type. Those of nodes too far apart are zero.
#[repr(align(64))]
pub struct EdgeWeights([u8; (RECEIVER_KINDS - 1) * EDGE_TYPES * EDGE_BYTES + ANY_OFFSET]);

impl EdgeWeights {
    pub fn new(weights: &SideWeights) -> Arc<Self> {
        let mut shared = Arc::new(Self([0; _]));
        let table = Arc::get_mut(&mut shared).expect("it is new");
        let tensors = [EDGE_WEIGHT, RERANK_EDGE_WEIGHT].map(|tensor| weights.numbers(tensor.spec()));
        let rows = tensors.iter().flat_map(|numbers| numbers.chunks(NODE));
        for (number, (slot, row)) in table.0.chunks_mut(EDGE_BYTES).zip(rows).enumerate() {
            if !edges::is_far(number) {
                slot.copy_from_slice(bytemuck::cast_slice(row));
            }
        }
        shared
    }

    /// Adds to `sum` the `messages` to a receiver of this `kind`, each multiplied by the weights of its edge.
    #[inline(always)]
    pub fn aggregate(
        &self,
        kernels: impl Kernels,
        kind: usize,
        offsets: &Offsets,
        messages: &[[Lanes<NODE>; UNROLL]],
        mut sum: Lanes<NODE>,
    ) -> Lanes<NODE> {
        let bytes = &self.0[kind * EDGE_TYPES * EDGE_BYTES..][..ANY_OFFSET];
        for (messages, offsets) in messages.iter().zip(offsets.as_chunks::<UNROLL>().0) {
            for (message, &offset) in messages.iter().zip(offsets) {
                let weights = Lanes(bytemuck::pod_read_unaligned(&bytes[offset.into()..][..EDGE_BYTES]));
                sum = sum.zip(&kernels.scale(&weights, message), i16::wrapping_add);
            }
        }
        sum
    }
}
