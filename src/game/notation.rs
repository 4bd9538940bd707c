//! Pos notation: `h8i9g7`, a column letter and a row number from 1 for each move.

use super::{Cell, Error};

/// Reads moves such as `h8i9g7`, in either case, with or without spaces or commas between them.
///
/// ```
/// use guzhi::game::{Cell, parse_pos};
/// assert_eq!(parse_pos("h8 A15"), Ok(vec![Cell::new(7, 7), Cell::new(0, 14)]));
/// ```
pub fn parse_pos(text: &str) -> Result<Vec<Cell>, Error> {
    let is_separator = |c: char| c.is_whitespace() || c == ',';
    let mut cells = Vec::new();
    let mut rest = text.trim_start_matches(is_separator);
    while let Some(letter) = rest.chars().next() {
        let bad = Error::BadNotation(cells.len() + 1);
        if !letter.is_ascii_alphabetic() {
            return Err(bad);
        }
        let after = rest[1..].trim_start_matches(|c: char| c.is_ascii_digit());
        let Ok(row @ 1..) = rest[1..rest.len() - after.len()].parse::<u8>() else {
            return Err(bad);
        };
        cells.push(Cell::new(letter.to_ascii_lowercase() as u8 - b'a', row - 1));
        rest = after.trim_start_matches(is_separator);
    }
    Ok(cells)
}

/// Writes moves in pos notation, with nothing between them.
pub fn write_pos(cells: &[Cell]) -> String {
    cells.iter().map(|cell| cell.pos()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_letter_i_is_a_column() {
        let cells = vec![Cell::new(8, 8), Cell::new(25, 25), Cell::new(0, 0)];
        assert_eq!(write_pos(&cells), "i9z26a1");
        assert_eq!(parse_pos(" I9,\tz26a1\r\n"), Ok(cells));
    }

    #[test]
    fn errors_name_the_move() {
        for (text, number) in [("8h", 1), ("h8i", 2), ("h8i0", 2), ("h8é9", 2), ("a1b2c999", 3)] {
            assert_eq!(parse_pos(text), Err(Error::BadNotation(number)), "{text}");
        }
    }
}
