//! The weights file.
//!
//! After the line `guzhi-weights 6`, each [`Side`] in turn has its rows as signed bytes and then its head as
//! little-endian 16-bit numbers. The last four bytes are the little-endian CRC-32 of all before them.
//!
//! The heads of version 5 end before the finalists' layer, those of version 4 before the stones' layers, those of
//! version 3 before the second layer, and those of version 2 before the uncertainty.

mod version_1;

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};

use super::{
    layout::{self, HEAD_LENGTH, SHAPES, SIGNALS, VIEW, WEIGHT_ONE},
    window::{self, ROWS},
};
use crate::game::{Colour, Rule};

const HEADER: &[u8] = b"guzhi-weights 6\n";
/// Each version's first line, and the bytes of a side and of the checksum.
const VERSIONS: [(&[u8], usize, usize); 6] = [
    (HEADER, ROWS * VIEW + 2 * HEAD_LENGTH, 4),
    (b"guzhi-weights 5\n", ROWS * VIEW + 2 * layout::NEWS_WEIGHTS.end, 4),
    (b"guzhi-weights 4\n", ROWS * VIEW + 2 * layout::HOT_POLICY_BIASES.end, 4),
    (b"guzhi-weights 3\n", ROWS * VIEW + 2 * layout::SECOND_WEIGHTS.start, 4),
    (b"guzhi-weights 2\n", ROWS * VIEW + 2 * layout::SWING_WEIGHTS.start, 4),
    (version_1::HEADER, version_1::SIDE_BYTES, 0),
];
/// What weights that have no uncertainty say of every position: about the mean of those that have one.
const USUAL_SWING: i16 = (WEIGHT_ONE * 3 / 4) as i16;
static EMBEDDED: &[u8] = include_bytes!("../weights.bin");

/// A player that has weights of its own. Only renju treats its colours differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Freestyle,
    Standard,
    Caro,
    RenjuBlack,
    RenjuWhite,
}

impl Side {
    pub const ALL: [Self; 5] = [Self::Freestyle, Self::Standard, Self::Caro, Self::RenjuBlack, Self::RenjuWhite];

    pub fn of(rule: Rule, colour: Colour) -> Self {
        match (rule, colour) {
            (Rule::Freestyle, _) => Self::Freestyle,
            (Rule::Standard, _) => Self::Standard,
            (Rule::Caro8 | Rule::Caro9, _) => Self::Caro,
            (Rule::Renju, Colour::Black) => Self::RenjuBlack,
            (Rule::Renju, Colour::White) => Self::RenjuWhite,
        }
    }

    /// Black's and white's. The two kinds of caro have the same.
    pub fn both(rule: Rule) -> [Self; 2] {
        Colour::BOTH.map(|colour| Self::of(rule, colour))
    }

    pub fn enemy(self) -> Self {
        match self {
            Self::RenjuBlack => Self::RenjuWhite,
            Self::RenjuWhite => Self::RenjuBlack,
            other => other,
        }
    }
}

/// One side's view of each window, with its own stones as black's, and the head used on its turn.
#[derive(Clone)]
pub struct SideWeights {
    pub rows: Vec<[i8; VIEW]>,
    pub head: Vec<i16>,
}

impl SideWeights {
    /// Whether empty space adds nothing and some shape adds something, as in all weights that were ever fitted.
    fn is_plausible(&self) -> bool {
        let scores = |view: &[i8; VIEW]| view[..SHAPES + SIGNALS / 2].iter().any(|&entry| entry > 0);
        self.head[layout::THRESHOLDS].iter().all(|&bias| bias <= 0)
            && self.rows.iter().any(scores)
            && window::windows().zip(&self.rows).all(|(cells, view)| window::has_stones(cells) || !scores(view))
    }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = i16> {
    bytes.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes))
}

fn version(file: &[u8]) -> Option<(&'static [u8], usize, usize)> {
    VERSIONS.into_iter().find(|(header, ..)| file.starts_with(header))
}

/// The bytes of a weights file of any version, known to be whole.
#[derive(Clone, Copy)]
pub struct Weights<'a>(&'a [u8]);

impl<'a> Weights<'a> {
    /// A test checks these, as doing so at each start would read the weights of every rule into memory.
    pub fn embedded() -> Self {
        Self(EMBEDDED)
    }

    pub fn new(file: &'a [u8]) -> Result<Self> {
        let (header, side_bytes, checksum_bytes) =
            version(file).context("not a Guzhi weights file of version 1 to 6")?;
        let (length, expected) = (file.len() - header.len(), Side::ALL.len() * side_bytes + checksum_bytes);
        ensure!(length == expected, "the weights take {length} bytes instead of {expected}");
        let is_intact = match file.split_at(file.len() - checksum_bytes) {
            (_, []) => Side::ALL.into_iter().all(|side| Self(file).side(side).is_plausible()),
            (content, checksum) => crc32fast::hash(content).to_le_bytes() == checksum,
        };
        ensure!(is_intact, "the weights are damaged");
        Ok(Self(file))
    }

    pub fn bytes(self) -> &'a [u8] {
        self.0
    }

    pub fn side(self, side: Side) -> SideWeights {
        SideWeights { rows: self.rows(side).into_owned(), head: self.head(side) }
    }

    /// Borrowed where they can be, as a copy would count against a small `max_memory`.
    pub fn rows(self, side: Side) -> Cow<'a, [[i8; VIEW]]> {
        match self.body(side) {
            (version_1::HEADER, body) => version_1::rows(body).into(),
            (_, body) => bytemuck::cast_slice(&body[..ROWS * VIEW]).into(),
        }
    }

    pub fn head(self, side: Side) -> Vec<i16> {
        let (header, body) = self.body(side);
        let mut head =
            if header == version_1::HEADER { version_1::head(body) } else { words(&body[ROWS * VIEW..]).collect() };
        let has_swing = header != version_1::HEADER && head.len() >= layout::SWING_BIASES.end;
        head.resize(HEAD_LENGTH, 0);
        if !has_swing {
            head[layout::SWING_BIASES].fill(USUAL_SWING);
        }
        head
    }

    /// The file's first line, and the bytes of one side.
    fn body(self, side: Side) -> (&'static [u8], &'a [u8]) {
        let (header, side_bytes, _) = version(self.0).expect("the file was checked");
        (header, &self.0[header.len() + side as usize * side_bytes..][..side_bytes])
    }

    /// The bytes of a file with these weights.
    pub fn file(mut weights: impl FnMut(Side) -> SideWeights) -> Vec<u8> {
        let mut file = HEADER.to_vec();
        for side in Side::ALL.map(&mut weights) {
            file.extend_from_slice(bytemuck::cast_slice(&side.rows));
            file.extend(side.head.iter().flat_map(|weight| weight.to_le_bytes()));
        }
        file.extend(crc32fast::hash(&file).to_le_bytes());
        file
    }
}
