//! The state between commands, and what each command does to it.
//!
//! A command works on a copy of the game and keeps it only on success, so an error changes nothing.

use std::{
    hash::{BuildHasher, RandomState},
    io::{self, Write},
    time::Instant,
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    clock::Clocks,
    command::{Command, MoveRequest, OpeningRequest, Yixin},
    database::Database,
    gui::Gui,
    inbox::Inbox,
    info::Info,
    openings,
    output::{self, Output, spaced},
    seat::Seat,
    yixin,
};
use crate::{
    book::Advice,
    engine::{Decision, Engine, Level, Limits, Method, Options, Report, Request, Stop},
    game::{Cell, Position, Rule, Size},
};

pub struct Session<W> {
    output: Output<W>,
    engine: Engine,
    game: Option<Seat>,
    gui: Gui,
    database: Database,
    /// For the whole process. The engine is told what the book leaves of it.
    max_memory: Option<u64>,
    rule: Rule,
    clocks: Clocks,
    limits: Limits,
    /// Whether our move was the last thing to happen on the board.
    awaits_opponent: bool,
    /// Whether a stop hurried that move. Its command is still to come, and is not meant for the pondering.
    was_hurried: bool,
    /// Whether the clock has been reported, which only a manager does.
    is_managed: bool,
    is_seeded: bool,
}

impl<W: Write> Session<W> {
    pub fn new(writer: W, engine: Engine, database: Database) -> Self {
        Self {
            output: Output::new(writer),
            is_managed: false,
            is_seeded: engine.options().seed != 0,
            max_memory: engine.options().max_memory,
            engine,
            database,
            game: None,
            gui: Gui::default(),
            rule: Rule::default(),
            clocks: Clocks::default(),
            limits: Limits::default(),
            awaits_opponent: false,
            was_hurried: false,
        }
    }

    pub fn run(mut self, mut inbox: Inbox) -> io::Result<()> {
        loop {
            match inbox.next(|interrupt| self.ponder(interrupt)) {
                None | Some((Command::End, _)) => {
                    return self.database.close().map_err(|error| io::Error::other(format!("{error:#}")));
                }
                Some((command, stop)) => {
                    // Not an error line, which a manager would take for the reply.
                    self.database.take_failure().inspect(|failure| self.output.say(format!("MESSAGE {failure}")));
                    if let Err(error) = self.obey(command, stop, &mut inbox) {
                        self.output.say(format!("ERROR {error:#}"));
                    }
                }
            }
            self.output.check()?;
        }
    }

    fn ponder(&mut self, interrupt: Stop) {
        if self.engine.options().pondering
            && self.awaits_opponent
            && let Ok(game) = self.game()
        {
            self.engine.ponder(&game.position, interrupt);
        }
    }

    /// A copy of the game, under the rule that holds now.
    fn game(&self) -> Result<Seat> {
        let mut game = self.game.clone().context("there is no board before START")?;
        game.position.set_rule(self.rule);
        Ok(game)
    }

    fn keep(&mut self, game: Seat) {
        (self.game, self.awaits_opponent) = (Some(game), false);
    }

    fn obey(&mut self, command: Command, stop: Stop, inbox: &mut Inbox) -> Result<()> {
        match command {
            Command::Start(size) => self.start(size),
            Command::Restart => self.start(self.game()?.position.size()),
            Command::Move(request) => {
                let (start, mut game) = (Instant::now(), self.game()?);
                (self.limits.clock, self.limits.stop) = (self.clocks.now(), stop);
                self.answer(request, &mut game, &self.limits.clone(), inbox)?;
                self.clocks.charge(start.elapsed());
                (self.awaits_opponent, self.was_hurried) = (game.ours.is_some(), self.limits.stop.is_set());
                self.game = Some(game);
            }
            Command::TakeBack(place) => {
                let mut game = self.game()?;
                game.take_back(game.cell(place)?)?;
                self.keep(game);
                self.output.say("OK");
            }
            Command::Play(place) => {
                let mut game = self.game()?;
                let cell = game.cell(place)?;
                game.play_ours(cell)?;
                self.keep(game);
                self.output.say(cell);
            }
            Command::Info(info) => self.set(info),
            Command::About => self.output.say(concat!(
                "name=\"Guzhi\", version=\"",
                env!("CARGO_PKG_VERSION"),
                "\", author=\"The Guzhi authors\""
            )),
            Command::Yixin(command) => self.obey_yixin(command)?,
            Command::Database(request) => {
                let board = self.game().map(|game| game.position);
                self.database.obey(&request, board, &mut self.output)?;
            }
            Command::Unoffered(notice) => self.output.say(format!("MESSAGE {notice}")),
            Command::Unknown(line) => self.output.say(format!("UNKNOWN command {line}")),
            Command::Invalid(cause) => bail!(cause),
            Command::Stop => self.awaits_opponent &= std::mem::take(&mut self.was_hurried),
            Command::End => {}
        }
        Ok(())
    }

