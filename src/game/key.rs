//! Keys of positions, to store in books and databases.

use super::{Cell, Content, Position, Symmetry};
use crate::random::mix;

impl Position {
    /// A hash of the size, the rule, the cells and the side to move, but not of the order of the moves.
    ///
    /// It is the same on every platform and in every release, so it may be stored.
    ///
    /// ```
    /// use guzhi::game::{Position, Rule, Size};
    /// let position = |moves| Position::from_pos(Size::square(15)?, Rule::Renju, moves);
    /// assert_eq!(position("h8i9g7")?.key(), position("g7i9h8")?.key());
    /// assert_ne!(position("h8i9")?.key(), position("h8g9")?.key());
    /// assert_eq!(position("h8i9")?.canonical_key(), position("h8g9")?.canonical_key());
    /// # Ok::<(), guzhi::game::Error>(())
    /// ```
    pub fn key(&self) -> u64 {
        self.key_with(|cell| cell)
    }

    /// The least [`Position::key`] among the position's turned and mirrored images, which all share it.
    pub fn canonical_key(&self) -> u64 {
        let keys = Symmetry::of_board(self.size()).map(|way| self.key_with(|cell| way.image(cell, self.size())));
        keys.fold(u64::MAX, u64::min)
    }

    /// Zobrist hashing, with each fact's number mixed from its bytes.
    fn key_with(&self, image: impl Fn(Cell) -> Cell) -> u64 {
        let number = |bytes: [u8; 4]| mix(u32::from_be_bytes(bytes).into());
        let game = number([self.size().width(), self.size().height(), self.rule().number(), self.to_move() as u8]);
        self.filled().iter().fold(game, |key, &cell| {
            let content = match self.at(cell) {
                Content::Stone(colour) => 1 + colour as u8,
                _ => 3,
            };
            key ^ number([0, image(cell).x, image(cell).y, content])
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use crate::game::{Position, Rule, Size, Symmetry, samples};

    #[test]
    fn a_stored_key_stays_valid() {
        assert_eq!(
            Position::from_pos(Size::square(15).unwrap(), Rule::Renju, "h8i9g7").unwrap().key(),
            0x4ad2_b58b_9521_5e4c
        );
    }

    #[test]
    fn images_share_a_canonical_key_and_other_positions_do_not() {
        let (mut keys, mut count) = (HashSet::new(), 0);
        for mut position in samples::many(6, 40, 8).filter(|position| position.filled().len() > 3) {
            for symmetry in Symmetry::of_board(position.size()) {
                assert_eq!(symmetry.apply(&position).unwrap().canonical_key(), position.canonical_key());
            }
            keys.insert(position.canonical_key());
            position.pass();
            keys.insert(position.canonical_key());
            count += 2;
        }
        assert_eq!(keys.len(), count);
    }
}
