//! Mate killers: moves that have won by force. Most replies leave such a win in place, so it is tried again after each.

use super::{
    keys::{Keys, MATE_KEYS},
    score::NEARLY_WON,
};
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

    /// Keeps the `best` move of a node that has won. A node that fails low drops the killers that it `tried`.
    pub fn update(&mut self, keys: &Keys, tried: [Point; MATE_KEYS], alpha: i32, score: i32, best: Point) {
        for (table, key) in self.0.iter_mut().zip(keys.mate) {
            let entry = &mut table[slot(key)];
            if score > alpha && score >= NEARLY_WON && best != Point::NONE {
                *entry = (key, best);
            } else if score <= alpha && entry.0 == key && tried.contains(&entry.1) {
                entry.1 = Point::NONE;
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
        killers.update(&first, [Point::NONE; 2], 0, NEARLY_WON, point);
        assert_eq!([killers.get(&far), killers.get(&near)], [[point; 2], [Point::NONE; 2]]);
        killers.update(&near, [point; 2], 0, 0, Point::NONE);
        killers.update(&far, [Point::from_index(301); 2], 0, 0, Point::NONE);
        assert_eq!(killers.get(&first), [point; 2]);
        killers.update(&far, [point; 2], 0, 0, Point::NONE);
        assert_eq!(killers.get(&first), [Point::NONE; 2]);
    }
}
