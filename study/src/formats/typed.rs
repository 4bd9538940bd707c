//! Moves as people type them: `h8i9g7`, `H8, I9, G7` or `1. h8 i9 2. g7 1-0`.

use guzhi::{game::Colour, message::Message};

use super::{
    builder::Builder,
    text::{after_prefix, excerpt},
};
use crate::{record::GameResult, says};

#[derive(Clone, Copy)]
pub enum Token {
    /// The column and the row, from 0.
    Cell(i64, i64),
    Pass,
    /// The number before a move or a pair of moves.
    Number(usize),
    Result(Option<GameResult>),
}

impl Token {
    pub fn is_move(self) -> bool {
        matches!(self, Self::Cell(..) | Self::Pass)
    }
}

/// The tokens of `text`. The last is an error with the rest of the text, if that is no token.
pub fn tokens(text: &str) -> impl Iterator<Item = Result<Token, &str>> {
    let is_separator = |sign: char| sign.is_whitespace() || ",;.:-–—>→!?[]\"'`“”，、；。".contains(sign);
    let mut rest = text;
    std::iter::from_fn(move || {
        let start = Some(rest.trim_start_matches(is_separator)).filter(|start| !start.is_empty())?;
        let token = token(start);
        rest = token.map_or("", |(_, after)| after);
        Some(token.map(|(token, _)| token).ok_or(start))
    })
}

fn token(text: &str) -> Option<(Token, &str)> {
    const RESULTS: [(&str, Option<GameResult>); 5] = [
        ("1-0", Some(GameResult::Win(Colour::Black))),
        ("0-1", Some(GameResult::Win(Colour::White))),
        ("1/2-1/2", Some(GameResult::Draw)),
        ("½-½", Some(GameResult::Draw)),
        ("*", None),
    ];
    if let Some(letter) = text.bytes().next().filter(u8::is_ascii_alphabetic) {
        if let Some(rest) = after_prefix(text, "pass") {
            return Some((Token::Pass, rest));
        }
        let (row, rest) = number(&text[1..]).filter(|&(row, _)| row > 0)?;
        return Some((Token::Cell((letter.to_ascii_lowercase() - b'a').into(), row as i64 - 1), rest));
    }
    if let Some((rest, result)) = RESULTS.iter().find_map(|&(name, result)| Some((text.strip_prefix(name)?, result))) {
        return Some((Token::Result(result), rest));
    }
    let (number, rest) = number(text)?;
    let rest = rest.trim_start().strip_prefix(['.', ')', ':', '、']).or(rest.strip_prefix(char::is_whitespace))?;
    Some((Token::Number(number), rest))
}

fn number(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|sign: char| sign.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse::<u32>().ok()? as usize, rest))
}

/// Whether the first token of `text` that is no number is a move.
pub fn starts_with_move(text: &str) -> bool {
    tokens(text)
        .find(|token| !matches!(token, Ok(Token::Number(_))))
        .is_some_and(|token| token.is_ok_and(Token::is_move))
}

/// The number of moves in `text`, or 0 if it holds anything that is no token.
pub fn count_moves(text: &str) -> usize {
    tokens(text).map(|token| token.map(|token| usize::from(token.is_move()))).sum::<Result<_, _>>().unwrap_or(0)
}

/// Whether `number` is right after this many moves, counting single moves or pairs.
pub fn number_fits(number: usize, moves: usize) -> bool {
    number == moves + 1 || number == moves / 2 + 1
}

/// Plays the moves of `text`.
pub fn play(text: &str, builder: &mut Builder) -> Result<(), Message> {
    for token in tokens(text) {
        let moves = builder.tip().moves;
        let unreadable = |rest| says::bad_typed_move(moves + 1, excerpt(rest));
        match token.map_err(unreadable)? {
            Token::Cell(x, y) => builder.play(x, y)?,
            Token::Pass => builder.pass(),
            // The first number may count the games of a list. A wrong one later on means that a move is missing.
            Token::Number(number) if moves == 0 || number_fits(number, moves) => {}
            Token::Number(number) => return Err(says::misplaced_number(number, moves)),
            Token::Result(result) => builder.record.result = result,
        }
    }
    Ok(())
}
