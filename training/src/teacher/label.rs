//! Has a teacher label games, or play its own. Many go through it side by side, each with one board in a batch.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsString,
    num::NonZeroUsize,
    path::PathBuf,
};

use anyhow::Result;
use clap::{ArgGroup, Parser};
use guzhi::{
    game::Size,
    nnue::Weights,
    random::{Random, mix},
    threats::{Board, PointSet},
};
use guzhi_support::{journal::Journal, progress, shard::Shard};

use super::{labelling::Labelling, planes, server::Server};
use crate::{
    data::{
        archive::Archive,
        record::{FORMAT_WITH_SOFT_TARGETS, Game},
    },
    leagues::Leagues,
    player::Networks,
    settings::GameSettings,
};

/// The search that judges the opening of a new game.
const JUDGING_NODES: u64 = 50;

#[derive(Parser)]
#[command(group(ArgGroup::new("source").args(["files", "games"]).required(true)))]
pub struct Args {
    /// Self-play files to label
    #[arg(conflicts_with_all = ["rule", "size"])]
    files: Vec<PathBuf>,
    /// Let the teacher play so many games of its own instead
    #[arg(long)]
    games: Option<usize>,
    #[command(flatten)]
    leagues: Leagues,
    /// The file of labelled games to start or continue
    #[arg(long)]
    out: PathBuf,
    /// The teacher's search from each position. Each descent labels about one more position, in a side line
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(..=64))]
    descents: u32,
    /// The boards that the teacher gets at once
    #[arg(long, default_value = "1024", value_name = "BOARDS")]
    batch: NonZeroUsize,
    /// Take only share I of N
    #[arg(long, default_value = "1/1", value_name = "I/N")]
    shard: Shard,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The teacher's command, as in `-- python teacher/serve.py teacher.safetensors`
    #[arg(last = true, required = true)]
    teacher: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<()> {
    let (archive, networks) = (Archive::of_files(&args.files)?, Networks::new(Weights::embedded()));
    let mut server = Server::start(&args.teacher)?;
    let header = format!("{FORMAT_WITH_SOFT_TARGETS} seed={} descents={}", args.seed, args.descents);
    let (mut journal, lines) = Journal::resume(&args.out, &header)?;
    let done: HashSet<String> =
        lines.iter().map(|line| Ok(name(&Game::read(line, |_| false)?))).collect::<Result<_>>()?;
    drop(lines);
    let jobs = args.shard.jobs(args.games.unwrap_or(archive.places().len()));
    let (bar, batch) = (progress::bar(jobs.len() as u64, done.len() as u64), args.batch.get());
    let mut work = |size: Size, games: &mut Vec<Labelling>| -> Result<()> {
        let mut cells = Vec::with_capacity(batch * size.area() * planes::CELL_BYTES);
        let mut ask = |board: &Board, moves: &PointSet| planes::push(&mut cells, board, moves);
        for labelled in games.extract_if(.., |game| !game.advance(&mut ask)) {
            journal.append(&labelled.game.to_string())?;
            bar.inc(1);
        }
        games.iter_mut().zip(server.ask(size, batch, cells)?).for_each(|(game, answer)| game.absorb(&answer));
        Ok(())
    };

    let mut by_size = HashMap::<Size, Vec<Labelling>>::new();
    for job in jobs {
        let mut random = Random::new(mix(args.seed) ^ job as u64);
        let game = match args.games {
            Some(_) => unplayed_game(job as u64, args.leagues, &networks, &mut random),
            None => archive.game(archive.places()[job], |_| false)?,
        };
        if !done.contains(&name(&game)) {
            let size = game.opening.size();
            let games = by_size.entry(size).or_default();
            games.push(Labelling::new(game, args.games.is_some(), args.descents, random));
            while games.len() == batch {
                work(size, games)?;
            }
        }
    }
    for (size, mut games) in by_size {
        while !games.is_empty() {
            work(size, &mut games)?;
        }
    }
    Ok(())
}

fn unplayed_game(number: u64, leagues: Leagues, networks: &Networks, random: &mut Random) -> Game {
    let empty = leagues.empty(random.bits());
    let opening =
        GameSettings::training(leagues).openings.draw(&empty, networks.of(empty.rule()), JUDGING_NODES, random);
    Game { number, opening, steps: Vec::new(), winner: None, soft_targets: Default::default() }
}

/// Games of different files share their numbers, but hardly their openings as well.
fn name(Game { number, opening, .. }: &Game) -> String {
    format!("{number} {} {:?}", opening.rule(), opening.filled())
}