    fn obey_yixin(&mut self, command: Yixin) -> Result<()> {
        match command {
            Yixin::Board(stones) => self.keep(self.game()?.composed(&stones)?),
            Yixin::ShowFouls => yixin::show_fouls(&self.game()?.position, &mut self.output),
            Yixin::ShowInfo => {
                self.gui.is_yixin = true;
                yixin::show_ranges(&mut self.output);
            }
            Yixin::ClearTable => self.engine.forget(),
            Yixin::Ban(places) => self.gui.ban(self.game()?.cells(&places)?),
            Yixin::Unban(places) => {
                let cells = self.game()?.cells(&places)?;
                self.gui.banned.retain(|cell| !cells.contains(cell));
            }
            Yixin::UnbanAll => self.gui.banned.clear(),
        }
        Ok(())
    }

    fn start(&mut self, size: Size) {
        if self.game.as_ref().is_some_and(|game| game.position.size() != size) {
            self.gui.banned.clear();
        }
        self.keep(Seat::new(size, self.rule));
        self.clocks.start_game();
        // Yixin-Board starts anew before each analysis of one game, and has its own command to clear the table.
        if !self.gui.is_yixin {
            self.engine.forget();
        }
        self.output.say("OK");
    }

    fn set(&mut self, info: Info) {
        let mut options = self.engine.options();
        match info {
            Info::TurnTime(time) => self.clocks.turn = Some(time),
            Info::MatchTime(time) => self.clocks.set_match(time),
            Info::TimeLeft(time) => {
                self.clocks.set_left(time);
                self.is_managed = true;
            }
            Info::Increment(time) => self.clocks.increment = time,
            Info::Rule(2) if self.gui.is_yixin => self.rule = Rule::Renju,
            Info::Rule(bits) => self.rule = Rule::from_number(bits),
            Info::Depth(depth) => self.limits.depth = depth,
            Info::Nodes(nodes) => self.limits.nodes = nodes,
            Info::Pondering(pondering) => options.pondering = pondering,
            Info::Detail(detail) => self.gui.detail = detail,
            Info::SkipMirrorImages(skips) => self.gui.skips_mirror_images = skips,
            Info::MaxMemory(bytes) => self.max_memory = Some(bytes),
            Info::MaxTable(bytes) => options.max_table = bytes,
            Info::DrawRule(rule) => self.engine.set_draw_rule(rule),
            Info::Method(method) => options.method = method,
            Info::Seed(seed) => (options.seed, self.is_seeded) = (seed, true),
            Info::Level(level) => options.level = level,
            Info::Threads(threads) => options.threads = threads,
            Info::UseDatabase(is_on) => {
                if let Err(error) = self.database.switch(is_on, &mut self.output) {
                    self.output.say(format!("MESSAGE {error:#}"));
                }
            }
            Info::LockDatabase(is_locked) => self.database.is_locked = is_locked,
        }
        self.set_options(options);
    }

    fn set_options(&mut self, options: Options) {
        /// A save has the book as it was, the book as it is, and the file's bytes.
        const COPIES: u64 = 3;
        let book_bytes = self.database.file().map_or(0, |file| COPIES * file.book().memory_bytes() as u64);
        let left =
            |bytes: u64| if bytes == Options::UNLIMITED_MEMORY { bytes } else { bytes.saturating_sub(book_bytes) };
        self.engine.set_options(Options { max_memory: self.max_memory.map(left), ..options });
    }

