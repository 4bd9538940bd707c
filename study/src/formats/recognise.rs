//! Tells a text's format by its contents, and by its extension where those do not say.

use super::{bdt, columns, games::line_spans, list, playok, sgf};
use crate::format::Format;

pub fn text_format(text: &str, extension: &str) -> Format {
    let start = text.trim_start();
    match extension {
        _ if columns::has_psq_header(start) => Format::Psq,
        "rec" => Format::Rec,
        "sgf" => Format::Sgf,
        _ if start.starts_with('(') => Format::Sgf,
        "psq" => Format::Psq,
        _ if start.starts_with('<') => Format::RenjuNet,
        _ if columns::has_sav_header(start) => Format::Sav,
        "sav" if !start.starts_with(char::is_alphabetic) && !start.contains(',') => Format::Sav,
        // A title may stand above the first game.
        _ => line_spans(text).find_map(|(_, line)| line_format(line)).unwrap_or(match extension {
            "sav" => Format::Sav,
            "bdt" => Format::Bdt,
            "rif" => Format::RenjuNet,
            _ => Format::List,
        }),
    }
}

fn line_format(line: &str) -> Option<Format> {
    if line.starts_with('#') {
        None
    } else if sgf::starts_game(line) {
        Some(Format::Sgf)
    } else if playok::tag(line).is_some() {
        Some(Format::PlayOk)
    } else if bdt::split(line).is_some() {
        Some(Format::Bdt)
    } else {
        list::is_entry(line).then_some(Format::List)
    }
}
