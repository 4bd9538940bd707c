//! Mate killers: moves that have won by force. Most replies leave such a win in place, so it is tried again after each.

use super::keys::{Keys, MATE_KEYS};
use crate::threats::Point;

const SLOTS: usize = 1024;

/// A table for each key. An entry holds its whole key, as a collision would cost a search.
#[derive(Clone)]
pub struct MateKillers([[(u32, Point); SLOTS]; MATE_KEYS]);

fn slot(key: u32) -> usize {
    (key >> (u32::BITS - SLOTS.ilog2())) as usize
}

impl MateKillers {
    pub const EMPTY: Self = Self([[(0, Point::NONE); SLOTS]; MATE_KEYS]);

    /// The latest move to win under each key, or [`Point::NONE`].
    pub fn get(&self, keys: &Keys) -> [Point; MATE_KEYS] {
        std::array::from_fn(|table| {
            let (key, point) = self.0[table][slot(keys.mate[table])];
            if key == keys.mate[table] { point } else { Point::NONE }
        })
    }

    pub fn insert(&mut self, keys: &Keys, point: Point) {
        self.0.iter_mut().zip(keys.mate).for_each(|(table, key)| table[slot(key)] = (key, point));
    }

    /// Drops moves that were tried under these keys and no longer win.
    pub fn remove(&mut self, keys: &Keys, points: [Point; MATE_KEYS]) {
        for (table, key) in self.0.iter_mut().zip(keys.mate) {
            let (stored_key, point) = &mut table[slot(key)];
            if *stored_key == key && points.contains(point) {
                *point = Point::NONE;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::tests::board;

    #[test]
    fn a_mate_killer_is_found_after_a_far_move_until_it_fails() {
        let [first, far, near] = ["o1", "o15", "k8"].map(|last| Keys::of(&board(&format!("h8g8i8a1j8a15i10{last}"))));
        let (mut killers, point) = (MateKillers::EMPTY, Point::from_index(300));
        killers.insert(&first, point);
        assert_eq!([killers.get(&far), killers.get(&near)], [[point; 2], [Point::NONE; 2]]);
        killers.remove(&near, [point; 2]);
        killers.remove(&far, [Point::from_index(301); 2]);
        assert_eq!(killers.get(&first), [point; 2]);
        killers.remove(&far, [point; 2]);
        assert_eq!(killers.get(&first), [Point::NONE; 2]);
    }
}
