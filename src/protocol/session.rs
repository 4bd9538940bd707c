//! The state between commands, and the commands of the Gomocup protocol.
//!
//! A command works on a copy of the game and keeps it only on success, so an error changes nothing.

use std::{
    io::{self, Write},
    time::Instant,
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    clock::Clocks,
    command::{Command, MoveRequest, Place},
    game::Game,
    inbox::Inbox,
    info::Info,
    output::{self, Output, spaced},
    yixin::Gui,
};
use crate::{
    engine::{Engine, Limits, Options, Report, Request, Stop, Swap2},
    game::{Cell, Rule, Size},
};

pub struct Session<W> {
    pub(super) output: Output<W>,
    pub(super) engine: Engine,
    pub(super) game: Option<Game>,
    pub(super) gui: Gui,
    rule: Rule,
    clocks: Clocks,
    limits: Limits,
    may_ponder: bool,
    /// Whether our move was the last thing to happen on the board.
    awaits_opponent: bool,
}

impl<W: Write> Session<W> {
    pub fn new(writer: W, options: Options) -> Self {
        let mut engine = Engine::new();
        engine.set_options(options);
        Self {
            output: Output::new(writer),
            engine,
            game: None,
            gui: Gui::default(),
            rule: Rule::default(),
            clocks: Clocks::default(),
            limits: Limits::default(),
            may_ponder: false,
            awaits_opponent: false,
        }
    }

    pub fn run(mut self, inbox: &Inbox) -> io::Result<()> {
        loop {
            match inbox.next(|bell| self.ponder(bell)) {
                None | Some((Command::End, _)) => return Ok(()),
                Some((command, stop)) => {
                    if let Err(error) = self.obey(command, stop) {
                        self.output.say(format!("ERROR {error:#}"));
                    }
                }
            }
            self.output.check()?;
        }
    }

    fn ponder(&mut self, bell: Stop) {
        if self.may_ponder
            && self.awaits_opponent
            && let Ok(game) = self.game()
        {
            self.engine.ponder(&game.position, bell);
        }
    }

    /// A copy of the game, under the rule that holds now.
    pub(super) fn game(&self) -> Result<Game> {
        let mut game = self.game.clone().context("there is no board before START")?;
        game.position.set_rule(self.rule);
        Ok(game)
    }

    fn obey(&mut self, command: Command, stop: Stop) -> Result<()> {
        self.awaits_opponent &= matches!(command, Command::Info(_) | Command::About);
        match command {
            Command::Start(size) => self.start(size),
            Command::Restart => self.start(self.game()?.position.size()),
            Command::Move(request) => {
                let (start, mut game) = (Instant::now(), self.game()?);
                (self.limits.clock, self.limits.stop) = (self.clocks.now(), stop);
                self.answer(request, &mut game, &self.limits.clone())?;
                self.clocks.charge(start.elapsed());
                self.awaits_opponent = game.ours.is_some();
                self.game = Some(game);
            }
            Command::TakeBack(place) => {
                let mut game = self.game()?;
                game.take_back(game.cell(place)?)?;
                self.game = Some(game);
                self.output.say("OK");
            }
            Command::Play(place) => {
                let mut game = self.game()?;
                let cell = game.cell(place)?;
                game.play_ours(cell)?;
                self.game = Some(game);
                self.output.say(cell);
            }
            Command::Info(info) => self.set(info),
            Command::About => self.output.say(concat!(
                "name=\"Guzhi\", version=\"",
                env!("CARGO_PKG_VERSION"),
                "\", author=\"The Guzhi authors\""
            )),
            Command::Yixin(command) => self.obey_yixin(command)?,
            Command::Unknown(line) => self.output.say(format!("UNKNOWN command {line}")),
            Command::Invalid(cause) => bail!(cause),
            Command::Stop | Command::End => {}
        }
        Ok(())
    }

