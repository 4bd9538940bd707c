//! A position as text and as SVG, with row 1 at the bottom.

use guzhi::game::{Cell, Colour, Content, Position};

/// The width of a cell, in pixels.
const STEP: u32 = 26;
const WOOD: &str = "#dcb35c";
const INK: &str = "#4a3512";
const RED: &str = "#d22";

fn letter(x: u8) -> char {
    char::from(b'a' + x)
}

pub fn text(position: &Position, fouls: &[Cell]) -> String {
    let size = position.size();
    let sign = |cell| match position.at(cell) {
        Content::Stone(Colour::Black) => " X",
        Content::Stone(Colour::White) => " O",
        Content::Dead => " #",
        Content::Empty if fouls.contains(&cell) => " !",
        Content::Empty => " .",
    };
    let rows = (0..size.height()).rev().map(|y| {
        let signs: String = (0..size.width()).map(|x| sign(Cell::new(x, y))).collect();
        format!("{:>2}{signs}\n", y + 1)
    });
    rows.chain(["  ".into()]).chain((0..size.width()).map(|x| format!(" {}", letter(x)))).collect()
}

pub fn svg(position: &Position, fouls: &[Cell]) -> String {
    let (columns, rows) = (position.size().width(), position.size().height());
    let (width, height) = (STEP * (u32::from(columns) + 2), STEP * (u32::from(rows) + 2));
    let place =
        |cell: Cell| (STEP * u32::from(cell.x) + STEP * 3 / 2, height - STEP * u32::from(cell.y) - STEP * 3 / 2);
    let label = |(x, y): (u32, u32), colour: &str, text: String| {
        format!(r#"<text x="{x}" y="{y}" dy=".35em" fill="{colour}">{text}</text>"#)
    };
    let ((left, bottom), (right, top)) = (place(Cell::new(0, 0)), place(Cell::new(columns - 1, rows - 1)));
    let mut parts = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}""#),
        format!(r#" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="11" text-anchor="middle">"#),
        format!(r#"<rect width="{width}" height="{height}" fill="{WOOD}"/>"#),
    ];
    for column in 0..columns {
        let (x, _) = place(Cell::new(column, 0));
        parts.push(format!(r#"<path d="M{x} {top}V{bottom}" stroke="{INK}"/>"#));
        parts.push(label((x, bottom + STEP), INK, letter(column).into()));
    }
    for row in 0..rows {
        let (_, y) = place(Cell::new(0, row));
        parts.push(format!(r#"<path d="M{left} {y}H{right}" stroke="{INK}"/>"#));
        parts.push(label((left - STEP, y), INK, (row + 1).to_string()));
    }
    for (&cell, number) in position.filled().iter().zip(1..) {
        let (fill, ink) = match position.at(cell).stone() {
            Some(Colour::Black) => ("#111", "#fff"),
            Some(Colour::White) => ("#fff", "#111"),
            None => ("#888", "#111"),
        };
        let ((x, y), radius) = (place(cell), STEP / 2 - 1);
        let (rim, rim_width) = if number == position.filled().len() { (RED, 2) } else { (INK, 1) };
        parts.push(format!(
            r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{rim}" stroke-width="{rim_width}"/>"#
        ));
        parts.push(label((x, y), ink, number.to_string()));
    }
    parts.extend(fouls.iter().map(|&foul| {
        let (x, y) = place(foul);
        format!(r#"<path d="M{x} {y}m-6 -6l12 12m0 -12l-12 12" stroke="{RED}" stroke-width="3"/>"#)
    }));
    parts.concat() + "</svg>"
}
