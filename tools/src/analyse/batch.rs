//! Many answers in a row. Each is printed as soon as it is known, and one that fails does not stop the rest.

use anyhow::{Result, ensure};
use guzhi::engine::Engine;
use guzhi_support::terminal::{self, harmless};
use serde_json::json;

use super::{
    answer::Answer,
    args::Args,
    document::{Origin, VERSION},
    inputs,
    pipe::Entry,
};
use crate::{interrupt, source::Found};

pub fn run(args: &Args, engine: &mut Engine) -> Result<()> {
    let mut entries = inputs::open(&args.arguments(), &args.choice.reading)?;
    interrupt::catch()?;
    let (mut count, mut failures, mut gap) = (0, 0, "");
    while let Some((file, entry)) = interrupt::exit_during(|| entries.next())? {
        let text = match entry {
            Entry::Remark(remark) if args.json => terminal::json(&json!({ "version": VERSION, "remark": remark }))?,
            Entry::Remark(remark) => harmless(&remark),
            Entry::Record(found) => {
                count += 1;
                let origin = Origin { index: count, file };
                found.and_then(|found| answer(found, &origin, args, engine)).or_else(|error| {
                    failures += 1;
                    origin.failure(&format!("{error:#}"), args.json)
                })?
            }
        };
        if !terminal::print_if_heard(&format!("{gap}{text}"))? {
            return Ok(());
        }
        gap = if args.json { "" } else { "\n" };
    }
    ensure!(failures == 0, "{failures} of {count} could not be analysed");
    Ok(())
}

fn answer(found: Found, origin: &Origin, args: &Args, engine: &mut Engine) -> Result<String> {
    // An answer must not depend on those before it.
    engine.forget();
    let mut subject = args.choice.subject(found)?;
    let mut document = Answer::find(args, &mut subject, engine)?;
    document.origin = Some(origin.clone());
    document.shown(args, &subject)
}
