//! One rule's weights, arranged for speed.

use std::sync::{Arc, OnceLock};

use super::{
    Side, Weights,
    head::Head,
    hot::LinkWeights,
    kernels::{Gates, Lanes},
    layout::{self, CHANNELS, ROW},
    window::{self, ROWS},
};
use crate::game::{Colour, Rule};

/// One window's numbers, black's before white's, on a cache line of their own.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row([i8; ROW]);

impl Row {
    #[inline(always)]
    pub fn channels(&self) -> Lanes<CHANNELS> {
        let mut channels = Lanes::ZERO;
        for channel in 0..CHANNELS {
            channels.0[channel] = self.0[channel].into();
        }
        channels
    }

    #[inline(always)]
    pub fn gates(&self) -> &Gates {
        self.0.last_chunk().expect("the gates come last")
    }
}

pub struct Network {
    /// The last row is the zeros of a wall.
    pub(super) rows: Box<[Row; ROWS + 1]>,
    pub(super) heads: [Head; 2],
    /// Black's, and white's only if they differ, as they take much of the cache.
    links: (Box<LinkWeights>, Option<Box<LinkWeights>>),
}

impl Network {
    pub fn embedded(rule: Rule) -> Arc<Self> {
        static NETWORKS: [OnceLock<Arc<Network>>; 5] = [const { OnceLock::new() }; 5];
        NETWORKS[Side::of(rule, Colour::Black) as usize].get_or_init(|| Self::new(Weights::embedded(), rule)).clone()
    }

    #[inline(always)]
    pub(super) fn row(&self, number: u16) -> &Row {
        &self.rows[usize::from(number)]
    }

    #[inline(always)]
    pub(super) fn links(&self, mover: Colour) -> &LinkWeights {
        self.links.1.as_ref().filter(|_| mover == Colour::White).unwrap_or(&self.links.0)
    }

    pub fn new(weights: Weights, rule: Rule) -> Arc<Self> {
        let sides = Side::both(rule);
        let [black_views, white_views] = sides.map(|side| weights.rows(side));
        let [black, white] = sides.map(|side| weights.head(side));
        let mut rows = vec![Row([0; ROW]); ROWS + 1];
        for ((row, swapped), black_view) in rows.iter_mut().zip(window::swapped_rows()).zip(black_views.iter()) {
            row.0 = layout::row_of_views([black_view, &white_views[swapped]]);
        }
        Arc::new(Self {
            rows: rows.try_into().ok().expect("the length was given above"),
            heads: [Head::new(&black, Colour::Black), Head::new(&white, Colour::White)],
            links: (LinkWeights::new(&black), (black != white).then(|| LinkWeights::new(&white))),
        })
    }
}
