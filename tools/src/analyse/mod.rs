//! `guzhi analyse`.

mod answer;
mod args;
mod batch;
mod document;
mod explain;
mod fifth_moves;
mod inputs;
mod opening;
mod pipe;
mod player;
mod position;
mod review;

use anyhow::{Result, ensure};
use guzhi::engine::{Engine, Options};
use guzhi_study::write_sgf;
use guzhi_support::{
    output::{Output, Outputs},
    terminal,
};

use self::answer::Answer;
pub use self::args::Args;
use crate::interrupt;

pub fn run(mut args: Args) -> Result<()> {
    if inputs::are_files(&args.arguments()) {
        let is_about_one = args.html.is_some() || args.sgf.is_some() || args.choice.reading.pick.is_some();
        ensure!(!is_about_one, "--html, --sgf and --pick take one file, not several or a folder");
        args.all = true;
    }
    args.choice.reading.rule = args.choice.reading.rule.or(args.opening_rule.map(|rule| rule.usual_rule()));
    let mut engine = Engine::with_options(Options { threads: args.threads.into(), ..Options::default() });
    match &args.player {
        Some(player) => player::run(player, &args, &mut engine),
        None if args.all => batch::run(&args, &mut engine),
        None => answer_one(&args, &mut engine),
    }
}

fn answer_one(args: &Args, engine: &mut Engine) -> Result<()> {
    let mut outputs = Outputs::new([args.choice.argument()], args.force);
    let sgf = args.sgf.as_deref().map(|path| outputs.add(path)).transpose()?;
    let html = args.html.as_deref().map(|path| outputs.add_replacing(path, guzhi_view::is_report)).transpose()?;
    let is_stdout_taken = sgf.iter().chain(&html).any(Output::is_stdout);

    let mut subject = args.choice.load()?;
    interrupt::catch()?;
    let document = Answer::find(args, &mut subject, engine)?;

    // One place that fails must not cost the others a long review.
    let printed = if is_stdout_taken { Ok(()) } else { terminal::print(&document.shown(args, &subject)?) };
    let annotated = match (sgf, &document.body) {
        (Some(mut sgf), Answer::Game(game)) => sgf.write(write_sgf(&game.review.annotate(&subject.record))),
        _ => Ok(()),
    };
    let drawn = html.map_or(Ok(()), |mut html| html.write(document.page()?));
    printed.and(annotated).and(drawn).and(interrupt::ensure_none())
}
