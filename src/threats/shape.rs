//! What a stone would make on one line.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    #[default]
    Nothing,
    /// One more stone makes a four.
    ClosedThree,
    /// One more stone makes an open four.
    Three,
    /// One more stone makes a five.
    Four,
    /// A four that one reply cannot stop.
    OpenFour,
    /// Renju's overline, or two fours in one line.
    Foul,
    Five,
}

impl Shape {
    pub(super) const BITS: usize = 3;

    /// The shape on `direction` in a cell's packed shapes.
    pub(super) const fn unpack(shapes: u16, direction: usize) -> Self {
        use Shape::{ClosedThree, Five, Foul, Four, Nothing, OpenFour, Three};
        [Nothing, ClosedThree, Three, Four, OpenFour, Foul, Five, Nothing]
            [(shapes as usize >> (Self::BITS * direction)) & 7]
    }
}
