//! The one rule for a file's format: its start must show it. An extension only says what to look for.

use encoding_rs::Encoding;
use guzhi::message::Message;

use super::{c5, columns, entry, games::line_spans, list, playok, renjunet, renlib, sgf, text};
use crate::{
    error::{Error, Result},
    format::Format,
    says,
};

/// How much of a text is looked at.
const START_BYTES: usize = 64 << 10;
/// How many lines of prose may stand above the first game.
const MOST_TITLE_LINES: usize = 10;

pub fn format(bytes: &[u8], extension: &str, encoding: Option<&'static Encoding>) -> Result<Format> {
    if renlib::has_header(bytes) {
        return Ok(Format::RenLib);
    }
    let start = &bytes[..bytes.len().min(START_BYTES)];
    let text = text::decode(start, encoding).text;
    // People also keep typed positions in files with the extensions of the binary formats, so text goes first.
    let as_text = if is_binary(start) { Err(None) } else { text_format(&text, extension) };
    match (as_text, extension) {
        (Ok(format), _) => Ok(format),
        (_, "lib") if renlib::is_headerless_library(bytes) => Ok(Format::RenLib),
        (_, "pos") if renlib::is_pos(bytes) => Ok(Format::Pos),
        _ if start.len() == bytes.len() && !is_binary(start) && text.trim().is_empty() => {
            Err(Error::new(says::empty()))
        }
        (Err(list_error), _) => {
            let detail = expectation(extension).or(list_error.map(says::as_list));
            Err(Error::new(detail.into_iter().fold(says::no_record(), says::with_detail)))
        }
    }
}

/// Whether `line` could open a text that is not a list.
pub fn may_start_other_format(line: &str) -> bool {
    line.starts_with(['(', '<'])
        || c5::starts_game(line)
        || columns::has_psq_header(line)
        || playok::tag(line).is_some()
}

/// Archives and programs pad their headers with zeros, of which UTF-16 has at most two in a row.
fn is_binary(start: &[u8]) -> bool {
    let length = start.iter().rposition(|&byte| byte != 0).map_or(start.len(), |last| last + 1);
    start[..length.min(512)].windows(4).any(|bytes| bytes == [0; 4])
}

/// The error says why a text that starts like a list is none.
fn text_format(text: &str, extension: &str) -> Result<Format, Option<Error>> {
    let start = text.trim_start();
    if columns::has_psq_header(start) {
        return Ok(Format::Psq);
    } else if renjunet::has_root(start) {
        return Ok(Format::RenjuNet);
    } else if columns::has_sav_header(start) {
        return Ok(Format::Sav);
    } else if extension == "rec" && columns::starts_as_rec(start) {
        return Ok(Format::Rec);
    } else if extension == "sgf"
        && sgf::first_game(text.as_bytes()).is_some_and(|at| !text::has_control_codes(&text[..at]))
    {
        return Ok(Format::Sgf);
    }
    let lines = line_spans(text).filter(|(_, line)| !entry::is_blank(line)).take(MOST_TITLE_LINES + 1);
    let mut has_entry = false;
    for (span, line) in lines {
        let rest = text[span.bytes.start..].trim_start();
        if sgf::starts_with_root(rest.as_bytes()) {
            return Ok(Format::Sgf);
        } else if c5::starts_game(rest) {
            return Ok(Format::C5);
        } else if playok::tag(line).is_some() {
            return if playok::has_game_type(rest) { Ok(Format::PlayOk) } else { Err(None) };
        } else if text::has_control_codes(line) {
            return Err(None);
        }
        has_entry |= entry::is_entry(line);
    }
    if has_entry { list::recognise(text) } else { Err(None) }
}

/// What a file lacks that has the extension of a format.
fn expectation(extension: &str) -> Option<Message> {
    Some(match extension {
        "sgf" => says::expects_sgf(),
        "psq" => says::expects_psq(),
        "lib" => says::expects_library(),
        "pos" => says::expects_pos(),
        "rec" => says::expects_rec(),
        "sav" => says::expects_sav(),
        "rif" => says::expects_rif(),
        "pgn" => says::expects_playok(),
        _ => return None,
    })
}