    fn answer(&mut self, request: MoveRequest, game: &mut Seat, limits: &Limits, inbox: &mut Inbox) -> Result<()> {
        let mut lines = 0;
        match request {
            MoveRequest::Begin => ensure!(game.position.filled().is_empty(), "BEGIN needs an empty board"),
            MoveRequest::Turn(place) => game.play_theirs(game.cell(place)?)?,
            MoveRequest::Board(stones) => *game = game.composed(&stones)?,
            MoveRequest::Best(count) => (lines, game.ours) = (count, None),
            MoveRequest::Opening(request) => return self.open(&request, game, limits),
            MoveRequest::Balance(count, score) => {
                let cells = self.balance(game, count, score, limits)?;
                return self.say_opening(&cells, game);
            }
        }
        let (position, size) = (&game.position, game.position.size());
        let request = Request { lines, banned: self.gui.left_out(position, lines) };
        let report = match self.database.file() {
            Some(_) => self.search_with_book(position, &request, limits, inbox)?,
            None => self.watched(size, limits, |engine, show| engine.analyse(position, limits, &request, show))?,
        };
        self.gui.show_result(&report, size, &mut self.output);
        if lines > 0 {
            self.gui.list_lines(&report, size, &mut self.output);
        }
        self.say_move(&report, game)
    }

    /// A search may take hours, so each comment that is typed meanwhile is stored at once.
    fn search_with_book(
        &mut self,
        position: &Position,
        request: &Request,
        limits: &Limits,
        inbox: &mut Inbox,
    ) -> Result<Report> {
        let options = self.engine.options();
        self.set_options(options);
        let Self { database, engine, gui, output, .. } = self;
        // A weakened engine should neither play like the book nor write in it.
        let file = database.file().filter(|_| options.level == Level::FULL && options.method == Method::Full);
        let advice = file.map(|file| Advice::new(&file.book(), position, request));
        let mut show = watcher(gui, output, position.size(), limits);
        let takes =
            |command: &Command| matches!(command, Command::Database(typed) if database.take_typing(typed, position));
        Ok(inbox.offering(takes, || match &advice {
            Some(advice) => advice.search_and_store(engine, limits, database.writable().ok(), &mut show),
            None => engine.analyse(position, limits, request, &mut show),
        })?)
    }

    fn balance(&mut self, game: &Seat, count: usize, score: i32, limits: &Limits) -> Result<Vec<Cell>> {
        let position = &game.position;
        Ok(self.watched(position.size(), limits, |engine, show| {
            engine.watch_balance(position, count, score, limits, show)
        })?)
    }

    /// Runs a search, with a function that shows its progress.
    fn watched<T, E>(
        &mut self,
        size: Size,
        limits: &Limits,
        search: impl FnOnce(&mut Engine, &mut dyn FnMut(&Report)) -> Result<T, E>,
    ) -> Result<T, E> {
        search(&mut self.engine, &mut watcher(&mut self.gui, &mut self.output, size, limits))
    }

    fn open(&mut self, request: &OpeningRequest, game: &mut Seat, limits: &Limits) -> Result<()> {
        let (opening, options) = (openings::asked(request, game)?, self.engine.options());
        // An opponent could prepare for a proposal that is always the same.
        if self.is_managed && !self.is_seeded {
            self.engine.set_options(Options { seed: RandomState::new().hash_one(0) | 1, ..options });
        }
        let decision = self.watched(game.position.size(), limits, |engine, show| engine.decide(&opening, limits, show));
        self.engine.set_options(options);
        let Decision { acts, next_move } = decision?;
        *game = openings::seat_after(&opening, &acts)?;
        openings::say(request, &opening, &acts, &mut self.output);
        match (request, next_move) {
            (OpeningRequest::Swap2(_), Some(report)) => self.say_move(&report, game),
            _ => Ok(()),
        }
    }

    fn say_move(&mut self, report: &Report, game: &mut Seat) -> Result<()> {
        game.play_ours(report.best().cell())?;
        self.output.say(output::summary(report, None, self.gui.naming(game.position.size())));
        self.output.say(report.best().cell());
        Ok(())
    }

    fn say_opening(&mut self, cells: &[Cell], game: &mut Seat) -> Result<()> {
        game.play_opening(cells)?;
        self.output.say(spaced(cells));
        Ok(())
    }
}

/// Shows a search's progress, and ends the search when no one is there to read it.
fn watcher(gui: &mut Gui, output: &mut Output<impl Write>, size: Size, limits: &Limits) -> impl FnMut(&Report) {
    gui.start_search();
    move |report| {
        gui.show_progress(report, size, output);
        if output.is_closed() {
            limits.stop.set();
        }
    }
}
