//! The state of a game against a person, and what each key does to it.

use std::{
    path::PathBuf,
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Context, Result};
use guzhi::{
    engine::{Engine, Level, Limits, Method, Options, Report, Stop},
    game::{self, Cell, Colour, Content, Outcome, Position},
};
use guzhi_study::{Branch, ExplainedMove, GameResult, Move, NodeId, Record};

use super::args::Args;
use crate::{
    files::{self, Target},
    subject::Subject,
};

pub struct Sitting {
    pub position: Position,
    pub outcome: Option<Outcome>,
    pub human: Colour,
    pub level: u8,
    pub method: Method,
    /// Hidden after a move, so that it does not cover the mark of the last one.
    pub cursor: Option<Cell>,
    pub hint: Option<Cell>,
    pub message: String,
    /// How many stones were not played in turn, as in a puzzle. They cannot be taken back.
    set_up: usize,
    time: Duration,
    seed: u64,
    path: Option<PathBuf>,
    thought: Option<Thought>,
}

/// A search on another thread: Guzhi's move, or on the person's turn a hint. Dropping it cancels it.
struct Thought {
    search: Option<JoinHandle<Result<Report, game::Error>>>,
    stop: Stop,
}

impl Drop for Thought {
    fn drop(&mut self) {
        self.stop.set();
    }
}

impl Sitting {
    pub fn new(subject: &Subject, args: &Args, seed: u64) -> Self {
        let position = subject.position.clone();
        Self {
            outcome: subject.outcome,
            method: args.engine,
            set_up: if subject.branch().is_plain() { 0 } else { position.filled().len() },
            human: args.colour.unwrap_or(position.to_move()),
            level: args.level,
            cursor: position.filled().is_empty().then(|| position.size().centre()),
            hint: None,
            message: if subject.format.is_some() { subject.record.notes.join("; ") } else { String::new() },
            time: Duration::from_millis(args.time),
            seed,
            path: args.save.clone(),
            thought: None,
            position,
        }
    }

    pub fn is_our_turn(&self) -> bool {
        self.position.to_move() == self.human
    }

    /// Starts or finishes a search, and says whether there is something new to show.
    pub fn advance(&mut self) -> Result<bool> {
        if self.thought.is_none() && self.outcome.is_none() && !self.is_our_turn() {
            let level = Level::new(self.level).context("a level is from 1 to 10")?;
            self.think(Options { method: self.method, level, seed: self.seed, ..Options::default() });
        }
        let finished = self.thought.as_mut().and_then(|thought| thought.search.take_if(|search| search.is_finished()));
        let Some(search) = finished else { return Ok(false) };
        let report = search.join().ok().context("the search failed")??;
        let best = report.best();
        self.thought = None;
        if self.is_our_turn() {
            self.message = format!("Hint: {}, win rate {:.0}%", best.cell().pos(), 100.0 * best.score().win_rate());
            (self.hint, self.cursor) = (Some(best.cell()), Some(best.cell()));
        } else {
            if self.method == Method::Article {
                self.message = arithmetic(&self.position, best.cell()).unwrap_or_default();
            }
            self.outcome = self.position.play(best.cell())?;
        }
        Ok(true)
    }

    fn think(&mut self, options: Options) {
        let (position, stop) = (self.position.clone(), Stop::default());
        let limits = Limits::time(self.time).with_stop(stop.clone());
        let search = thread::spawn(move || Engine::with_options(options).think(&position, &limits));
        self.thought = Some(Thought { search: Some(search), stop });
    }

    fn forget_thoughts(&mut self) {
        (self.thought, self.hint) = (None, None);
        self.message.clear();
    }

    pub fn move_cursor(&mut self, step: (i32, i32)) {
        let size = self.position.size();
        let from = self.cursor.or(self.position.filled().last().copied()).unwrap_or(size.centre());
        self.cursor = size.step(from, step, 1).or(Some(from));
    }

