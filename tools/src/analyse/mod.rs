//! `guzhi analyse`.

mod args;
mod document;
mod explain;
mod fifth_moves;
mod position;
mod review;

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use guzhi::{
    engine::{Engine, Options},
    game::parse_pos,
};
use guzhi_study::{Explanation, Format, Review, write_sgf};
use guzhi_support::{
    progress,
    terminal::{self, harmless},
};
use serde::Serialize;
use serde_json::json;

pub use self::args::Args;
use self::{document::Document, explain::Lesson, position::Analysis, review::Verdicts};
use crate::{files, subject::Subject};

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Position(Analysis),
    Game(Verdicts),
    Lesson(Lesson),
}

pub fn run(args: &Args) -> Result<()> {
    let mut engine = Engine::with_options(Options { threads: args.threads.into(), ..Options::default() });
    if args.all {
        return answer_all(args, &mut engine);
    }
    for (option, path) in [("--html", &args.html), ("--sgf", &args.sgf)] {
        let is_source = path.as_ref().is_some_and(|path| files::is_same(path, args.choice.argument().as_ref()));
        ensure!(!is_source, "{option} would overwrite the game");
    }
    let mut subject = args.choice.load()?;
    let document = answer(args, &mut subject, &mut engine)?;
    terminal::print(&shown(args, &document, &subject)?)?;
    if let (Some(path), Answer::Game(verdicts)) = (&args.sgf, &document.body) {
        files::replace(path, write_sgf(&verdicts.review.annotate(&subject.record)))?;
    }
    let Some(path) = &args.html else { return Ok(()) };
    fs::write(path, document.page()?).with_context(|| path.display().to_string())
}

/// Each answer is printed as soon as it is known, and one that fails does not stop the rest.
fn answer_all(args: &Args, engine: &mut Engine) -> Result<()> {
    let (mut count, mut failures) = (0, 0);
    for found in args.choice.reading.all(args.choice.argument())? {
        count += 1;
        // An answer must not depend on those before it.
        engine.forget();
        let text = found.and_then(|found| {
            let mut subject = args.choice.subject(found)?;
            let mut document = answer(args, &mut subject, engine)?;
            document.index = Some(count);
            shown(args, &document, &subject)
        });
        failures += usize::from(text.is_err());
        let text = match text.map_err(|error| format!("{error:#}")) {
            Ok(text) => text,
            Err(error) if args.json => {
                terminal::json(&json!({ "version": document::VERSION, "index": count, "error": error }))?
            }
            Err(error) => format!("#{count}: error: {}", harmless(&error)),
        };
        let gap = if args.json || count == 1 { "" } else { "\n" };
        if !terminal::print_if_heard(&format!("{gap}{text}"))? {
            return Ok(());
        }
    }
    ensure!(failures == 0, "{failures} of {count} could not be analysed");
    Ok(())
}

fn answer(args: &Args, subject: &mut Subject, engine: &mut Engine) -> Result<Document<Answer>> {
    args.composition.apply(subject)?;
    let answer = if let Some(cell) = &args.explain {
        Answer::Lesson(explain(cell.as_deref(), subject, args)?)
    } else if wants_review(args, subject) {
        Answer::Game(review(args, subject, engine)?)
    } else {
        subject.ensure_unfinished()?;
        Answer::Position(Analysis::new(&subject.position, engine, args)?)
    };
    Ok(Document::new(subject, answer))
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

fn review(args: &Args, subject: &mut Subject, engine: &mut Engine) -> Result<Verdicts> {
    let dealt = subject.branch().dealt();
    if dealt > 0 && args.from.is_none() {
        subject
            .record
            .notes
            .push(format!("the opening is taken as dealt up to move {dealt}; --from sets another start"));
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
    Verdicts::new(review?, &branch, args.policy.then_some(engine))
}

fn shown(args: &Args, document: &Document<Answer>, subject: &Subject) -> Result<String> {
    if args.json {
        return terminal::json(document);
    }
    let body = match &document.body {
        Answer::Position(analysis) => analysis.text(&subject.position, args.lines.into()),
        Answer::Game(verdicts) => verdicts.text(),
        Answer::Lesson(lesson) => lesson.text(&subject.position, args.lines.into()),
    };
    Ok(format!("{}\n{body}", document.heading()))
}
