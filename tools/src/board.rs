//! A board as lines of text, two columns to a cell, with row 1 at the bottom.

use std::{
    env,
    io::{self, IsTerminal},
};

use crossterm::style::{Color, Stylize};
use guzhi::game::{Cell, Colour, Content, Position};

/// The columns before the first cell. One line of letters stands above it.
pub const LEFT: u16 = 4;

// From the fixed part of the 256-colour palette, which no theme changes.
const WOOD: Color = Color::AnsiValue(179);
const GRID: Color = Color::AnsiValue(94);
const STONES: [Color; 2] = [Color::AnsiValue(16), Color::AnsiValue(231)];
const FOUL: Color = Color::AnsiValue(160);
const LAST: Color = Color::AnsiValue(167);
const CURSOR: Color = Color::AnsiValue(32);
const MARKED: Color = Color::AnsiValue(71);

#[derive(Default)]
pub struct Marks {
    pub cursor: Option<Cell>,
    /// Empty cells show their number in this list, if it has several.
    pub cells: Vec<Cell>,
}

pub fn draw(position: &Position, marks: &Marks) -> Vec<String> {
    let is_coloured = io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let size = position.size();
    let letters = (0..size.width()).flat_map(|x| [char::from(b'a' + x), ' ']);
    let rows = (0..size.height()).rev().map(|y| {
        let cells: String = (0..size.width()).map(|x| cell(position, Cell::new(x, y), marks, is_coloured)).collect();
        format!("{:>2} {}{cells}", y + 1, if is_coloured { " ".on(WOOD) } else { " ".stylize() })
    });
    [" ".repeat(LEFT.into()) + &String::from_iter(letters)].into_iter().chain(rows).collect()
}

fn cell(position: &Position, cell: Cell, marks: &Marks, is_coloured: bool) -> String {
    let rank = marks.cells.iter().position(|&marked| marked == cell);
    let (plain, sign, colour) = match (position.at(cell), rank) {
        (Content::Stone(colour), _) => (if colour == Colour::Black { 'X' } else { 'O' }, '●', STONES[colour as usize]),
        (_, Some(rank)) => {
            let digit = char::from_digit(rank as u32 + 1, 10).filter(|_| marks.cells.len() > 1).unwrap_or('*');
            (digit, digit, STONES[0])
        }
        _ if position.is_foul(cell, Colour::Black) && position.five_on_board().is_none() => ('!', '×', FOUL),
        _ => ('.', '·', GRID),
    };
    let is_in_five = matches!(position.at(cell), Content::Stone(colour) if position.makes_five(cell, colour));
    let (pointer, background) = match () {
        () if marks.cursor == Some(cell) => ('<', CURSOR),
        () if position.filled().last() == Some(&cell) => ('\'', LAST),
        () => (' ', if rank.is_some() || is_in_five { MARKED } else { WOOD }),
    };
    if is_coloured {
        format!("{}{}", sign.with(colour).on(background), " ".on(WOOD))
    } else {
        format!("{plain}{pointer}")
    }
}

/// Moves in pos notation, with spaces between.
pub fn spaced(cells: &[Cell]) -> String {
    cells.iter().map(|cell| cell.pos()).collect::<Vec<_>>().join(" ")
}
