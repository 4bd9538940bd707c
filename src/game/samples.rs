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
