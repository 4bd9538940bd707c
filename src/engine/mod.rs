//! Chooses a move for a position within limits.
//!
//! An [`Engine`] has [`Options`], which last, and each search has [`Limits`]. [`Engine::think`] gives a move, and
//! [`Engine::analyse`] several lines with progress on the way. A search runs on the calling thread, and on as many
//! more as the options allow. A [`Stop`] ends it from anywhere:
//!
//! ```
//! use std::{thread, time::Duration};
//!
//! use guzhi::engine::{Engine, Limits, Options, Stop};
//! use guzhi::game::{Position, Rule, Size};
//!
//! let position = Position::from_pos(Size::square(15)?, Rule::Renju, "c3d5f4")?;
//! let mut engine = Engine::with_options(Options { threads: 2, ..Options::default() });
//! let stop = Stop::default();
//! let limits = Limits::time(Duration::from_secs(3600)).with_stop(stop.clone());
//! let report = thread::scope(|scope| {
//!     let search = scope.spawn(|| engine.think(&position, &limits));
//!     stop.set();
//!     search.join().expect("the search does not panic")
//! })?;
//! assert!(position.legal_moves().contains(&report.best().cell()));
//! # Ok::<(), guzhi::game::Error>(())
//! ```

mod allocator;
mod balance;
mod clock;
mod draw;
mod fallback;
mod limits;
mod machine;
mod memory;
mod opening;
mod options;
mod policy;
mod promise;
mod report;
#[cfg(test)]
mod tests;
mod value;

use std::fmt;

pub use allocator::tune_allocator;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub use clock::Clock;
#[cfg(not(feature = "internals"))]
pub(crate) use clock::Clock;
pub use draw::DrawRule;
pub use limits::Limits;
pub use opening::{Decision, Swap2};
pub use options::{Level, Method, Options};
#[cfg(feature = "internals")]
pub use report::WIN_RATE_SCALE;
#[cfg(not(feature = "internals"))]
pub(crate) use report::WIN_RATE_SCALE;
pub use report::{Fallback, Line, Report, Score};

use self::{memory::Memory, promise::Promise};
pub use crate::search::Stop;
use crate::{
    article,
    game::{Cell, Content, Error, Position},
    search::{self, Budget, Goal, Noise, Task},
    threats::{Board, Point, PointSet},
};

/// The engine, and what it remembers from one search to the next.
#[derive(Default)]
pub struct Engine {
    options: Options,
    draw_rule: DrawRule,
    memory: Memory,
    promise: Option<Promise>,
}

/// What is wanted of a search, beside the best move.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// How many of the best moves to analyse. With 0 only a move is wanted, so a forced one is played at once.
    pub lines: usize,
    /// Moves to leave out, unless no other is legal.
    pub banned: Vec<Cell>,
}

impl Request {
    /// Asks for the best `count` moves, each with a score and a line.
    pub fn lines(count: usize) -> Self {
        Self { lines: count, banned: Vec::new() }
    }
}

/// Why a file of weights was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeightsError(String);

impl fmt::Display for WeightsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WeightsError {}

impl Engine {
    /// The full engine on one thread.
    pub fn new() -> Self {
        Self::default()
    }

