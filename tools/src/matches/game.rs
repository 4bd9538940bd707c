//! One game between two fresh processes, refereed by the plain rules.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use guzhi::game::{self, Colour, Opening, Outcome, Position, write_pos};

use super::{
    brain::{Brain, Offence, Stop},
    dialogue::Dialogue,
    played::{Diagnosis, Ending, Played, Winner},
    player::{Choice, Player},
    process,
    terms::Terms,
};
use crate::interrupt;

/// A game that we disturbed has no result. An error means that a brain could not be started, through no fault of its.
pub fn play(
    number: usize,
    dealt: &Position,
    terms: &Terms,
    timeout: Duration,
    dialogue: &Dialogue,
) -> Result<Option<Played>> {
    let entrants = terms.numbering().players(number).map(|index| &terms.brains[index]);
    let cannot_run = |colour: Colour| format!("{}: cannot run it", entrants[colour as usize].program.display());
    let spawn = |colour: Colour| -> Result<Player> {
        let (entrant, memory) = (entrants[colour as usize], terms.memory.filter(|&limit| limit > 0));
        let brain = Brain::spawn(entrant, memory, colour, dialogue).with_context(|| cannot_run(colour))?;
        Ok(Player::new(brain, entrant, terms, timeout))
    };
    let mut opening = terms.fresh_opening()?;
    let [mut black, mut white] = terms.names(number);
    dialogue.remark(&format!("game {number}: {black} is black, {white} is white"));
    let (mut players, mut choices) = ([spawn(Colour::Black)?, spawn(Colour::White)?], Vec::new());

    // Both are started before either is judged, so that a program that cannot run never wins.
    let starts = Colour::BOTH.map(|colour| players[colour as usize].start(dealt).map_err(|stop| (stop, colour)));
    let is_unloadable = |&colour: &Colour| {
        let never_ran = |status| process::could_not_load(status) || entrants[colour as usize].lacks_script();
        starts[colour as usize].is_err() && players[colour as usize].brain.exit_status().is_some_and(never_ran)
    };
    let unloadable = Colour::BOTH.into_iter().find(is_unloadable);
    let verdict = starts.into_iter().collect::<Result<(), _>>();
    let verdict = verdict.and_then(|()| opening.as_mut().map_or(Ok(None), |opening| negotiate(opening, &mut players)));
    let start = opening.as_ref().map_or(dealt, Opening::position);
    let swapped = opening.as_ref().is_some_and(|opening| opening.holder(Colour::White) == game::Player::Opener);
    if swapped {
        players.reverse();
        (black, white) = (white, black);
        dialogue.remark(&format!("after the swaps {black} is black and {white} is white, but each keeps its label"));
    }
    let verdict = verdict.and_then(|first| referee(start.clone(), first, &mut players, &mut choices, terms.draw_after));
    let stderr = players.map(|player| player.brain.end());
    if let Some(colour) = unloadable {
        bail!("{}: it could not be loaded. {}", cannot_run(colour), stderr[colour as usize].join(" "));
    }
    let (ending, winner, diagnosis) = match verdict {
        Ok((ending, winner)) => (ending, winner, None),
        Err((Stop::Forfeit(Offence { ending, reason, line }), loser)) if !interrupt::has_come() => {
            (ending, Some(!loser), Some(Diagnosis { reason, line, stderr: stderr[loser as usize].clone() }))
        }
        Err(_) => return Ok(None),
    };
    let played = Played {
        number,
        black,
        white,
        winner: Winner::new(winner),
        ending,
        opening: write_pos(start.filled()),
        acts: opening.as_ref().map(Opening::to_string),
        swapped,
        moves: choices.iter().map(|choice| choice.cell.pos()).collect(),
        times: choices.iter().map(|choice| (choice.time.as_micros() as u64 + 500) / 1000).collect(),
        scores: choices.into_iter().map(|choice| choice.score).collect(),
        diagnosis,
    };
    dialogue.remark(&played.reason());
    Ok(Some(played))
}

/// Plays the opening out, with the opener first in `players`. Its last reply may hold the first free move.
fn negotiate(opening: &mut Opening, players: &mut [Player; 2]) -> Result<Option<Choice>, (Stop, Colour)> {
    let mut first_move = None;
    while opening.step().is_some() {
        let actor = opening.actor();
        first_move = players[actor as usize].negotiate(opening).map_err(|stop| (stop, opening.colour_of(actor)))?;
    }
    Ok(first_move)
}

/// The ending and the winner, or why the game stopped and on whose turn.
fn referee(
    mut position: Position,
    mut first_move: Option<Choice>,
    players: &mut [Player; 2],
    choices: &mut Vec<Choice>,
    draw_after: Option<usize>,
) -> Result<(Ending, Option<Colour>), (Stop, Colour)> {
    while draw_after.is_none_or(|stones| position.filled().len() < stones) {
        let mover = position.to_move();
        let choice = first_move.take().map_or_else(|| players[mover as usize].choose(&position), Ok);
        let choice = choice.map_err(|stop| (stop, mover))?;
        let outcome = position.play(choice.cell).expect("a choice is an empty cell");
        choices.push(choice);
        match outcome {
            Some(Outcome::Five(winner)) => return Ok((Ending::Five, Some(winner))),
            Some(Outcome::Foul) => return Ok((Ending::Foul, Some(!mover))),
            Some(Outcome::Full) => break,
            None => {}
        }
    }
    Ok((Ending::Draw, None))
}
