//! `--player`: the report on one player's games, as text and as JSON.

use anyhow::{Result, ensure};
use guzhi::{engine::Engine, game::Colour};
use guzhi_study::{Branch, GameError, OpeningResults, PlayerReport, Review};
use guzhi_support::{
    progress,
    terminal::{self, harmless},
};
use guzhi_view::PlayerSummary;
use serde::Serialize;

use super::{
    args::Args,
    document::{Origin, VERSION},
    inputs,
    pipe::Entry,
};
use crate::{interrupt, subject::Subject};

#[derive(Serialize)]
struct Printed<'a> {
    version: u32,
    unfinished: bool,
    player: &'a str,
    games: Vec<&'a Origin>,
    reviewed: usize,
    failures: &'a [String],
    #[serde(flatten)]
    summary: PlayerSummary,
}

struct Game {
    origin: Origin,
    subject: Subject,
    colours: Vec<Colour>,
}

pub fn run(player: &str, args: &Args, engine: &mut Engine) -> Result<()> {
    let (games, failures) = games_of(player, args)?;
    let cause = failures.first().map_or(String::new(), |failure| format!("; {failure}"));
    ensure!(!games.is_empty(), "no game has a player named \"{player}\"{cause}");
    interrupt::catch()?;
    let (mut report, mut reviewed, bar) = (PlayerReport::default(), 0, progress::bar(games.len() as u64, 0));
    for Game { origin, subject, colours } in &games {
        let (branch, rule) = (subject.branch(), subject.position.rule());
        colours.iter().for_each(|&colour| report.add_result(&branch, rule, colour));
        // A game's review must not depend on those before it.
        engine.forget();
        let review = (!interrupt::has_come()).then(|| Review::new(&branch, rule, engine, &args.review_limits()));
        if let Some(review) = review.transpose()?.filter(|review| !review.was_stopped) {
            colours.iter().try_for_each(|&colour| report.add_review(origin.index - 1, &branch, &review, colour))?;
            reviewed += 1;
        }
        bar.inc(1);
    }
    bar.finish_and_clear();

    terminal::print(&if args.json {
        terminal::json(&Printed {
            version: VERSION,
            unfinished: reviewed < games.len(),
            player,
            games: games.iter().map(|game| &game.origin).collect(),
            reviewed,
            failures: &failures,
            summary: PlayerSummary::new(&report),
        })?
    } else {
        let heading = format!("{player}: {reviewed} of {} games reviewed", games.len());
        let lines = [heading].into_iter().chain(failures.iter().cloned()).chain(text(&report, &games));
        lines.map(|line| harmless(&line)).collect::<Vec<_>>().join("\n")
    })?;
    interrupt::ensure_none()?;
    ensure!(failures.is_empty(), "{} of the records could not be read", failures.len());
    Ok(())
}

/// The player's games, and a line for each record that is broken. An empty name stands for both sides of all.
fn games_of(player: &str, args: &Args) -> Result<(Vec<Game>, Vec<String>)> {
    let (mut games, mut failures) = (Vec::new(), Vec::new());
    let records = inputs::open(&args.arguments(), &args.choice.reading)?.filter_map(|(file, entry)| match entry {
        Entry::Record(found) => Some((file, found)),
        Entry::Remark(_) => None,
    });
    for ((file, found), index) in records.zip(1..) {
        let origin = Origin { index, file };
        match found.and_then(|found| args.choice.subject(found)) {
            Ok(subject) => {
                let colours = PlayerReport::colours(&subject.record, Some(player).filter(|name| !name.is_empty()));
                games.extend((!colours.is_empty()).then_some(Game { origin, subject, colours }));
            }
            Err(error) => failures.push(origin.failure(&format!("{error:#}"), false)?),
        }
    }
    Ok((games, failures))
}

fn text(report: &PlayerReport, games: &[Game]) -> Vec<String> {
    let mut lines: Vec<_> =
        report.accuracy().map(|mean| format!("accuracy: {:.0}%", 100.0 * mean)).into_iter().collect();
    lines.extend([String::new(), "opening          colour  games   won drawn  lost".into()]);
    for row @ OpeningResults { opening, colour, wins, draws, losses, .. } in report.openings() {
        let opening = if opening.is_empty() { "other" } else { opening };
        lines.push(format!("{opening:<16} {colour} {:>7} {wins:>5} {draws:>5} {losses:>5}", row.games()));
    }
    let (repeated, missed) = (report.repeated_errors(), report.missed_wins());
    lines.extend([String::new(), format!("errors that come back: {}", repeated.len())]);
    for same in repeated {
        let numbers: Vec<_> = same.iter().map(|error| format!("#{}", error.game + 1)).collect();
        lines.push(format!("  {} times, in {}: {}", same.len(), numbers.join(" "), describe(&same[0], games)));
    }
    lines.extend([String::new(), format!("missed wins: {}", missed.len())]);
    lines.extend(missed.into_iter().map(|error| format!("  in #{}: {}", error.game + 1, describe(error, games))));
    lines
}

/// With the moves before it, so that the position can be pasted into another command.
fn describe(GameError { game, reviewed, .. }: &GameError, games: &[Game]) -> String {
    let branch = games.iter().find(|one| one.origin.index == game + 1).map(|one| one.subject.branch());
    let earlier = branch.iter().flat_map(Branch::plies).take(reviewed.number - 1).map(|ply| ply.played.to_string());
    let (played, best) = (reviewed.ply.played, &reviewed.best);
    format!(
        "move {}, {played}, loses {:.1} points; better is {} ({}) after \"{}\"",
        reviewed.number,
        100.0 * reviewed.loss,
        best.cell().pos(),
        best.score(),
        earlier.collect::<Vec<_>>().join(" ")
    )
}
