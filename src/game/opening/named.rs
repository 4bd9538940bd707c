//! The 26 openings of renju.

use std::fmt;

use crate::game::{Cell, Size};

/// One of renju's 26 openings: the centre, a white stone next to it, and a black one within the central 5x5.
///
/// ```
/// use guzhi::game::{RenjuOpening, Size, parse_pos};
/// let opening = RenjuOpening::of(&parse_pos("h8 g8 g7 a1")?, Size::square(15)?);
/// assert_eq!(opening.map(|opening| opening.to_string()).as_deref(), Some("D4 Kagetsu"));
/// # Ok::<(), guzhi::game::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RenjuOpening(usize);

/// Each name, with the third stone's offset from the centre. The second is above the centre in the direct half, and
/// above and to the right in the indirect half.
const OPENINGS: [(&str, (i32, i32)); 26] = [
    ("Kansei", (0, 2)),
    ("Keigetsu", (1, 2)),
    ("Sosei", (2, 2)),
    ("Kagetsu", (1, 1)),
    ("Zangetsu", (2, 1)),
    ("Ugetsu", (1, 0)),
    ("Kinsei", (2, 0)),
    ("Shogetsu", (0, -1)),
    ("Kyugetsu", (1, -1)),
    ("Shingetsu", (2, -1)),
    ("Zuisei", (0, -2)),
    ("Sangetsu", (1, -2)),
    ("Yusei", (2, -2)),
    ("Chosei", (2, 2)),
    ("Kyogetsu", (2, 1)),
    ("Kosei", (2, 0)),
    ("Suigetsu", (2, -1)),
    ("Ryusei", (2, -2)),
    ("Ungetsu", (1, 0)),
    ("Hogetsu", (1, -1)),
    ("Rangetsu", (1, -2)),
    ("Gingetsu", (0, -1)),
    ("Myojo", (0, -2)),
    ("Shagetsu", (-1, -1)),
    ("Meigetsu", (-1, -2)),
    ("Suisei", (-2, -2)),
];
const DIRECT: usize = 13;

impl RenjuOpening {
    /// D1 to D13, then I1 to I13.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..OPENINGS.len()).map(Self)
    }

    /// The opening that `moves` start with, however it is turned or mirrored.
    pub fn of(moves: &[Cell], size: Size) -> Option<Self> {
        let (centre, &[first, second, third]) = (size.centre(), moves.first_chunk()?);
        let offset = |cell: Cell| (i32::from(cell.x) - i32::from(centre.x), i32::from(cell.y) - i32::from(centre.y));
        let offsets = [first, second, third].map(offset);
        let turned = |bits: u8| {
            offsets.map(|(x, y)| {
                let (x, y) = (if bits & 1 == 0 { x } else { -x }, if bits & 2 == 0 { y } else { -y });
                if bits & 4 == 0 { (x, y) } else { (y, x) }
            })
        };
        Self::all().find(|opening| (0..8).any(|bits| turned(bits) == opening.offsets()))
    }

    /// Its Japanese name, in Latin letters.
    pub fn name(self) -> &'static str {
        OPENINGS[self.0].0
    }

    /// Its three stones, as diagrams show them.
    pub fn moves(self, size: Size) -> [Cell; 3] {
        self.offsets().map(|offset| size.step(size.centre(), offset, 1).expect("every board has a central 5x5"))
    }

    fn offsets(self) -> [(i32, i32); 3] {
        [(0, 0), (i32::from(self.0 >= DIRECT), 1), OPENINGS[self.0].1]
    }
}

/// `D` for direct or `I` for indirect, its number, and its name.
impl fmt::Display for RenjuOpening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{} {}", ["D", "I"][self.0 / DIRECT], self.0 % DIRECT + 1, self.name()))
    }
}
