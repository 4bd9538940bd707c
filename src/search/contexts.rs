//! The ways in which a search likens a position to others, so that what it learns in one can serve the rest.

use crate::{
    game::Colour,
    threats::{Board, CENTRE_SHIFT, POINTS},
};

pub const SLOTS: usize = 2 * POINTS;
pub const OF_VALUE: usize = 6;
pub const OF_MOVE: usize = 3;
pub const OF_WIN: usize = 2;

#[derive(Clone, Copy, Default)]
pub struct Contexts {
    mover: u8,
    of_value: [u16; OF_VALUE],
    of_move: [u16; OF_MOVE],
    /// Hashes of the cells where the mover could threaten, and of those where either colour could make a four. Moves
    /// far from a fight leave both as they were.
    pub of_win: [u32; OF_WIN],
}

#[inline]
fn hash(key: u64) -> u32 {
    // `random::mix` is slower, and this runs seven times a node.
    ((key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

impl Contexts {
    #[inline]
    pub fn of(board: &Board) -> Self {
        const WITHIN_FOUR_CELLS: u64 = 0x3ffff << (CENTRE_SHIFT - 8);
        let slot = |key: u64| (hash(key) >> (u32::BITS - SLOTS.ilog2())) as u16;
        let (us, [last, before]) = (board.to_move(), [0, 1].map(|ago| board.recent(ago).index() as u64));
        let both = last * POINTS as u64 + before;
        let lines = board.history().last().map_or([0; 4], |placement| placement.lines);
        let around = lines.into_iter().fold(last, |key, line| key.rotate_left(15) ^ (line & WITHIN_FOUR_CELLS));
        let classes = u64::from(board.classes(us).bits()) << 8 | u64::from(board.classes(!us).bits());
        let threats = board.threatening(us).fingerprint();
        let fours = board.all_forcing(us).fingerprint() ^ board.all_forcing(!us).fingerprint().rotate_left(7);
        Self {
            mover: us as u8,
            of_value: [last as u16, before as u16, slot(both), slot(around), slot(classes), slot(threats)],
            of_move: [last as u16, before as u16, slot(threats.wrapping_add(last))],
            of_win: [hash(threats), hash(fours)],
        }
    }

    /// Each colour has tables of its own.
    #[inline]
    pub fn mover(&self) -> usize {
        usize::from(self.mover) % Colour::BOTH.len()
    }

    /// Slots by the last move, the one before, both together, the lines around the last, the classes of threat present,
    /// and the cells where the mover could threaten.
    #[inline]
    pub fn of_value(&self) -> [usize; OF_VALUE] {
        self.of_value.map(|slot| usize::from(slot) % SLOTS)
    }

    /// Slots by the last move, the one before, and the last together with the cells where the mover could threaten.
    #[inline]
    pub fn of_move(&self) -> [usize; OF_MOVE] {
        self.of_move.map(|slot| usize::from(slot) % SLOTS)
    }
}
