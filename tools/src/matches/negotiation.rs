//! The opening of a game under an opening rule: what a brain is asked, and what its reply means.
//!
//! Swap2 has a command in the Gomocup protocol. The other rules have only Guzhi's `OPENING`.

use guzhi::game::{Act, Cell, Colour, Content, Opening, OpeningRule, Position, Step};

use super::{entrant::StoneForm, lines};

pub enum Answer {
    Acts(Vec<Act>),
    /// `SWAP2BOARD` takes white by playing a move.
    WhiteMove([i64; 2]),
    /// The cause.
    Wrong(String),
}

pub fn request(opening: &Opening, form: StoneForm) -> Vec<String> {
    if opening.rule() != OpeningRule::Swap2 {
        return vec![format!("OPENING {opening}")];
    }
    board("SWAP2BOARD", opening.position(), form)
}

/// A command that lists the stones. In `x,y,f`, those of the side to move have the field 1.
pub fn board(command: &str, position: &Position, form: StoneForm) -> Vec<String> {
    let stone = |&cell: &Cell| match form {
        StoneForm::Xy => cell.to_string(),
        StoneForm::Xyf if position.at(cell) == Content::Stone(position.to_move()) => format!("{cell},1"),
        StoneForm::Xyf => format!("{cell},2"),
    };
    [command.into()].into_iter().chain(position.filled().iter().map(stone)).chain(["DONE".into()]).collect()
}

/// Nothing for a line that is not meant as the reply.
pub fn answer(opening: &Opening, line: &str) -> Option<Answer> {
    if lines::after("UNKNOWN", line).is_some() {
        return Some(Answer::Wrong(format!("it does not know the command for {}", opening.rule())));
    }
    if opening.rule() == OpeningRule::Swap2 {
        return swap2_answer(opening, line);
    }
    Some(match lines::after("ACTS", line)?.split_whitespace().map(str::parse).collect::<Result<Vec<Act>, _>>() {
        Ok(acts) if acts.is_empty() => Answer::Wrong("it named no act".into()),
        Ok(acts) => Answer::Acts(acts),
        Err(cause) => Answer::Wrong(cause.into()),
    })
}

fn swap2_answer(opening: &Opening, line: &str) -> Option<Answer> {
    if lines::after("SWAP", line).is_some() {
        return Some(Answer::Acts(vec![opening.taking(Colour::Black)]));
    }
    let tight = line.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let places: Vec<[i64; 2]> = tight.split_whitespace().map(lines::coordinates).collect::<Option<_>>()?;
    let first = match (opening.step()?, &places[..]) {
        (_, []) => return None,
        (Step::Place(_), [_, _, _]) => None,
        (Step::Choose(_), &[only]) => return Some(Answer::WhiteMove(only)),
        (Step::Choose(Some(extend)), [_, _]) => Some(extend),
        _ => return Some(Answer::Wrong(format!("swap2 has no answer of {} here", count_of_stones(places.len())))),
    };
    let stones = places.iter().map(|&[x, y]| opening.position().size().cell(x, y).map(Act::Place));
    let acts = first.map(Ok).into_iter().chain(stones).collect::<Result<_, _>>();
    Some(acts.map_or_else(|error| Answer::Wrong(error.to_string()), Answer::Acts))
}

fn count_of_stones(count: usize) -> String {
    if count == 1 { "1 stone".into() } else { format!("{count} stones") }
}
