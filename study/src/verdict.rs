//! The one verdict on a position, which joins what the search and the solver found.

use std::{cmp::Reverse, time::Duration};

use guzhi::{
    engine::{Engine, Limits, Line, Report, Request, Score, Stop},
    game::{Cell, Position},
    solve::{Kind, Proof, Unproven, prove},
};

use crate::{
    error::Result,
    mirror_moves::MirrorMoves,
    search::{out_of_memory, search},
    winning_line,
};

/// What is asked of a position. Fields may be added, so end a literal with `..Question::default()`.
#[derive(Clone, Debug, Default)]
pub struct Question {
    /// How many of the best moves to list. At least one always is.
    pub lines: usize,
    /// Whether to list only one of the moves that are mirror images or turns of each other.
    pub distinct: bool,
    /// The limits of the search.
    pub search: Limits,
    /// The limits of the solver, if it is to be asked too.
    pub solver: Option<Limits>,
}

impl Question {
    /// Asks mainly for a forced win. The solver gets `time`, and the search a tenth of it.
    pub fn solving(time: Duration) -> Self {
        Self { search: Limits::time(time / 10), solver: Some(Limits::time(time)), ..Self::default() }
    }

    /// Lets `stop` end both the search and the solver.
    pub fn with_stop(self, stop: Stop) -> Self {
        let solver = self.solver.map(|limits| limits.with_stop(stop.clone()));
        Self { search: self.search.with_stop(stop), solver, ..self }
    }
}

/// How a position stands for the side to move. Its lines and its forced win never disagree.
///
/// ```
/// use guzhi::engine::{Engine, Limits, Score};
/// use guzhi::game::{Position, Rule, Size};
/// use guzhi::solve::Kind;
/// use guzhi_study::{ForcedWin, Question, Verdict};
///
/// // Black has an open three.
/// let position = Position::from_pos(Size::square(15)?, Rule::Standard, "h8 a1 i8 a8 j8 a15")?;
/// let limits = Limits::nodes(2000);
/// let question = Question { lines: 3, search: limits.clone(), solver: Some(limits), ..Question::default() };
/// let verdict = Verdict::new(&position, &mut Engine::new(), &question, &mut |_| ())?;
/// assert_eq!(verdict.best().score(), Score::Win(3));
/// assert_eq!(verdict.forced_win, ForcedWin::Proven(Some(Kind::Vcf), verdict.best().clone()));
/// # Ok::<(), guzhi_study::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// Best first, and never empty. Moves that mirror each other have one score.
    pub lines: Vec<Line>,
    /// What is proven.
    pub forced_win: ForcedWin,
    /// The search's last finished iteration.
    pub depth: u32,
    /// The search's nodes.
    pub nodes: u64,
}

/// What is proven about a win for the side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ForcedWin {
    /// The shortest win that is known. It has no kind if only the search proved it, or if its line has a quiet move.
    /// The line runs to the end of the game, unless a short search cannot retrace the proof so far.
    Proven(Option<Kind>, Line),
    /// There is none, as every move loses within this many plies.
    Lost(u32),
    /// There is no win of this kind. Any other was neither found nor ruled out.
    RuledOut(Kind),
    /// Not even a win of this kind was found or ruled out.
    Unknown(Kind),
}

impl Verdict {
    /// Searches, with a call to `progress` after each iteration, and then asks the solver.
    ///
    /// It is an error if the game is over, or if memory runs out: the engine's fallback move is no verdict.
    pub fn new(
        position: &Position,
        engine: &mut Engine,
        question: &Question,
        progress: &mut dyn FnMut(&Self),
    ) -> Result<Self> {
        let (mirrors, count) = (MirrorMoves::of(position), question.lines.max(1));
        let listed = |verdict: Self| match question.distinct {
            true => verdict,
            false => Self {
                lines: verdict.lines.iter().flat_map(|line| mirrors.images(line)).take(count).collect(),
                ..verdict
            },
        };
        let request = Request { lines: count, banned: if count > 1 { mirrors.duplicates() } else { Vec::new() } };
        let mut verdict = search(position, engine, &question.search, &request, &mut |report| {
            progress(&listed(Self::of_search(report)));
        })
        .map(|report| Self::of_search(&report))?;
        let mut proof = verdict.ask_solver(position, question)?;
        proof.iter_mut().for_each(|proof| proof.line = mirrors.first_image(&proof.line));
        verdict.settle(position, engine, proof)?;
        Ok(listed(verdict))
    }