    fn start(&mut self, size: Size) {
        if self.game.as_ref().is_some_and(|game| game.position.size() != size) {
            self.gui.banned.clear();
        }
        self.game = Some(Game::new(size, self.rule));
        self.clocks.start_game();
        self.engine.forget();
        self.output.say("OK");
    }

    fn set(&mut self, info: Info) {
        let mut options = self.engine.options();
        match info {
            Info::TurnTime(time) => self.clocks.turn = Some(time),
            Info::MatchTime(time) => self.clocks.set_match(time),
            Info::TimeLeft(time) => self.clocks.set_left(time),
            Info::Increment(time) => self.clocks.increment = time,
            Info::Rule(2) if self.gui.is_yixin => self.rule = Rule::Renju,
            Info::Rule(bits) => self.rule = Rule::from_number(bits),
            Info::Depth(depth) => self.limits.depth = depth,
            Info::Nodes(nodes) => self.limits.nodes = nodes,
            Info::Pondering(may_ponder) => self.may_ponder = may_ponder,
            Info::Detail(detail) => self.gui.detail = detail,
            Info::MaxMemory(bytes) => options.max_memory = bytes,
            Info::MaxTable(bytes) => options.max_table = bytes,
            Info::Method(method) => options.method = method,
            Info::Seed(seed) => options.seed = seed,
            Info::Level(level) => options.level = level,
            Info::Threads(threads) => options.threads = threads,
        }
        self.engine.set_options(options);
    }

    fn answer(&mut self, request: MoveRequest, game: &mut Game, limits: &Limits) -> Result<()> {
        let mut lines = 0;
        match request {
            MoveRequest::Begin => ensure!(game.position.filled().is_empty(), "BEGIN needs an empty board"),
            MoveRequest::Turn(place) => game.play_theirs(game.cell(place)?)?,
            MoveRequest::Board(stones) => *game = game.composed(&stones)?,
            MoveRequest::Best(count) => (lines, game.ours) = (count, None),
            MoveRequest::Swap2(stones) => return self.swap2(&stones, game, limits),
            MoveRequest::YixinSwap2(step) => return self.yixin_swap2(step, game, limits),
            MoveRequest::Balance(count, score) => {
                let cells = self.engine.balance(&game.position, count, score, limits)?;
                return self.say_opening(&cells, game);
            }
        }
        let (request, size) = (Request { lines, banned: self.gui.banned.clone() }, game.position.size());
        let report = self.engine.analyse(&game.position, limits, &request, &mut |report| {
            self.gui.show_progress(report, size, &mut self.output);
            if self.output.is_closed() {
                limits.stop.set();
            }
        })?;
        if lines > 0 {
            self.gui.show_lines(&report, size, &mut self.output);
        }
        self.say_move(&report, game)
    }

    fn swap2(&mut self, stones: &[Place], game: &mut Game, limits: &Limits) -> Result<()> {
        ensure!([0, 3, 5].contains(&stones.len()), "SWAP2BOARD takes 0 or 3 or 5 stones but got {}", stones.len());
        *game = game.composed(&[])?;
        game.play_opening(&self.cells(stones)?)?;
        if stones.is_empty() {
            let cells = self.engine.balance(&game.position, 3, 0, limits)?;
            return self.say_opening(&cells, game);
        }
        match self.engine.answer_swap2(&game.position, limits)? {
            Swap2::Swap => self.output.say("SWAP"),
            Swap2::Play(report) => self.say_move(&report, game)?,
            Swap2::Extend(cells) => self.say_opening(&cells, game)?,
        }
        Ok(())
    }

    fn say_move(&mut self, report: &Report, game: &mut Game) -> Result<()> {
        game.play_ours(report.best().cell())?;
        self.output.say(output::summary(report, self.gui.naming(game.position.size())));
        self.output.say(report.best().cell());
        Ok(())
    }

    fn say_opening(&mut self, cells: &[Cell], game: &mut Game) -> Result<()> {
        game.play_opening(cells)?;
        self.output.say(spaced(cells));
        Ok(())
    }
}
