//! Decodes one game. In a wrong encoding a letter can swallow or escape the `]` after it, and with that a move, so
//! a game that does not decode is refused.

use encoding_rs::{BIG5, Encoding, GB18030, GBK, SHIFT_JIS, UTF_8};

use super::syntax::{Token, Tokens};
use crate::{
    error::{Error, Place, Result},
    formats::text::{self, Decoded},
    says,
};

/// The file in bytes whose brackets are ASCII's, and their encoding if a byte-order mark or `given` settles it.
pub fn ascii_compatible(
    bytes: &[u8],
    given: Option<&'static Encoding>,
) -> Result<(Vec<u8>, Option<&'static Encoding>)> {
    let settled = Encoding::for_bom(bytes).map(|(marked, _)| marked).or(given);
    if let Some(encoding) = settled.filter(|encoding| !encoding.is_ascii_compatible()) {
        let (text, _, has_errors) = encoding.decode(bytes);
        return if has_errors {
            Err(Error::new(says::undecodable(encoding.name())))
        } else {
            Ok((text.as_bytes().into(), Some(UTF_8)))
        };
    }
    // UTF-16 without a mark can be read only while every other byte is zero.
    if let Some(zero) = bytes.iter().take(2).position(|&byte| byte == 0)
        && bytes.iter().skip(zero).step_by(2).any(|&byte| byte != 0)
    {
        return Err(Error::new(says::undecodable(settled.unwrap_or(UTF_8).name())));
    }
    Ok((bytes.iter().copied().filter(|&byte| byte != 0).collect(), settled))
}

/// Where the first `CA` that names an encoding stands, and that encoding.
pub fn declared(bytes: &[u8]) -> Option<(usize, &'static Encoding)> {
    const LONGEST_LABEL: usize = 40;
    let mut brackets = bytes.iter().enumerate().filter(|&(_, &byte)| byte == b'[');
    brackets.find_map(|(at, _)| {
        let &[.., before, b'C' | b'c', b'A' | b'a'] = bytes[..at].trim_ascii_end() else { return None };
        let length = bytes[at + 1..].iter().take(LONGEST_LABEL).position(|&byte| byte == b']')?;
        let encoding = text::named_encoding(&bytes[at + 1..][..length]).filter(|_| !before.is_ascii_alphanumeric())?;
        Some((at, encoding))
    })
}

/// Whether `byte` starts a letter whose second byte may look like `]` or `\`.
pub fn is_lead_byte(byte: u8, encoding: &'static Encoding) -> bool {
    match byte {
        0xa0..=0xdf => [GBK, GB18030, BIG5].contains(&encoding),
        0x81..=0xfe => [GBK, GB18030, BIG5, SHIFT_JIS].contains(&encoding),
        _ => false,
    }
}

/// The note says if an editor may have saved the game as UTF-8, and left its `CA` as it was.
pub fn decode(game: &[u8], first_line: usize, settled: Option<&'static Encoding>) -> Result<Decoded> {
    let encoding = settled.or_else(|| Some(declared(game)?.1)).unwrap_or(UTF_8);
    let Decoded { text, note } = text::decode(game, Some(encoding));
    let may_be_utf8 = settled.is_none() && encoding != UTF_8 && !game.is_ascii() && str::from_utf8(game).is_ok();
    let doubt = may_be_utf8.then(|| says::may_be_utf8(encoding.name()));
    if note.is_some() || encoding != UTF_8 && loses_bracket(&text) {
        return Err(Place::Line(first_line).error(doubt.unwrap_or_else(|| says::undecodable(encoding.name()))));
    }
    Ok(Decoded { text, note: doubt })
}

/// Whether a value runs on from a letter beyond ASCII into the next property, as in `好;B[hh`.
fn loses_bracket(text: &str) -> bool {
    let runs_on = |value: &str| {
        let Some((before, _)) = value.rsplit_once('[').filter(|(_, last)| !last.contains(']')) else { return false };
        let before_name = before.trim_end_matches(|sign: char| sign.is_ascii_uppercase());
        let own_text = before_name.trim_end_matches(|sign: char| sign.is_ascii_whitespace() || ";()]".contains(sign));
        before_name != before && own_text.ends_with(|sign: char| !sign.is_ascii())
    };
    let mut tokens = Tokens::new(text, 1);
    std::iter::from_fn(|| tokens.next().ok()?)
        .any(|token| matches!(token, Token::Property(property) if runs_on(&property.value)))
}
