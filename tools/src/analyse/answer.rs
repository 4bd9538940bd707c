//! The answer about one subject: its best moves, a review, the article's arithmetic, or an opening rule's table.

use anyhow::{Result, bail, ensure};
use guzhi::{engine::Engine, game::parse_pos};
use guzhi_study::{Explanation, Format, Review};
use guzhi_support::{progress, terminal};
use guzhi_view::says;
use serde::Serialize;

use super::{
    args::Args, document::Document, explain::Lesson, opening::OpeningAnalysis, position::Analysis, review::ReviewedGame,
};
use crate::{interrupt, subject::Subject};

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Position(Box<Analysis>),
    Game(ReviewedGame),
    Lesson(Lesson),
    Opening(OpeningAnalysis),
}

impl Answer {
    pub fn find(args: &Args, subject: &mut Subject, engine: &mut Engine) -> Result<Document<Self>> {
        args.composition.apply(subject)?;
        let (answer, is_unfinished) = if let Some(cell) = &args.explain {
            (Self::Lesson(explain(cell.as_deref(), subject, args)?), false)
        } else if let Some(rule) = args.opening_rule {
            (Self::Opening(OpeningAnalysis::new(rule, &subject.position, engine, args)?), interrupt::has_come())
        } else if wants_review(args, subject) {
            let game = review(args, subject, engine)?;
            let was_stopped = game.review.was_stopped;
            (Self::Game(game), was_stopped)
        } else {
            subject.ensure_unfinished()?;
            (Self::Position(Analysis::new(&subject.position, engine, args)?.into()), interrupt::has_come())
        };
        Ok(Document::new(subject, answer, is_unfinished))
    }
}

impl Document<Answer> {
    /// What is printed.
    pub fn shown(&self, args: &Args, subject: &Subject) -> Result<String> {
        if args.json {
            return terminal::json(self);
        }
        let body = match &self.body {
            Answer::Position(analysis) => analysis.text(&subject.position, args.lines.into()),
            Answer::Game(game) => game.text(),
            Answer::Opening(analysis) => analysis.text(&subject.position),
            Answer::Lesson(lesson) => lesson.text(&subject.position, args.lines.into()),
        };
        Ok(format!("{}\n{body}", self.heading()))
    }
}

fn wants_review(args: &Args, subject: &Subject) -> bool {
    let is_listed = args.all && subject.format == Some(Format::List);
    let is_whole_game =
        subject.format.is_some() && !is_listed && args.choice.at.is_none() && !subject.branch().is_puzzle();
    let is_asked_for = args.game || args.from.is_some() || args.sgf.is_some();
    is_asked_for || !args.composition.is_given() && (is_whole_game || subject.outcome.is_some())
}

fn explain(cell: Option<&str>, subject: &Subject, args: &Args) -> Result<Lesson> {
    let cell = match cell.map(parse_pos).transpose()?.as_deref() {
        None => subject.next_move().and_then(|played| played.cell).filter(|_| !args.composition.is_given()),
        Some(&[cell]) => Some(cell),
        Some(_) => bail!("--explain takes one move, such as h8"),
    };
    subject.ensure_unfinished()?;
    Ok(Lesson::new(&Explanation::new(&subject.position, cell)?))
}

fn review(args: &Args, subject: &mut Subject, engine: &mut Engine) -> Result<ReviewedGame> {
    let dealt = subject.branch().dealt();
    if dealt > 0 && args.from.is_none() {
        subject.record.add_notes([says::opening_dealt(dealt)]);
    }
    let (mut branch, skipped) = (subject.branch(), args.from.map_or(0, |first| usize::from(first) - 1));
    let length = branch.plies().len();
    if let Some(first) = args.from {
        ensure!(skipped < length, "--from is {first}, but the game has {length} moves");
        branch.set_dealt(0);
    }
    let (rule, bar) = (subject.position.rule(), progress::bar((length - skipped) as u64, 0));
    let review = Review::after(skipped, &branch, rule, engine, &args.review_limits(), &mut |_| bar.inc(1));
    bar.finish_and_clear();
    ReviewedGame::new(review?, &branch, args.policy.then_some(engine))
}
