//! The manager's side of the protocol with one brain, through one game.

use std::{
    thread,
    time::{Duration, Instant},
};

use guzhi::game::{Cell, Colour, Content, Opening, Position};

use super::{
    brain::{Brain, Reply, Stop, Wait},
    entrant::{Entrant, StoneForm},
    league, lines,
    negotiation::{self, Answer},
    pace::{Clock, NO_CLOCK, milliseconds},
    played::Ending,
    terms::Terms,
};

pub struct Player<'a> {
    pub brain: Brain,
    entrant: &'a Entrant,
    terms: &'a Terms,
    /// For a reply that no clock limits.
    timeout: Duration,
    clock: Clock,
    has_board: bool,
    last_reply: Instant,
}

/// A move on an empty cell.
pub struct Choice {
    pub cell: Cell,
    pub time: Duration,
    pub score: Option<String>,
}

impl<'a> Player<'a> {
    pub fn new(brain: Brain, entrant: &'a Entrant, terms: &'a Terms, timeout: Duration) -> Self {
        let clock = Clock::new(entrant.pace);
        Self { brain, entrant, terms, timeout, clock, has_board: false, last_reply: Instant::now() }
    }

    pub fn start(&mut self, position: &Position) -> Result<(), Stop> {
        let (width, height, pace) = (position.size().width(), position.size().height(), self.entrant.pace);
        let start = if width == height { format!("START {width}") } else { format!("RECTSTART {width},{height}") };
        let keys = [
            ("rule", Some(position.rule().number().into())),
            ("timeout_turn", pace.turn.map(u64::from)),
            ("timeout_match", Some(pace.whole_match.unwrap_or(0).into())),
            ("time_increment", pace.increment.map(u64::from)),
            ("max_depth", pace.depth.map(u64::from)),
            ("max_node", pace.nodes),
            ("max_memory", Some(u64::from(self.terms.memory.unwrap_or(league::MEMORY_MB)) << 20)),
        ];
        let mut settings: Vec<String> =
            keys.iter().filter_map(|&(key, value)| Some(format!("INFO {key} {}", value?))).collect();
        settings.extend(self.entrant.info.iter().map(|(key, value)| format!("INFO {key} {value}")));
        // The second `OK` shows that the brain has set up its memory, which is then not billed to a move.
        settings.push(start.clone());
        for lines in [vec![start], settings] {
            let wait = Wait { what: "its OK", start: Instant::now(), allowance: self.timeout, limit: "--timeout" };
            self.brain.send(&lines);
            self.last_reply = self.brain.receive(&wait, |line| line.eq_ignore_ascii_case("OK").then_some(()))?.time;
        }
        Ok(())
    }

    pub fn choose(&mut self, position: &Position) -> Result<Choice, Stop> {
        let request = self.request(position);
        let (Reply { value, line, score, .. }, time) = self.ask("its move", request, Self::receive_move)?;
        Ok(Choice { cell: empty_cell(position, value, &line)?, time, score })
    }

    /// Lets the brain take its turn in the opening. That may end with its first free move.
    pub fn negotiate(&mut self, opening: &mut Opening) -> Result<Option<Choice>, Stop> {
        let receive =
            |player: &mut Self, wait: &Wait| player.brain.receive(wait, |line| negotiation::answer(opening, line));
        let (Reply { value, line, score, .. }, time) =
            self.ask("its opening", negotiation::request(opening, self.entrant.swap2board), receive)?;
        let illegal = |reason: String| Stop::forfeit(Ending::Illegal, reason, Some(&line));
        let (acts, cell) = match value {
            Answer::Acts(acts) => (acts, None),
            Answer::WhiteMove(place) => {
                (vec![opening.taking(Colour::White)], Some(empty_cell(opening.position(), place, &line)?))
            }
            Answer::Wrong(cause) => return Err(illegal(cause)),
        };
        let actor = opening.actor();
        for act in acts {
            if opening.actor() != actor {
                return Err(illegal(format!("{act} is out of turn")));
            }
            opening.apply(act).map_err(|error| illegal(error.to_string()))?;
        }
        Ok(cell.map(|cell| Choice { cell, time, score }))
    }

    /// The reply to `request`, and the time that it was charged.
    fn ask<T>(
        &mut self,
        what: &'static str,
        mut request: Vec<String>,
        receive: impl FnOnce(&mut Self, &Wait) -> Result<Reply<T>, Stop>,
    ) -> Result<(Reply<T>, Duration), Stop> {
        thread::sleep(milliseconds(self.entrant.rest).saturating_sub(self.last_reply.elapsed()));
        if let Some(line) = self.brain.unasked().find(|line| lines::coordinates(line).is_some()) {
            return Err(Stop::forfeit(Ending::Illegal, "it moved out of turn", Some(&line)));
        }
        let allowance = self.clock.allowance(milliseconds(self.terms.tolerance));
        let (allowance, limit) = allowance.unwrap_or((self.timeout, "--timeout"));
        let left = self.clock.left().map_or(NO_CLOCK.into(), |left| format!("INFO time_left {}", left.as_millis()));
        request.insert(0, left);
        let wait = Wait { what, start: Instant::now(), allowance, limit };
        self.brain.send(&request);
        let reply = receive(self, &wait)?;
        self.last_reply = reply.time;
        let time = reply.time.saturating_duration_since(wait.start);
        self.clock.charge(time);
        self.brain.check_memory()?;
        Ok((reply, time))
    }

    /// A brain may first `SUGGEST` its move. It is told to `PLAY` that, and then answers as any other.
    fn receive_move(&mut self, wait: &Wait) -> Result<Reply<[i64; 2]>, Stop> {
        let suggestion = |line: &str| lines::after("SUGGEST", line).and_then(lines::coordinates);
        let first = self.brain.receive(wait, |line| lines::coordinates(line).or_else(|| suggestion(line)))?;
        let Some([x, y]) = suggestion(&first.line) else { return Ok(first) };
        self.brain.send(&[format!("PLAY {x},{y}")]);
        let second = self.brain.receive(wait, lines::coordinates)?;
        Ok(Reply { score: second.score.or(first.score), ..second })
    }

    fn request(&mut self, position: &Position) -> Vec<String> {
        let lines = match position.filled() {
            [] => vec!["BEGIN".into()],
            [.., last] if self.has_board => vec![format!("TURN {last}")],
            _ => negotiation::board("BOARD", position, StoneForm::Xyf),
        };
        self.has_board = true;
        lines
    }
}

/// `line` is the reply that named the place.
fn empty_cell(position: &Position, [x, y]: [i64; 2], line: &str) -> Result<Cell, Stop> {
    let illegal = |reason| Stop::forfeit(Ending::Illegal, reason, Some(line));
    let cell = position.size().cell(x, y).map_err(|_| illegal("its move is off the board"))?;
    if position.at(cell) == Content::Empty { Ok(cell) } else { Err(illegal("its move is on an occupied cell")) }
}
