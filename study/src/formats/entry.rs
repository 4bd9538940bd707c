//! One position as text: typed moves, a link, offsets from the centre, or a line of a .bdt database.

use guzhi::{game::Size, message::Message};

use super::{bdt, builder::Builder, label, links, offsets, typed};
use crate::{
    error::{Error, Place, Result},
    format::usual_size,
    record::{NodeId, Record},
    says,
};

/// Reads moves as people type them, offsets from the centre, or a link. The board is 15x15 unless `size` is given.
///
/// ```
/// use guzhi_study::{Branch, read_position};
///
/// for text in ["h8i9g7", "H8, I9, G7", "1. h8 i9 2. g7", "https://www.gomocalc.com/#/h8i9g7"] {
///     let record = read_position(text, None)?;
///     assert_eq!(guzhi::game::write_pos(&Branch::main(&record).cells()), "h8i9g7");
/// }
/// # Ok::<(), guzhi_study::Error>(())
/// ```
pub fn read_position(text: &str, size: Option<Size>) -> Result<Record> {
    let text = text.trim();
    let (label, position) = label::split(text).unwrap_or(("", text));
    let mut record = read_unlabelled(position, size).map_err(|cause| {
        let may_fit = size.is_none() && cause.contains("move_off_board");
        Error::new(if may_fit { says::with_detail(cause, says::size_advice()) } else { cause })
    })?;
    if !label.is_empty() {
        record.details_mut(NodeId::ROOT).properties.push(("GN".into(), label.into()));
        record.add_notes([says::label_is_name()]);
    }
    Ok(record)
}

/// Whether `text` starts as moves or a link do. It may still hold a mistake.
///
/// ```
/// use guzhi_study::looks_like_position;
/// assert!(looks_like_position("1. h8 h8") && !looks_like_position("final.sgf"));
/// ```
pub fn looks_like_position(text: &str) -> bool {
    links::is_link(text.trim()) || typed::starts_with_move(text)
}

/// Whether `line` is meant as a game, even a mistyped one, and not as a title.
pub fn is_entry(line: &str) -> bool {
    let numbers = line.split(|sign: char| !sign.is_numeric()).filter(|digits| !digits.is_empty()).count();
    let letters = line.chars().filter(|sign| sign.is_alphabetic()).count();
    let is_mostly_numbers = numbers >= 3 && letters <= 2 * numbers && (line.contains([',', ';', '\t']) || letters > 0);
    looks_like_position(line)
        || offsets::are_offsets(split_remark(line).0)
        || is_mostly_numbers
        || label::has_joined_moves(line)
        || label::split(line).is_some()
        || bdt::split(line).is_some()
}

/// Whether `line` is a remark, or only separators as in a spreadsheet's empty row.
pub fn is_blank(line: &str) -> bool {
    line.starts_with('#') || typed::tokens(line).next().is_none()
}

pub fn read(entry: &str, line: usize, size: Option<Size>) -> Result<Record> {
    let record = match bdt::split(entry) {
        Some((tournament, fields)) => bdt::read(tournament, fields),
        None => read_position(entry, size).map_err(Message::from),
    };
    record.map_err(|cause| Place::Line(line).error(cause))
}

fn read_unlabelled(text: &str, size: Option<Size>) -> Result<Record, Message> {
    let (board, numbers) = (size.unwrap_or(usual_size()), split_remark(text).0);
    if links::is_link(text) {
        return links::read(text, size);
    }
    if offsets::are_offsets(numbers) {
        return offsets::read(numbers, board);
    }
    let mut builder = Builder::new(board);
    text.lines().try_for_each(|line| play_line(line, &mut builder))?;
    Ok(builder.record)
}

fn split_remark(line: &str) -> (&str, &str) {
    line.split_once('#').map_or((line, ""), |(moves, remark)| (moves, remark.trim()))
}

fn play_line(line: &str, builder: &mut Builder) -> Result<(), Message> {
    let (moves, remark) = split_remark(line);
    // `["h8", "h9"]` is one game, but `["h8h9", "g7g8"]` is two.
    let quoted: Vec<usize> = moves.split(['"', '\'']).map(typed::count_moves).filter(|&count| count > 0).collect();
    if quoted.len() > 1 && quoted.iter().any(|&count| count > 1) {
        return Err(says::several_quoted());
    }
    typed::play(moves, builder)?;
    if !remark.is_empty() {
        builder.details().add_comment(remark);
    }
    Ok(())
}
