//! `guzhi match` and `guzhi merge`.

mod brain;
mod entrant;
mod game;
mod results;
mod summary;

use std::{
    num::NonZero,
    path::PathBuf,
    sync::{Mutex, PoisonError},
    thread,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use guzhi::{
    engine::{Engine, Limits, Options},
    game::{Position, Rule, Size},
};
use guzhi_tools::{elo::Sprt, progress, shard::Shard, terminal};

use self::{
    entrant::{Entrant, Pace},
    results::{Results, Terms},
    summary::Summary,
};
use crate::{files, interrupt, subject};

#[derive(Parser)]
#[command(after_help = "\
A brain is a program, then any of these, with commas between: name=TEXT, arg=ARGUMENT, info.KEY=VALUE,
rest=MS (the least time from its reply to the next request), and its own turn, match, increment, nodes or depth.

Example: guzhi match ./pbrain-guzhi ./pbrain-guzhi,name=weak,info.level=5 --turn 100 --games 20")]
pub struct Args {
    /// Each plays all others
    #[arg(required = true, num_args = 2.., value_name = "BRAIN")]
    entrants: Vec<Entrant>,
    /// freestyle, standard, renju, caro8 or caro9
    #[arg(long, default_value = "freestyle")]
    rule: Rule,
    /// 15 or 20x15, say
    #[arg(long, default_value = "15")]
    size: Size,
    /// Openings in pos or offset form, each played with both colours [default: even ones of three stones]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The games between any two brains [default: two for each opening of a file, else 100]
    #[arg(long)]
    games: Option<NonZero<u32>>,
    #[command(flatten)]
    pace: Pace,
    /// How far a move may pass its limit
    #[arg(long, default_value_t = 1000, value_name = "MS")]
    tolerance: u64,
    /// How long to wait for a brain to start, or to move when it has no clock
    #[arg(long, default_value_t = 60_000, value_name = "MS")]
    timeout: u64,
    /// Call a game drawn at this many stones
    #[arg(long, value_name = "STONES")]
    draw_after: Option<usize>,
    /// Games side by side
    #[arg(long, default_value = "1")]
    concurrency: NonZero<u16>,
    /// Append each result to this file, and resume from what it holds
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Play only share I of N
    #[arg(long, default_value = "1/1", value_name = "I/N")]
    shard: Shard,
    #[command(flatten)]
    output: Output,
}

#[derive(Parser)]
pub struct MergeArgs {
    /// Results files of one match. A game that is in several counts once
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Add all their games to this results file
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
struct Output {
    /// Test whether the first brain gains LOW or HIGH Elo; a match of two stops once that is settled
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Write each game into this folder, as .psq and as SGF
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Output {
    fn print(&self, results: &Results) -> Result<()> {
        let summary = Summary::new(results, self.sprt);
        terminal::print(&if self.json { serde_json::to_string(&summary)? } else { summary.text() })
    }
}

pub fn run(args: &Args) -> Result<()> {
    let entrants = Entrant::prepare(&args.entrants, args.pace)?;
    let openings = args.openings()?;
    let terms = Terms::new(args, &entrants, &openings);
    let games =
        args.games.map_or(if openings.is_empty() { 100 } else { 2 * openings.len() }, |games| games.get() as usize);
    let results = Results::open(terms.clone(), args.results.as_deref(), args.output.save.as_deref())?;
    let is_ours = |&number: &usize| args.shard.holds(number as u64 / 2) && terms.game_of_pairing(number) < games;
    let (done, waiting): (Vec<usize>, Vec<usize>) = (0..games.next_multiple_of(2) * terms.pairing_count())
        .filter(is_ours)
        .partition(|number| results.games.contains_key(number));
    let bar = progress::bar((done.len() + waiting.len()) as u64, done.len() as u64);
    interrupt::catch()?;

    let shared = Mutex::new((results, waiting.into_iter()));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || {
        let (results, waiting) = &mut *lock();
        let verdict = args.output.sprt.and_then(|sprt| sprt.verdict(results.pairs(0)));
        waiting.next().filter(|_| (verdict.is_none() || entrants.len() > 2) && !interrupt::has_come())
    };
    let work = || -> Result<()> {
        while let Some(number) = next() {
            let opening = args.opening(&openings, terms.game_of_pairing(number) / 2)?;
            let Some(played) = game::play(number, &opening, terms.players(number).map(|index| &entrants[index]), args)
            else {
                break;
            };
            let (results, waiting) = &mut *lock();
            results.add(played).inspect_err(|_| *waiting = Vec::new().into_iter())?;
            bar.set_message(results.pairs(0).to_string());
            bar.inc(1);
        }
        Ok(())
    };
    let worked: Result<()> = thread::scope(|scope| {
        let workers: Vec<_> = (0..args.concurrency.get()).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().ok().context("a game could not be finished")?)
    });
    bar.finish_and_clear();
    args.output.print(&lock().0)?;
    ensure!(!interrupt::has_come(), "the match was interrupted");
    worked
}

impl Args {
    fn openings(&self) -> Result<Vec<Position>> {
        let Some(path) = &self.openings else { return Ok(Vec::new()) };
        let position = |record: &files::Record| {
            let (position, outcome) = subject::replay(record, self.rule, record.moves.len())?;
            ensure!(outcome.is_none(), "the game is over already");
            Ok(position)
        };
        let records = files::read(path, Some(self.size))?;
        let name = |number| format!("{}: opening {number}", path.display());
        records.iter().zip(1..).map(|(record, number)| position(record).with_context(|| name(number))).collect()
    }

    fn opening(&self, openings: &[Position], round: usize) -> Result<Position> {
        if !openings.is_empty() {
            return Ok(openings[round % openings.len()].clone());
        }
        let mut engine = Engine::new();
        engine.set_options(Options { seed: round as u64, ..Options::default() });
        let moves = engine.balance(&Position::new(self.size, self.rule), 3, 0, &Limits::nodes(50_000))?;
        Ok(Position::from_moves(self.size, self.rule, &moves)?)
    }
}

pub fn merge(args: &MergeArgs) -> Result<()> {
    let parts: Vec<Results> = args.files.iter().map(|path| Results::read(path)).collect::<Result<_>>()?;
    for (part, path) in parts.iter().zip(&args.files) {
        ensure!(
            part.terms == parts[0].terms,
            "{} and {} are of different matches",
            args.files[0].display(),
            path.display()
        );
    }
    let mut whole = Results::open(parts[0].terms.clone(), args.results.as_deref(), args.output.save.as_deref())?;
    parts.into_iter().flat_map(|part| part.games.into_values()).try_for_each(|played| whole.add(played))?;
    args.output.print(&whole)
}
