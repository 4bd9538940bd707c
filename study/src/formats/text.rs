//! From bytes to text, and the small pieces of syntax that formats share.

use encoding_rs::{Encoding, UTF_8};
use guzhi::message::Message;

use crate::says;

pub struct Decoded {
    /// Every line ends in LF.
    pub text: String,
    /// Set if some bytes were no text in the encoding used.
    pub note: Option<Message>,
}

/// A byte-order mark overrides `encoding`, which defaults to UTF-8.
pub fn decode(bytes: &[u8], encoding: Option<&'static Encoding>) -> Decoded {
    let (text, used, has_errors) = encoding.unwrap_or(UTF_8).decode(bytes);
    let note = (has_errors || text.contains('\0'))
        .then(|| says::with_detail(says::undecodable(used.name()), says::may_be_garbled()));
    // No format uses these two signs. Joined files bring byte-order marks into the middle of a text.
    Decoded { text: text.replace(['\0', '\u{feff}'], "").replace("\r\n", "\n").replace('\r', "\n"), note }
}

/// Whether `text` has a control character that no editor or terminal leaves in a text.
pub fn has_control_codes(text: &str) -> bool {
    text.contains(|sign: char| sign.is_ascii_control() && !"\t\n\x0b\x0c\r\x1a\x1b".contains(sign))
}

/// The encoding with this label. A label that could be read as ASCII cannot truly mean UTF-16.
pub fn named_encoding(label: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label).map(Encoding::output_encoding)
}

/// The rest of `text` after `prefix` in either case.
pub fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

/// The integers of a text that holds nothing else.
pub fn integers<'a>(fields: impl Iterator<Item = &'a str>) -> Option<Vec<i64>> {
    fields.map(|field| field.trim().parse::<i32>().ok().map(i64::from)).collect()
}

/// Hexadecimal digits, taken two at a time.
pub fn hex_pairs(text: &str) -> Option<Vec<[i64; 2]>> {
    let digits = text.chars().filter(|sign| !sign.is_whitespace()).map(|sign| sign.to_digit(16).map(i64::from));
    let digits: Vec<i64> = digits.collect::<Option<_>>()?;
    let (pairs, odd) = digits.as_chunks();
    odd.is_empty().then(|| pairs.to_vec())
}

/// The start of `text`, short enough for a message, with `?` for what cannot be shown.
pub fn excerpt(text: &str) -> String {
    let word = text.split_whitespace().next().unwrap_or_default();
    let shown = |sign: char| if sign.is_control() || sign == char::REPLACEMENT_CHARACTER { '?' } else { sign };
    format!("`{}`", word.chars().take(20).map(shown).collect::<String>())
}
