//! A line of a .bdt database: `TOURNAMENT=[BLACK,WHITE,RESULT,MOVES,FIFTH,SWAP,COMMENT]`.

use guzhi::{
    game::{Colour, Rule},
    message::Message,
};

use super::{builder::Builder, rules::RENJU_OPENING, text::hex_pairs};
use crate::{
    format::usual_size,
    record::{GameResult, NodeId, Record},
    says,
};

/// The tournament, and all after the opening bracket. The result and the moves tell it from a program's array.
pub fn split(line: &str) -> Option<(&str, &str)> {
    let (tournament, fields) = line
        .match_indices('=')
        .find_map(|(at, _)| Some((&line[..at], line[at + 1..].trim_start().strip_prefix('[')?)))?;
    let [_, _, result, moves] = fields.split(',').take(4).map(str::trim).collect::<Vec<_>>()[..] else { return None };
    let is_bdt = ["", "+", "-", "=", "?", "*"].contains(&result) && !moves.contains(['"', '\'']);
    is_bdt.then_some((tournament, fields))
}

pub fn read(tournament: &str, fields: &str) -> Result<Record, Message> {
    let fields = fields.trim_end().strip_suffix(']').ok_or(says::unclosed_bdt())?;
    let fields: Vec<&str> = fields.splitn(7, ',').map(str::trim).collect();
    let [black, white, result, moves, fifth, swap, comment] = fields[..] else {
        return Err(says::bdt_field_count(fields.len()));
    };
    let mut builder = Builder::new(usual_size());
    let rejected = hex_pairs(fifth).ok_or(says::bad_bdt_offer())?;
    for [column, row] in hex_pairs(moves).ok_or(says::bad_bdt_moves())? {
        if [column, row] == [0, 0] {
            builder.pass();
        } else {
            builder.play(column - 1, row - 1)?;
        }
        if builder.tip().moves == 5 {
            let cells = rejected.iter().filter_map(|[column, row]| usual_size().cell(column - 1, row - 1).ok());
            cells.for_each(|cell| builder.details().labels.push((cell, "5".into())));
        }
    }
    builder.keep_fact("EV", tournament.trim_matches([',', ' ', '\t']));
    let mut record = builder.record;
    for text in [comment, if swap.eq_ignore_ascii_case("R") { "The players swapped colours." } else { "" }] {
        record.details_mut(NodeId::ROOT).add_comment(text);
    }
    record.result = match result {
        "+" => Some(GameResult::Win(Colour::Black)),
        "-" => Some(GameResult::Win(Colour::White)),
        "=" => Some(GameResult::Draw),
        _ => None,
    };
    (record.rule, record.names) = (Some(Rule::Renju), [black.into(), white.into()]);
    if !rejected.is_empty() || !swap.is_empty() {
        RENJU_OPENING.apply_to(&mut record);
    }
    Ok(record)
}
