//! The state of a game against a person, and what each key does to it.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use guzhi::{
    engine::{Level, Method, Options, Report},
    game::{Act, Cell, Colour, Content, Opening, Outcome, Position, Step},
};
use guzhi_study::{ExplainedMove, GameResult, Move, NodeId, Record};

use super::{
    args::Args,
    guide::Guide,
    prelude::{self, Prelude},
    saver::Saver,
    thought::{Finding, Thought},
};
use crate::{proofs, source::Found, subject::Subject};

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
    /// Under an opening rule. It stays after its last step, for undoing and saving.
    pub prelude: Option<Prelude>,
    pub guide: Option<Guide>,
    /// How many stones were not played in turn, as in a puzzle. They cannot be taken back.
    set_up: usize,
    time: Duration,
    seed: u64,
    saver: Saver,
    thought: Option<Thought>,
}

impl Sitting {
    /// Starts from what the arguments name: a position, a record or a certificate.
    pub fn open(args: &Args, seed: u64) -> Result<Self> {
        let Some(certificate) = proofs::open_verified(args.start.argument())? else {
            return Self::new(&args.start.load()?, args, seed);
        };
        proofs::ensure_same_game(&certificate, &args.start.reading)?;
        ensure!(args.start.at.is_none(), "a proof starts at its own position, so --at does not apply");
        let record = Record::from_proof(&certificate.start(), Some(0))?;
        let game = Self::new(&args.start.subject(Found { record, format: None })?, args, seed)?;
        let (position, human) = (certificate.position().clone(), args.colour.unwrap_or(!certificate.winner()));
        Ok(Self { position, human, guide: Some(Guide(certificate)), ..game })
    }

    fn new(subject: &Subject, args: &Args, seed: u64) -> Result<Self> {
        let mut position = subject.position.clone();
        let mut prelude = None;
        if let Some(rule) = args.opening_rule {
            position.set_rule(args.start.reading.rule.unwrap_or(rule.usual_rule()));
            let opening = Opening::new(rule, position.size(), position.rule())?;
            prelude = Some(Prelude { person: opening.holder(args.colour.unwrap_or(Colour::Black)), opening, typed: 0 });
        }
        Ok(Self {
            prelude,
            guide: None,
            outcome: subject.outcome,
            method: args.engine,
            set_up: set_up_stones(subject),
            human: args.colour.unwrap_or(position.to_move()),
            level: args.level,
            cursor: position.filled().is_empty().then(|| position.size().centre()),
            hint: None,
            message: if subject.format.is_some() { subject.record.notes.join("; ") } else { String::new() },
            time: Duration::from_millis(args.time),
            seed,
            saver: Saver::new(subject, args)?,
            thought: None,
            position,
        })
    }

    pub fn is_our_turn(&self) -> bool {
        match self.open_prelude() {
            Some(prelude) => prelude.opening.actor() == prelude.person,
            None => self.position.to_move() == self.human,
        }
    }

    fn open_prelude(&self) -> Option<&Prelude> {
        self.prelude.as_ref().filter(|prelude| prelude.opening.step().is_some())
    }

    /// What the opening rule asks for, until the opening is over.
    pub fn open_step(&self) -> Option<Step> {
        self.open_prelude()?.opening.step()
    }

    /// The offers while there are any, or else a hint.
    pub fn marked_cells(&self) -> Vec<Cell> {
        let offers = self.open_prelude().map(|prelude| prelude.opening.offers()).filter(|offers| !offers.is_empty());
        offers.map_or_else(|| self.hint.into_iter().collect(), <[Cell]>::to_vec)
    }

    /// Starts or finishes a search, and says whether there is something new to show.
    pub fn advance(&mut self) -> Result<bool> {
        if self.thought.is_none() && self.outcome.is_none() && !self.is_our_turn() {
            if let Some((cell, outlook)) = self.guide.as_ref().and_then(|guide| guide.advice(&self.position)) {
                self.message = outlook.map_or(String::new(), |outlook| format!("By the proof, {outlook}"));
                self.outcome = self.position.play(cell)?;
                return Ok(true);
            }
            let level = Level::new(self.level).context("a level is from 1 to 10")?;
            self.think(Options { method: self.method, level, seed: self.seed, ..Options::default() });
        }
        let Some(finding) = self.thought.as_mut().map(Thought::take).transpose()?.flatten() else { return Ok(false) };
        self.thought = None;
        match finding {
            Finding::Move(report) => self.take_move(&report)?,
            Finding::Acts(acts) => self.take_acts(&acts)?,
        }
        Ok(true)
    }

    fn take_acts(&mut self, acts: &[Act]) -> Result<()> {
        let is_hint = self.is_our_turn();
        let Some(prelude) = &mut self.prelude else { return Ok(()) };
        let words = prelude.describe(acts);
        if is_hint {
            self.hint = acts.first().copied().and_then(prelude::cell_of);
            (self.message, self.cursor) = (format!("Hint: {words}"), self.hint.or(self.cursor));
            return Ok(());
        }
        acts.iter().try_for_each(|&act| prelude.opening.apply(act))?;
        let is_sequel = self.message.starts_with("Guzhi: ");
        self.message = if is_sequel { format!("{}, {words}", self.message) } else { format!("Guzhi: {words}") };
        self.follow_prelude();
        Ok(())
    }

    fn follow_prelude(&mut self) {
        let Some(prelude) = &mut self.prelude else { return };
        (self.position, self.human) = (prelude.opening.position().clone(), prelude.opening.colour_of(prelude.person));
        (self.outcome, prelude.typed) = (None, 0);
    }

