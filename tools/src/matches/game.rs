//! One game between two fresh processes, refereed by the plain rules.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use guzhi::game::{Colour, Outcome, Position, write_pos};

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
    opening: &Position,
    terms: &Terms,
    timeout: Duration,
    dialogue: &Dialogue,
) -> Result<Option<Played>> {
    let entrants = terms.players(number).map(|index| &terms.brains[index]);
    let cannot_run = |colour: Colour| format!("{}: cannot run it", entrants[colour as usize].program.display());
    let spawn = |colour: Colour| -> Result<Player> {
        let (entrant, memory) = (entrants[colour as usize], terms.memory.filter(|&limit| limit > 0));
        let brain = Brain::spawn(entrant, memory, colour, dialogue).with_context(|| cannot_run(colour))?;
        Ok(Player::new(brain, entrant, terms, timeout))
    };
    let [black, white] = terms.names(number);
    dialogue.remark(&format!("game {number}: {black} is black, {white} is white"));
    let (mut players, mut choices) = ([spawn(Colour::Black)?, spawn(Colour::White)?], Vec::new());

    // Both are started before either is judged, so that a program that cannot run never wins.
    let starts = Colour::BOTH.map(|colour| players[colour as usize].start(opening).map_err(|stop| (stop, colour)));
    let is_unloadable = |&colour: &Colour| {
        let never_ran = |status| process::could_not_load(status) || entrants[colour as usize].lacks_script();
        starts[colour as usize].is_err() && players[colour as usize].brain.exit_status().is_some_and(never_ran)
    };
    let unloadable = Colour::BOTH.into_iter().find(is_unloadable);
    let verdict = starts.into_iter().collect::<Result<(), _>>();
    let verdict = verdict.and_then(|()| referee(opening.clone(), &mut players, &mut choices, terms.draw_after));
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
        opening: write_pos(opening.filled()),
        moves: choices.iter().map(|choice| choice.cell.pos()).collect(),
        times: choices.iter().map(|choice| (choice.time.as_micros() as u64 + 500) / 1000).collect(),
        scores: choices.into_iter().map(|choice| choice.score).collect(),
        diagnosis,
    };
    dialogue.remark(&played.reason());
    Ok(Some(played))
}

/// The ending and the winner, or why the game stopped and on whose turn.
fn referee(
    mut position: Position,
    players: &mut [Player; 2],
    choices: &mut Vec<Choice>,
    draw_after: Option<usize>,
) -> Result<(Ending, Option<Colour>), (Stop, Colour)> {
    while draw_after.is_none_or(|stones| position.filled().len() < stones) {
        let mover = position.to_move();
        let choice = players[mover as usize].choose(&position).map_err(|stop| (stop, mover))?;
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
