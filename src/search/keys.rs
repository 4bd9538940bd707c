//! The keys of the history tables. Each hashes one aspect of a position, as a pawn key does in chess.

use crate::threats::{Board, CENTRE_SHIFT, POINTS};

/// The length of a table that a correction key or a countermove key indexes.
pub const SLOTS: usize = 2 * POINTS;
pub const CORRECTION_KEYS: usize = 6;
pub const COUNTERMOVE_KEYS: usize = 3;
pub const TWIN_KEYS: usize = 2;

#[derive(Clone, Copy, Default)]
pub struct Keys {
    /// The last move, the one before, both together, the lines around the last, the classes of threat present, and the
    /// cells where the mover could threaten.
    pub correction: [u16; CORRECTION_KEYS],
    /// The last move, the one before, and the last together with the cells where the mover could threaten.
    pub countermove: [u16; COUNTERMOVE_KEYS],
    /// The cells where the mover could threaten, and those where either colour could make a four. A move far from the
    /// fight changes neither.
    pub twin: [u32; TWIN_KEYS],
}

impl Keys {
    pub fn of(board: &Board) -> Self {
        const WITHIN_FOUR_CELLS: u64 = 0x3ffff << (CENTRE_SHIFT - 8);
        // `random::mix` is slower, and this runs seven times a node.
        let hash = |key: u64| ((key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        let slot = |key: u64| (hash(key) >> (u32::BITS - SLOTS.ilog2())) as u16;
        let (us, [last, before]) = (board.to_move(), [0, 1].map(|ago| board.recent(ago).index() as u64));
        let both = last * POINTS as u64 + before;
        let lines = board.history().last().map_or([0; 4], |placement| placement.lines);
        let around = lines.into_iter().fold(last, |key, line| key.rotate_left(15) ^ (line & WITHIN_FOUR_CELLS));
        let classes = u64::from(board.classes(us).bits()) << 8 | u64::from(board.classes(!us).bits());
        let threats = board.threatening(us).fingerprint();
        let fours = board.all_forcing(us).fingerprint() ^ board.all_forcing(!us).fingerprint().rotate_left(7);
        Self {
            correction: [last as u16, before as u16, slot(both), slot(around), slot(classes), slot(threats)],
            countermove: [last as u16, before as u16, slot(threats.wrapping_add(last))],
            twin: [hash(threats), hash(fours)],
        }
    }
}

/// A key as an index. The remainder changes nothing, but spares the bounds check.
pub fn slot(key: u16) -> usize {
    usize::from(key) % SLOTS
}
