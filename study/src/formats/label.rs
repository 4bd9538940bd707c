//! The name that may stand before a position, as in `D4: h8h9i9` or `Kagetsu h8h9i9`.

use super::{
    links, offsets,
    typed::{count_moves, starts_with_move},
};

/// The label of `line`, and its position.
pub fn split(line: &str) -> Option<(&str, &str)> {
    let (label, position) = before_sign(line)
        .or_else(|| before_moves(line))
        .or_else(|| after_moves(line))
        .filter(|_| !links::is_link(line))?;
    let label = label.trim_matches(|sign: char| sign.is_whitespace() || ",;:-–—[\"'，".contains(sign));
    // `Black: h8 i8` lists the stones of one side, which are no moves in turn.
    let colours = ["black", "white", "b", "w", "黑", "白", "黑方", "白方"];
    (!colours.contains(&label.to_lowercase().as_str())).then_some((label, position.trim()))
}

/// Whether `line` has moves with nothing between them, which prose does not.
pub fn has_joined_moves(line: &str) -> bool {
    words(line).any(|(_, word)| count_moves(word) > 1)
}

/// A label that a colon or `=` ends. A colon also stands between moves, and after their numbers.
fn before_sign(line: &str) -> Option<(&str, &str)> {
    const SIGNS: [char; 3] = [':', '：', '='];
    let (label, rest) = line.split_once(SIGNS)?;
    let is_name = match moves_among_words(label) {
        0 => label.contains(char::is_alphabetic),
        1 => !label.starts_with(char::is_numeric) && (rest.starts_with(char::is_whitespace) || has_joined_moves(rest)),
        _ => false,
    };
    // In `Opening: D4`, the cell is a name.
    let is_lone_name = moves_among_words(rest) == 1 && rest.contains(char::is_uppercase) && count_moves(label) == 0;
    let is_position = links::is_link(rest.trim())
        || offsets::are_offsets(rest) && rest.matches(',').count() > 1
        || starts_with_move(rest) && !rest.contains(SIGNS) && !is_lone_name;
    (is_name && is_position).then_some((label, rest))
}

/// A label that only the first move ends. It must not be a mistyped move, such as `hh8`.
fn before_moves(line: &str) -> Option<(&str, &str)> {
    let (mut words, mut is_named, mut plain_words) = (words(line).peekable(), false, String::new());
    let mut end_of_last = 0;
    let start = loop {
        let (at, word) = words.next()?;
        plain_words += &line[end_of_last..at];
        end_of_last = at + word.len();
        let is_apart = |&(_, next): &(usize, &str)| match count_moves(next) {
            0 => next.len() > 2 && next.chars().all(char::is_alphabetic),
            // Each of those openings starts in the centre.
            moves => moves > 2 || next.starts_with("h8"),
        };
        if is_opening_code(word) && words.peek().is_some_and(is_apart) {
            is_named = true;
        } else if count_moves(word) > 0 || at > 0 && line[at..].starts_with("1.") {
            break at;
        } else {
            plain_words += word;
        }
    };
    let is_cased = |sign: char| sign.is_lowercase() || sign.is_uppercase();
    let has_typo =
        plain_words.chars().zip(plain_words.chars().skip(1)).any(|(one, next)| is_cased(one) && next.is_numeric());
    let letters = plain_words.chars().filter(|sign| sign.is_alphabetic());
    is_named |= letters.map(|letter| if is_cased(letter) { 1 } else { 2 }).sum::<usize>() > 1;
    (is_named && !has_typo && count_moves(line[start..].split('#').next()?) > 1).then(|| line.split_at(start))
}

/// An opening's code after joined moves, as in `h8h9i9 D4`.
fn after_moves(line: &str) -> Option<(&str, &str)> {
    let [(0, moves), (_, code)] = words(line).take(3).collect::<Vec<_>>()[..] else { return None };
    (count_moves(moves) > 2 && is_opening_code(code) && line.ends_with(code)).then_some((code, moves))
}

/// Renju's 26 openings are called D1 to D13 and I1 to I13, which are cells too.
fn is_opening_code(word: &str) -> bool {
    word.strip_prefix(['D', 'I']).is_some_and(|number| matches!(number.parse(), Ok(1..=13u8)))
}

fn moves_among_words(text: &str) -> usize {
    words(text).map(|(_, word)| count_moves(word)).sum()
}

/// The runs of ASCII letters and digits before any remark, each with its offset.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_gap = |sign: char| !sign.is_ascii_alphanumeric();
    let mut end = 0;
    let pieces = text.split('#').next().unwrap_or_default().split_inclusive(is_gap).map(move |piece| {
        end += piece.len();
        (end - piece.len(), piece.trim_end_matches(is_gap))
    });
    pieces.filter(|(_, word)| !word.is_empty())
}
