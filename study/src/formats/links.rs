//! Links that carry a game: our own, gomocalc's, renjuportal's and PlayOK's.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD_INDIFFERENT};
use guzhi::{
    game::{Rule, Size},
    message::Message,
};

use super::{
    builder::Builder,
    own_link, playok,
    text::{self, after_prefix, hex_pairs},
    typed,
};
use crate::{format::usual_size, record::Record, says};

const SITES: [&str; 4] = ["gomocalc.", "renjuportal.", "playok.", "renju.net"];

/// A link may be pasted without its scheme.
pub fn is_link(text: &str) -> bool {
    ["http://", "https://"].iter().any(|scheme| after_prefix(text, scheme).is_some())
        || site(text).is_some() && text.contains('/')
        || own_link::is_link(text)
}

fn site(link: &str) -> Option<&'static str> {
    let host = after_prefix(link, "https://").or(after_prefix(link, "http://")).unwrap_or(link);
    let host = host.split('/').next().filter(|host| !host.contains(char::is_whitespace))?.to_ascii_lowercase();
    SITES.into_iter().find(|site| host.starts_with(site) || host.contains(&format!(".{site}")))
}

pub fn read(link: &str, size: Option<Size>) -> Result<Record, Message> {
    if own_link::is_link(link) {
        return own_link::read(link, size);
    }
    let (address, fragment) = link.split_once('#').unwrap_or((link, ""));
    let query = address.split_once('?').map_or("", |(_, query)| query);
    let parameter = |names: &[&str]| {
        let mut pairs = form_urlencoded::parse(query.as_bytes());
        let found = pairs.find(|(name, _)| names.contains(&name.to_ascii_lowercase().as_str()));
        found.map(|(_, value)| value).ok_or(says::link_without_moves())
    };
    let mut builder = Builder::new(size.unwrap_or(usual_size()));
    match site(link) {
        Some("gomocalc.") => typed::play(fragment.trim_matches('/'), &mut builder)?,
        Some("renjuportal.") => {
            let moves = hex_pairs(&parameter(&["mvs", "mv"])?).ok_or(says::bad_link_moves())?;
            builder = Builder::new(usual_size());
            moves.into_iter().try_for_each(|[x, row]| builder.play_from_top(x, row))?;
            builder.record.rule = Some(Rule::Renju);
        }
        Some("playok.") => {
            let game = parameter(&["g"])?;
            let game = after_prefix(&game, "gm").ok_or(says::link_to_other_game())?;
            if let Some(encoded) = game.strip_prefix('.') {
                return read_encoded_game(encoded);
            }
            if game.starts_with(|sign: char| sign.is_ascii_digit()) {
                return Err(says::link_with_number());
            }
            typed::play(game, &mut builder)?;
            builder.record.rule = Some(Rule::Standard);
        }
        Some(_) => return Err(says::renjunet_link()),
        None => {
            return Err(says::unknown_site());
        }
    }
    Ok(builder.record)
}

fn read_encoded_game(encoded: &str) -> Result<Record, Message> {
    // Reading the query has turned each `+` into a space.
    let bytes = URL_SAFE_NO_PAD_INDIFFERENT.decode(encoded.replace([' ', '+'], "-").replace('/', "_"));
    let decoded = text::decode(&bytes.map_err(says::bad_base64)?, None);
    let mut record = playok::read(&decoded.text, 1).map_err(says::in_linked_game)?;
    record.add_notes(decoded.note);
    Ok(record)
}
