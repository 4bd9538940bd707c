//! The dialogues of the opening rules: from a request to the opening that it means, and from a decision to replies.

use std::io::Write;

use anyhow::{Result, ensure};

use super::{
    command::OpeningRequest,
    output::{Output, spaced},
    seat::Seat,
};
use crate::game::{Act, Cell, Colour, Opening, OpeningError, OpeningRule, Step, twin_offers};

/// The opening in which it is our turn. Only `OPENING` tells of earlier swaps, and they do not change what is best.
pub fn asked(request: &OpeningRequest, game: &Seat) -> Result<Opening> {
    let (rule, acts) = match request {
        OpeningRequest::Acts(rule, acts) => (*rule, acts.clone()),
        OpeningRequest::Swap2(places) => {
            ensure!([0, 3, 5].contains(&places.len()), "SWAP2BOARD takes 0 or 3 or 5 stones but got {}", places.len());
            (OpeningRule::Swap2, swap2_acts(&game.cells(places)?))
        }
        OpeningRequest::YixinSwap2(1) => (OpeningRule::Swap2, Vec::new()),
        OpeningRequest::YixinSwap2(step) => {
            let (needed, stones) = (2 * step - 1, game.position.filled().len());
            ensure!(stones == needed, "step {step} of swap2 needs {needed} stones but there are {stones}");
            (OpeningRule::Swap2, swap2_acts(game.position.filled()))
        }
        OpeningRequest::Soosorv { step, offers, stones } => return soosorv(*step, *offers, &game.cells(stones)?, game),
    };
    let mut opening = Opening::new(rule, game.position.size(), game.position.rule())?;
    acts.into_iter().try_for_each(|act| opening.apply(act))?;
    Ok(opening)
}

fn swap2_acts(stones: &[Cell]) -> Vec<Act> {
    let mut acts: Vec<Act> = stones.iter().copied().map(Act::Place).collect();
    if stones.len() > 3 {
        acts.insert(3, Act::Extend);
    }
    acts
}

fn soosorv(step: usize, declared: usize, stones: &[Cell], game: &Seat) -> Result<Opening> {
    let (needed, count) = ([0, 3, 3, 4, 4, 5][step - 1], stones.len());
    let (fits, more) = if step == 6 { (count >= needed, " or more") } else { (count == needed, "") };
    ensure!(fits, "step {step} of Soosorv needs {needed} stones{more} but got {count}");
    let mut opening = Opening::new(OpeningRule::Soosorv8, game.position.size(), game.position.rule())?;
    let (set, offered) = stones.split_at(count.min(4));
    let mut acts: Vec<Act> = set.iter().copied().map(Act::Place).collect();
    if step >= 3 {
        acts.insert(3, Act::Stay);
    }
    acts.into_iter().try_for_each(|act| opening.apply(act))?;

    // The GUI lets a person offer mirror images, and would wait for ever if we refused them.
    let mut offers: Vec<Cell> = Vec::new();
    for &cell in offered {
        if !twin_offers(opening.position(), cell).iter().any(|twin| offers.contains(twin)) {
            offers.push(cell);
        }
    }
    if step >= 4 {
        opening.apply(Act::Declare(if step == 6 { offers.len() } else { declared }))?;
    }
    if step >= 5 {
        opening.apply(Act::Stay)?;
    }
    offers.into_iter().try_for_each(|cell| opening.apply(Act::Offer(cell)))?;
    Ok(opening)
}

/// The board after our acts. Its stones belong to neither player yet.
pub fn seat_after(opening: &Opening, acts: &[Act]) -> Result<Seat, OpeningError> {
    let mut after = opening.clone();
    acts.iter().try_for_each(|&act| after.apply(act))?;
    // Yixin-Board takes a single offer as played.
    if let (Some(Step::Keep), &[only]) = (after.step(), after.offers()) {
        after.apply(Act::Keep(only))?;
    }
    Ok(Seat { position: after.position().clone(), ours: None })
}

/// Tells our `acts`, except that `SWAP2BOARD` takes white by a move.
pub fn say(request: &OpeningRequest, opening: &Opening, acts: &[Act], output: &mut Output<impl Write>) {
    let stones: Vec<Cell> =
        acts.iter().filter_map(|&act| if let Act::Place(cell) = act { Some(cell) } else { None }).collect();
    let first = opening.position().filled().len() + 1;
    let moves = stones.iter().zip(first..).map(|(cell, number)| format!("MOVE{number} {} {}", cell.x, cell.y));
    let takes_black = acts == [opening.taking(Colour::Black)];
    let answer = |number: usize, is_yes: bool| vec![format!("SWAP{number} {}", if is_yes { "YES" } else { "NO" })];
    let (dialogue, lines) = match (request, acts) {
        (OpeningRequest::Acts(..), _) => return output.say(format!("ACTS {}", spaced(acts))),
        (OpeningRequest::Swap2(_), _) if takes_black => return output.say("SWAP"),
        (OpeningRequest::Swap2(_), [Act::Swap | Act::Stay]) => return,
        (OpeningRequest::Swap2(_), _) => return output.say(spaced(&stones)),
        (OpeningRequest::YixinSwap2(step), [Act::Swap | Act::Stay]) => ("SWAP2", answer(step - 1, takes_black)),
        (OpeningRequest::YixinSwap2(_), _) => ("SWAP2", moves.collect()),
        (OpeningRequest::Soosorv { step, .. }, [Act::Swap | Act::Stay]) => {
            ("SOOSORV", answer(step / 2, acts == [Act::Swap]))
        }
        (_, [Act::Place(_), Act::Declare(count)]) => ("SOOSORV", moves.map(|line| format!("{line} {count}")).collect()),
        (_, [Act::Keep(cell)]) => ("SOOSORV", vec![format!("MOVE5C {} {}", cell.x, cell.y)]),
        (_, [Act::Offer(_), ..]) => ("SOOSORV", offer_lines(acts)),
        _ => ("SOOSORV", moves.collect()),
    };
    lines.iter().for_each(|line| output.say(format!("MESSAGE {dialogue} {line}")));
}

fn offer_lines(acts: &[Act]) -> Vec<String> {
    let cells = acts
        .iter()
        .filter_map(|act| if let Act::Offer(cell) = act { Some(format!("{} {}", cell.x, cell.y)) } else { None });
    let words = ["REFRESH".into()].into_iter().chain(cells).chain(["DONE".into()]);
    words.map(|words| format!("MOVE5 {words}")).collect()
}
