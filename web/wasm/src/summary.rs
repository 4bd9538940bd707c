//! Enough of a record to pick it from a list.

use guzhi::game::Outcome;
use guzhi_study::{Branch, GameResult, NodeId, Record};
use guzhi_view::Ending;
use serde_json::{Value, json};

const FIRST_MOVES: usize = 6;

/// Without a `result`, it has the one on the board.
pub fn summary(record: &Record, players: [String; 2], result: Option<GameResult>) -> Value {
    let (branch, rule) = (Branch::main(record), record.rule.unwrap_or_default());
    let moves: Vec<_> = branch.plies().iter().filter_map(|ply| record.played(ply.node)).collect();
    let on_board = branch.end(rule).ok().and_then(|(_, outcome)| outcome);
    // The board also tells how a game was won.
    let agrees = |outcome: &Outcome| {
        result.is_none_or(|result| result == outcome.winner().map_or(GameResult::Draw, GameResult::Win))
    };
    json!({
        "players": players,
        "title": fact(record, "GN").or(fact(record, "EV")).unwrap_or_default(),
        "date": fact(record, "DT").unwrap_or_default(),
        "moves": moves.len(),
        "first_moves": moves.iter().take(FIRST_MOVES).map(ToString::to_string).collect::<Vec<_>>(),
        "result": on_board.filter(agrees).map(Ending::from).or(result.map(Ending::from)),
        "rule": rule.to_string(),
        "size": record.size.to_string().replace('x', "×"),
    })
}

pub fn fact<'a>(record: &'a Record, name: &str) -> Option<&'a str> {
    record.details(NodeId::ROOT).properties.iter().find(|(other, _)| other == name).map(|(_, value)| value.as_str())
}
