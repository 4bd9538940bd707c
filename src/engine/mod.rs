//! Chooses a move for a position within limits.

#[doc(hidden)]
mod balance;
#[doc(hidden)]
mod clock;
mod fallback;
mod limits;
mod memory;
#[doc(hidden)]
mod options;
mod promise;
mod report;
#[cfg(test)]
mod tests;

#[doc(hidden)]
pub use balance::Swap2;
#[doc(hidden)]
pub use clock::Clock;
pub use limits::Limits;
#[doc(hidden)]
pub use options::{Level, Method, Options};
#[doc(hidden)]
pub use report::WIN_RATE_SCALE;
pub use report::{Fallback, Line, Report, Score};

use self::{memory::Memory, promise::Promise};
#[doc(hidden)]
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
    memory: Memory,
    promise: Option<Promise>,
}

/// What is wanted of a search, beside the best move.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// How many of the best moves to analyse. With none, a forced move is played without a search.
    pub lines: usize,
    /// Moves to leave out, unless no other is legal.
    pub banned: Vec<Cell>,
}

impl Engine {
    /// The full engine on one thread.
    pub fn new() -> Self {
        Self::default()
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

    #[doc(hidden)]
    pub fn options(&self) -> Options {
        self.options
    }

    #[doc(hidden)]
    pub fn set_options(&mut self, options: Options) {
        self.options = options;
        self.memory.obey(&options);
    }

    /// Plays with a weights file instead of the embedded one. A bad file changes nothing.
    #[doc(hidden)]
    pub fn set_weights(&mut self, file: Box<[u8]>) -> anyhow::Result<()> {
        self.memory.set_weights(file)
    }

    /// [`Engine::think`] with more to ask, and a call to `progress` after each iteration.
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub fn ponder(&mut self, position: &Position, stop: Stop) {
        let is_worthwhile = self.options.method == Method::Full && self.options.level == Level::FULL;
        if is_worthwhile && !position.is_full() && position.five_on_board().is_none() {
            let budget = Budget { stop, ..Budget::nodes(u64::MAX) };
            let request = Request { lines: 1, banned: Vec::new() };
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
        let (network, table) = self.memory.prepare(position, budget, &options)?;
        let board = Board::new(position);
        let banned = request.banned.iter().filter(|&&cell| position.at(cell) == Content::Empty);
        let mut banned: PointSet = banned.map(|&cell| Point::from(cell)).collect();
        if position.filled().is_empty() && banned.is_empty() && request.lines <= 1 {
            banned = outskirts(position, u8::from(options.seed != 0));
        }
        let promise = self.promise.as_ref().filter(|_| banned.is_empty());
        let task = Task {
            simd: options.simd,
            threads: memory::threads(&options),
            lines: request.lines.max(1),
            banned,
            // Likings would put the lines out of order.
            noise: if request.lines > 1 { Noise::default() } else { options.noise(position) },
            promised_plies: promise.and_then(|promise| promise.plies_in(position)),
            goal: if request.lines == 0 && !position.filled().is_empty() { Goal::Move } else { Goal::Score },
            ..Task::new(&board, network, table, budget.clone())
        };
        if task.threads > 1 {
            log::debug!("a search on up to {} threads", task.threads);
        }
        Ok(Report::new(&search::search(&task, &mut |findings| progress(Report::new(findings)))))
    }
}

/// The cells more than `radius` from the centre. No first move there is better, and a short search cannot tell.
fn outskirts(position: &Position, radius: u8) -> PointSet {
    let centre = position.size().centre();
    let is_outside = |cell: &Cell| cell.x.abs_diff(centre.x).max(cell.y.abs_diff(centre.y)) > radius;
    position.size().cells().filter(is_outside).map(Point::from).collect()
}
