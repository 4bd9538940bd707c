//! How the root of a search uses a book, and what it gives back. The search itself never sees the book.

use std::{cmp::Reverse, time::Duration};

use super::{
    entry::{Entry, Label},
    file::BookFile,
    store::Book,
};
use crate::{
    engine::{Engine, Limits, Line, Report, Request, Score},
    game::{Cell, Error, Position, Symmetry},
};

/// Enough to see a quicker win than the book's, or that a wrong entry would lose at once.
const CHECK_NODES: u64 = 2000;
const STORED_AFTER: Duration = Duration::from_secs(1);

/// What a book knows of the moves of one position. It is a copy, so the book is free during the search.
///
/// ```
/// use guzhi::book::{Advice, Book};
/// use guzhi::engine::{Engine, Limits, Request};
/// use guzhi::game::{Position, Rule, Size};
///
/// let (mut book, position) = (Book::new(), Position::from_pos(Size::square(15)?, Rule::Renju, "c3d5f4")?);
/// let advice = Advice::new(&book, &position, &Request::default());
/// let report = advice.search(&mut Engine::new(), &Limits::nodes(5000), &mut |_| ())?;
/// advice.store(&report, &mut book);
/// assert_eq!(book.best_move(&position).map(|(cell, _)| cell), Some(report.best().cell()));
/// # Ok::<(), guzhi::game::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Advice {
    position: Position,
    request: Request,
    /// The legal moves that have an entry and that the request allows.
    moves: Vec<(Cell, Entry)>,
}

impl Advice {
    /// Looks up the moves of `position`.
    pub fn new(book: &Book, position: &Position, request: &Request) -> Self {
        let mut moves = if position.five_on_board().is_none() { book.moves(position) } else { Vec::new() };
        moves.retain(|(cell, _)| position.is_legal(*cell, position.to_move()) && !request.banned.contains(cell));
        Self { position: position.clone(), request: request.clone(), moves }
    }