    /// The person's act. An illegal one gets its reason.
    fn act(&mut self, act: Act) {
        let Some(prelude) = &mut self.prelude else { return };
        match prelude.opening.apply(act) {
            Ok(()) => {
                self.forget_thoughts();
                self.follow_prelude();
                self.cursor = None;
            }
            Err(error) => self.message = error.to_string(),
        }
    }

    /// A key that has a meaning only in an opening.
    pub fn press(&mut self, key: char) {
        let (is_our_turn, is_declaring) = (self.is_our_turn(), self.open_step() == Some(Step::Declare));
        let Some(prelude) = self.prelude.as_mut().filter(|_| is_our_turn) else { return };
        if let Some(digit) = key.to_digit(10).filter(|_| is_declaring) {
            prelude.type_digit(digit as usize);
        } else if let Some(act) = prelude.chosen(key) {
            self.act(act);
        }
    }

    fn take_move(&mut self, report: &Report) -> Result<()> {
        let best = report.best();
        if self.is_our_turn() {
            self.message = format!("Hint: {}, win rate {:.0}%", best.cell().pos(), 100.0 * best.score().win_rate());
            (self.hint, self.cursor) = (Some(best.cell()), Some(best.cell()));
        } else {
            if self.method == Method::Article {
                self.message = arithmetic(&self.position, best.cell()).unwrap_or_default();
            }
            self.outcome = self.position.play(best.cell())?;
        }
        Ok(())
    }

    fn think(&mut self, options: Options) {
        let opening = self.open_prelude().map(|prelude| prelude.opening.clone());
        self.thought = Some(Thought::start(self.position.clone(), opening, options, self.time));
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
        if let Some(prelude) = self.open_prelude() {
            let Some(act) = prelude.entered(self.cursor).filter(|_| self.is_our_turn()) else { return Ok(()) };
            match prelude::cell_of(act).filter(|&cell| self.position.at(cell) != Content::Empty) {
                Some(cell) => self.message = format!("{} is occupied", cell.pos()),
                None => self.act(act),
            }
            return Ok(());
        }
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
        if let Some(prelude) = &mut self.prelude
            && kept < Some(prelude.opening.position().filled().len())
        {
            if prelude.undo() {
                self.forget_thoughts();
                self.follow_prelude();
            }
            return Ok(());
        }
        let fixed = self.guide.as_ref().map_or(self.set_up, |guide| guide.0.position().filled().len());
        let Some(kept) = kept.filter(|&kept| kept >= fixed) else { return Ok(()) };
        self.forget_thoughts();
        self.cursor = Some(self.position.filled()[kept]);
        while let Some(&last) = self.position.filled()[kept..].last() {
            self.position.take_back(last)?;
        }
        self.outcome = None;
        Ok(())
    }

    pub fn ask_for_hint(&mut self) {
        if self.outcome.is_some() || !self.is_our_turn() {
            return;
        }
        if let Some((cell, outlook)) = self.guide.as_ref().and_then(|guide| guide.advice(&self.position)) {
            let outlook = outlook.map_or(String::new(), |outlook| format!("; by the proof, {outlook}"));
            (self.message, self.hint, self.cursor) = (format!("Hint: {}{outlook}", cell.pos()), Some(cell), Some(cell));
        } else {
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
        (self.position, self.set_up) = match &self.guide {
            Some(guide) => (guide.0.position().clone(), self.set_up),
            None => (Position::new(self.position.size(), self.position.rule()), 0),
        };
        (self.outcome, self.cursor, self.saver) = (None, Some(self.position.size().centre()), Saver::default());
        self.seed = self.seed.wrapping_add(1);
        self.prelude.iter_mut().for_each(|prelude| prelude.opening = prelude.opening.rewound(0));
        self.follow_prelude();
    }

    pub fn change_sides(&mut self) {
        if self.outcome.is_none() {
            self.forget_thoughts();
            self.human = !self.human;
            self.prelude.iter_mut().for_each(|prelude| prelude.person = !prelude.person);
        }
    }

    pub fn change_level(&mut self, step: i8) {
        self.level = self.level.saturating_add_signed(step).clamp(1, 10);
    }

    pub fn save(&mut self) {
        self.message = match self.saver.save(self.record(), &self.position) {
            Ok(path) => format!("Saved {}", path.display()),
            Err(error) => format!("Cannot save: {error:#}"),
        };
    }

    /// This game alone.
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
        let engine = match self.method {
            _ if self.guide.is_some() => "proof".into(),
            Method::Article => "article".into(),
            _ => format!("level {}", self.level),
        };
        let name = |colour| if colour == self.human { "Human".into() } else { format!("Guzhi {engine}") };
        (record.rule, record.names) = (Some(self.position.rule()), Colour::BOTH.map(name));
        record.result = self.outcome.map(|outcome| outcome.winner().map_or(GameResult::Draw, GameResult::Win));
        self.prelude.iter().for_each(|prelude| record.set_opening(&prelude.opening));
        record
    }
}

fn set_up_stones(subject: &Subject) -> usize {
    let branch = subject.branch();
    let counted_as_moves = branch.plies().iter().filter(|ply| subject.record.played(ply.node) != Some(ply.played));
    if branch.is_plain() { counted_as_moves.count() } else { subject.position.filled().len() }
}

/// Why the article's engine chose `cell`.
fn arithmetic(position: &Position, cell: Cell) -> Option<String> {
    let ExplainedMove { stone, best_reply, value, .. } = ExplainedMove::new(position, cell).ok()?;
    let reply = best_reply?;
    Some(format!("{} scores {}, less {} for your best reply: {value}", cell.pos(), stone.score, reply.score))
}