    pub fn place(&mut self) -> Result<()> {
        let Some(cell) = self.cursor.filter(|_| self.outcome.is_none() && self.is_our_turn()) else { return Ok(()) };
        let us = self.human;
        if self.position.at(cell) != Content::Empty {
            self.message = format!("{} is occupied", cell.pos());
        } else if self.position.is_foul(cell, us)
            && self.position.empty_cells().any(|cell| self.position.is_legal(cell, us))
        {
            self.message = format!("{} is a foul for black", cell.pos());
        } else {
            self.forget_thoughts();
            (self.outcome, self.cursor) = (self.position.play(cell)?, None);
        }
        Ok(())
    }

    /// Takes back the person's last move, and any reply to it.
    pub fn undo(&mut self) -> Result<()> {
        let count = if self.is_our_turn() { 2 } else { 1 };
        let kept = self.position.filled().len().checked_sub(count);
        let Some(kept) = kept.filter(|&kept| kept >= self.set_up) else { return Ok(()) };
        self.forget_thoughts();
        self.cursor = Some(self.position.filled()[kept]);
        while let Some(&last) = self.position.filled()[kept..].last() {
            self.position.take_back(last)?;
        }
        self.outcome = None;
        Ok(())
    }

    pub fn ask_for_hint(&mut self) {
        if self.outcome.is_none() && self.is_our_turn() {
            self.message = "Looking for a hint...".into();
            self.think(Options::default());
        }
    }

    /// A stray key must not throw a game away, so an unfinished one takes two presses.
    pub fn restart(&mut self) {
        const QUESTION: &str = "Press n again to give up this game";
        if self.outcome.is_none() && self.message != QUESTION {
            self.message = QUESTION.into();
            return;
        }
        self.forget_thoughts();
        self.position = Position::new(self.position.size(), self.position.rule());
        (self.outcome, self.cursor, self.path) = (None, Some(self.position.size().centre()), None);
        (self.set_up, self.seed) = (0, self.seed.wrapping_add(1));
    }

    pub fn change_sides(&mut self) {
        if self.outcome.is_none() {
            self.forget_thoughts();
            self.human = !self.human;
        }
    }

    pub fn change_level(&mut self, step: i8) {
        self.level = self.level.saturating_add_signed(step).clamp(1, 10);
    }

    pub fn save(&mut self) {
        let mut fresh = (1..).map(|number| PathBuf::from(format!("guzhi-{number}.sgf")));
        let path = self.path.get_or_insert_with(|| fresh.find(|path| !path.exists()).unwrap_or_default());
        let path = path.clone();
        let record = self.record();
        let text = Target::of(&path).and_then(|target| target.text(&Branch::main(&record)));
        self.message = match text.and_then(|text| files::replace(&path, &text)) {
            Ok(()) => format!("Saved {}", path.display()),
            Err(error) => format!("Cannot save {}: {}", path.display(), error.root_cause()),
        };
    }

    fn record(&self) -> Record {
        let mut record = Record::new(self.position.size());
        let (set_up, moves) = self.position.filled().split_at(self.set_up);
        let stone = |&cell: &Cell| Some(Move::new(self.position.at(cell).stone()?, cell));
        let moves: Vec<Move> = moves.iter().filter_map(stone).collect();
        if !set_up.is_empty() {
            let root = record.details_mut(NodeId::ROOT);
            root.set_up = set_up.iter().map(|&cell| (cell, self.position.at(cell).stone())).collect();
            root.to_move = Some(moves.first().map_or(self.position.to_move(), |first| first.colour));
        }
        moves.into_iter().fold(NodeId::ROOT, |parent, played| record.add(parent, Some(played)));
        let engine = if self.method == Method::Article { "article".into() } else { format!("level {}", self.level) };
        let name = |colour| if colour == self.human { "Human".into() } else { format!("Guzhi {engine}") };
        (record.rule, record.names) = (Some(self.position.rule()), Colour::BOTH.map(name));
        record.result = self.outcome.map(|outcome| outcome.winner().map_or(GameResult::Draw, GameResult::Win));
        record
    }
}

/// Why the article's engine chose `cell`.
fn arithmetic(position: &Position, cell: Cell) -> Option<String> {
    let ExplainedMove { stone, best_reply, value, .. } = ExplainedMove::new(position, cell).ok()?;
    let reply = best_reply?;
    Some(format!("{} scores {}, less {} for your best reply: {value}", cell.pos(), stone.score, reply.score))
}