    /// An engine with these options.
    pub fn with_options(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// The move for the side to move. It is legal unless every empty cell is a foul.
    /// The only error is [`Error::BoardFull`].
    pub fn think(&mut self, position: &Position, limits: &Limits) -> Result<Report, Error> {
        self.analyse(position, limits, &Request::default(), &mut |_| ())
    }

    /// Forgets earlier searches, so that the same calls give the same moves again.
    pub fn forget(&mut self) {
        self.memory.forget();
        self.promise = None;
    }

    /// The options in force.
    pub fn options(&self) -> Options {
        self.options
    }

    /// Changes the options for later searches. Memory over a new limit is given back at once.
    pub fn set_options(&mut self, options: Options) {
        self.options = options;
        self.memory.obey(&options);
    }

    /// Tells the engine when games are drawn. At first that is on a full board.
    pub fn set_draw_rule(&mut self, rule: DrawRule) {
        self.promise.take_if(|_| rule != self.draw_rule);
        self.draw_rule = rule;
    }

    /// Plays with a weights file instead of the embedded one. A bad file changes nothing.
    pub fn set_weights(&mut self, file: Box<[u8]>) -> Result<(), WeightsError> {
        self.memory.set_weights(file).map_err(|error| WeightsError(format!("{error:#}")))
    }

    /// [`Engine::think`] with more to ask, and a call to `progress` after each iteration.
    ///
    /// ```
    /// use guzhi::engine::{Engine, Limits, Request};
    /// use guzhi::game::{Position, Rule, Size};
    ///
    /// let position = Position::from_pos(Size::square(15)?, Rule::Standard, "c3d5f4")?;
    /// let mut depths = Vec::new();
    /// let mut progress = |report: &guzhi::engine::Report| depths.push(report.depth);
    /// let report = Engine::new().analyse(&position, &Limits::depth(3), &Request::lines(2), &mut progress)?;
    /// assert_eq!((report.lines.len(), depths.last()), (2, Some(&3)));
    /// # Ok::<(), guzhi::game::Error>(())
    /// ```
    pub fn analyse(
        &mut self,
        position: &Position,
        limits: &Limits,
        request: &Request,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, Error> {
        if position.is_full() {
            return Err(Error::BoardFull);
        }
        let budget = limits.budget(position, self.options.level);
        let mut last = None;
        let mut remember = |report: Report| progress(last.insert(report));
        let searched = match position.five_on_board() {
            Some(_) => Err(Fallback::GameOver),
            None => self.guarded(|engine| engine.choose(position, &budget, request, &mut remember)),
        };
        let report = fallback::vet(position, searched, last, &budget);
        self.promise = Promise::made_by(&report, position);
        Ok(report)
    }

    /// Thinks on the opponent's time until `stop` is set, to fill the table.
    pub fn ponder(&mut self, position: &Position, stop: Stop) {
        let is_worthwhile = self.options.method == Method::Full && self.options.level == Level::FULL;
        if is_worthwhile && !position.is_full() && position.five_on_board().is_none() {
            let budget = Budget { stop, ..Budget::nodes(u64::MAX) };
            let request = Request::lines(1);
            let mut log = |report: Report| log::debug!("pondered to depth {}", report.depth);
            self.guarded(|engine| engine.choose(position, &budget, &request, &mut log)).ok();
        }
    }

    /// A panic costs this search and the table, but not the game.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Fallback>) -> Result<T, Fallback> {
        fallback::catch_panic(|| work(self)).unwrap_or_else(|| {
            self.forget();
            Err(Fallback::Panic)
        })
    }

    fn choose(
        &mut self,
        position: &Position,
        budget: &Budget,
        request: &Request,
        progress: &mut dyn FnMut(Report),
    ) -> Result<Report, Fallback> {
        let options = self.options;
        if options.method == Method::Article && request.lines == 0 && request.banned.is_empty() {
            let choice = article::choose(position).ok_or(Fallback::GameOver)?;
            return Ok(Report::of_one_move(choice.cell, choice.value, 2, choice.nodes, budget));
        }
        let last_stone = self.draw_rule.last_stone(position);
        let (network, table, histories) = self.memory.prepare(position, last_stone, budget, &options)?;
        let board = Board::new(position);
        let banned = request.banned.iter().filter(|&&cell| position.at(cell) == Content::Empty);
        let mut banned: PointSet = banned.map(|&cell| Point::from(cell)).collect();
        if position.filled().is_empty() && banned.is_empty() && request.lines <= 1 {
            banned = outskirts(position, u8::from(options.seed != 0));
        }
        let promise = self.promise.as_ref().filter(|_| banned.is_empty());
        let task = Task {
            simd: options.simd(),
            threads: memory::threads(&options),
            lines: request.lines.max(1),
            banned,
            // Noise would put the lines out of order.
            noise: if request.lines > 1 { Noise::default() } else { options.noise(position) },
            known_win_plies: promise.and_then(|promise| promise.plies_in(position)),
            last_ply: last_stone.map_or(i32::MAX, |last| (last - position.filled().len()) as i32),
            goal: if request.lines == 0 && !position.filled().is_empty() { Goal::Move } else { Goal::Score },
            ..Task::new(&board, network, table, budget.clone())
        };
        if task.threads > 1 {
            log::debug!("a search on up to {} threads", task.threads);
        }
        Ok(Report::new(&search::search(&task, histories, &mut |findings| progress(Report::new(findings)))))
    }
}

/// The cells more than `radius` from the centre. No first move there is better, and a short search cannot tell.
fn outskirts(position: &Position, radius: u8) -> PointSet {
    let centre = position.size().centre();
    let is_outside = |cell: &Cell| cell.x.abs_diff(centre.x).max(cell.y.abs_diff(centre.y)) > radius;
    position.size().cells().filter(is_outside).map(Point::from).collect()
}
