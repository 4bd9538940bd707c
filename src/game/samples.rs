//! Positions for tests: drawn by hand or grown from a seed.

use super::{Cell, Colour, Content, Position, Rule, Size};
use crate::random::Random;

/// The top left of a 15x15 board, rows separated by `/`: `X` black, `O` white, `#` dead, and `*`
/// for empty cells that are returned too. Black is to move.
pub fn drawn(rule: Rule, picture: &str) -> (Position, Vec<Cell>) {
    let mut position = Position::new(Size::square(15).unwrap(), rule);
    let mut marks = Vec::new();
    for (y, row) in picture.split('/').enumerate() {
        for (x, sign) in row.split_whitespace().enumerate() {
            let cell = Cell::new(x as u8, y as u8);
            match sign {
                "X" => position.put(cell, Content::Stone(Colour::Black)).unwrap(),
                "O" => position.put(cell, Content::Stone(Colour::White)).unwrap(),
                "#" => position.put(cell, Content::Dead).unwrap(),
                "*" => marks.push(cell),
                _ => assert_eq!(sign, "."),
            }
        }
    }
    (position, marks)
}

/// A cluster of stones, rich in threats but with no five, on a board with sides up to `longest`.
pub fn clustered(rule: Rule, longest: i32, random: &mut Random) -> Position {
    let mut side = || random.between(5, longest).into();
    let size = Size::new(side(), side()).unwrap();
    let mut position = Position::new(size, rule);
    let centre = random.pick(&size.cells().collect::<Vec<_>>());
    let (radius, black_share) = (random.between(3, 5), random.between(25, 75));
    for _ in 0..random.between(4, radius * radius * 3) {
        let offset = (random.between(-radius, radius), random.between(-radius, radius));
        let Some(cell) = size.step(centre, offset, 1) else { continue };
        let colour = if random.between(0, 99) < black_share { Colour::Black } else { Colour::White };
        let content = if random.below(60) == 0 { Content::Dead } else { Content::Stone(colour) };
        if position.at(cell) == Content::Empty && !position.makes_five(cell, colour) {
            position.put(cell, content).unwrap();
        }
    }
    position.set_to_move(random.pick(&Colour::BOTH));
    position
}

/// `count` clustered positions under each rule, none of them full.
pub fn many(seed: u64, count: usize, longest: i32) -> impl Iterator<Item = Position> {
    let mut random = Random::new(seed);
    (0..count)
        .flat_map(|_| Rule::ALL)
        .map(move |rule| clustered(rule, longest, &mut random))
        .filter(|position| !position.is_full())
}

/// A copy of `position` with one more move, and how that ends the game.
pub fn after(position: &Position, cell: Cell) -> (Position, Option<super::Outcome>) {
    let mut next = position.clone();
    let outcome = next.play(cell).unwrap();
    (next, outcome)
}

/// A renju position with white to move, from each colour's stones in pos notation.
fn renju_with_white_to_move(side: i64, stones: [&str; 2]) -> Position {
    let mut position = Position::new(Size::square(side).unwrap(), Rule::Renju);
    for (colour, cells) in Colour::BOTH.into_iter().zip(stones) {
        for cell in super::parse_pos(cells).unwrap() {
            position.put(cell, Content::Stone(colour)).unwrap();
        }
    }
    position.set_to_move(Colour::White);
    position
}

/// White wins in five plies by the quiet l8, as black may not block the four that follows.
pub fn quiet_win_in_five() -> Position {
    renju_with_white_to_move(15, ["o4m6n6k7l7n9o9i10m10", "l4m4i5o6m7i8m8o8"])
}

/// White wins in nine plies by fours, and on the way has other fours that win later.
pub fn runs_of_many_lengths() -> Position {
    renju_with_white_to_move(
        12,
        [
            "b1d1i1j1c2f2g2i2k2c3k3c4d4e4k4a5b5g5b6e6j6i7j7c8e8f8g8i8c9i9d10e10f10h10",
            "c1e1g1b2j2a3b3d3i3a4f4g4j4c5i5j5a6c6i6k6c7h7b8d8h8j8a9b9j9k9g10j10k10",
        ],
    )
}
