//! Which searches a command ends. It is decided as the command is read, while earlier ones still run or wait.

use std::collections::VecDeque;

use super::{
    command::{Command, MoveRequest, OpeningRequest, Yixin},
    info::Info,
};
use crate::engine::Stop;

#[derive(Default)]
pub struct Stops {
    /// The switches of all move requests that may be unanswered, newest first.
    requests: VecDeque<Stop>,
    capacity: usize,
    /// How many of those came since the last `START`.
    in_this_game: usize,
    /// Whether only settings and database commands came since the newest request.
    follows_request: bool,
    /// A script's searches run to their end, but a manager will not wait. Only a manager reports the clock.
    is_managed: bool,
    is_yixin: bool,
    /// Whether the newest request is a step of Soosorv. The GUI sends `START` after it just to ask for the fouls.
    outlasts_start: bool,
}

impl Stops {
    /// `capacity` is the most requests that can be unanswered at once.
    pub fn new(capacity: usize) -> Self {
        Self { capacity, ..Self::default() }
    }

    /// Ends the searches that `command` ends, and returns the switch for its own.
    pub fn hear(&mut self, command: &Command) -> Stop {
        match command {
            Command::Stop => self.stop_newest(),
            Command::Info(Info::TurnTime(time)) if time.is_zero() && self.follows_request => self.stop_newest(),
            Command::End if self.is_managed => self.stop_from(0),
            // Yixin-Board gives up a search without a word, and throws its move away.
            Command::Start(_) if self.is_managed && self.is_yixin => self.stop_from(self.outlasts_start.into()),
            Command::Move(_) if self.is_managed && self.is_yixin => self.stop_from(0),
            _ => {}
        }
        let stop = Stop::default();
        match command {
            Command::Move(request) => {
                self.outlasts_start = matches!(request, MoveRequest::Opening(OpeningRequest::Soosorv { .. }));
                self.requests.push_front(stop.clone());
                self.requests.truncate(self.capacity);
                self.in_this_game += 1;
            }
            Command::Start(_) | Command::Restart => self.in_this_game = 0,
            Command::Info(Info::TimeLeft(_)) => self.is_managed = true,
            Command::Yixin(Yixin::ShowInfo) => self.is_yixin = true,
            _ => {}
        }
        if !matches!(command, Command::Info(_) | Command::Database(_)) {
            self.follows_request = matches!(command, Command::Move(_));
        }
        stop
    }

    /// The requests of earlier games would keep it waiting, so they end too.
    fn stop_newest(&self) {
        self.requests.front().into_iter().for_each(Stop::set);
        self.stop_from(self.in_this_game);
    }

    fn stop_from(&self, index: usize) {
        self.requests.iter().skip(index).for_each(Stop::set);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::parser::Parser;

    /// Whether each request of a script has been stopped before the end of the input.
    fn stopped(script: &str) -> Vec<bool> {
        let (script, mut stops) = (script.replace(" / ", "\n"), Stops::new(8));
        let commands = Parser::new(script.as_bytes()).take_while(|command| !matches!(command, Command::End));
        let heard: Vec<_> = commands.map(|command| (stops.hear(&command), command)).collect();
        heard.iter().filter(|(_, command)| matches!(command, Command::Move(_))).map(|(stop, _)| stop.is_set()).collect()
    }

    #[test]
    fn a_stop_ends_the_newest_request_and_those_of_earlier_games() {
        assert_eq!(stopped("BEGIN / TURN 1,1 / STOP / TURN 2,2"), [false, true, false]);
        assert_eq!(stopped("BEGIN / TURN 1,1 / START 15 / BEGIN / TURN 1,1 / STOP"), [true, true, false, true]);
        assert_eq!(stopped("BEGIN / RESTART / BEGIN / INFO timeout_turn 0"), [true, true]);
        assert_eq!(stopped("BEGIN / RESTART / INFO timeout_turn 0"), [false]);
    }

    #[test]
    fn a_step_of_soosorv_outlasts_start_but_not_the_next_request() {
        let script = "YXSHOWINFO / INFO time_left 9 / BEGIN / YXSOOSORVSTEP1 / START 15";
        assert_eq!(stopped(script), [true, false]);
        assert_eq!(stopped(&format!("{script} / BEGIN")), [true, true, false]);
    }

    #[test]
    fn only_yixin_board_ends_a_search_by_moving_on() {
        for next in ["START 15", "YXSWAP2STEP1"] {
            assert!(stopped(&format!("YXSHOWINFO / INFO time_left 9 / BEGIN / {next}"))[0]);
            assert!(!stopped(&format!("YXSHOWINFO / BEGIN / {next}"))[0]);
            assert!(!stopped(&format!("INFO time_left 9 / BEGIN / {next}"))[0]);
        }
    }
}
