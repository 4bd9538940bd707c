//! One game between two fresh processes, refereed by the plain rules.

use std::{
    thread,
    time::{Duration, Instant},
};

use guzhi::game::{Cell, Colour, Content, Outcome, Position, write_pos};

use super::{
    Args,
    brain::Brain,
    entrant::Entrant,
    results::{Ending, Played, Winner},
};
use crate::interrupt;

/// Gomocup's limit.
const MAX_MEMORY: u32 = 350 << 20;

struct Player<'a> {
    entrant: &'a Entrant,
    brain: Brain,
    left: Option<Duration>,
    has_board: bool,
    last_reply: Instant,
}

fn milliseconds(count: impl Into<u64>) -> Duration {
    Duration::from_millis(count.into())
}

/// `entrants` has black first. An interrupted game has no result.
pub fn play(number: usize, opening: &Position, entrants: [&Entrant; 2], args: &Args) -> Option<Played> {
    let (mut position, mut times) = (opening.clone(), Vec::new());
    let (ending, winner) = referee(&mut position, &mut times, entrants, args)
        .unwrap_or_else(|(ending, loser): (Ending, Colour)| (ending, Some(!loser)));
    let (opening, moves) = position.filled().split_at(opening.filled().len());
    let (opening, moves) = (write_pos(opening), write_pos(moves));
    let [black, white] = entrants.map(|entrant| entrant.name.clone());
    (!interrupt::has_come()).then_some(Played {
        number,
        black,
        white,
        winner: Winner::new(winner),
        ending,
        opening,
        moves,
        times,
    })
}

/// The ending and the winner, or a forfeit and its loser.
fn referee(
    position: &mut Position,
    times: &mut Vec<u64>,
    entrants: [&Entrant; 2],
    args: &Args,
) -> Result<(Ending, Option<Colour>), (Ending, Colour)> {
    let start = |colour: Colour| Player::start(entrants[colour as usize], args).map_err(|ending| (ending, colour));
    let mut players = [start(Colour::Black)?, start(Colour::White)?];
    while args.draw_after.is_none_or(|stones| position.filled().len() < stones) {
        let mover = position.to_move();
        let (cell, time) = players[mover as usize].choose(position, args).map_err(|ending| (ending, mover))?;
        let outcome = position.play(cell).map_err(|_| (Ending::Illegal, mover))?;
        times.push((time.as_micros() as u64 + 500) / 1000);
        match outcome {
            Some(Outcome::Five(winner)) => return Ok((Ending::Five, Some(winner))),
            Some(Outcome::Foul) => return Ok((Ending::Foul, Some(!mover))),
            Some(Outcome::Full) => break,
            None => {}
        }
    }
    Ok((Ending::Draw, None))
}

impl<'a> Player<'a> {
    fn start(entrant: &'a Entrant, args: &Args) -> Result<Self, Ending> {
        let (width, height, pace) = (args.size.width(), args.size.height(), entrant.pace);
        let start = if width == height { format!("START {width}") } else { format!("RECTSTART {width},{height}") };
        let keys = [
            ("rule", Some(args.rule.number().into())),
            ("timeout_turn", pace.turn.map(u64::from)),
            ("timeout_match", Some(pace.whole_match.unwrap_or(0).into())),
            ("time_increment", pace.increment.map(u64::from)),
            ("max_depth", pace.depth.map(u64::from)),
            ("max_node", pace.nodes),
            ("max_memory", Some(MAX_MEMORY.into())),
        ];
        let mut settings: Vec<String> =
            keys.iter().filter_map(|&(key, value)| Some(format!("INFO {key} {}", value?))).collect();
        settings.extend(entrant.info.iter().map(|(key, value)| format!("INFO {key} {value}")));
        // The second `OK` shows that the brain has set up its memory, which is then not billed to a move.
        settings.push(start.clone());
        let mut brain = Brain::spawn(entrant)?;
        for lines in [vec![start], settings] {
            brain.send(&lines);
            brain.receive(Instant::now() + milliseconds(args.timeout), |line| {
                line.eq_ignore_ascii_case("OK").then_some(())
            })?;
        }
        Ok(Self {
            entrant,
            brain,
            left: pace.whole_match.map(milliseconds),
            has_board: false,
            last_reply: Instant::now(),
        })
    }

    fn choose(&mut self, position: &Position, args: &Args) -> Result<(Cell, Duration), Ending> {
        let pace = self.entrant.pace;
        thread::sleep(milliseconds(self.entrant.rest).saturating_sub(self.last_reply.elapsed()));
        if self.brain.unasked().any(|line| coordinates(&line).is_some()) {
            return Err(Ending::Illegal);
        }
        let limit = pace.turn.map(milliseconds).into_iter().chain(self.left).min();
        let (request, start) = (self.request(position), Instant::now());
        let deadline = start + limit.map_or(milliseconds(args.timeout), |limit| limit + milliseconds(args.tolerance));
        self.brain.send(&request);
        let ([x, y], end) = self.brain.receive(deadline, coordinates)?;
        self.last_reply = end;
        let time = end.saturating_duration_since(start);
        self.left = self.left.map(|left| left.saturating_sub(time) + milliseconds(pace.increment.unwrap_or(0)));
        Ok((position.size().cell(x, y).map_err(|_| Ending::Illegal)?, time))
    }

    fn request(&mut self, position: &Position) -> Vec<String> {
        let mut lines = vec![format!("INFO time_left {}", self.left.map_or(i32::MAX as u128, |left| left.as_millis()))];
        match position.filled() {
            [] => lines.push("BEGIN".into()),
            [.., last] if self.has_board => lines.push(format!("TURN {last}")),
            cells => {
                let field = |cell| if position.at(cell) == Content::Stone(position.to_move()) { 1 } else { 2 };
                lines.push("BOARD".into());
                lines.extend(cells.iter().map(|&cell| format!("{cell},{}", field(cell))));
                lines.push("DONE".into());
            }
        }
        self.has_board = true;
        lines
    }
}

fn coordinates(line: &str) -> Option<[i64; 2]> {
    let (x, y) = line.split_once(',')?;
    Some([x.trim().parse().ok()?, y.trim().parse().ok()?])
}
