//! The bytes that name a position in a .db file: rule, width, height, black's stones, white's stones.

use std::{borrow::Cow, cmp::Ordering};

use crate::game::{Cell, Colour, Position, Rule, Size, Symmetry};

/// Each rule's byte. Rapfi knows only the first three.
const RULES: [(Rule, u8); 5] =
    [(Rule::Freestyle, 0), (Rule::Standard, 1), (Rule::Renju, 2), (Rule::Caro8, 8), (Rule::Caro9, 9)];
const LAST_SHARED_RULE: u8 = 2;
const LONGEST_SHARED_SIDE: u8 = 22;
/// It fills the list of a colour that has passed.
pub const PASS: [u8; 2] = [0xff; 2];
/// Rapfi refuses a file with another rule or a larger board. Such a key is wrapped in one that Rapfi keeps and never
/// looks up: its largest board with two stones on one cell, and then each byte as a stone, the high four bits its `x`.
pub const WRAPPER: [u8; 7] = [0, LONGEST_SHARED_SIDE, LONGEST_SHARED_SIDE, 0, 0, 0, 0];

/// Names a position in a book. All its turns and mirror images, and all orders of its moves, have the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub(super) Box<[u8]>);

impl Key {
    /// None if the position has dead cells, or is too long for the format: 239 moves in caro or on a side over 22.
    pub fn of(position: &Position) -> Option<Self> {
        Images::of(position)?.key()
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        compare(&self.0, &other.0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The order of a file: by rule, size, number of stones, and then the stones. A key has at least three bytes.
pub fn compare(one: &[u8], other: &[u8]) -> Ordering {
    let rank = |key: &[u8]| (key[0], key[1], key[2], key.len());
    rank(one).cmp(&rank(other)).then_with(|| one.cmp(other))
}

/// Whether a file may hold these bytes as a key. What the stones of an unknown rule mean is not for us to judge.
pub fn is_sound(key: &[u8]) -> bool {
    let Some((&[rule, width, height], stones)) = key.split_first_chunk() else { return false };
    let (stones, odd) = stones.as_chunks::<2>();
    let fits = |&[x, y]: &[u8; 2]| x < width && y < height || [x, y] == PASS;
    // Most keys pass the first test, which has no branch.
    let is_inside = stones.as_flattened().iter().fold(0, |highest, &index| highest.max(index)) < width.min(height);
    odd.is_empty() && (is_inside || rule > LAST_SHARED_RULE || stones.iter().all(fits))
}

/// The key without its wrapper. The two entries that describe the file are no positions, and have none.
pub fn unwrapped(key: &[u8]) -> Option<Cow<'_, [u8]>> {
    let plain: Cow<[u8]> = match key.strip_prefix(&WRAPPER) {
        Some(stones) => stones.as_chunks().0.iter().map(|&[high, low]| high << 4 | low).collect(),
        None => key.into(),
    };
    (plain.len() >= 3 && plain[1] > 0).then_some(plain)
}

/// The rule and the size of an unwrapped key, if Guzhi plays them.
pub fn game(plain: &[u8]) -> Option<(Rule, Size)> {
    let &(rule, _) = RULES.iter().find(|&&(_, byte)| byte == plain[0])?;
    Some((rule, Size::new(plain[1].into(), plain[2].into()).ok()?))
}

/// A position under each symmetry. The key of any next position follows from these without sorting again.
pub struct Images {
    rule: Rule,
    size: Size,
    to_move: Colour,
    black_stones: usize,
    /// Black's stones in order, and then white's.
    forms: Vec<(Symmetry, Vec<[u8; 2]>)>,
}

impl Images {
    pub fn of(position: &Position) -> Option<Self> {
        let (size, mut stones) = (position.size(), [Vec::new(), Vec::new()]);
        for &cell in position.filled() {
            stones[position.at(cell).stone()? as usize].push(cell);
        }
        let black_stones = stones[0].len();
        let form = |symmetry: Symmetry| {
            let images = stones.iter().flatten().map(|&cell| symmetry.image(cell, size));
            let mut form: Vec<[u8; 2]> = images.map(|cell| [cell.x, cell.y]).collect();
            form[..black_stones].sort_unstable_by_key(|&stone| u16::from_be_bytes(stone));
            form[black_stones..].sort_unstable_by_key(|&stone| u16::from_be_bytes(stone));
            (symmetry, form)
        };
        let forms = Symmetry::of_board(size).map(form).collect();
        Some(Self { rule: position.rule(), size, to_move: position.to_move(), black_stones, forms })
    }

    pub fn key(&self) -> Option<Key> {
        self.written(self.least_form(), self.black_stones, self.to_move)
    }

    /// The key after a move on an empty cell, or after a pass.
    pub fn key_after(&self, cell: Option<Cell>) -> Option<Key> {
        let Some(cell) = cell else { return self.written(self.least_form(), self.black_stones, !self.to_move) };
        let is_black = self.to_move == Colour::Black;
        let count = self.forms[0].1.len();
        let own = if is_black { 0..self.black_stones } else { self.black_stones..count };
        let (mut least, mut next) = (Vec::with_capacity(count + 1), Vec::with_capacity(count + 1));
        for (symmetry, form) in &self.forms {
            let Cell { x, y } = symmetry.image(cell, self.size);
            let is_earlier = |&stone: &[u8; 2]| u16::from_be_bytes(stone) < u16::from_be_bytes([x, y]);
            next.clone_from(form);
            next.insert(own.start + form[own.clone()].partition_point(is_earlier), [x, y]);
            if least.is_empty() || next.as_flattened() < least.as_flattened() {
                std::mem::swap(&mut least, &mut next);
            }
        }
        self.written(&least, self.black_stones + usize::from(is_black), !self.to_move)
    }

    /// Where a mark on a cell is kept: as the key is turned, and of several such places the one with the least `y`.
    pub fn mark_places(&self) -> impl Fn(Cell) -> Cell + '_ {
        let least = self.least_form();
        let ways: Vec<Symmetry> = self.forms.iter().filter(|(_, form)| form == least).map(|&(way, _)| way).collect();
        move |cell| {
            let images = ways.iter().map(|way| way.image(cell, self.size));
            images.min_by_key(|image| (image.y, image.x)).expect("some symmetry gives the least form")
        }
    }

    fn least_form(&self) -> &[[u8; 2]] {
        self.forms.iter().map(|(_, form)| form).min().expect("the identity is a symmetry")
    }

    fn written(&self, stones: &[[u8; 2]], black_stones: usize, to_move: Colour) -> Option<Key> {
        let (black, white) = stones.split_at(black_stones);
        // The side to move follows from the number of pairs, of which black has the greater half.
        let lead = usize::from(to_move == Colour::White);
        let black_pairs = black.len().max(white.len() + lead);
        let &(_, rule) = RULES.iter().find(|&&(rule, _)| rule == self.rule)?;
        let (width, height) = (self.size.width(), self.size.height());
        let mut key = Vec::with_capacity(3 + 2 * (2 * black_pairs - lead));
        key.extend([rule, width, height]);
        for (stones, pairs) in [(black, black_pairs), (white, black_pairs - lead)] {
            key.extend_from_slice(stones.as_flattened());
            key.resize(key.len() + 2 * (pairs - stones.len()), PASS[0]);
        }
        if rule > LAST_SHARED_RULE || width.max(height) > LONGEST_SHARED_SIDE {
            key = WRAPPER.into_iter().chain(key.into_iter().flat_map(|byte| [byte >> 4, byte & 15])).collect();
        }
        // Rapfi refuses more pairs than cells.
        ((key.len() - 3) / 2 <= usize::from(key[1]) * usize::from(key[2])).then(|| Key(key.into()))
    }
}
