//! A brain whose moves come from the caller's function.

use std::{
    fmt::Display,
    io::{self, Read, Write},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    clock::Clocks,
    command::{Command, MoveRequest},
    info::Info,
    output::Output,
    parser::Parser,
    seat::Seat,
};
use crate::{
    game::{Cell, Position, Rule, Size},
    search::Params,
};

/// For a move, while the manager has named no clock.
const USUAL_TIME: Duration = Duration::from_secs(1);

/// Serves one manager until `END` or the end of its input, and asks `choose` for each move. `about` is the reply to
/// `ABOUT`. It offers the commands that play a game, and neither opening rules nor Yixin-Board's extensions.
///
/// `choose` gets the position and the time that the move may take. If it fails, the manager is told why, and its error
/// ends the dialogue.
///
/// ```
/// use std::io;
///
/// let mut replies = Vec::new();
/// let input = "START 15\nTURN 0,0\nEND\n".as_bytes();
/// guzhi::protocol::serve_function(input, &mut replies, "name=\"First\"", |position, _time| {
///     position.legal_moves().first().copied().ok_or(io::Error::other("no move is legal"))
/// })?;
/// assert_eq!(replies, b"OK\n0,1\n");
/// # Ok::<(), io::Error>(())
/// ```
pub fn serve_function<E: Display + From<io::Error>>(
    input: impl Read,
    output: impl Write,
    about: &str,
    mut choose: impl FnMut(&Position, Duration) -> Result<Cell, E>,
) -> Result<(), E> {
    let mut dialogue =
        Dialogue { output: Output::new(output), about, game: None, rule: Rule::default(), clocks: Clocks::default() };
    for command in Parser::new(input) {
        match dialogue.obey(command) {
            Ok(None) => {}
            Ok(Some(game)) => {
                let start = Instant::now();
                let chosen = choose(&game.position, dialogue.time_for(&game.position));
                let cell = chosen.inspect_err(|error| dialogue.refuse(error))?;
                dialogue.clocks.charge(start.elapsed());
                dialogue.play(game, cell).unwrap_or_else(|error| dialogue.refuse(error));
            }
            Err(error) => dialogue.refuse(error),
        }
        dialogue.output.check()?;
    }
    Ok(())
}

struct Dialogue<'a, W> {
    output: Output<W>,
    about: &'a str,
    game: Option<Seat>,
    rule: Rule,
    clocks: Clocks,
}

impl<W: Write> Dialogue<'_, W> {
    /// Answers `command`, or returns the game in which it asks for a move.
    fn obey(&mut self, command: Command) -> Result<Option<Seat>> {
        match command {
            Command::Start(size) => self.start(size),
            Command::Restart => self.start(self.game()?.position.size()),
            Command::Move(request @ (MoveRequest::Begin | MoveRequest::Turn(_) | MoveRequest::Board(_))) => {
                let mut game = self.game()?;
                match request {
                    MoveRequest::Turn(place) => game.play_theirs(game.cell(place)?)?,
                    MoveRequest::Board(stones) => game = game.composed(&stones)?,
                    _ => ensure!(game.position.filled().is_empty(), "BEGIN needs an empty board"),
                }
                return Ok(Some(game));
            }
            Command::TakeBack(place) => {
                let mut game = self.game()?;
                game.take_back(game.cell(place)?)?;
                self.game = Some(game);
                self.output.say("OK");
            }
            Command::Play(place) => {
                let game = self.game()?;
                let cell = game.cell(place)?;
                self.play(game, cell)?;
            }
            Command::Info(Info::Rule(bits)) => self.rule = Rule::from_number(bits),
            Command::Info(Info::TurnTime(time)) => self.clocks.turn = Some(time),
            Command::Info(Info::MatchTime(time)) => self.clocks.set_match(time),
            Command::Info(Info::TimeLeft(time)) => self.clocks.set_left(time),
            Command::Info(Info::Increment(time)) => self.clocks.increment = time,
            Command::About => self.output.say(self.about),
            Command::Invalid(cause) => bail!(cause),
            Command::Unknown(line) => self.output.say(format!("UNKNOWN command {line}")),
            Command::Move(_) | Command::Yixin(_) | Command::Database(_) | Command::Unoffered(_) => {
                self.output.say("UNKNOWN this brain offers neither opening rules nor Yixin-Board's commands");
            }
            Command::Info(_) | Command::Stop | Command::End => {}
        }
        Ok(None)
    }

    /// A copy of the game, under the rule that holds now.
    fn game(&self) -> Result<Seat> {
        let mut game = self.game.clone().context("there is no board before START")?;
        game.position.set_rule(self.rule);
        Ok(game)
    }

    fn start(&mut self, size: Size) {
        self.game = Some(Seat::new(size, self.rule));
        self.clocks.start_game();
        self.output.say("OK");
    }

    fn time_for(&self, position: &Position) -> Duration {
        let clock = self.clocks.now();
        let (target, deadline) = clock.allot(position.empty_cells().count(), &Params::TUNED);
        clock.turn.or(clock.left).map_or(USUAL_TIME, |_| target.min(deadline))
    }

    fn play(&mut self, mut game: Seat, cell: Cell) -> Result<()> {
        game.play_ours(cell)?;
        self.game = Some(game);
        self.output.say(cell);
        Ok(())
    }

    fn refuse(&mut self, cause: impl Display) {
        self.output.say(format!("ERROR {cause:#}").replace(char::is_control, " "));
    }
}
