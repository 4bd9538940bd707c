//! Games that a manager ends before the board is full.

use crate::game::{Position, Rule};

/// When a game without a five is drawn. The search counts a five that would come later as no win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawRule {
    /// When no cell is left.
    #[default]
    FullBoard,
    /// At 200 stones in renju on 15x15, and otherwise when no cell is left.
    Gomocup,
    /// At this many stones. A five with the last of them still wins.
    Stones(usize),
}

impl DrawRule {
    /// The stones at which this game ends early. A game that is already past them evidently has another rule.
    pub(super) fn last_stone(self, position: &Position) -> Option<usize> {
        let size = position.size();
        let stones = match self {
            Self::Stones(stones) => stones,
            Self::Gomocup if (position.rule(), size.width(), size.height()) == (Rule::Renju, 15, 15) => 200,
            Self::Gomocup | Self::FullBoard => return None,
        };
        (position.filled().len() < stones && stones < size.area()).then_some(stones)
    }
}
