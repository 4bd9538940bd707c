//! The moves that have won. A forced win outlives most of the enemy's tries, so it is worth playing again after each.

use super::contexts::{Contexts, OF_WIN};
use crate::threats::Point;

const SLOTS: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
struct Win {
    /// Kept whole, as a chance likeness would cost a search.
    context: u32,
    point: Point,
}

/// By the colour to move, and the kind of context.
#[derive(Clone)]
pub struct Wins(Vec<[[Win; SLOTS]; OF_WIN]>);

#[inline]
fn slot(context: u32) -> usize {
    (context >> (u32::BITS - SLOTS.ilog2())) as usize
}

impl Wins {
    pub fn new() -> Self {
        Self(vec![[[Win { context: 0, point: Point::NONE }; SLOTS]; OF_WIN]; 2])
    }

    /// The latest move to win in each context, or [`Point::NONE`].
    #[inline]
    pub fn recall(&self, contexts: &Contexts) -> [Point; OF_WIN] {
        std::array::from_fn(|kind| {
            let win = self.0[contexts.mover()][kind][slot(contexts.of_win[kind])];
            if win.context == contexts.of_win[kind] { win.point } else { Point::NONE }
        })
    }

    pub fn note(&mut self, contexts: &Contexts, point: Point) {
        for (wins, context) in self.0[contexts.mover()].iter_mut().zip(contexts.of_win) {
            wins[slot(context)] = Win { context, point };
        }
    }

    /// Drops moves that were tried in these contexts and no longer win.
    #[inline]
    pub fn forget(&mut self, contexts: &Contexts, points: [Point; OF_WIN]) {
        for (wins, context) in self.0[contexts.mover()].iter_mut().zip(contexts.of_win) {
            let win = &mut wins[slot(context)];
            if win.context == context && points.contains(&win.point) {
                win.point = Point::NONE;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{Position, Rule, Size},
        threats::Board,
    };

    fn after(moves: &str) -> Contexts {
        let position = Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, moves).unwrap();
        Contexts::of(&Board::new(&position))
    }

    #[test]
    fn a_win_is_recalled_after_a_far_move_until_it_fails() {
        let [first, far, near] = ["o1", "o15", "k8"].map(|last| after(&format!("h8g8i8a1j8a15i10{last}")));
        let (mut wins, point) = (Wins::new(), Point::from_index(300));
        wins.note(&first, point);
        assert_eq!([wins.recall(&far), wins.recall(&near)], [[point; 2], [Point::NONE; 2]]);
        wins.forget(&near, [point; 2]);
        wins.forget(&far, [Point::from_index(301); 2]);
        assert_eq!(wins.recall(&first), [point; 2]);
        wins.forget(&far, [point; 2]);
        assert_eq!(wins.recall(&first), [Point::NONE; 2]);
    }
}