    /// [`Engine::analyse`], which plays a proven win, avoids a proven loss, and lists both among its lines.
    ///
    /// Where only a move is wanted, it also follows the claims for as long as the search does not refute them, and
    /// trusts values that are deeper than the search.
    pub fn search(
        &self,
        engine: &mut Engine,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, Error> {
        let mut spent = Duration::ZERO;
        let mut search = |limits: &Limits, left_out: &[Cell]| {
            let request = Request { banned: [&self.request.banned, left_out].concat(), ..self.request.clone() };
            let mut show = |report: &Report| progress(&self.with_proofs(report.clone()));
            let report = engine.analyse(&self.position, &limits.after(spent), &request, &mut show)?;
            spent += report.elapsed;
            Ok::<_, Error>(self.with_proofs(Report { elapsed: spent, ..report }))
        };
        let is_lost = |entry: &Entry| matches!(entry.move_score(), Some(Score::Loss(_)));
        if self.request.lines > 0 {
            return search(limits, &self.cells(|entry| is_lost(entry) && entry.claim() != Some(Label::NEVER)));
        }
        let never = self.cells(|entry| entry.claim() == Some(Label::NEVER));
        let knows_win = self.moves.iter().any(|(_, entry)| matches!(entry.move_score(), Some(Score::Win(_))));
        if knows_win || !self.favourites().is_empty() {
            let nodes = limits.nodes.unwrap_or(u64::MAX).min(CHECK_NODES);
            let report = search(&limits.clone().with_nodes(nodes), &never)?;
            if matches!(report.best().score(), Score::Win(_)) {
                return Ok(report);
            }
        }
        let (excluded, doubted) = ([never, self.cells(is_lost)].concat(), self.doubted());
        let left_out = [&excluded[..], &doubted].concat();
        let report = search(limits, &left_out)?;
        if matches!(report.best().score(), Score::Loss(_)) && !doubted.is_empty() {
            return search(limits, &excluded);
        }
        Ok(self.with_deeper_values(report, &left_out))
    }

    /// [`Advice::search`], which stores its result in `file` if there is one. A search may take hours, so after its
    /// first second each iteration is stored too.
    pub fn search_and_store(
        &self,
        engine: &mut Engine,
        limits: &Limits,
        file: Option<&BookFile>,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, Error> {
        let store = |report: &Report| file.into_iter().for_each(|file| self.store(report, &mut file.book()));
        let mut watch = |report: &Report| {
            if report.elapsed >= STORED_AFTER {
                store(report);
            }
            progress(report);
        };
        self.search(engine, limits, &mut watch).inspect(store)
    }

    /// Stores what [`Advice::search`] has reported, finished or not, where it is better than what the book has.
    pub fn store(&self, report: &Report, book: &mut Book) {
        if report.fallback.is_some() {
            return;
        }
        // Before the first iteration ends, only a proof in the first line means anything.
        let is_sound =
            |line: &&Line| report.depth > 0 || *line == report.best() && !matches!(line.score(), Score::Value(_));
        for line in report.lines.iter().filter(is_sound) {
            let mut after = self.position.clone();
            if self.position.is_legal(line.cell(), self.position.to_move()) && after.play(line.cell()).is_ok() {
                book.edit(&after, |entry| entry.improve_move_score(line.score(), report.depth)).ok();
            }
        }
        let may_be_left_out =
            |entry: &Entry| entry.claim().is_some_and(|claim| claim == Label::NEVER || !entry.is_proven());
        let speaks_for_position = match report.best().score() {
            Score::Win(_) => true,
            Score::Value(_) => self.allows_every_move() && self.favourites().is_empty(),
            Score::Loss(_) => self.allows_every_move() && self.cells(may_be_left_out).is_empty(),
        };
        if speaks_for_position && is_sound(&report.best()) {
            book.edit(&self.position, |entry| entry.improve_score(report.best().score(), report.depth)).ok();
        }
    }

    /// Whether the request bans no move but those whose mirror image it allows.
    fn allows_every_move(&self) -> bool {
        let (symmetries, banned) = (Symmetry::all_of(&self.position), &self.request.banned);
        banned.iter().all(|&cell| symmetries.iter().any(|way| !banned.contains(&way.image(cell, self.position.size()))))
    }

    fn cells(&self, picks: impl Fn(&Entry) -> bool) -> Vec<Cell> {
        self.moves.iter().filter(|(_, entry)| picks(entry)).map(|&(cell, _)| cell).collect()
    }

    /// The moves that someone says to play, or else says to win, and that are not proven.
    fn favourites(&self) -> Vec<Cell> {
        let claimed = |label| self.cells(|entry| entry.claim() == Some(label) && !entry.is_proven());
        [Label::ALWAYS, Label::WIN].map(claimed).into_iter().find(|cells| !cells.is_empty()).unwrap_or_default()
    }

    /// The moves that only claims speak against.
    fn doubted(&self) -> Vec<Cell> {
        match self.favourites() {
            none if none.is_empty() => self.cells(|entry| entry.claim() == Some(Label::LOSS) && !entry.is_proven()),
            favourites => self.position.empty_cells().filter(|cell| !favourites.contains(cell)).collect(),
        }
    }

    /// Ranks the book's proofs among the lines. Where the search has refuted a win, the book is wrong.
    fn with_proofs(&self, mut report: Report) -> Report {
        for (cell, entry) in self.moves.iter().filter(|(_, entry)| entry.claim() != Some(Label::NEVER)) {
            let Some(score) = entry.move_score().filter(|_| entry.is_proven()) else { continue };
            let is_win = matches!(score, Score::Win(_));
            if is_win && (report.losing.contains(cell) || !self.stops_five(*cell)) {
                continue;
            }
            match report.lines.iter_mut().find(|line| line.cell() == *cell) {
                Some(line) if line.score().number().abs() >= score.number().abs() => {}
                Some(line) => *line = Line::new(score, *cell, &[]),
                None => report.lines.push(Line::new(score, *cell, &[])),
            }
            report.losing.extend((!is_win && !report.losing.contains(cell)).then_some(cell));
        }
        if !self.moves.is_empty() {
            report.lines.sort_by_key(|line| Reverse(line.score().number()));
            report.lines.truncate(self.request.lines.max(1));
        }
        report
    }

    /// Whether the opponent has no five after this move, or the move makes one first.
    fn stops_five(&self, cell: Cell) -> bool {
        let (mut after, mover) = (self.position.clone(), self.position.to_move());
        after.play(cell) != Ok(None) || !after.empty_cells().any(|reply| after.makes_five(reply, !mover))
    }

    /// The search's move, unless a move that was searched deeper before has a better value.
    fn with_deeper_values(&self, mut report: Report, left_out: &[Cell]) -> Report {
        let is_open = |cell: &Cell| !left_out.contains(cell) && !report.losing.contains(cell);
        let deeper =
            self.moves.iter().filter(|(cell, entry)| is_open(cell) && i64::from(entry.depth) >= report.depth.into());
        let mut lines: Vec<Line> = (deeper.filter(|(cell, entry)| !entry.is_proven() && self.stops_five(*cell)))
            .filter_map(|(cell, entry)| Some(Line::new(entry.move_score()?, *cell, &[])))
            .collect();
        if lines.iter().all(|line| line.cell() != report.best().cell()) {
            lines.push(report.best().clone());
        }
        if matches!(report.best().score(), Score::Value(_)) && report.depth > 0 {
            report.lines = lines.into_iter().max_by_key(|line| line.score().number()).into_iter().collect();
        }
        report
    }
}
