//! The threats that a stone on one cell would make, over all four lines.

use std::ops::BitOr;

use super::Shape;

/// A set of threat classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Threats(u8);

impl Threats {
    pub const NONE: Self = Self(0);
    pub const FIVE: Self = Self(1);
    /// An open four or two fours: no single reply stops it.
    pub const OPEN_FOUR: Self = Self(2);
    pub const FOUR_THREE: Self = Self(4);
    /// A four that, on another line, prepares one more.
    pub const BUILDING_FOUR: Self = Self(8);
    /// Any four.
    pub const FOUR: Self = Self(16);
    pub const DOUBLE_THREE: Self = Self(32);
    pub const THREE: Self = Self(64);
    /// Possibly a renju foul. With no other class beside it, certainly one.
    pub const SUSPECT: Self = Self(128);

    pub const fn any(self, classes: Self) -> bool {
        self.0 & classes.0 != 0
    }

    pub const fn bits(self) -> u8 {
        self.0
    }

    pub(super) fn merge(shapes: [Shape; 4], fouls: bool) -> Self {
        let count = |shape| shapes.iter().filter(|&&other| other == shape).count();
        let (threes, fours) = (count(Shape::Three), count(Shape::Four) + count(Shape::OpenFour));
        if count(Shape::Five) > 0 {
            return Self::FIVE;
        }
        if count(Shape::Foul) > 0 || (fouls && fours >= 2) {
            return Self::SUSPECT;
        }
        let classes = [
            (Self::OPEN_FOUR, count(Shape::OpenFour) > 0 || fours >= 2),
            (Self::FOUR_THREE, fours > 0 && threes > 0),
            (Self::BUILDING_FOUR, fours > 0 && threes + count(Shape::ClosedThree) > 0),
            (Self::FOUR, fours > 0),
            (if fouls { Self::SUSPECT } else { Self::DOUBLE_THREE }, threes >= 2),
            (Self::THREE, threes > 0),
        ];
        classes.into_iter().filter(|&(_, holds)| holds).fold(Self::NONE, |all, (class, _)| all | class)
    }
}

impl BitOr for Threats {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// How many cells hold each class: sixteen bits for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally(u128);

impl Tally {
    #[inline]
    pub fn replace(&mut self, old: Threats, new: Threats) {
        static ONE_EACH: [u128; 256] = {
            let mut table = [0; 256];
            let mut bits = 1usize;
            while bits < 256 {
                table[bits] = table[bits & (bits - 1)] | 1 << (16 * bits.trailing_zeros());
                bits += 1;
            }
            table
        };
        self.0 = self.0 + ONE_EACH[usize::from(new.0)] - ONE_EACH[usize::from(old.0)];
    }

    /// The classes that some cell holds.
    #[inline]
    pub fn classes(self) -> Threats {
        // A count carries into its top bit unless it is zero, and the product gathers four such bits.
        let of_four = |counts: u64| {
            let flags = (counts + 0x7fff_7fff_7fff_7fff) >> 15 & 0x0001_0001_0001_0001;
            (flags.wrapping_mul(0x0001_0002_0004_0008) >> 48) as u8
        };
        Threats(of_four(self.0 as u64) | of_four((self.0 >> 64) as u64) << 4)
    }

    #[inline]
    pub fn count(self, class: Threats) -> u16 {
        (self.0 >> (16 * class.0.trailing_zeros())) as u16
    }
}
