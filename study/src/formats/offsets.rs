//! An opening as Gomocup lists it: offsets from the centre, such as `0,0, 1,-1`.

use guzhi::{game::Size, message::Message};

use super::{builder::Builder, text};
use crate::{record::Record, says};

/// Whether `text` holds numbers in fields, and nothing else.
pub fn are_offsets(text: &str) -> bool {
    text.contains(|sign: char| sign.is_ascii_digit())
        && text.contains([',', ';', '\t'])
        && text.chars().all(|sign| sign.is_ascii_digit() || sign.is_whitespace() || "+-,;\"".contains(sign))
}

pub fn read(line: &str, size: Size) -> Result<Record, Message> {
    let line = line.replace('"', "");
    // Two kinds of separator, as in `7,7; 8,8`, are rather the protocol's coordinates.
    let separator = [',', ';'].into_iter().find(|&sign| line.contains(sign)).unwrap_or('\t');
    let numbers = text::integers(line.trim_end_matches([separator, ' ', '\t', '\n']).split(separator));
    let numbers = numbers.ok_or(says::bad_offsets())?;
    let (pairs, []) = numbers.as_chunks() else {
        return Err(says::odd_offsets(numbers.len()));
    };
    let (mut builder, centre) = (Builder::new(size), size.centre());
    pairs.iter().try_for_each(|[dx, dy]| builder.play(i64::from(centre.x) + dx, i64::from(centre.y) + dy))?;
    Ok(builder.record)
}
