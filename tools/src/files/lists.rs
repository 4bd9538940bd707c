//! One position on each line: pos notation, or offsets from the centre.

use anyhow::{Context, Result, ensure};
use guzhi::game::{Size, parse_pos};

use super::{Record, text};

pub fn read(text: &str, size: Option<Size>) -> Result<Vec<Record>> {
    let record = |line: &str| {
        if line.starts_with(char::is_alphabetic) { read_pos(line, size) } else { read_offsets(line, size) }
    };
    text::lines(text).map(|(number, line)| record(line).with_context(|| format!("line {number}"))).collect()
}

pub fn read_pos(text: &str, size: Option<Size>) -> Result<Record> {
    let cells = parse_pos(text)?;
    record(size, |_| cells.iter().map(|cell| (cell.x.into(), cell.y.into())).collect())
}

fn read_offsets(line: &str, size: Option<Size>) -> Result<Record> {
    let numbers = text::integers(line.trim_end_matches(','));
    let numbers = numbers.context("expected moves such as h8i9, or offsets such as 0,0, 1,-1")?;
    let (pairs, odd) = numbers.as_chunks();
    ensure!(odd.is_empty(), "offsets come in pairs, but there are {} numbers", numbers.len());
    record(size, |size| {
        let centre = size.centre();
        pairs.iter().map(|[dx, dy]| (i64::from(centre.x) + dx, i64::from(centre.y) + dy)).collect()
    })
}

fn record(size: Option<Size>, places: impl Fn(Size) -> Vec<(i64, i64)>) -> Result<Record> {
    let mut record = Record::new(size.unwrap_or(Size::square(15)?));
    let filled = places(record.size).into_iter().try_for_each(|(x, y)| record.push(x, y).map(drop));
    if size.is_some() {
        filled?
    } else {
        filled.context("without --size the board is 15x15")?
    }
    Ok(record)
}