    /// The best move.
    pub fn best(&self) -> &Line {
        &self.lines[0]
    }

    /// The best line but for `banned` moves. It spares the work of playing a win out.
    pub(crate) fn best_line(
        position: &Position,
        engine: &mut Engine,
        question: &Question,
        banned: Option<Cell>,
    ) -> Result<Line> {
        let request = Request { lines: 1, banned: banned.into_iter().collect() };
        let mut verdict = Self::of_search(&search(position, engine, &question.search, &request, &mut |_| ())?);
        if let Some(proof) = verdict.ask_solver(position, question)? {
            verdict.add(proof.line);
        }
        Ok(verdict.lines.swap_remove(0))
    }

    fn of_search(report: &Report) -> Self {
        let forced_win = match report.best().score() {
            Score::Win(_) => ForcedWin::Proven(None, report.best().clone()),
            Score::Loss(plies) => ForcedWin::Lost(plies),
            Score::Value(_) => ForcedWin::Unknown(Kind::Vct),
        };
        Self { lines: report.lines.clone(), forced_win, depth: report.depth, nodes: report.nodes }
    }

    fn ask_solver(&mut self, position: &Position, question: &Question) -> Result<Option<Proof>> {
        let is_lost = matches!(self.forced_win, ForcedWin::Lost(_));
        let Some(limits) = question.solver.as_ref().filter(|_| !is_lost) else { return Ok(None) };
        match prove(position, Kind::Vct, limits) {
            Ok(proof) => return Ok(Some(proof)),
            Err(_) if matches!(self.forced_win, ForcedWin::Proven(..)) => {}
            Err(unproven) => self.forced_win = ForcedWin::unproven(unproven, Kind::Vct)?,
        }
        Ok(None)
    }

    /// Ranks a proven `win` among the lines, unless its move has a quicker one.
    fn add(&mut self, win: Line) {
        let (count, cell) = (self.lines.len(), win.cell());
        self.lines.insert(0, win);
        self.lines.sort_by_key(|line| Reverse(line.score().number()));
        let mut is_listed = false;
        self.lines.retain(|line| line.cell() != cell || !std::mem::replace(&mut is_listed, true));
        self.lines.truncate(count);
    }

    /// Makes the shorter of the search's win and the solver's both the best line and the forced win.
    fn settle(&mut self, position: &Position, engine: &mut Engine, proof: Option<Proof>) -> Result<()> {
        proof.iter().for_each(|proof| self.add(proof.line.clone()));
        let kind = match proof {
            Some(proof) if proof.line == *self.best() => Some(proof.kind),
            _ if matches!(self.best().score(), Score::Win(_)) => {
                self.lines[0] = winning_line::play_out(position, self.best(), engine)?;
                proof.and_then(|proof| Some(winning_line::kind(position, self.best())?.max(proof.kind)))
            }
            _ => return Ok(()),
        };
        self.forced_win = ForcedWin::Proven(kind, self.best().clone());
        Ok(())
    }
}

impl ForcedWin {
    /// Looks only for a win of the `widest` kind or a narrower one. The search serves to shorten the solver's.
    pub fn of_kind(position: &Position, widest: Kind, engine: &mut Engine, question: &Question) -> Result<Self> {
        let proof = match prove(position, widest, question.solver.as_ref().unwrap_or(&question.search)) {
            Ok(proof) => proof,
            Err(unproven) => return Self::unproven(unproven, widest),
        };
        let mut verdict =
            Verdict::of_search(&search(position, engine, &question.search, &Request::lines(1), &mut |_| ())?);
        verdict.settle(position, engine, Some(proof.clone()))?;
        Ok(match verdict.forced_win {
            shortest @ Self::Proven(Some(kind), _) if kind <= widest => shortest,
            _ => Self::Proven(Some(proof.kind), proof.line),
        })
    }

    fn unproven(unproven: Unproven, kind: Kind) -> Result<Self> {
        match unproven {
            Unproven::RuledOut => Ok(Self::RuledOut(kind)),
            Unproven::Limit => Ok(Self::Unknown(kind)),
            Unproven::NoMemory => Err(out_of_memory()),
        }
    }
}
